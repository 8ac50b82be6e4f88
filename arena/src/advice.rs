//! Asking an agent what each move is worth, as `agent hint` and `arena review` do.

mod adviser;
mod decision;
mod player;
mod worst;

pub use self::{
    adviser::{AdviceError, Adviser, Chances},
    decision::{Decision, Judged, best_first},
    player::Player,
    worst::Worst,
};
