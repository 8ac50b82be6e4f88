//! Positions, moves and chances, for people.

use std::fmt::Display;

use boneyard_arena::advice::best_first;
use boneyard_dominoes::{Move, Observation, Tile};

use crate::output;

const COLUMNS: usize = 80;

/// What a seat knows, as lines with labels.
pub fn position(seen: &Observation) -> String {
    let held = |places_on: usize| seen.hand_sizes()[(seen.seat() + places_on) % seen.rules().seats()];
    let mut others = match seen.rules().seats() {
        2 => format!("the opponent holds {}", held(1)),
        _ => format!(
            "the next player holds {}, the partner {}, the previous player {}",
            held(1),
            held(2),
            held(3)
        ),
    };
    if seen.rules().draws() {
        others += &format!(", and the stock {}", seen.stock_size());
    }
    let count = seen.ends().count().map(|count| format!(", which count {count}")).unwrap_or_default();
    let mut lines = vec![("Score", format!("{}, in {}", score(seen), seen.rules()))];
    match spaced(seen.table()) {
        table if table.is_empty() => lines.push(("Table", "empty".to_owned())),
        table => lines.extend([("Table", table), ("Ends", spaced(seen.ends().numbers()) + &count)]),
    }
    lines.extend([("Hand", spaced(seen.hand())), ("Tiles", others)]);
    let lines = lines.iter().map(|(label, text)| hanging(&format!("{:7}", format!("{label}:")), text));
    lines.collect::<Vec<_>>().join("\n")
}

/// The moves from the best to the worst, with a mark at any that was chosen.
pub fn moves_table(seen: &Observation, chances: &[f64], chosen: Option<usize>) -> String {
    let (order, scores) = (best_first(chances), seen.rules().has_spinner());
    let row = |&index: &usize| {
        let play = seen.moves()[index];
        let mark = chosen.map_or("", |chosen| mark(index == chosen));
        let behind = Some(chances[order[0]] - chances[index]).filter(|&loss| loss > 0.0);
        let mut row = vec![format!("{mark}{}", move_name(seen, play))];
        row.extend(scores.then(|| seen.points(play).to_string()));
        row.extend([percent(chances[index]), behind.map(points).unwrap_or_default()]);
        row
    };
    let header = ["move"].into_iter().chain(scores.then_some("scores")).chain(["chance", "loses"]);
    output::table(header, 1..4, order.iter().map(row))
}

/// Such as `6-1 on 6`. Two ends of one number differ in whether the double lies there: `6-1 on 6-6`, `6-1 on 6, not 6-6`.
/// No other tile is named, since a real table may have a tile at either of two equal ends.
pub fn move_name(seen: &Observation, play: Move) -> String {
    let is_twin = |other: &Move| *other != play && (other.tile(), other.on()) == (play.tile(), play.on());
    match play.on().zip(tile_at(seen, play.end())) {
        None => play.tile().to_string(),
        Some((on, _)) if !seen.moves().iter().any(is_twin) => format!("{} on {on}", play.tile()),
        Some((_, touched)) if touched.is_double() => format!("{} on {touched}", play.tile()),
        Some((on, _)) => format!("{} on {on}, not {on}-{on}", play.tile()),
    }
}

/// An end that no tile has joined is a side of the first tile, or from end 2 on, of the spinner.
fn tile_at(seen: &Observation, end: usize) -> Option<Tile> {
    let last = seen.history().iter().rev().filter_map(|event| event.play()).find(|play| play.end() == end);
    last.map(Move::tile).or_else(|| seen.table().find(|tile| end < 2 || tile.is_double()))
}

/// What goes before a move in a list of them.
pub fn mark(is_chosen: bool) -> &'static str {
    if is_chosen { "> " } else { "  " }
}

/// The seat's own side first.
pub fn score(seen: &Observation) -> String {
    let side = seen.seat() % 2;
    format!("{} to {}", seen.scores()[side], seen.scores()[1 - side])
}

pub fn percent(chance: f64) -> String {
    points(chance) + "%"
}

/// A difference of chances, in percentage points.
pub fn points(loss: f64) -> String {
    format!("{:.1}", loss * 100.0)
}

pub fn spaced(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// A paragraph that fits a terminal.
pub fn wrapped(text: &str) -> String {
    hanging("", text)
}

/// The same after a label, under which its further lines are indented. A word that is too long for a line is cut.
fn hanging(label: &str, text: &str) -> String {
    let (room, mut lines) = (COLUMNS - label.len(), Vec::<String>::new());
    for word in text.split(' ') {
        for piece in word.chars().collect::<Vec<_>>().chunks(room) {
            match lines.last_mut().filter(|line| line.chars().count() + piece.len() < room) {
                Some(line) => line.extend([&' '].into_iter().chain(piece)),
                None => lines.push(piece.iter().collect()),
            }
        }
    }
    format!("{label}{}", lines.join(&format!("\n{}", " ".repeat(label.len()))))
}
