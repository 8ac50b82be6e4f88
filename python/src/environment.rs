//! Many matches that step together, without the GIL.

use std::{hint::black_box, slice};

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::{exceptions::PyRuntimeError, prelude::*};
use rand::RngExt;

use crate::{
    arguments::{self, Random, Seed, Whole, bad_value},
    batch::{AT_A_TIME, Arrays, Batch},
    matches::{Matches, Setting},
    tensor::Tensors,
};

/// About 2 GiB with its arrays.
const MOST_MATCHES: usize = 1 << 19;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// The matches behind `VectorEnv`, `Env` and `pettingzoo_env`.
#[pyclass(module = "boneyard_dominoes._engine")]
pub struct Environment {
    setting: Setting,
    rewards_points: bool,
    all: Vec<Matches>,
    /// For `sample_actions` alone, so that it changes no deal.
    random: Random,
}

#[pymethods]
impl Environment {
    #[new]
    fn new(py: Python, rules: &str, count: Whole, opponent: Option<&str>, reward: &str) -> PyResult<Self> {
        let count = usize::try_from(count.0).ok().filter(|count| (1..=MOST_MATCHES).contains(count));
        let count =
            count.ok_or_else(|| bad_value(format_args!("num_envs must be from 1 to {MOST_MATCHES}")))?;
        if !["match", "points"].contains(&reward) {
            return Err(bad_value(format_args!("reward must be \"match\" or \"points\", not {reward:?}")));
        }
        let rules = arguments::rules(rules)?;
        py.detach(|| {
            let setting = Setting {
                rules,
                opponent: opponent.map(|text| arguments::player(text, &rules)).transpose()?,
            };
            let all =
                (0..count).map(|_| Matches::new(&setting, arguments::random(None))).collect::<Option<_>>();
            let all = all.ok_or_else(|| no_choice(&setting))?;
            Ok(Self { setting, rewards_points: reward == "points", all, random: arguments::random(None) })
        })
    }

    /// Starts new matches at these places, each from its seed or, with `None`, as the next of its stream.
    fn reset(&mut self, py: Python, places: Vec<usize>, seeds: Vec<Option<Seed>>) -> PyResult<()> {
        py.detach(|| {
            if let Some(Seed(seed)) = seeds.iter().flatten().next() {
                self.random = arguments::random(Some(Seed(!seed)));
            }
            for (&place, &seed) in places.iter().zip(&seeds) {
                let new = match seed {
                    Some(_) => Matches::new(&self.setting, arguments::random(seed)),
                    None => self.at(place)?.next(&self.setting),
                };
                *self.all.get_mut(place).ok_or_else(no_place)? =
                    new.ok_or_else(|| no_choice(&self.setting))?;
            }
            Ok(())
        })
    }

    /// Returns what `observe` would, the reward of each side that moved, and whether its match has ended. A match that was
    /// over already is replaced if `restarts`, whatever its action. If any action is refused, none is taken.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
        restarts: bool,
    ) -> PyResult<(Arrays<'py>, Vector<'py, f32>, Vector<'py, bool>)> {
        // Another thread could change the array once the GIL is released.
        let actions = actions.as_array().to_vec();
        let (batch, rewards, are_over) = py.detach(|| self.step_all(&actions, restarts))?;
        Ok((batch.into_arrays(py)?, rewards.into_pyarray(py), are_over.into_pyarray(py)))
    }

    /// The tensors, the action masks and the seats of the matches at these places.
    fn observe<'py>(&self, py: Python<'py>, places: Vec<usize>) -> PyResult<Arrays<'py>> {
        let mut batch = Batch::new(&self.setting.rules, places.len());
        py.detach(|| {
            places
                .iter()
                .try_for_each(|&place| self.at(place).map(|matches| batch.extend(slice::from_ref(matches))))
        })?;
        batch.into_arrays(py)
    }

    /// The tensor of the first match, from any seat.
    fn tensor<'py>(&self, py: Python<'py>, seat: usize) -> Vector<'py, f32> {
        let mut tensors = Tensors::new(&self.setting.rules, 1);
        self.all[0].write(seat % self.setting.rules.seats(), &mut tensors);
        PyArray1::from_slice(py, tensors.take())
    }

    /// A legal action for each match, chosen uniformly.
    fn sample_actions<'py>(&mut self, py: Python<'py>) -> Vector<'py, i64> {
        let Self { all, random, .. } = self;
        let sample = |matches: &Matches| {
            let legal = matches.legal.ids();
            legal.get(random.random_range(0..legal.len().max(1) as u32) as usize).map_or(0, |&id| id.into())
        };
        py.detach(|| all.iter().map(sample).collect::<Vec<_>>()).into_pyarray(py)
    }
}

impl Environment {
    fn at(&self, place: usize) -> PyResult<&Matches> {
        self.all.get(place).ok_or_else(no_place)
    }

    fn step_all(&mut self, actions: &[i64], restarts: bool) -> PyResult<(Batch, Vec<f32>, Vec<bool>)> {
        if actions.len() != self.all.len() {
            return Err(bad_value(format_args!(
                "there are {} actions for {} matches",
                actions.len(),
                self.all.len()
            )));
        }
        let indexes =
            actions.iter().enumerate().map(|(place, &action)| self.move_index(place, action, restarts));
        let indexes: Vec<Option<u8>> = indexes.collect::<PyResult<_>>()?;
        let mut batch = Batch::new(&self.setting.rules, actions.len());
        let (mut rewards, mut are_over) =
            (Vec::with_capacity(actions.len()), Vec::with_capacity(actions.len()));
        for (some, indexes) in self.all.chunks_mut(AT_A_TIME).zip(indexes.chunks(AT_A_TIME)) {
            // Reading ahead lets the processor fetch these matches side by side, rather than wait for each.
            for game in some.iter().map(Matches::game) {
                let round = game.round();
                black_box((
                    round.events().last().copied(),
                    game.choices().last().copied(),
                    round.stock().first().copied(),
                ));
                black_box((round.hand(0).next(), round.scores(), round.turn(), round.rules().target()));
            }
            for (matches, index) in some.iter_mut().zip(indexes) {
                let Some(index) = index else {
                    *matches = matches.next(&self.setting).ok_or_else(|| no_choice(&self.setting))?;
                    rewards.push(0.0);
                    continue;
                };
                let side = matches.seat % 2;
                let lead = |scores: [u32; 2]| scores[side] as f32 - scores[1 - side] as f32;
                let before = lead(matches.game().scores());
                matches.play(&self.setting, usize::from(*index));
                rewards.push(match matches.game().winner() {
                    _ if self.rewards_points => lead(matches.game().scores()) - before,
                    Some(winner) if winner == side => 1.0,
                    Some(_) => -1.0,
                    None => 0.0,
                });
            }
            some.iter_mut().for_each(Matches::look);
            are_over.extend(some.iter().map(Matches::is_over));
            batch.extend(some);
        }
        Ok((batch, rewards, are_over))
    }

    /// `None` where the next match is to start instead.
    fn move_index(&self, place: usize, action: i64, restarts: bool) -> PyResult<Option<u8>> {
        let matches = &self.all[place];
        let which = || if self.all.len() > 1 { format!("environment {place}: ") } else { String::new() };
        if matches.is_over() {
            let over = || PyRuntimeError::new_err(which() + "its match is over; reset it first");
            return restarts.then_some(None).ok_or_else(over);
        }
        let index = matches.legal.move_index(&self.setting.rules, action);
        Ok(Some(index.map_err(|refusal| bad_value(which() + &refusal))? as u8))
    }
}

fn no_place() -> PyErr {
    bad_value("there is no such environment")
}

fn no_choice(setting: &Setting) -> PyErr {
    bad_value(format_args!("a match of {} hardly ever has a choice to make", setting.rules))
}
