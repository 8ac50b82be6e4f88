//! The Arena service.

pub(crate) mod arena;
mod calls;
mod entrants;
mod names;
mod page;
mod request;
mod wire;
