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

/// Why `action` is not one of the `legal` ones.
#[cold]
pub fn refusal(rules: &Rules, action: i64, legal: impl Iterator<Item = usize>) -> String {
    let mut legal: Vec<usize> = legal.collect();
    legal.sort_unstable();
    match usize::try_from(action).ok().and_then(|id| tile_and_end(rules, id)) {
        Some((tile, end)) => {
            format!("action {action}, {tile} on end {end}, is not legal; the legal ones are {legal:?}")
        }
        None => {
            format!("there is no action {action}; those of {} are 0 to {}", rules.name(), count(rules) - 1)
        }
    }
}
