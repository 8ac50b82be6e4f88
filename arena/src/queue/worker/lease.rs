//! A worker's right to play a job, which each answer of the coordinator renews.

use std::{
    future::{pending, poll_fn},
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::Poll,
    time::{Duration, SystemTime},
};

use futures_util::future::{join_all, maybe_done};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{
    agent::{clock::timeout, turns::Turn},
    queue::protocol::{LAST_CALL, LEASE},
};

/// How long after a renewal a call may start. The lease then lapses, until it is renewed again.
pub(super) const FRESH: Duration = LEASE.saturating_sub(LAST_CALL);

pub(super) struct Lease {
    /// When the last report was sent that renewed it. The coordinator's clock runs on while this machine
    /// sleeps, and of ours only the calendar's does.
    renewed: watch::Sender<SystemTime>,
    had_lapsed: AtomicBool,
    ended: CancellationToken,
}

fn is_within(age: Duration, renewed: &SystemTime) -> bool {
    renewed.elapsed().is_ok_and(|elapsed| elapsed < age)
}

impl Lease {
    /// It ends for good once `ended` fires.
    pub fn new(claimed: SystemTime, ended: CancellationToken) -> Self {
        Self { renewed: watch::Sender::new(claimed), had_lapsed: false.into(), ended }
    }

    /// `reported` is when the report was sent whose answer has come.
    pub fn renew(&self, reported: SystemTime) {
        self.had_lapsed.fetch_or(self.is_lapsed(), Relaxed);
        self.renewed.send_replace(reported);
    }

    /// Makes it lapse now.
    pub fn suspend(&self) {
        self.renewed.send_modify(|renewed| *renewed = (SystemTime::now() - FRESH).min(*renewed));
    }

    pub fn end(&self) {
        self.ended.cancel();
    }

    /// Whether the worker has been paused or cut off during it.
    pub fn has_lapsed(&self) -> bool {
        self.had_lapsed.load(Relaxed) || self.is_lapsed()
    }

    /// What `play` gives, unless the lease ends first. While it is lapsed, another worker may have the job,
    /// so no call starts that needs one of these `turns`. A call in flight there gets some time to end.
    pub async fn cover<T>(&self, turns: &[Arc<Turn>], play: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            () = self.restrain(turns) => None,
            played = play => Some(played),
        }
    }

    fn is_lapsed(&self) -> bool {
        !is_within(FRESH, &self.renewed.borrow())
    }

    /// Ends once the last renewal is so old. It has no timer, since it is polled before each step of the
    /// play. After a pause, a timer could come second.
    async fn older_than(&self, age: Duration) {
        poll_fn(|_| if is_within(age, &self.renewed.borrow()) { Poll::Pending } else { Poll::Ready(()) })
            .await;
    }

    async fn restrain(&self, turns: &[Arc<Turn>]) {
        loop {
            self.ended.run_until_cancelled(self.older_than(FRESH)).await;

            let mut taking = pin!(maybe_done(join_all(turns.iter().map(|turn| turn.lock()))));
            let holding = async {
                taking.as_mut().await;
                pending().await
            };
            let renewal =
                async { drop(self.renewed.subscribe().wait_for(|renewed| is_within(FRESH, renewed)).await) };
            tokio::select! {
                biased;
                () = holding => {}
                // Not even a call that has its turn may go on, since it could be sent again.
                () = self.older_than(LEASE), if !turns.is_empty() => return,
                () = self.ended.cancelled() => {
                    timeout(LAST_CALL, taking).await;
                    return;
                }
                () = renewal => {}
            }
        }
    }
}
