//! The forward model: whole rounds, dealt or sampled, to copy and play on.

use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex, PoisonError},
    time::{Duration, Instant},
};

use boneyard_agents::Builtin;
use boneyard_dominoes::{Deal, Deals, Ending, Round, Rules, Tile};
use boneyard_proto::dominoes::v1 as pb;
use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::{
    exceptions::PyRuntimeError,
    prelude::*,
    types::{PyDict, PyTuple, PyType},
};
use rand::RngExt;

use crate::{
    arguments::{self, Random, Seed, Whole, bad_value},
    observation::{Seen, as_dict, checked_index},
    pickled::PickledRound,
    rollouts::{Rollout, random_number, shuffled},
};

const MOST_ROLLOUTS: i64 = 10_000_000;
/// The arena's default.
const MOVE_TIME: Duration = Duration::from_secs(5);
/// How soon Ctrl-C is noticed.
const WITHOUT_THE_GIL: Duration = Duration::from_millis(100);

/// One round with nothing hidden, stopped at a choice or at its end. It makes forced moves, draws and passes itself.
///
/// `State(rules)` is a match's first round, shuffled by `seed`, or dealt as `hands` and `stock`. A tile is a number, as in
/// an observation: 61 is 6-1.
///
/// States are equal if they have the same rules, score, deal and moves. A state pickles.
#[pyclass(module = "boneyard_dominoes", eq)]
#[derive(Clone)]
pub struct State {
    round: Round,
    /// Of the next round's shuffle and of later random numbers. No move changes it, so all lines of a search meet the same deals.
    seed: u64,
    /// What its observation tells an agent.
    move_time: Duration,
    random_number: u64,
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        self.round == other.round
    }
}

type Tiles = Vec<Whole<u32>>;
type Hands = Option<Vec<Tiles>>;
/// The round, the seed, the move time in milliseconds and the random number.
type Pickled = (PickledRound, u64, u64, u64);

#[pymethods]
impl State {
    #[new]
    #[pyo3(signature = (rules = "burrinho", *, seed = None, hands = None, stock = None))]
    fn new(rules: &str, seed: Option<Seed>, hands: Hands, stock: Option<Tiles>) -> PyResult<Self> {
        let (rules, mut random) = (arguments::rules(rules)?, arguments::random(seed));
        let round = Round::new(rules, deal(&rules, [0, 0], hands, stock, &mut random)?, None, [0, 0]);
        Ok(Self { round, seed: random.random(), move_time: MOVE_TIME, random_number: 0 }.advanced())
    }

    /// The rule set, with any options.
    #[getter]
    fn rules(&self) -> String {
        self.round.rules().to_string()
    }

    /// The seat that must choose; None once the round is over. Its side is the seat modulo 2.
    #[getter]
    fn seat(&self) -> Option<usize> {
        (!self.round.is_over()).then(|| self.round.turn())
    }

    /// The tile and the end of each legal move, in an observation's order; none once the round is over.
    #[getter]
    fn moves(&self) -> Vec<(u32, usize)> {
        let moves = self.seat().into_iter().flat_map(|_| self.round.moves());
        moves.map(|play| (play.tile().into(), play.end())).collect()
    }

    /// Each seat's tiles, in the order received.
    #[getter]
    fn hands(&self) -> Vec<Vec<u32>> {
        (0..self.round.rules().seats()).map(|seat| self.round.hand(seat).map(u32::from).collect()).collect()
    }

    /// The tiles that nobody has received, in drawing order.
    #[getter]
    fn stock(&self) -> Vec<u32> {
        self.round.stock().iter().copied().map(<u32 as From<Tile>>::from).collect()
    }

    /// The number that each open end shows.
    #[getter]
    fn ends(&self) -> Vec<u32> {
        self.round.ends().numbers().iter().map(|&number| number.into()).collect()
    }

    /// The match's score by side, with all that this round has changed.
    #[getter]
    fn scores(&self) -> (u32, u32) {
        self.round.scores().into()
    }

    /// Whether the round is over.
    #[getter]
    fn is_over(&self) -> bool {
        self.round.is_over()
    }

    /// The side that won the round; None while it goes on, after a tie, or if a play in `fives` won the match first.
    #[getter]
    fn round_winner(&self) -> Option<usize> {
        self.round.ending().and_then(Ending::winner)
    }

    /// The side that has won the match, or None.
    #[getter]
    fn match_winner(&self) -> Option<usize> {
        self.round.match_winner()
    }

    /// Makes the move at this index of `moves`, and plays on to the next choice or the round's end.
    fn play(&mut self, move_index: Whole) -> PyResult<()> {
        self.round.choose(checked_index(move_index, self.unfinished()?.moves().len())?);
        self.advance();
        Ok(())
    }

    /// Returns what the seat that must choose knows, as the dict that a `stdio:` agent reads.
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        as_dict(py, &self.unfinished()?.observe(self.move_time, self.random_number))
    }

    /// Returns the round after this one, which must be over. It is shuffled, unless `hands` and `stock` are given.
    #[pyo3(signature = (*, hands = None, stock = None))]
    fn next_round(&self, hands: Hands, stock: Option<Tiles>) -> PyResult<Self> {
        if self.match_winner().is_some() || !self.is_over() {
            return Err(PyRuntimeError::new_err(if self.is_over() {
                "the match is over"
            } else {
                "the round is not over"
            }));
        }
        let (mut next, mut random) = (self.clone(), arguments::random(Some(Seed(self.seed))));
        next.seed = random.random();
        next.round.deal_again(deal(self.round.rules(), self.round.scores(), hands, stock, &mut random)?);
        Ok(next.advanced())
    }

    /// Returns a copy that plays on by itself.
    fn copy(&self) -> Self {
        self.clone()
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: Bound<PyAny>) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Bound<'py, PyTuple>, Pickled) {
        let pickled =
            ((&self.round).into(), self.seed, self.move_time.as_millis() as u64, self.random_number);
        (py.get_type::<Self>(), PyTuple::empty(py), pickled)
    }

    #[pyo3(signature = (pickled, /))]
    fn __setstate__(&mut self, pickled: Pickled) -> PyResult<()> {
        let (round, seed, milliseconds, random_number) = pickled;
        *self = Self {
            round: round.try_into()?,
            seed,
            move_time: Duration::from_millis(milliseconds),
            random_number,
        };
        Ok(())
    }

    fn __repr__(&self) -> String {
        let turn = self.seat().map_or("over".to_owned(), |seat| format!("seat {seat} to move"));
        format!(
            "<State of {}, {turn}: ends {:?}, hands {:?}, scores {:?}>",
            self.rules(),
            self.ends(),
            self.hands(),
            self.scores()
        )
    }
}

impl State {
    fn advance(&mut self) {
        self.round.play_forced();
        let seed = self.seed.wrapping_add(1 + self.round.events().len() as u64);
        self.random_number = random_number(&mut arguments::random(Some(Seed(seed))));
    }

    fn advanced(mut self) -> Self {
        self.advance();
        self
    }

    fn unfinished(&self) -> PyResult<&Round> {
        self.seat().map(|_| &self.round).ok_or_else(|| PyRuntimeError::new_err("the round is over"))
    }
}

fn deal(
    rules: &Rules,
    scores: [u32; 2],
    hands: Hands,
    stock: Option<Tiles>,
    random: &mut Random,
) -> PyResult<Deal> {
    let Some(hands) = hands else {
        return stock
            .map_or_else(|| Ok(shuffled(rules, scores, random)), |_| Err(bad_value("a stock needs hands")));
    };
    let codes = |tiles: Tiles| tiles.into_iter().map(|Whole(code)| code).collect::<Vec<_>>();
    let hands: Vec<_> = hands.into_iter().map(codes).collect();
    let sizes = &rules.hand_sizes(scores)[..rules.seats()];
    if !hands.iter().map(Vec::len).eq(sizes.iter().map(|&size| usize::from(size))) {
        return Err(bad_value(format_args!("hands: at this score, {rules} deals hands of {sizes:?} tiles")));
    }
    let stock = stock.map(codes).unwrap_or_else(|| {
        let all = shuffled(rules, scores, random);
        let all = all.hands().flatten().chain(all.stock()).map(|&tile| u32::from(tile));
        all.filter(|tile| hands.iter().all(|hand| !hand.contains(tile))).collect()
    });
    let hands = hands.into_iter().map(|tiles| pb::Hand { tiles }).collect();
    Deal::try_from((rules, &pb::Round { hands, stock, ..Default::default() })).map_err(bad_value)
}

/// Returns whole rounds that agree with all that the observation's seat has seen, passes and draws included.
///
/// Every deal that agrees is equally likely. Each state's `observation()` is the given one.
#[pyfunction]
#[pyo3(signature = (observation, count = Whole(1), *, seed = None), text_signature = "(observation, count=1, *, seed=None)")]
pub fn sample(py: Python, observation: Seen, count: Whole, seed: Option<Seed>) -> PyResult<Vec<State>> {
    let (Seen(seen), count, mut random) =
        (observation, checked_count(count, MOST_ROLLOUTS / 10)?, arguments::random(seed));
    py.detach(|| {
        let deals = Deals::of(&seen).map_err(bad_value)?;
        let state = |_| State {
            round: deals.sample(&mut random),
            seed: random.random(),
            move_time: seen.move_time(),
            random_number: seen.random(),
        };
        Ok((0..count).map(state).collect())
    })
}

fn checked_count(Whole(count): Whole, most: i64) -> PyResult<usize> {
    (1..=most)
        .contains(&count)
        .then_some(count as usize)
        .ok_or_else(|| bad_value(format_args!("count must be from 1 to {most}")))
}

enum Start {
    Known(Box<Round>),
    Sampled(Box<Deals>),
}

type Results<'py> = (Bound<'py, PyArray2<i8>>, Bound<'py, PyArray2<i32>>);

/// See `boneyard_dominoes.rollouts`.
#[pyfunction]
pub fn rollouts<'py>(
    position: Bound<'py, PyAny>,
    count: Whole,
    policy: &str,
    opponent: &str,
    until: &str,
    seed: Option<Seed>,
) -> PyResult<Results<'py>> {
    let (py, count, mut random) =
        (position.py(), checked_count(count, MOST_ROLLOUTS)?, arguments::random(seed));
    if !["round", "match"].contains(&until) {
        return Err(bad_value(format_args!("until must be \"round\" or \"match\", not {until:?}")));
    }
    let (rules, moves, start) = match position.cast::<State>() {
        Ok(state) => {
            let round = state.borrow().unfinished()?.clone();
            (*round.rules(), round.moves().len(), Start::Known(round.into()))
        }
        Err(_) => {
            let Seen(seen) = position.extract()?;
            (*seen.rules(), seen.moves().len(), Start::Sampled(Deals::of(&seen).map_err(bad_value)?.into()))
        }
    };
    let players =
        py.detach(|| PyResult::Ok([kept_player(policy, &rules)?, kept_player(opponent, &rules)?]))?;
    let rollout = Rollout { players, is_to_the_matchs_end: until == "match" };

    let (mut results, mut points) = (Vec::with_capacity(count * moves), Vec::with_capacity(count * moves));
    while results.len() < count * moves {
        py.check_signals()?;
        py.detach(|| {
            let started = Instant::now();
            while results.len() < count * moves && started.elapsed() < WITHOUT_THE_GIL {
                let round = match &start {
                    Start::Known(round) => Round::clone(round),
                    Start::Sampled(deals) => deals.sample(&mut random),
                };
                // Every move meets the same luck, so that fewer roll-outs tell them apart.
                let luck = arguments::random(Some(Seed(random.random())));
                for index in 0..moves {
                    let (result, gain) = rollout.run(&mut round.clone(), index, &mut luck.clone());
                    results.push(result);
                    points.push(gain);
                }
            }
        });
    }
    Ok((results.into_pyarray(py).reshape([count, moves])?, points.into_pyarray(py).reshape([count, moves])?))
}

/// A built-in is made once, since some learn when they start.
fn kept_player(text: &str, rules: &Rules) -> PyResult<Option<Builtin>> {
    static KEPT: LazyLock<Mutex<HashMap<(String, &str), Builtin>>> = LazyLock::new(Mutex::default);
    if text == "random" {
        return Ok(None);
    }
    let (mut kept, key) =
        (KEPT.lock().unwrap_or_else(PoisonError::into_inner), (text.to_owned(), rules.name()));
    if !kept.contains_key(&key) {
        kept.insert(key.clone(), arguments::player(text, rules)?);
    }
    Ok(kept.get(&key).cloned())
}
