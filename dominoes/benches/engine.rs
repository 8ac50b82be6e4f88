//! Random matches on one core, with their keys, shuffles and histories: `cargo bench -p boneyard-dominoes`.

use std::time::Instant;

use boneyard_dominoes::{Match, MatchKey, Rules, Seed};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const MATCHES: u32 = 20_000;

fn play_all(rules: Rules, mut finished: impl FnMut(Match)) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for index in 0..MATCHES {
        let mut game = Match::new(rules, MatchKey::derive(Seed::from(1), &rules, ["a", "b"], index));
        while game.turn().is_some() {
            game.choose(random.random_range(0..game.move_count() as u32) as usize).unwrap();
        }
        finished(game);
    }
}

fn main() {
    for &rules in Rules::ALL {
        // The tiles are counted apart, since that takes a replay.
        let mut tiles = 0;
        play_all(rules, |game| {
            let rounds = Match::replay(rules, game.key(), game.choices()).unwrap().1;
            tiles += rounds.iter().flat_map(|round| round.events()).filter_map(|event| event.play()).count();
        });
        let mut rates = [(); 5].map(|()| {
            let started = Instant::now();
            play_all(rules, |game| drop(std::hint::black_box(game)));
            tiles as f64 / started.elapsed().as_secs_f64() / 1e6
        });
        rates.sort_by(f64::total_cmp);
        println!("{rules}: {:.1} million tiles a second, the median of 5", rates[2]);
    }
}
