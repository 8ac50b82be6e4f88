//! What tournaments, leagues and users are, as plain data.

pub(crate) mod entrant;
pub(crate) mod entry;
pub(crate) mod game;
pub(crate) mod league;
pub(crate) mod limits;
pub(crate) mod names;
pub(crate) mod pairing;
pub(crate) mod record;
pub(crate) mod settings;
pub(crate) mod state;
pub(crate) mod tally;
pub(crate) mod user;
