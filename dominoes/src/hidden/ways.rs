//! Counting the ways to give each place a tile that it allows, so that one can be drawn with no retry and no weight.
//!
//! Places that allow the same tiles are a group. The count runs over the tiles, and its state is how much room each group
//! has left. That of the largest group follows from the others', which keeps the table to a few thousand states.

use rand_chacha::rand_core::Rng;

use crate::Tile;

/// No round comes near this many states. A made-up history could.
const MOST_STATES: usize = 1 << 18;

#[derive(Clone, Debug)]
struct Group {
    allowed: u64,
    places: Vec<u8>,
    /// The tiles that no other group allows.
    certain: Vec<Tile>,
    /// What a unit of its room adds to a state; 0 for the largest group.
    stride: usize,
}

impl Group {
    fn allows(&self, tile: Tile) -> bool {
        self.allowed >> tile.index() & 1 == 1
    }

    fn room(&self) -> usize {
        self.places.len() - self.certain.len()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Ways {
    groups: Vec<Group>,
    uncertain: Vec<Tile>,
    /// By uncertain tile and state: the ways to place that tile and all after it.
    counts: Vec<Vec<f64>>,
}

impl Ways {
    /// `allowed` has a mask for each place, and as many places as `set` has tiles. `None` if there is no way.
    pub fn count(set: &[Tile], allowed: &[u64]) -> Option<Self> {
        let mut groups: Vec<Group> = Vec::new();
        for (&allowed, place) in allowed.iter().zip(0..) {
            match groups.iter_mut().find(|group| group.allowed == allowed) {
                Some(group) => group.places.push(place),
                None => groups.push(Group { allowed, places: vec![place], certain: Vec::new(), stride: 0 }),
            }
        }
        let mut uncertain = Vec::new();
        for &tile in set {
            let mut allowing = groups.iter_mut().filter(|group| group.allows(tile));
            match (allowing.next()?, allowing.next()) {
                (only, None) if only.room() == 0 => return None,
                (only, None) => only.certain.push(tile),
                _ => uncertain.push(tile),
            }
        }
        groups.sort_by_key(Group::room);
        let mut states = 1;
        for group in groups.iter_mut().rev().skip(1) {
            group.stride = states;
            states = Some(states * (group.room() + 1)).filter(|&states| states <= MOST_STATES)?;
        }

        let mut counts = vec![vec![0.0; states]; uncertain.len() + 1];
        counts[uncertain.len()][0] = 1.0;
        for (at, &tile) in uncertain.iter().enumerate().rev() {
            let [here, next] = counts.get_disjoint_mut([at, at + 1]).ok()?;
            for group in groups.iter().filter(|group| group.allows(tile) && group.room() > 0) {
                // Each run of states goes through all the amounts of room that this group can have.
                let run = if group.stride == 0 { states } else { group.stride * (group.room() + 1) };
                for (here, next) in here.chunks_mut(run).zip(next.chunks(run)) {
                    here[group.stride..].iter_mut().zip(next).for_each(|(ways, more)| *ways += more);
                }
            }
        }
        (counts[0][states - 1] > 0.0).then_some(Self { groups, uncertain, counts })
    }

    /// The tile of each place. Every way is equally likely.
    pub fn draw(&self, random: &mut impl Rng) -> Vec<Tile> {
        let mut fraction = || (random.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
        let mut taken: Vec<Vec<Tile>> = self.groups.iter().map(|group| group.certain.clone()).collect();
        let mut state = self.counts[0].len() - 1;
        for (&tile, counts) in self.uncertain.iter().zip(self.counts.windows(2)) {
            let (mut rest, mut chosen) = (fraction() * counts[0][state], 0);
            for (at, group) in self.groups.iter().enumerate() {
                let has_room = group.allows(tile) && taken[at].len() < group.places.len();
                let ways = if has_room { counts[1][state - group.stride] } else { 0.0 };
                if ways > 0.0 && rest >= 0.0 {
                    (rest, chosen) = (rest - ways, at);
                }
            }
            taken[chosen].push(tile);
            state -= self.groups[chosen].stride;
        }
        let mut tiles = vec![Tile::ALL[0]; taken.iter().map(Vec::len).sum()];
        for (group, mut taken) in self.groups.iter().zip(taken) {
            for &place in &group.places {
                tiles[usize::from(place)] = taken.swap_remove((fraction() * taken.len() as f64) as usize);
            }
        }
        tiles
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    fn every_way(set: &[Tile], allowed: &[u64]) -> Vec<Vec<Tile>> {
        allowed.iter().fold(vec![Vec::new()], |starts: Vec<Vec<Tile>>, mask| {
            let longer = starts.iter().flat_map(|start| {
                let next = set.iter().filter(|tile| mask >> tile.index() & 1 == 1 && !start.contains(tile));
                next.map(|&tile| [start.as_slice(), &[tile]].concat())
            });
            longer.collect()
        })
    }

    #[test]
    fn every_way_is_drawn_equally_often_and_nothing_else() {
        let (set, mut random, mut possible) = (&Tile::ALL[..6], Xoshiro256PlusPlus::seed_from_u64(1), 0);
        for _ in 0..200 {
            let masks: [u64; 4] =
                std::array::from_fn(|_| random.random_range(0..64) | random.random_range(0..64));
            let allowed: Vec<u64> = set.iter().map(|_| masks[random.random_range(0..4)]).collect();
            let (all, ways) = (every_way(set, &allowed), Ways::count(set, &allowed));
            assert_eq!(ways.is_some(), !all.is_empty(), "{allowed:?}");
            let Some(ways) = ways else { continue };
            let mut drawn = HashMap::<Vec<Tile>, u32>::new();
            (0..100 * all.len()).for_each(|_| *drawn.entry(ways.draw(&mut random)).or_default() += 1);
            assert!(all.iter().all(|way| (50..=160).contains(&drawn[way])), "{allowed:?}: {drawn:?}");
            assert_eq!(drawn.len(), all.len());
            possible += 1;
        }
        assert!((50..190).contains(&possible), "{possible}");
    }
}
