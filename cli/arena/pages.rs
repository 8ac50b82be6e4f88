//! Following an arena's page tokens to the end of a list.

use anyhow::ensure;

/// Makes sure that a list gets on, so that following its tokens ends.
#[derive(Default)]
pub struct Pages {
    /// The place of the last item so far.
    furthest: Option<u64>,
}

impl Pages {
    /// Takes the places of a page's items, which rise along the list, and its token. Returns whether more follow.
    pub fn check(&mut self, places: impl Iterator<Item = u64> + Clone, token: &str) -> anyhow::Result<bool> {
        let gets_on = match places.clone().min() {
            None => token.is_empty(),
            first => first > self.furthest,
        };
        ensure!(gets_on, "the arena sent a page that does not go on from the one before");
        self.furthest = places.max();
        Ok(!token.is_empty())
    }
}
