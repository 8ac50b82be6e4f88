//! The list of built-in agents, and how a name with options becomes one.

use std::{fmt, path::Path, sync::Arc};

use boneyard_dominoes::spec::Spec;

use crate::{
    Strategy,
    baselines::{First, Heavy, Random},
    counting::{Blocker, Combine, Heuristic, Scope},
    expert::{self, Expert},
    knn::{self, Knn},
    knn_plus::{self, KnnPlus},
};

/// One entry in the list of built-in agents.
#[derive(Debug)]
pub struct Listing {
    /// The name that selects it.
    pub name: &'static str,
    /// How it chooses, in a phrase.
    pub summary: &'static str,
    /// The options that may follow its name.
    pub options: &'static [&'static str],
    build: fn(&mut Options) -> Built,
}

type Built = Result<Arc<dyn Strategy>, String>;

const LISTINGS: &[Listing] = &[
    Listing {
        name: "h1",
        summary: "the tile whose numbers are most common in its hand",
        options: &["count=sum|max"],
        build: |options| heuristic(Scope::Hand, options),
    },
    Listing {
        name: "h2",
        summary: "the tile whose numbers are most common in its hand and on the table",
        options: &["count=sum|max"],
        build: |options| heuristic(Scope::HandAndTable, options),
    },
    Listing {
        name: "knn",
        summary: "the move whose nearest stored positions won most",
        options: &["k=N", "data=FILE"],
        build: nearest_neighbours,
    },
    Listing { name: "first", summary: "the first legal move", options: &[], build: |_| Ok(Arc::new(First)) },
    Listing {
        name: "random",
        summary: "any legal move, uniformly",
        options: &[],
        build: |_| Ok(Arc::new(Random)),
    },
    Listing { name: "heavy", summary: "the heaviest tile", options: &[], build: |_| Ok(Arc::new(Heavy)) },
    Listing {
        name: "blocker",
        summary: "the move that exposes the number it has seen most",
        options: &[],
        build: |_| Ok(Arc::new(Blocker)),
    },
    Listing {
        name: "knn-plus",
        summary: "the move whose effect is nearest to those that won most",
        options: &["k=N", "matches=N", "features=GROUP+GROUP"],
        build: better_neighbours,
    },
    Listing {
        name: "expert",
        summary: "the move that does best over samples of the hidden tiles",
        options: &["samples=N"],
        build: |options| {
            let samples = options.spec.number("samples", 0..=expert::MAX_SAMPLES)?;
            Ok(Arc::new(Expert { samples: samples.unwrap_or(expert::DEFAULT_SAMPLES) }))
        },
    },
];

fn heuristic(scope: Scope, options: &mut Options) -> Built {
    let combine = match options.spec.text("count").map(str::to_lowercase).as_deref() {
        None | Some("sum") => Combine::Sum,
        Some("max") => Combine::Max,
        Some(other) => return Err(format!("the option count must be sum or max, not {other:?}")),
    };
    Ok(Arc::new(Heuristic { scope, combine }))
}

fn nearest_neighbours(options: &mut Options) -> Built {
    let k = options.spec.number("k", 1..=knn::MAX_K)?.unwrap_or(knn::PAPER_K);
    let rows = match options.file("data")? {
        Some(path) => knn::read_file(path)?,
        None => knn::default_rows(),
    };
    Ok(Arc::new(Knn::new(k as usize, &rows)?))
}

fn better_neighbours(Options { spec, .. }: &mut Options) -> Built {
    let k = spec.number("k", 1..=knn::MAX_K)?.unwrap_or(knn_plus::DEFAULT_K);
    let matches = spec.number("matches", 1..=knn_plus::MAX_MATCHES)?.unwrap_or(knn_plus::DEFAULT_MATCHES);
    let groups = spec.text("features").map(str::parse).transpose()?.unwrap_or_default();
    Ok(Arc::new(KnnPlus::new(k, matches, groups)))
}

/// A built-in's options, and whether whoever wrote them may name files.
struct Options<'a> {
    spec: Spec<'a>,
    files_allowed: bool,
}

impl<'a> Options<'a> {
    fn file(&mut self, key: &'static str) -> Result<Option<&'a Path>, String> {
        match self.spec.text(key) {
            Some(_) if !self.files_allowed => {
                Err(format!("the option {key} names a file, which only an arena's own command line may do"))
            }
            Some("") => Err(format!("the option {key} needs a file's name")),
            path => Ok(path.map(Path::new)),
        }
    }
}

/// A built-in agent with its options applied and its data loaded.
#[derive(Clone)]
pub struct Builtin {
    pub(crate) text: String,
    pub(crate) strategy: Arc<dyn Strategy>,
}

/// Why text does not name a working built-in.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadAgent(String);

impl Builtin {
    /// Every built-in.
    pub fn list() -> &'static [Listing] {
        LISTINGS
    }

    /// The built-in that `text` names, such as `h1` or `knn:k=5,data=games.csv`.
    pub fn new(text: &str) -> Result<Self, BadAgent> {
        Self::build(text, true).map_err(BadAgent)
    }

    /// As [`new`](Self::new), but refuses options that name a file. Use it for text from a caller.
    #[doc(hidden)]
    pub fn without_files(text: &str) -> Result<Self, BadAgent> {
        Self::build(text, false).map_err(BadAgent)
    }

    /// How it chooses.
    pub fn strategy(&self) -> &dyn Strategy {
        &*self.strategy
    }

    fn build(text: &str, files_allowed: bool) -> Result<Self, String> {
        let name = text.split(':').next().unwrap_or_default().trim();
        let Some(listing) = LISTINGS.iter().find(|listing| listing.name.eq_ignore_ascii_case(name)) else {
            let names: Vec<_> = LISTINGS.iter().map(|listing| listing.name).collect();
            return Err(format!("unknown agent {text:?}; the built-in agents are {}", names.join(", ")));
        };
        let mut options = Options { spec: Spec::parse(text)?, files_allowed };
        let strategy = (listing.build)(&mut options)?;
        options.spec.finish()?;
        Ok(Self { text: text.to_owned(), strategy })
    }
}

impl fmt::Debug for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Builtin").field(&self.text).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_names_its_cause() {
        for (text, cause) in [
            ("h3", "unknown agent \"h3\"; the built-in agents are h1, h2, knn"),
            ("localhost:5000", "unknown agent"),
            ("h1:count=min", "must be sum or max"),
            ("h1:k=3", "h1 has no option \"k\"; its options are count"),
            ("first:k=3", "first takes no options"),
            ("knn:k=0", "from 1 to 10000"),
            ("knn:k=9999", "k is 9999, but the data has only"),
            ("knn-plus:features=own+luck", "not \"luck\""),
            ("expert:samples=-1", "from 0 to 1000000"),
            ("knn:data=", "needs a file's name"),
            ("knn:data=no-such-file.csv", "no-such-file.csv"),
        ] {
            let message = Builtin::new(text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }

    #[test]
    fn a_caller_cannot_name_a_file() {
        for text in ["knn:data=Cargo.toml", "KNN:k=3, DATA =Cargo.toml"] {
            assert!(Builtin::without_files(text).unwrap_err().to_string().contains("names a file"));
        }
    }
}
