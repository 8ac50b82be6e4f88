//! The table of `fives`: a line that becomes a cross once its first double, the spinner, has a tile on both sides.

use arrayvec::ArrayVec;

use crate::Tile;

/// The ends of such a table. The default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cross {
    numbers: [u8; 4],
    /// What each end is worth by itself.
    counts: [u8; 4],
    /// 0, 2 or 4.
    open: u8,
    spinner: Option<u8>,
    /// Whether ends 0 and 1 are sides of the spinner with no tile on them.
    is_bare: [bool; 2],
}

impl Cross {
    /// The numbers by end index.
    #[inline]
    pub fn numbers(&self) -> &[u8] {
        &self.numbers[..self.open.into()]
    }

    /// The sum of the ends. A spinner that lies alone is both ends, and counts once.
    #[inline]
    pub fn count(&self) -> u32 {
        let twice = if self.is_bare == [true; 2] { self.counts[0] } else { 0 };
        u32::from(self.counts.iter().sum::<u8>() - twice)
    }

    pub(crate) fn counts(&self) -> [u8; 4] {
        self.counts
    }

    /// What the other ends add up to once a tile lies at this one.
    #[inline]
    pub fn count_without(&self, end: usize) -> u8 {
        self.counts.iter().sum::<u8>() - self.counts[end % 4]
    }

    /// The table once `tile` lies at `end`, which it must fit.
    #[inline]
    #[must_use]
    pub fn after(mut self, tile: Tile, end: usize) -> Self {
        let (end, is_spinner) = (end % 4, tile.is_double() && self.spinner.is_none());
        if self.open == 0 {
            self.show(0, tile, tile.high(), is_spinner);
            self.show(1, tile, tile.low(), is_spinner);
            self.open = 2;
        } else {
            self.show(end, tile, tile.weight().saturating_sub(self.numbers[end]), is_spinner);
        }
        if is_spinner {
            self.spinner = Some(tile.high());
        }
        if let (Some(number), 2, [false, false]) = (self.spinner, self.open, self.is_bare) {
            (self.open, self.numbers[2], self.numbers[3]) = (4, number, number);
        }
        self
    }

    #[inline]
    fn show(&mut self, end: usize, tile: Tile, number: u8, is_spinner: bool) {
        self.numbers[end] = number;
        self.counts[end] = if tile.is_double() { tile.weight() } else { number };
        if let Some(is_bare) = self.is_bare.get_mut(end) {
            *is_bare = is_spinner;
        }
    }

    /// Whether an open end gives moves of its own. Of two that are alike in every way, the first stands for both.
    #[inline]
    pub fn is_distinct(&self, end: usize) -> bool {
        let kind = |end: usize| (self.numbers[end], self.counts[end], self.is_bare.get(end) == Some(&true));
        (0..end % 4).all(|earlier| kind(earlier) != kind(end % 4))
    }

    /// The ends that give moves, by number and then by index.
    pub(crate) fn distinct_ends(&self) -> ArrayVec<u8, 4> {
        let mut ends: ArrayVec<u8, 4> = (0..self.open).filter(|&end| self.is_distinct(end.into())).collect();
        ends.sort_by_key(|&end| self.numbers[usize::from(end)]);
        ends
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tables(plays: &[(&str, usize)]) -> Vec<Cross> {
        let lay = |cross: &mut Cross, &(tile, end): &(&str, usize)| {
            *cross = cross.after(tile.parse().unwrap(), end);
            Some(*cross)
        };
        plays.iter().scan(Cross::default(), lay).collect()
    }

    #[test]
    fn the_spinner_counts_until_both_its_sides_are_covered_and_then_opens_two_more_ends() {
        let first = tables(&[("5-5", 0), ("5-0", 0), ("5-3", 1), ("5-2", 2), ("3-3", 1), ("5-4", 3)]);
        assert_eq!(first.iter().map(Cross::count).collect::<Vec<_>>(), [10, 10, 3, 5, 8, 12]);
        assert_eq!((first[1].numbers(), first[2].numbers()), (&[0, 5][..], &[0, 3, 5, 5][..]));

        let later = tables(&[("6-4", 0), ("4-4", 1), ("6-2", 0), ("4-3", 1), ("2-2", 0)]);
        assert_eq!(later.iter().map(Cross::count).collect::<Vec<_>>(), [10, 14, 10, 5, 7]);
        assert_eq!((later[2].numbers(), later[4].numbers()), (&[2, 4][..], &[2, 3, 4, 4][..]));
    }

    #[test]
    fn ends_are_one_only_if_alike_in_number_count_and_bareness() {
        for (plays, distinct) in [
            (&[("5-5", 0)][..], &[0][..]),
            (&[("5-5", 0), ("5-3", 0), ("5-1", 1)], &[1, 0, 2]),
            // A five that counts, and two that do not.
            (&[("5-5", 0), ("5-3", 0), ("5-1", 1), ("3-2", 0), ("5-2", 0)], &[1, 0, 2]),
            // A blank, and the bare side of the double blank.
            (&[("0-0", 0), ("1-0", 0), ("2-1", 0), ("2-0", 0)], &[0, 1]),
            (&[("0-0", 0), ("1-0", 0), ("2-1", 0), ("2-0", 0), ("3-0", 1)], &[0, 1]),
        ] {
            assert_eq!(tables(plays).last().unwrap().distinct_ends().as_slice(), distinct, "{plays:?}");
        }
    }
}
