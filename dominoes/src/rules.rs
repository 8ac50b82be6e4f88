//! Rule sets and their options.

use std::{array, fmt, str::FromStr};

use crate::{Scoring, Tile, spec::Spec};

/// The most seats at a table.
pub(crate) const MAX_SEATS: usize = 4;

/// A rule set with its options, read from and printed as `burrinho` or `block:hand=5,target=150`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    name: &'static str,
    highest_number: u8,
    seats: u8,
    draws: bool,
    scoring: Scoring,
    lightest_hand_wins: bool,
    hand_size: u32,
    target: u32,
}

/// Why text is not a playable rule set.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadRules(String);

const MAX_TARGET: u32 = 1000;
/// Each further point of `jamaican` doubles the length of a match.
const MAX_SIX_LOVE_TARGET: u32 = 8;

impl Rules {
    /// The domino paper's game, and the default. A round won scores one point, and its loser starts
    /// the later rounds with one more tile. Eleven points win, which is when the loser would start with 14.
    pub const BURRINHO: Self =
        Self { name: "burrinho", scoring: Scoring::GrowingHands, hand_size: 3, target: 11, ..Self::DRAW };

    /// Two players with seven tiles each, and no drawing. A round's winner scores the loser's pips, and
    /// opens the next round with any tile.
    pub const BLOCK: Self = Self {
        name: "block",
        highest_number: Tile::HIGHEST_NUMBER,
        seats: 2,
        draws: false,
        scoring: Scoring::LosersPips,
        lightest_hand_wins: false,
        hand_size: 7,
        target: 100,
    };

    /// As [`BLOCK`](Self::BLOCK), but a player who cannot play draws.
    pub const DRAW: Self = Self { name: "draw", draws: true, ..Self::BLOCK };

    /// As [`BLOCK`](Self::BLOCK), with seats 0 and 2 against seats 1 and 3.
    pub const PARTNERS: Self = Self { name: "partners", seats: 4, ..Self::BLOCK };

    /// All Fives: as [`DRAW`](Self::DRAW), but the first double opens two more ends, and ends that add up to a
    /// multiple of five score at once. The match ends as soon as a side has 150.
    pub const FIVES: Self = Self { name: "fives", scoring: Scoring::Fives, target: 150, ..Self::DRAW };

    /// As [`PARTNERS`](Self::PARTNERS), but the winners score the pips in all four hands, up to 200.
    pub const LATIN: Self = Self { name: "latin", scoring: Scoring::AllPips, target: 200, ..Self::PARTNERS };

    /// As [`PARTNERS`](Self::PARTNERS), with ten tiles each from the double-nine set. A blocked round goes to the side
    /// of the lightest hand.
    pub const CUBAN: Self =
        Self { name: "cuban", highest_number: 9, lightest_hand_wins: true, hand_size: 10, ..Self::PARTNERS };

    /// Two sides of two, with six tiles each. A round scores from one to four points, by how its last tile fitted, and
    /// six win. A blocked round goes to the side of the lightest hand.
    pub const BRAZILIAN: Self =
        Self { name: "brazilian", scoring: Scoring::LastTile, hand_size: 6, ..Self::JAMAICAN };

    /// Six-love: two sides of two, of which one must win six rounds in a row. A round won against a side that has
    /// points sets both back to 0. A blocked round goes to the side of the lightest hand.
    pub const JAMAICAN: Self = Self {
        name: "jamaican",
        scoring: Scoring::SixLove,
        lightest_hand_wins: true,
        target: 6,
        ..Self::PARTNERS
    };

    /// Every rule set, with its default options. A later release may add more at the end.
    pub const ALL: &[Self] = &[
        Self::BURRINHO,
        Self::BLOCK,
        Self::DRAW,
        Self::PARTNERS,
        Self::FIVES,
        Self::LATIN,
        Self::CUBAN,
        Self::BRAZILIAN,
        Self::JAMAICAN,
    ];

    /// Whether it is `burrinho`, `block`, `draw` or `partners`, which are all that a program knows unless it says more.
    #[doc(hidden)]
    pub fn is_of_the_first_four(&self) -> bool {
        self.index() < 4
    }

    /// The rule set's name, without options.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The rule set's position in [`Rules::ALL`].
    #[doc(hidden)]
    pub fn index(&self) -> usize {
        Self::ALL.iter().position(|rules| rules.name == self.name).unwrap_or_default()
    }

    /// The highest number on a half: 6, or in `cuban` 9.
    pub const fn highest_number(&self) -> u8 {
        self.highest_number
    }

    /// Its set, in the order of [`Tile::index`].
    #[inline]
    pub const fn tiles(&self) -> &'static [Tile] {
        let numbers = self.highest_number as usize + 1;
        Tile::DOUBLE_NINE.split_at(numbers * (numbers + 1) / 2).0
    }

    /// The tile with these halves, in either order, if its set has it.
    #[inline]
    pub fn tile(&self, a: u8, b: u8) -> Option<Tile> {
        Tile::up_to(self.highest_number, a, b)
    }

    /// How many seats play. A seat's side is its number modulo 2.
    pub fn seats(&self) -> usize {
        self.seats.into()
    }

    /// Whether a seat that cannot play draws until a tile fits. Otherwise it passes.
    pub fn draws(&self) -> bool {
        self.draws
    }

    /// Whether a round's winner scores pips. Otherwise a round is worth one point, or in `brazilian` up to four.
    pub fn counts_pips(&self) -> bool {
        matches!(self.scoring, Scoring::LosersPips | Scoring::AllPips | Scoring::Fives)
    }

    /// Whether the first double opens two more ends, and the ends are [counted](crate::Ends::count).
    pub fn has_spinner(&self) -> bool {
        self.scoring == Scoring::Fives
    }

    /// Whether a blocked round goes to the side of the lightest hand. Otherwise it goes to the lighter side.
    pub fn lightest_hand_wins(&self) -> bool {
        self.lightest_hand_wins
    }

    #[doc(hidden)]
    pub fn scoring(&self) -> Scoring {
        self.scoring
    }

    /// The tiles dealt to each seat in the first round.
    pub fn hand_size(&self) -> u32 {
        self.hand_size
    }

    /// The score that wins the match.
    pub fn target(&self) -> u32 {
        self.target
    }

    /// The tiles dealt to each seat when the sides have these scores; none to a seat that is not there.
    #[doc(hidden)]
    pub fn hand_sizes(&self, scores: [u32; 2]) -> [u8; MAX_SEATS] {
        array::from_fn(|seat| match seat < self.seats() {
            true => self.hand_after(scores[1 - seat % 2]) as u8,
            false => 0,
        })
    }

    /// A seat's hand once the other side has this score.
    fn hand_after(&self, conceded: u32) -> u32 {
        self.hand_size.saturating_add(if self.scoring == Scoring::GrowingHands { conceded } else { 0 })
    }

    fn largest_hand(&self) -> u32 {
        (self.tiles().len() / self.seats()) as u32
    }

    fn largest_target(&self) -> u32 {
        if self.scoring == Scoring::SixLove { MAX_SIX_LOVE_TARGET } else { MAX_TARGET }
    }

    pub(crate) fn named(name: &str) -> Result<Self, BadRules> {
        Self::ALL.iter().copied().find(|rules| rules.name == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(Self::name).collect();
            BadRules(format!("unknown rule set {name:?}; the rule sets are: {}", names.join(", ")))
        })
    }

    pub(crate) fn with(self, hand_size: u32, target: u32) -> Result<Self, BadRules> {
        let (name, rules) = (self.name, Self { hand_size, target, ..self });
        if hand_size == 0 || !(1..=self.largest_target()).contains(&target) {
            return Err(BadRules(format!(
                "{name} needs a hand of at least 1, and a target from 1 to {}",
                self.largest_target()
            )));
        }
        let largest = rules.hand_after(target - 1);
        if largest > self.largest_hand() {
            return Err(BadRules(format!(
                "{name} with hand={hand_size} and target={target} could deal {largest} tiles to each seat, but the \
                 set has room for {}; {}",
                self.largest_hand(),
                if self.scoring == Scoring::GrowingHands {
                    "a hand grows with each round lost, so lower hand or target"
                } else {
                    "lower hand"
                }
            )));
        }
        Ok(rules)
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::BURRINHO
    }
}

impl FromStr for Rules {
    type Err = BadRules;

    fn from_str(text: &str) -> Result<Self, BadRules> {
        let mut spec = Spec::parse(text).map_err(BadRules)?;
        let defaults = Self::named(spec.name())?;
        let hand_size = spec.number("hand", 1..=defaults.largest_hand()).map_err(BadRules)?;
        let target = spec.number("target", 1..=defaults.largest_target()).map_err(BadRules)?;
        spec.finish().map_err(BadRules)?;
        defaults.with(hand_size.unwrap_or(defaults.hand_size), target.unwrap_or(defaults.target))
    }
}

/// One text for one game, however it was typed. Match keys hash it, so it can never change.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        let defaults = Self::named(self.name).unwrap_or(*self);
        let options =
            [("hand", self.hand_size, defaults.hand_size), ("target", self.target, defaults.target)];
        let mut separator = ':';
        for (key, value, default) in options {
            if value != default {
                write!(f, "{separator}{key}={value}")?;
                separator = ',';
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_game_has_one_text() {
        for (typed, canonical) in [
            ("burrinho", "burrinho"),
            (" Burrinho:hand=3,target=11", "burrinho"),
            ("burrinho: Target = 5, hand=2,", "burrinho:hand=2,target=5"),
            ("burrinho:target=12", "burrinho:target=12"),
            ("Block:target=150,hand=5", "block:hand=5,target=150"),
            ("partners:hand=7", "partners"),
        ] {
            assert_eq!(typed.parse::<Rules>().unwrap().to_string(), canonical);
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (typed, cause) in [
            ("chess", "unknown rule set \"chess\"; the rule sets are: burrinho, block, draw, partners"),
            ("partners:hand=8", "from 1 to 7"),
            ("cuban:hand=14", "from 1 to 13"),
            ("jamaican:target=9", "from 1 to 8"),
            ("draw:target=1001", "from 1 to 1000"),
            ("burrinho:size=4", "no option \"size\"; its options are hand, target"),
            ("burrinho:hand", "has no value"),
            ("burrinho:hand=0", "from 1 to 14, not \"0\""),
            ("burrinho:hand=2,hand=2", "given twice"),
            ("burrinho:target=13", "could deal 15 tiles to each seat"),
        ] {
            let message = typed.parse::<Rules>().unwrap_err().to_string();
            assert!(message.contains(cause), "{typed}: {message}");
        }
    }
}
