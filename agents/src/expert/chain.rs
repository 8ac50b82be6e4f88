//! Sampling the hidden hands of a game without draws, by a Markov chain.
//!
//! With three hidden hands and a dozen moves to explain, few fresh deals weigh anything. So each deal here is the last
//! with a few tiles exchanged, and an exchange stands as often as the Metropolis rule says. All then weigh the same.

use rand::{Rng, RngExt};

use super::{inference::Inference, policy::Policy, style::Style};
use crate::tile_set::{TileSet, bits};

const EXCHANGES_A_SAMPLE: u32 = 10;
/// Enough to forget the first deal.
const FIRST_EXCHANGES: u32 = 300;
const TRIES_FOR_A_FIRST_DEAL: u32 = 1000;
/// The holder of the tiles that nobody was dealt.
const NOBODY: usize = 4;

/// By seat and style: the chance that its hand makes its moves.
type Fits = [[f64; Style::COUNT]; 4];

pub(super) struct Chain<'a> {
    inference: &'a Inference,
    styles: [(Style<'static>, f64); Style::COUNT],
    /// Each unseen tile with its holder. Those in hands come first.
    places: Vec<(usize, TileSet)>,
    in_hands: usize,
    barred: [TileSet; NOBODY + 1],
    hands: [TileSet; NOBODY + 1],
    fits: Fits,
}

impl<'a> Chain<'a> {
    /// `None` if it finds no deal to start from.
    pub fn new(inference: &'a Inference, policy: &'static Policy, random: &mut impl Rng) -> Option<Self> {
        let ([a, b, c, d], ..) = (0..TRIES_FOR_A_FIRST_DEAL).find_map(|_| inference.deal(random))?;
        let hands = [a, b, c, d, inference.table.unplayed - (a | b | c | d)];
        let holders = (0..=NOBODY).filter(|&holder| holder != inference.table.turn);
        let places: Vec<_> = holders
            .flat_map(|holder| bits(hands[holder].0).map(move |tile| (holder, TileSet(1 << tile))))
            .collect();
        let mut chain = Self {
            inference,
            styles: Style::all(policy),
            in_hands: places.len() - hands[NOBODY].len() as usize,
            places,
            barred: std::array::from_fn(|holder| inference.barred(holder)),
            hands,
            fits: Fits::default(),
        };
        chain.fits = std::array::from_fn(|seat| chain.fit(seat, hands[seat]));
        (0..FIRST_EXCHANGES).for_each(|_| chain.try_an_exchange(random));
        Some(chain)
    }

    /// The hands, and a style for the other side that goes with them.
    pub fn sample(&mut self, random: &mut impl Rng) -> ([TileSet; 4], Style<'static>) {
        (0..EXCHANGES_A_SAMPLE).for_each(|_| self.try_an_exchange(random));
        let weights = self.weights(&self.fits);
        let mut rest = weights.iter().sum::<f64>() * random.random::<f64>();
        let style = weights.iter().position(|weight| {
            rest -= weight;
            rest < 0.0
        });
        (std::array::from_fn(|seat| self.hands[seat]), self.styles[style.unwrap_or(0)].0)
    }

    /// Two tiles change places, or now and then three, without which some deals could not be reached.
    fn try_an_exchange(&mut self, random: &mut impl Rng) {
        let [i, j, k] =
            [self.in_hands, self.places.len(), self.places.len()].map(|end| random.random_range(0..end));
        let cycle = if random.random_ratio(1, 4) { &[i, j, k][..] } else { &[i, j] };
        let (mut hands, mut moved) = (self.hands, [TileSet::default(); 3]);
        for (at, &place) in cycle.iter().enumerate() {
            let ((holder, old), (giver, new)) =
                (self.places[place], self.places[cycle[(at + 1) % cycle.len()]]);
            if holder == giver || !(new & self.barred[holder]).is_empty() {
                return;
            }
            (hands[holder], moved[at]) = ((hands[holder] - old) | new, new);
        }
        let fits = std::array::from_fn(|seat| {
            if hands[seat] == self.hands[seat] { self.fits[seat] } else { self.fit(seat, hands[seat]) }
        });
        let [before, after] = [&self.fits, &fits].map(|fits| self.weights(fits).iter().sum::<f64>());
        if after >= before * random.random::<f64>() {
            cycle.iter().zip(moved).for_each(|(&place, tile)| self.places[place].1 = tile);
            (self.hands, self.fits) = (hands, fits);
        }
    }

    /// A partner has the first style, whichever the other side has.
    fn fit(&self, seat: usize, hand: TileSet) -> [f64; Style::COUNT] {
        if seat % 2 == self.inference.table.turn % 2 {
            return [self.inference.likelihood(seat, hand, self.styles[0].0); Style::COUNT];
        }
        self.styles.map(|(style, _)| self.inference.likelihood(seat, hand, style))
    }

    /// Of the hands together with each style.
    fn weights(&self, fits: &Fits) -> [f64; Style::COUNT] {
        std::array::from_fn(|style| self.styles[style].1 * fits.iter().map(|fit| fit[style]).product::<f64>())
    }
}
