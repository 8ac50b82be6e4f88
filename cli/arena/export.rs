//! A match as a line of the export. It holds only what repeats, so one seed gives the same bytes.

use std::ops::Not;

use boneyard_dominoes::{Action, Ending, Event, Round, Tile};
use serde::{Serialize, Serializer};

use super::{
    faults,
    played::{PlayedMatch, points_of_events},
};

#[derive(Serialize)]
pub struct MatchLine<'a> {
    #[serde(rename = "match")]
    number: u64,
    index: u32,
    rules: String,
    seats: &'a [String; 2],
    winner: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<FaultJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    worker: Option<&'a str>,
    rounds: Vec<RoundJson>,
}

#[derive(Serialize)]
struct FaultJson<'a> {
    seat: u32,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
}

#[derive(Serialize)]
struct RoundJson {
    hands: Vec<Vec<TileJson>>,
    stock: Vec<TileJson>,
    winner: Option<usize>,
    points: u32,
    #[serde(skip_serializing_if = "Not::not")]
    reset: bool,
    events: Vec<EventJson>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum EventJson {
    Open {
        seat: usize,
        play: TileJson,
        #[serde(skip_serializing_if = "Option::is_none")]
        points: Option<u32>,
    },
    Play {
        seat: usize,
        play: TileJson,
        on: u8,
        end: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        points: Option<u32>,
    },
    Draw {
        seat: usize,
        draw: Option<TileJson>,
    },
    Pass {
        seat: usize,
        pass: bool,
    },
}

struct TileJson(Tile);

impl Serialize for TileJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'a> MatchLine<'a> {
    pub fn new(game: &'a PlayedMatch) -> Self {
        Self {
            number: game.number,
            index: game.index,
            rules: game.rules.to_string(),
            seats: &game.seats,
            winner: game.winner,
            fault: game.fault.as_ref().map(|fault| FaultJson {
                seat: fault.seat,
                kind: faults::name(fault.kind()),
                detail: None,
            }),
            worker: None,
            rounds: game.rounds.iter().map(Into::into).collect(),
        }
    }

    /// The line as `replay --json` prints it: with its worker and the fault's text, which may differ between runs.
    pub fn with_details(game: &'a PlayedMatch) -> Self {
        let mut line = Self { worker: game.worker.as_deref(), ..Self::new(game) };
        if let Some((json, fault)) = line.fault.as_mut().zip(game.fault.as_ref()) {
            json.detail = Some(&fault.detail);
        }
        line
    }
}

impl From<&Round> for RoundJson {
    fn from(round: &Round) -> Self {
        let tiles = |tiles: &[Tile]| tiles.iter().copied().map(TileJson).collect();
        let events = round.events_with_tiles().zip(points_of_events(round));
        Self {
            hands: round.deal().hands().map(tiles).collect(),
            stock: tiles(round.deal().stock()),
            winner: round.ending().and_then(Ending::winner),
            points: round.points(),
            reset: round.is_reset(),
            events: events.map(|((event, tile), points)| EventJson::new(event, tile, points)).collect(),
        }
    }
}

impl EventJson {
    fn new(event: Event, tile: Option<Tile>, points: Option<u32>) -> Self {
        let seat = event.seat();
        match event.action() {
            Action::Play(play) => match play.on() {
                Some(on) => Self::Play { seat, play: TileJson(play.tile()), on, end: play.end(), points },
                None => Self::Open { seat, play: TileJson(play.tile()), points },
            },
            Action::Draw => Self::Draw { seat, draw: tile.map(TileJson) },
            Action::Pass => Self::Pass { seat, pass: true },
        }
    }
}
