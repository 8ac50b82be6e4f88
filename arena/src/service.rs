//! The Arena service.

pub(crate) mod access;
pub(crate) mod arena;
mod broadcast;
mod calls;
mod entrants;
mod finder;
mod leagues;
mod listings;
mod metrics;
mod names;
mod page;
mod playing;
mod request;
mod routes;
mod users;
mod watches;
mod wire;
