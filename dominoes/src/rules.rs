//! Rule sets and their options.

use std::{fmt, str::FromStr};

use crate::{Tile, spec::Spec};

/// The seats at a table.
pub(crate) const SEATS: usize = 2;

/// A rule set with its options, read from and printed as `burrinho` or `burrinho:hand=2,target=5`.
///
/// In `burrinho`, a round won scores one point, and its loser starts the later rounds with one
/// more tile. By default the first hands have 3 tiles and 11 points win, which is when the loser
/// would start with 14.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    name: &'static str,
    hand_size: u32,
    target: u32,
}

/// Why text is not a playable rule set.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadRules(String);

const MAX_HAND_SIZE: u32 = (Tile::COUNT / SEATS) as u32;
const MAX_TARGET: u32 = 1000;

impl Rules {
    /// The domino paper's game, and the default.
    pub const BURRINHO: Self = Self { name: "burrinho", hand_size: 3, target: 11 };

    /// Every rule set, with its default options.
    pub const ALL: &[Self] = &[Self::BURRINHO];

    /// The rule set's name, without options.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How many seats play. A seat's side is its number modulo 2.
    pub fn seats(&self) -> usize {
        SEATS
    }

    /// The tiles dealt to each seat in the first round.
    pub fn hand_size(&self) -> u32 {
        self.hand_size
    }

    /// The score that wins the match.
    pub fn target(&self) -> u32 {
        self.target
    }

    /// The tiles dealt to each seat when the sides have these scores.
    pub(crate) fn hand_sizes(&self, scores: [u32; 2]) -> [usize; SEATS] {
        [scores[1], scores[0]].map(|lost| (self.hand_size + lost) as usize)
    }

    pub(crate) fn named(name: &str) -> Result<Self, BadRules> {
        Self::ALL.iter().copied().find(|rules| rules.name == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(Self::name).collect();
            BadRules(format!("unknown rule set {name:?}; the rule sets are: {}", names.join(", ")))
        })
    }

    pub(crate) fn with(self, hand_size: u32, target: u32) -> Result<Self, BadRules> {
        let name = self.name;
        if hand_size == 0 || target == 0 {
            return Err(BadRules(format!("{name} needs a hand and a target of at least 1")));
        }
        let largest = hand_size.saturating_add(target - 1);
        if largest > MAX_HAND_SIZE {
            return Err(BadRules(format!(
                "{name} with hand={hand_size} and target={target} could deal {largest} tiles to each seat, \
                 but the set has {}; lower one of them",
                Tile::COUNT
            )));
        }
        Ok(Self { name, hand_size, target })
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
        let hand_size = spec.number("hand", 1..=MAX_HAND_SIZE).map_err(BadRules)?;
        let target = spec.number("target", 1..=MAX_TARGET).map_err(BadRules)?;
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
        ] {
            assert_eq!(typed.parse::<Rules>().unwrap().to_string(), canonical);
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (typed, cause) in [
            ("chess", "unknown rule set \"chess\"; the rule sets are: burrinho"),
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
