//! People's code: reading it, freezing it, and building it into an agent.

mod build_folder;
pub(crate) mod builds;
pub(crate) mod code;
mod ignoring;
mod manifest;
mod reading;

pub use self::{
    builds::{Builds, Sandboxing},
    code::Code,
    reading::read_folder,
};
