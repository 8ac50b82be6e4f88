//! Learning a policy by playing against itself.
//!
//! At each choice of a generated round, every move is played out on the same deal. The ratings are then moved
//! towards the differences between those results, which makes the next play-outs better in turn.

use boneyard_dominoes::{Rules, Scoring};
use rand::{
    Rng, RngExt, SeedableRng,
    rngs::Xoshiro256PlusPlus,
    seq::{IteratorRandom, SliceRandom},
};
use wide::f32x4;

use super::{
    features::View,
    layout::Play,
    policy::{Policy, Row},
    stakes::Stakes,
    style::Style,
    table::Table,
    world::World,
};
use crate::tile_set::TileSet;

const FIRST_STEP: f32 = 0.0005;
/// The share of moves made at random, so that it meets the positions of weaker players too.
const EXPLORATION: f64 = 0.15;

/// A policy, as the text of its weights file. The same arguments give the same text.
pub fn learn(rules: Rules, rounds: u64) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut policy = Policy::from_fn(|| random.random_range(-0.03..0.03));
    for round in 0..rounds {
        let step = FIRST_STEP * (1.0 - round as f32 / rounds as f32);
        let (mut world, forced) = deal(&rules, &mut random);
        let mut outcome = forced.and_then(|play| world.play(play));
        while outcome.is_none() {
            improve(&mut policy, &world, &rules, step);
            let any = random.random_bool(EXPLORATION).then(|| world.plays().choose(&mut random)).flatten();
            outcome =
                world.play(any.unwrap_or_else(|| Style::Learned(&policy).best(&world.table, world.hand())));
        }
    }
    policy.to_string()
}

/// A round from any stage of a match, and its first move if that is forced.
fn deal(rules: &Rules, random: &mut impl Rng) -> (World, Option<Play>) {
    let (mut tiles, mut hands) = (rules.tiles().to_vec(), [TileSet::default(); 4]);
    tiles.shuffle(random);
    let (mut undealt, hands_grow) = (tiles.iter().copied(), rules.scoring() == Scoring::GrowingHands);
    for hand in &mut hands[..rules.seats()] {
        let mut score = || if hands_grow { random.random_range(0..rules.target()) } else { 0 };
        *hand = undealt.by_ref().take((rules.hand_size() + score().min(score())) as usize).collect();
    }
    let dealt = &tiles[..tiles.len() - undealt.len()];
    let forced = dealt.iter().max_by_key(|tile| tile.opening_rank()).filter(|_| hands_grow);
    let opener = forced.and_then(|tile| hands.iter().position(|hand| hand.has(tile.halves())));
    let table = Table::dealt(rules, hands.map(|hand| hand.len() as u8), opener.unwrap_or(0));
    (World::new(table, hands, random), forced.map(|tile| Play::opening(tile.halves())))
}

/// One step of gradient descent on the squared errors of the ratings, less their mean.
fn improve(policy: &mut Policy, world: &World, rules: &Rules, step: f32) {
    let (view, stakes) = (View::new(&world.table, world.hand()), Stakes::usual(rules, world.table.turn % 2));
    let shared = policy.add_rows(Row::default(), view.shared_features());
    let try_out = |play| {
        let features = view.features(play);
        let sum = policy.add_rows(shared, features);
        (
            features,
            sum,
            stakes.value(world.play_out(play, [Style::Learned(policy); 2])) - Policy::output(&sum),
        )
    };
    let trials: Vec<_> = world.plays().map(try_out).collect();
    let mean_error = trials.iter().map(|&(_, _, error)| error).sum::<f32>() / trials.len() as f32;
    let mut shared_changes = Row::default();
    for (features, sum, error) in trials {
        let change = step * (error - mean_error);
        let signed = f32x4::from([change, -change, change, -change]);
        let changes = sum.map(|four| four.simd_gt(f32x4::ZERO) & signed);
        policy.adjust(features, changes);
        shared_changes = std::array::from_fn(|at| shared_changes[at] + changes[at]);
    }
    policy.adjust(view.shared_features(), shared_changes);
}

impl Policy {
    fn adjust<const N: usize>(&mut self, features: [usize; N], changes: Row) {
        for feature in features {
            self.rows[feature].iter_mut().zip(changes).for_each(|(weight, change)| *weight += change);
        }
    }
}
