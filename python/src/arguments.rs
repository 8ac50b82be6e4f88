//! Arguments from Python, as the engine's types.

use std::fmt::Display;

use boneyard_agents::Builtin;
use boneyard_dominoes::Rules;
use pyo3::{
    conversion::FromPyObjectOwned,
    exceptions::{PyOverflowError, PyTypeError, PyValueError},
    prelude::*,
    types::PyBool,
};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

pub type Random = Xoshiro256PlusPlus;

pub fn bad_value(problem: impl Display) -> PyErr {
    PyValueError::new_err(problem.to_string())
}

pub fn rules(text: &str) -> PyResult<Rules> {
    text.parse().map_err(bad_value)
}

pub fn player(text: &str, rules: &Rules) -> PyResult<Builtin> {
    let player = Builtin::new(text).map_err(bad_value)?;
    if !player.strategy().plays(rules) {
        return Err(bad_value(format_args!("{text} does not play {}", rules.name())));
    }
    Ok(player)
}

/// An integer that fits `T`. One that does not is a `ValueError`, as is any other that is out of its range.
#[derive(Clone, Copy)]
pub struct Whole<T = i64>(pub T);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Whole<T> {
    type Error = PyErr;

    fn extract(number: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if number.is_instance_of::<PyBool>() {
            return Err(PyTypeError::new_err("an integer is needed, not a bool"));
        }
        number.extract().map(Self).map_err(Into::into).map_err(|error: PyErr| {
            if error.is_instance_of::<PyOverflowError>(number.py()) {
                bad_value(format_args!("{number:?} is out of range"))
            } else {
                error
            }
        })
    }
}

/// A seed, checked.
#[derive(Clone, Copy)]
pub struct Seed(pub u64);

impl FromPyObject<'_, '_> for Seed {
    type Error = PyErr;

    fn extract(seed: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        seed.extract().map(Self).map_err(|error: PyErr| {
            let problem = format!("a seed is a whole number from 0 to 2**64 - 1, not {seed:?}");
            if error.is_instance_of::<PyTypeError>(seed.py()) {
                PyTypeError::new_err(problem)
            } else {
                bad_value(problem)
            }
        })
    }
}

/// Without a seed, the numbers are new each time.
pub fn random(seed: Option<Seed>) -> Random {
    Random::seed_from_u64(seed.map_or_else(rand::random, |Seed(seed)| seed))
}
