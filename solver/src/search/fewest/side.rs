//! One end of the search for the fewest moves, and what is known from there.

use bytemuck::{Pod, Zeroable};

use super::{
    moves::{Direction, Moves},
    regions::Regions,
    sieve::Sieve,
};
use crate::{
    bits::Bits,
    budget::Budget,
    folding::Folding,
    memory::{
        layer::Layer,
        list::STRIDE,
        map::{Entry, Value, hash},
    },
    puzzle::Puzzle,
    reachable::Reachable,
    search::scatter::{HALFWAY, Scatter},
    stop::Stop,
};

/// The sieve learns from the moves of so many positions.
const SAMPLED: usize = 200;
/// It solves one linear programme for each so many positions, which is a few hundredths of the next pass's time.
const POSITIONS_A_PROGRAMME: usize = 5000;

/// The fewest moves between a position and its side's end.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Distance(pub u8);

impl Value for Distance {
    #[inline]
    fn merge(self, other: Self) -> Result<Self, Stop> {
        Ok(Self(self.0.min(other.0)))
    }
}

/// Keys, by their depth: the jumps between them and their side's end.
pub(super) type Found<B> = Vec<Layer<B, Distance>>;

pub(super) struct Side<'a, B> {
    pub direction: Direction,
    pub puzzle: &'a Puzzle<B>,
    pub folding: &'a Folding<B>,
    pub regions: &'a Regions<B>,
    pub moves: Moves<'a, B>,
    sieve: Sieve,
    /// Going backwards, this takes the sieve's place: it is exact.
    pub reachable: Option<Reachable<B>>,
    scatter: Scatter<B>,
    /// The end itself, and each position within `waste` of it that may lie on a solution.
    pub found: Found<B>,
    pub waste: i32,
    /// The nodes of the last try to grow it.
    pub cost: u64,
}

impl<'a, B: Bits> Side<'a, B> {
    pub fn new(
        direction: Direction,
        puzzle: &'a Puzzle<B>,
        folding: &'a Folding<B>,
        regions: &'a Regions<B>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let target = match direction {
            Direction::Forwards => puzzle.goals,
            Direction::Backwards => puzzle.complement(puzzle.start),
        };
        let mut side = Self {
            direction,
            puzzle,
            folding,
            regions,
            moves: Moves::new(puzzle, direction),
            sieve: Sieve::default(),
            reachable: None,
            scatter: Scatter::new(&puzzle.board, target.into(), HALFWAY),
            found: Vec::new(),
            waste: -1,
            cost: 0,
        };
        side.found = side.end(0, budget)?;
        Ok(side)
    }

    /// The end alone, in layers that are to hold about `size` positions each.
    pub fn end(&self, size: usize, budget: &Budget) -> Result<Found<B>, Stop> {
        let mut found: Found<B> = (0..=self.puzzle.length()).map(|_| Layer::sharded_for(size)).collect();
        let mut insert =
            |pegs| found[0].insert(Entry { pegs: self.folding.key(pegs), value: Distance(0) }, budget);
        match self.direction {
            Direction::Forwards => insert(self.puzzle.start)?,
            Direction::Backwards => self.puzzle.finishes().positions().map(B::narrow).try_for_each(insert)?,
        }
        Ok(found)
    }

    pub fn size(&self) -> usize {
        self.found.iter().map(Layer::len).sum()
    }

    /// It is more than a solution's length for a position beyond either end.
    #[inline]
    pub fn depth(&self, pegs: B) -> usize {
        match self.direction {
            Direction::Forwards => self.puzzle.start.count().wrapping_sub(pegs.count()),
            Direction::Backwards => pegs.count().wrapping_sub(self.puzzle.left),
        }
    }

    /// False only if `pegs` cannot lead to the other end.
    #[inline]
    pub fn may_lead_on(&self, pegs: B, depth: usize) -> bool {
        match &self.reachable {
            Some(reachable) => reachable.contains(pegs, self.puzzle.length() - depth, self.folding),
            None => self.sieve.passes(pegs),
        }
    }

    /// Of a line of so many moves between the end and `pegs`.
    #[inline]
    pub fn waste_of(&self, pegs: B, moves: u8) -> i32 {
        let [at_start, at_finish] = self.regions.full_at_ends;
        i32::from(moves)
            - match self.direction {
                Direction::Forwards => at_start - self.regions.full(pegs),
                Direction::Backwards => self.regions.full(pegs) - at_finish,
            }
    }

    /// How unlikely a position is to lead to the other end.
    pub fn scatter(&self, pegs: B) -> usize {
        self.scatter
            .of(if self.direction == Direction::Forwards { pegs } else { self.puzzle.complement(pegs) })
            .into()
    }

    /// The positions from `pegs` to this end, through `found`, in no more than so many `moves` of the other side.
    pub fn path_from(
        &self,
        pegs: B,
        mut most: u8,
        found: &Found<B>,
        moves: &Moves<B>,
        budget: &Budget,
    ) -> Result<Vec<B>, Stop> {
        let distance = |pegs| Some(found.get(self.depth(pegs))?.get(self.folding.key(pegs))?.0);
        let mut path = vec![pegs];
        while most > 0 {
            let is_nearer = |next| distance(next).is_some_and(|left| left < most);
            path.extend(moves.find(path[path.len() - 1], is_nearer, budget)?);
            most = distance(path[path.len() - 1]).unwrap_or(0);
        }
        Ok(path)
    }

    /// Fits the sieve to the positions that the next pass will meet.
    pub fn learn(&mut self, budget: &Budget) -> Result<(), Stop> {
        let (size, mut sample) = (self.size(), Vec::<u128>::new());
        if size < POSITIONS_A_PROGRAMME || self.reachable.is_some() {
            return Ok(());
        }
        for (seen, entry) in self.found.iter().flat_map(Layer::entries).enumerate() {
            if seen % STRIDE == 0 {
                budget.check()?;
            }
            if seen % (size / SAMPLED) == 0 {
                let most = sample.len() + 64;
                self.moves.each(entry.pegs, &mut |pegs, _| {
                    sample.push(pegs.into());
                    sample.len() < most
                });
            }
        }
        sample.sort_unstable_by_key(|&pegs| hash(pegs));
        self.sieve.learn(sample, size / POSITIONS_A_PROGRAMME, self.puzzle, self.direction, budget)
    }
}
