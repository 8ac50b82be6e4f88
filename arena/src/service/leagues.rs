//! The League service, and the playing of what it takes in.

pub(super) mod calls;
mod driver;
mod tournaments;
mod trial;
mod wire;
