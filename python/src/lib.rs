//! The native part of the Python package `boneyard_dominoes`. Its Python part checks shapes and types, and gives the
//! interfaces of Gymnasium and PettingZoo.

mod actions;
mod arguments;
mod batch;
mod environment;
mod forward;
mod matches;
mod observation;
mod pickled;
mod public;
mod rollouts;
mod tensor;

/// The engine behind `boneyard_dominoes`. Import that instead.
#[pyo3::pymodule]
mod _engine {
    #[pymodule_export]
    use crate::{
        environment::Environment,
        forward::{State, rollouts, sample},
        observation::{action_of, actions, encode, layout, move_index, rule_sets, seats},
    };
}
