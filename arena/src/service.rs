//! The Arena service.

pub(crate) mod arena;
mod broadcast;
mod calls;
mod entrants;
mod listings;
mod names;
mod page;
mod request;
mod watches;
mod wire;
