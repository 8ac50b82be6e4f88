//! Choosing the lowest-scoring items in two passes, which unlike a sort can be interrupted.

/// By score: first how many items have it, and then how many of those may still be taken.
#[derive(Default)]
pub(crate) struct Quota(Vec<usize>);

impl Quota {
    #[inline]
    pub fn count(&mut self, score: usize) {
        if score >= self.0.len() {
            self.0.resize(score + 1, 0);
        }
        self.0[score] += 1;
    }

    /// Call it once every item is counted.
    pub fn limit(&mut self, mut room: usize) {
        for count in &mut self.0 {
            *count = room.min(*count);
            room -= *count;
        }
    }

    #[inline]
    pub fn admits(&mut self, score: usize) -> bool {
        self.0[score].checked_sub(1).map(|fewer| self.0[score] = fewer).is_some()
    }
}
