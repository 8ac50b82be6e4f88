//! How many observations an agent is sent at once.

use std::time::Duration;

/// Batches stop growing at calls this long, even under a generous time limit. A match takes some
/// 200 calls, and nothing of it is stored before its end.
const LONGEST_FAST_CALL: Duration = Duration::from_millis(200);
/// The calls to wait before a size that failed is tried again. It doubles with each such failure.
const FIRST_HOLD: u32 = 16;

/// It starts at one, and follows how the agent copes.
pub(crate) struct BatchSize {
    size: usize,
    most: usize,
    move_time: Duration,
    /// The agent's quickest call, which is about what any call costs it.
    overhead: Duration,
    hold: u32,
    next_hold: u32,
}

impl BatchSize {
    pub fn new(most: usize, move_time: Duration) -> Self {
        Self { size: 1, most, move_time, overhead: Duration::MAX, hold: 0, next_hold: FIRST_HOLD }
    }

    /// Keeps to the agent's own largest batch, where 0 means that it has none.
    pub fn limit(&mut self, own: u32) {
        if own > 0 {
            self.most = self.most.min(own as usize);
            self.size = self.size.min(self.most);
        }
    }

    pub fn get(&self) -> usize {
        self.size
    }

    pub fn most(&self) -> usize {
        self.most
    }

    /// A fast call allows one of four times its size, and a slow one only half its size. A call
    /// that is mostly overhead counts as fast, since a smaller one would be no quicker.
    pub fn answered(&mut self, sent: usize, took: Duration) {
        self.overhead = self.overhead.min(took);
        self.hold = self.hold.saturating_sub(1);
        let fast = LONGEST_FAST_CALL.max(self.overhead * 2).min(self.move_time / 8);
        if took < fast && self.hold == 0 {
            self.size = self.size.max(self.most.min(sent * 4));
        } else if took > fast * 4 {
            self.size = sent.div_ceil(2);
        }
    }

    /// A call failed, though each of its observations was answered alone.
    pub fn was_too_large(&mut self, sent: usize) {
        self.size = self.size.min(sent.div_ceil(2));
        self.hold = self.next_hold;
        self.next_hold = self.next_hold.saturating_mul(2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The last size, and the failures, after 10,000 calls to an agent that takes this long or fails.
    fn settle(move_time_ms: u64, agent: impl Fn(usize) -> Option<u64>) -> (usize, u32) {
        let (mut batch, mut failures) = (BatchSize::new(4096, Duration::from_millis(move_time_ms)), 0);
        for _ in 0..10_000 {
            let sent = batch.get();
            match agent(sent).filter(|&took| took < move_time_ms) {
                Some(took) => batch.answered(sent, Duration::from_millis(took)),
                None => {
                    batch.was_too_large(sent);
                    failures += 1;
                }
            }
        }
        (batch.get(), failures)
    }

    #[test]
    fn a_slow_line_still_gets_large_batches() {
        assert_eq!(settle(5000, |_| Some(1)), (4096, 0));
        assert_eq!(settle(5000, |sent| Some(500 + sent as u64 / 100)), (4096, 0));
    }

    #[test]
    fn a_thinking_agent_never_times_out_for_sharing_a_call() {
        for each in [1, 30, 210, 600, 4900] {
            assert_eq!(settle(5000, |sent| Some(each * sent as u64)).1, 0, "{each} ms each");
        }
    }

    #[test]
    fn a_size_that_fails_is_seldom_tried_again() {
        let (size, failures) = settle(5000, |sent| (sent <= 50).then_some(1));
        assert!(size == 32 && failures <= 12, "{size}, {failures}");
    }
}
