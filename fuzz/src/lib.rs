//! What the fuzz targets share, and the checks of what the arena keeps private.

/// The arena's lower layers are compiled again here, so that it need not make them public.
#[path = "../../arena/src"]
#[allow(dead_code, unused_imports, reason = "the checks need only their readers")]
#[allow(clippy::wrong_self_convention, reason = "clippy spares a name that the arena exports")]
mod arena {
    pub(crate) mod agent;
    pub(crate) mod blocking;
    pub(crate) mod run;
    pub(crate) mod statistics;
    pub(crate) mod store;
    pub(crate) mod submission;
    pub(crate) mod tournament;
}

pub mod advice;
mod calls;
pub mod code;
pub mod fields;
mod files;
pub mod queue;
mod stores;

use self::arena::*;
pub use self::{
    calls::{answer, block_on},
    files::{in_a_file, zipped},
    stores::new_store,
};
