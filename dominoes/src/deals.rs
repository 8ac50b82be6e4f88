//! The whole rounds that an observation may have come from.

use rand_chacha::{
    ChaCha8Rng,
    rand_core::{Rng, SeedableRng},
};

use crate::{
    Action, Deal, Ends, Observation, Round, Tile,
    hidden::{Hidden, Ways, mask},
};

/// Every deal that agrees with all that a seat has seen: its own tiles, who laid what, passes, draws and a forced opening.
#[derive(Clone, Debug)]
pub struct Deals {
    seen: Observation,
    ways: Ways,
    scores_at_deal: [u32; 2],
}

/// An observation that no round can lead to.
#[derive(Debug, thiserror::Error)]
#[error(
    "no deal leads to this observation: its history breaks the rules, or does not fit its hands and its score"
)]
pub struct NoDeal;

impl Deals {
    /// Counts them, which takes up to a tenth of a millisecond.
    pub fn of(seen: &Observation) -> Result<Self, NoDeal> {
        let deals = Self::counted(seen).ok_or(NoDeal)?;
        // They differ only in what is hidden, so if one keeps the rules, all do.
        let mut round = deals.dealt(&mut ChaCha8Rng::seed_from_u64(0));
        for event in seen.history() {
            if !round.allows(*event) {
                return Err(NoDeal);
            }
            round.act(event.action());
        }
        let is_the_same = !round.is_over() && round.observe(seen.move_time(), seen.random()) == *seen;
        is_the_same.then_some(deals).ok_or(NoDeal)
    }

    fn counted(seen: &Observation) -> Option<Self> {
        let (rules, mut scores_at_deal, mut ends) = (seen.rules(), seen.scores(), Ends::default());
        let own_plays = seen.history().iter().filter(|event| event.seat() == seen.seat());
        let laid = own_plays.filter_map(|event| Some(event.play()?.tile()));
        let own: Vec<Tile> = seen.hand().iter().copied().chain(laid).collect();
        let (others, mut drawn) = (!mask(own.iter().copied()), seen.drawn().iter());

        let mut hidden = Hidden::new(rules);
        // Only in `fives` does the score change within a round, and there the hands do not depend on it.
        for (seat, size) in rules.hand_sizes(seen.scores()).into_iter().enumerate() {
            let mut dealt = own.iter().filter(|tile| !seen.drawn().contains(tile));
            for _ in 0..size {
                hidden.receive(seat, if seat == seen.seat() { mask([*dealt.next()?]) } else { others });
            }
        }
        if !seen.is_opening_free() {
            hidden.open_with_the_highest(seen.table().next()?);
        }
        for &event in seen.history() {
            hidden.see(event, ends);
            match event.action() {
                Action::Play(play) => {
                    ends.lay(play);
                    let score = &mut scores_at_deal[event.seat() % 2];
                    *score = score.checked_sub(ends.count().map_or(0, |count| rules.points_for(count)))?;
                }
                Action::Draw if event.seat() == seen.seat() => {
                    hidden.receive(event.seat(), mask([*drawn.next()?]))
                }
                Action::Draw => hidden.receive(event.seat(), others),
                Action::Pass => {}
            }
        }
        Some(Self { seen: seen.clone(), ways: hidden.ways(others)?, scores_at_deal })
    }

    /// The round as it stands, from one of the deals. Each is equally likely: it is not weighed by how well the others played.
    pub fn sample(&self, random: &mut impl Rng) -> Round {
        let mut round = self.dealt(random);
        self.seen.history().iter().for_each(|event| round.act(event.action()));
        round
    }

    fn dealt(&self, random: &mut impl Rng) -> Round {
        let Self { seen, scores_at_deal, .. } = self;
        let deal = Deal::of(&self.ways.draw(random), seen.rules().hand_sizes(*scores_at_deal));
        let opener = seen.history().first().map_or(seen.seat(), |event| event.seat());
        Round::new(*seen.rules(), deal, seen.is_opening_free().then_some(opener), *scores_at_deal)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Event, Match, Rules};

    fn positions(rules: Rules, key: u8) -> impl Iterator<Item = (Round, Observation)> {
        let mut game = Match::new(rules, [key; 32].into());
        std::iter::from_fn(move || {
            let (round, seen) = (game.round().clone(), game.observe(Duration::MAX)?);
            game.choose(seen.random() as usize % seen.moves().len()).unwrap();
            Some((round, seen))
        })
    }

    #[test]
    fn every_sample_keeps_the_rules_and_gives_back_its_observation() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let options = ["draw:hand=1", "fives:hand=2", "cuban:hand=13"].map(|text| text.parse().unwrap());
        for (rules, key) in
            Rules::ALL.iter().chain(&options).flat_map(|&rules| (0..10).map(move |key| (rules, key)))
        {
            for (_, seen) in positions(rules, key).take(200) {
                let round = Deals::of(&seen).unwrap().sample(&mut random);
                assert_eq!(round.observe(seen.move_time(), seen.random()), seen);
                let record = boneyard_proto::dominoes::v1::Round::from(&round);
                assert_eq!(Round::try_from((rules, &record)).unwrap(), round);
            }
        }
    }

    /// If the true deal is as likely as any sample, then a tile is in the next hand as often as the samples put it there.
    #[test]
    fn samples_hold_a_tile_as_often_as_real_deals_do() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for rules in [Rules::BURRINHO, Rules::FIVES, Rules::BRAZILIAN] {
            let mut fifths = [[0.0_f64; 3]; 5];
            for (truth, seen) in (0..60).flat_map(|key| positions(rules, key)).step_by(5) {
                let (deals, next) = (Deals::of(&seen).unwrap(), (seen.seat() + 1) % rules.seats());
                let hands: Vec<u64> = (0..100).map(|_| mask(deals.sample(&mut random).hand(next))).collect();
                for tile in rules.tiles().iter().map(|&tile| mask([tile])) {
                    let share = hands.iter().filter(|&hand| hand & tile != 0).count() as f64 / 100.0;
                    let sums = &mut fifths[((share * 5.0) as usize).min(4)];
                    *sums = [
                        sums[0] + 1.0,
                        sums[1] + share,
                        sums[2] + f64::from(mask(truth.hand(next)) & tile != 0),
                    ];
                }
            }
            for [tiles, expected, found] in fifths {
                assert!((found - expected).abs() < 0.04 * tiles + 2.0 * tiles.sqrt(), "{rules}: {fifths:?}");
            }
        }
    }

    #[test]
    fn an_observation_that_no_round_leads_to_is_refused() {
        let (_, good) = positions(Rules::BLOCK, 1).find(|(_, seen)| seen.history().len() > 3).unwrap();
        let damages: [fn(&mut Observation); 3] = [
            |seen| seen.history.swap(1, 2),
            |seen| seen.history.extend([seen.seat, 1 - seen.seat].map(|seat| Event::new(seat, Action::Pass))),
            |seen| {
                (seen.hand_sizes[1 - seen.seat], seen.stock_size) =
                    (seen.hand_sizes[1 - seen.seat] + 1, seen.stock_size - 1)
            },
        ];
        for damage in damages {
            let mut seen = good.clone();
            damage(&mut seen);
            assert!(Deals::of(&seen).is_err(), "{seen:?}");
        }
    }
}
