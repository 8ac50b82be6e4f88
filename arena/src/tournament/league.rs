//! A league, its entries and their versions.

use std::time::{Duration, SystemTime};

use boneyard_dominoes::Rules;

use super::record::FaultKind;

#[derive(Clone, Copy, Debug)]
pub(crate) struct LeagueSettings {
    pub rules: Rules,
    pub matches_per_pairing: u32,
    pub move_time: Duration,
    pub agent_memory: u64,
    pub closes: Option<SystemTime>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LeagueState {
    Open,
    Closing,
    Closed,
}

#[derive(Clone, Debug)]
pub(crate) struct League {
    pub id: u64,
    pub name: String,
    pub created: SystemTime,
    pub settings: LeagueSettings,
    pub state: LeagueState,
    /// Whether servers play it, rather than commands' own arenas, which lack a server's roster, workers and shared paths.
    pub is_served: bool,
    pub problem: Option<String>,
    /// Oldest first, so the anchors come first.
    pub entries: Vec<LeagueEntry>,
}

#[derive(Clone, Debug)]
pub(crate) struct LeagueEntry {
    pub id: u64,
    pub name: String,
    pub owner: Option<String>,
    pub is_anchor: bool,
    pub is_retired: bool,
    /// Oldest first.
    pub versions: Vec<Version>,
}

#[derive(Clone, Debug)]
pub(crate) struct Version {
    pub id: u64,
    pub number: u32,
    pub submitted: SystemTime,
    pub content: Content,
    pub state: VersionState,
    /// It rises with each version that is taken up.
    pub turn: Option<u64>,
    pub problem: Option<String>,
    /// Whether it has failed in its gauntlet, rather than before.
    pub is_withdrawn: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Content {
    /// Its hash.
    Code(String),
    /// As it is entered in a tournament.
    Agent(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum VersionState {
    Waiting,
    Checking,
    Playing,
    Played,
    Failed,
    Replaced,
}

/// A version, with its entry.
pub(crate) type Competitor<'a> = (&'a LeagueEntry, &'a Version);

/// What a tournament is to a league.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LeaguePart {
    pub league: u64,
    pub is_final: bool,
}

/// A pairing of a league's tournament.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Meeting {
    pub tournament: u64,
    /// The ids of the two versions, in the order of the other pairs.
    pub versions: [u64; 2],
    pub wins: [u32; 2],
    pub forfeits: [u32; 2],
    /// The version that ran the tournament as its gauntlet.
    pub runner: Option<u64>,
}

/// A version's forfeits of one kind, and the first of them.
pub(crate) struct VersionFault {
    pub kind: FaultKind,
    pub count: u64,
    pub tournament: u64,
    pub number: u64,
    pub detail: String,
}

impl League {
    pub fn entry(&self, name: &str) -> Option<&LeagueEntry> {
        self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name.trim()))
    }

    pub fn versions(&self) -> impl Iterator<Item = Competitor<'_>> {
        self.entries.iter().flat_map(|entry| entry.versions.iter().map(move |version| (entry, version)))
    }

    /// Those in the table.
    pub fn current(&self) -> impl Iterator<Item = Competitor<'_>> {
        self.entries
            .iter()
            .filter(|entry| !entry.is_retired)
            .filter_map(|entry| Some((entry, entry.current()?)))
    }

    pub fn has_code(&self) -> bool {
        self.versions().any(|(_, version)| matches!(version.content, Content::Code(_)))
    }

    pub fn pending(&self) -> impl Iterator<Item = Competitor<'_>> {
        self.versions().filter(|(_, version)| version.state.is_pending())
    }
}

impl LeagueEntry {
    /// Its latest version that has been played.
    pub fn current(&self) -> Option<&Version> {
        self.versions.iter().rfind(|version| version.state == VersionState::Played)
    }
}

impl VersionState {
    pub const ALL: [Self; 6] =
        [Self::Waiting, Self::Checking, Self::Playing, Self::Played, Self::Failed, Self::Replaced];

    pub fn is_pending(self) -> bool {
        matches!(self, Self::Waiting | Self::Checking | Self::Playing)
    }

    /// Its name in the store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Checking => "checking",
            Self::Playing => "playing",
            Self::Played => "played",
            Self::Failed => "failed",
            Self::Replaced => "replaced",
        }
    }
}

impl LeagueState {
    pub const ALL: [Self; 3] = [Self::Open, Self::Closing, Self::Closed];

    /// Its name in the store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Closing => "closing",
            Self::Closed => "closed",
        }
    }
}

impl Meeting {
    /// Which of the two this version is.
    pub fn side_of(&self, version: u64) -> Option<usize> {
        self.versions.iter().position(|&id| id == version)
    }
}
