//! Actions: a fixed id for each tile at each end.

use boneyard_dominoes::{Move, Rules, Tile};

pub fn ends(rules: &Rules) -> usize {
    if rules.has_spinner() { 4 } else { 2 }
}

pub fn count(rules: &Rules) -> usize {
    rules.tiles().len() * ends(rules)
}

pub fn id(rules: &Rules, play: Move) -> usize {
    play.tile().index() * ends(rules) + play.end()
}

pub fn tile_and_end(rules: &Rules, id: usize) -> Option<(Tile, usize)> {
    Some((*rules.tiles().get(id / ends(rules))?, id % ends(rules)))
}

/// The actions of a list of moves.
#[derive(Clone, Copy, Default)]
pub struct Legal {
    /// In the order of the moves.
    ids: [u8; 32],
    len: u8,
}

impl Legal {
    pub fn of(rules: &Rules, moves: &[Move]) -> Self {
        let mut legal = Self { len: moves.len() as u8, ..Self::default() };
        for (place, &play) in legal.ids.iter_mut().zip(moves) {
            *place = id(rules, play) as u8;
        }
        legal
    }

    pub fn ids(&self) -> &[u8] {
        &self.ids[..self.len.into()]
    }

    /// The index of an action's move, or why it has none.
    #[inline]
    pub fn move_index(&self, rules: &Rules, action: i64) -> Result<usize, String> {
        // All are compared at once, since a processor cannot guess where a search would stop.
        let id = u8::try_from(action).unwrap_or(u8::MAX);
        let equal =
            self.ids.iter().enumerate().fold(0_u32, |bits, (at, &one)| bits | u32::from(one == id) << at);
        let found = Some(equal.trailing_zeros() as usize).filter(|&index| index < self.len.into());
        found.ok_or_else(|| self.refusal(rules, action))
    }

    #[cold]
    fn refusal(&self, rules: &Rules, action: i64) -> String {
        let mut legal = self.ids().to_vec();
        legal.sort_unstable();
        match usize::try_from(action).ok().and_then(|id| tile_and_end(rules, id)) {
            Some((tile, end)) => {
                format!("action {action}, {tile} on end {end}, is not legal; the legal ones are {legal:?}")
            }
            None => format!(
                "there is no action {action}; those of {} are 0 to {}",
                rules.name(),
                count(rules) - 1
            ),
        }
    }
}
