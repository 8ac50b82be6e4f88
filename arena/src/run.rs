//! One tournament in play.

pub(crate) mod dispatch;
pub(crate) mod job_runner;
mod ledger;
pub(crate) mod referee;
mod schedule;
