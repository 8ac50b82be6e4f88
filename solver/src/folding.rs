//! Treating positions that are turns or mirror images of each other as one.

use std::{array, hint::select_unpredictable};

use crate::{
    bits::{Bits, byte_tables},
    puzzle::{Child, LINE_IDS, Puzzle, line_id},
};

/// A hexagon has the most symmetries.
const MOST: usize = 12;

/// A position's images under each symmetry.
type Images<B> = [B; MOST];

/// Gives each position a key, the least of its images. A key is itself a position.
pub(crate) struct Folding<B> {
    symmetries: usize,
    bytes: Vec<[Images<B>; 256]>,
    /// By line id. A child's images are its parent's with these flipped.
    lines: Vec<Images<B>>,
}

impl<B: Bits> Folding<B> {
    /// Each position is its own key.
    pub fn none() -> Self {
        Self { symmetries: 1, bytes: Vec::new(), lines: Vec::new() }
    }

    /// Folds by the symmetries that map each of the sets in `kept` to itself.
    pub fn keeping(puzzle: &Puzzle<B>, kept: &[B]) -> Self {
        let board = &puzzle.board;
        let symmetries = board.symmetries(&kept.iter().map(|&set| set.into()).collect::<Vec<_>>());
        if symmetries.len() == 1 {
            return Self::none();
        }
        let images = |hole: usize| array::from_fn(|n| B::only(symmetries[n % symmetries.len()][hole]));
        let holes: Vec<Images<B>> = (0..board.holes.len()).map(images).collect();
        let mut lines = vec![[B::NONE; MOST]; LINE_IDS];
        for line in &board.lines {
            let [first, middle, last] = line.holes;
            lines[line_id(line.axis, first)] = flip(flip(holes[first], holes[middle]), holes[last]);
        }
        Self { symmetries: symmetries.len(), bytes: byte_tables(&holes, [B::NONE; MOST], flip), lines }
    }

    pub fn key(&self, pegs: B) -> B {
        self.key_and_marks(pegs, B::NONE).0
    }

    /// The key of `pegs`, and the holes that `marked` become under each symmetry that gives that key.
    #[inline(always)]
    pub fn key_and_marks(&self, pegs: B, marked: B) -> (B, B) {
        match self.symmetries {
            1 => (pegs, marked),
            2 => self.folded::<2>(pegs, marked),
            ..=8 => self.folded::<8>(pegs, marked),
            _ => self.folded::<MOST>(pegs, marked),
        }
    }

    #[inline(always)]
    fn folded<const N: usize>(&self, pegs: B, marked: B) -> (B, B) {
        let images = self.images::<N>(pegs);
        let (key, mut marks) = (images.into_iter().fold(pegs, B::min), B::NONE);
        for hole in marked.holes() {
            for (&image, &mark) in images.iter().zip(&self.bytes[hole / 8][1 << (hole % 8)]) {
                marks = marks | select_unpredictable(image == key, mark, B::NONE);
            }
        }
        (key, marks)
    }

    /// How many positions have the key `key`.
    pub fn orbit(&self, key: B) -> usize {
        if self.symmetries == 1 {
            return 1;
        }
        self.symmetries
            / self.images::<MOST>(key)[..self.symmetries].iter().filter(|&&image| image == key).count()
    }

    /// Shows `visit` each child, and its key.
    #[inline(always)]
    pub fn each_child(&self, puzzle: &Puzzle<B>, pegs: B, mut visit: impl FnMut(Child<B>, B)) {
        match self.symmetries {
            1 => puzzle.each_child(pegs, |child| visit(child, child.pegs)),
            2 => self.each_folded::<2>(puzzle, pegs, visit),
            ..=8 => self.each_folded::<8>(puzzle, pegs, visit),
            _ => self.each_folded::<MOST>(puzzle, pegs, visit),
        }
    }

    /// The real positions, from `start` on, of a line that was searched as keys. `keys` begins with `start`'s.
    pub fn unfold(&self, puzzle: &Puzzle<B>, start: B, keys: &[B]) -> Vec<B> {
        let mut path = vec![start];
        for (depth, &key) in keys[1..].iter().enumerate() {
            let next = puzzle.children(path[depth]).into_iter().find(|&child| self.key(child) == key);
            path.push(next.expect("a symmetry maps jumps to jumps"));
        }
        path
    }

    /// A constant `N` unrolls the loop. Images past the last symmetry repeat earlier ones.
    #[inline(always)]
    fn each_folded<const N: usize>(&self, puzzle: &Puzzle<B>, pegs: B, mut visit: impl FnMut(Child<B>, B)) {
        let images = self.images::<N>(pegs);
        puzzle.each_child(pegs, |child| {
            let flips = &self.lines[child.line];
            visit(child, (1..N).fold(child.pegs, |least, n| least.min(images[n] ^ flips[n])));
        });
    }

    #[inline(always)]
    fn images<const N: usize>(&self, pegs: B) -> [B; N] {
        let parts = self.bytes.iter().enumerate().map(|(n, table)| &table[pegs.byte(n)]);
        parts.fold([B::NONE; N], |images, part| array::from_fn(|n| images[n] ^ part[n]))
    }
}

#[inline(always)]
fn flip<B: Bits>(a: Images<B>, b: Images<B>) -> Images<B> {
    array::from_fn(|n| a[n] ^ b[n])
}
