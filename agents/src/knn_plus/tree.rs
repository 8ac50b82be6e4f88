//! A k-d tree over the stored moves. Equal ones are merged, so a search visits far fewer points than `k`.

use std::{array, collections::HashMap, ops::AddAssign};

use super::effect::{Effect, FEATURES};

const LEAF: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Votes {
    pub rows: u32,
    pub wins: u32,
}

impl AddAssign for Votes {
    fn add_assign(&mut self, other: Self) {
        self.rows += other.rows;
        self.wins += other.wins;
    }
}

pub(super) struct Tree {
    /// The corners of the box around its points.
    least: Effect,
    most: Effect,
    content: Content,
}

enum Content {
    Points(Vec<(Effect, Votes)>),
    Halves(Box<[Tree; 2]>),
}

impl FromIterator<(Effect, bool)> for Tree {
    fn from_iter<I: IntoIterator<Item = (Effect, bool)>>(rows: I) -> Self {
        let mut points = HashMap::<Effect, Votes>::new();
        for (point, won) in rows {
            *points.entry(point).or_default() += Votes { rows: 1, wins: won.into() };
        }
        Self::of(&mut points.into_iter().collect::<Vec<_>>())
    }
}

impl Tree {
    fn of(points: &mut [(Effect, Votes)]) -> Self {
        let values = |feature: usize| points.iter().map(move |(point, _)| point[feature]);
        let least: Effect = array::from_fn(|feature| values(feature).min().unwrap_or(0));
        let most: Effect = array::from_fn(|feature| values(feature).max().unwrap_or(0));
        if points.len() <= LEAF {
            return Self { least, most, content: Content::Points(points.to_vec()) };
        }
        let widest = (0..FEATURES).max_by_key(|&feature| most[feature] - least[feature]).unwrap_or(0);
        points.select_nth_unstable_by_key(points.len() / 2, |(point, _)| point[widest]);
        let halves = points.split_at_mut(points.len() / 2);
        Self { least, most, content: Content::Halves(Box::new([Self::of(halves.0), Self::of(halves.1)])) }
    }

    /// The votes of the `k` nearest rows, and of all that are as near as the last of them.
    pub fn nearest(&self, query: Effect, k: u32) -> Votes {
        let mut found = Found { k, by_distance: Vec::new(), all: Votes::default(), reach: u32::MAX };
        self.search(query, &mut found);
        found.all
    }

    fn search(&self, query: Effect, found: &mut Found) {
        match &self.content {
            Content::Points(points) => {
                points.iter().for_each(|&(point, votes)| found.offer(distance(point, query), votes))
            }
            Content::Halves(halves) => {
                let gaps = halves.each_ref().map(|half| {
                    distance(array::from_fn(|at| query[at].max(half.least[at]).min(half.most[at])), query)
                });
                let nearer = usize::from(gaps[1] < gaps[0]);
                for half in [nearer, 1 - nearer] {
                    if gaps[half] <= found.reach {
                        halves[half].search(query, found);
                    }
                }
            }
        }
    }
}

/// Squared.
fn distance(a: Effect, b: Effect) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

struct Found {
    k: u32,
    /// Distances are small whole numbers, so each has a place.
    by_distance: Vec<Votes>,
    all: Votes,
    /// No farther row can be among the nearest.
    reach: u32,
}

impl Found {
    fn offer(&mut self, distance: u32, votes: Votes) {
        if distance > self.reach {
            return;
        }
        self.by_distance.resize(self.by_distance.len().max(distance as usize + 1), Votes::default());
        self.by_distance[distance as usize] += votes;
        self.all += votes;
        while let Some(farthest) = self.by_distance.pop_if(|farthest| self.all.rows - farthest.rows >= self.k)
        {
            self.all = Votes { rows: self.all.rows - farthest.rows, wins: self.all.wins - farthest.wins };
        }
        if self.all.rows >= self.k {
            self.reach = self.by_distance.len() as u32 - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    #[test]
    fn the_search_agrees_with_sorting_every_row() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut row =
            || (array::from_fn(|feature| random.random_range(0..=feature as u8 / 2)), random.random());
        let rows: Vec<(Effect, bool)> = (0..3000).map(|_| row()).collect();
        let tree: Tree = rows.iter().copied().collect();
        for k in [1, 7, 300, 5000].repeat(20) {
            let query = row().0;
            let mut distances: Vec<u32> = rows.iter().map(|&(point, _)| distance(point, query)).collect();
            distances.sort_unstable();
            let near =
                rows.iter().filter(|&&(point, _)| distance(point, query) <= distances[k.min(rows.len()) - 1]);
            let expected =
                Votes { rows: near.clone().count() as u32, wins: near.filter(|row| row.1).count() as u32 };
            assert_eq!(tree.nearest(query, k as u32), expected);
        }
    }
}
