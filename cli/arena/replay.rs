//! One match as text, move by move.

use std::fmt::Display;

use boneyard_dominoes::{Action, Ending, Ends, Move, Round, Scoring};

use super::{
    faults,
    played::{PlayedMatch, points_of_events},
};
use crate::{
    advice::text::wrapped,
    output::{fitted_table, indented, plain},
};

/// A longer name leaves no room for the moves, so its seat stands for it.
const LABEL_BYTES: usize = 12;

pub fn paragraphs(id: u64, game: &PlayedMatch) -> Vec<String> {
    let names = game.seats.each_ref().map(|name| plain(name));
    let players: Vec<String> = (0..game.rules.seats()).map(|seat| plain(game.name_at(seat))).collect();
    let label = |(seat, name): (usize, &String)| match players.len() {
        2 => name.clone(),
        _ => format!("{name} ({seat})"),
    };
    let seats: Vec<String> = players.iter().enumerate().map(label).collect();
    let short = match names.iter().any(|name| name.len() > LABEL_BYTES) {
        true => (0..seats.len()).map(|seat| format!("seat {seat}")).collect(),
        false => seats.clone(),
    };
    let mut paragraphs = vec![title(id, game, &players)];
    let mut scores = [0, 0];
    for (round, number) in game.rounds.iter().zip(1..) {
        let ending = wrapped(&ending(round, &names, &seats));
        let mut text = format!("Round {number}\n{}\n{ending}", moves(round, &short));
        if number < game.rounds.len() {
            // An older arena leaves out a round's score at the deal, and has only rules whose points add up.
            let is_missing = round.scores_at_deal() == [0, 0];
            scores = [0, 1].map(|side| round.scores()[side] + if is_missing { scores[side] } else { 0 });
            let [first, second] = scores;
            let score = format!("Score: {} {first}, {} {second}.", names[0], names[1]);
            text += &format!("\n{}", wrapped(&score));
        }
        paragraphs.push(text);
    }

    let (winner, loser) = (game.winner, 1 - game.winner);
    let score = format!("{} to {}", game.scores[winner], game.scores[loser]);
    paragraphs.push(match &game.fault {
        None => wrapped(&format!("{} wins the match, {score}.", names[winner])),
        Some(fault) => format!(
            "{}\nThe fault of {} ({}){}",
            wrapped(&format!("{} wins the match by forfeit, with the score at {score}.", names[winner])),
            // In a person's game it may have been made on the winning side.
            seats
                .get(fault.seat as usize)
                .filter(|_| fault.seat as usize % 2 == winner)
                .unwrap_or(&names[loser]),
            faults::name(fault.kind()),
            if fault.detail.is_empty() { ".".to_owned() } else { format!(": {}", indented(&fault.detail)) }
        ),
    });
    paragraphs
}

/// `players` are by seat.
fn title(id: u64, game: &PlayedMatch, players: &[String]) -> String {
    let [first, second] = [0, 1].map(|side| match (&players[side], players.get(side + 2)) {
        (name, None) => format!("{name} (seat {side})"),
        (name, Some(partner)) if partner == name => format!("{name} (seats {side} and {})", side + 2),
        (name, Some(partner)) => format!("{name} (seat {side}) with {partner} (seat {})", side + 2),
    });
    let worker = game.worker.as_ref().map(|name| format!(", played by the worker {}", plain(name)));
    let (number, rules, worker) = (game.number, game.rules, worker.unwrap_or_default());
    wrapped(&format!("Tournament {id}, match {number}: {first} v {second}, {rules}{worker}"))
}

fn moves(round: &Round, seats: &[String]) -> String {
    let is_counted = round.rules().has_spinner();
    let row = |seat: usize, action: String, ends: String, counted: [Option<u32>; 2], hand: String| {
        let counted = counted.into_iter().filter(|_| is_counted).map(spaced);
        [seats[seat].clone(), action, ends].into_iter().chain(counted).chain([hand]).collect()
    };
    let dealt = round.deal().hands().enumerate();
    let mut rows: Vec<Vec<String>> = dealt
        .map(|(seat, hand)| row(seat, "is dealt".to_owned(), String::new(), [None; 2], spaced(hand)))
        .collect();
    let spinner = round
        .events()
        .iter()
        .filter_map(|event| event.play())
        .find(|play| is_counted && play.tile().is_double());
    let (events, mut before) = (round.events_with_tiles().zip(points_of_events(round)), Ends::default());
    for (((event, tile), points), after) in events.zip(round.positions().skip(1)) {
        let action = match event.action() {
            Action::Play(play) if spinner == Some(play) => format!("{}, the spinner", laid(play, before)),
            Action::Play(play) => laid(play, before),
            Action::Draw => format!("draws {}", spaced(tile)),
            Action::Pass => "passes".to_owned(),
        };
        let (seat, ends) = (event.seat(), after.ends());
        let counted = [event.play().and(ends.count()), points];
        rows.push(row(seat, action, spaced(ends.numbers()), counted, spaced(after.hand(seat))));
        before = ends;
    }
    if is_counted {
        fitted_table(["agent", "action", "ends", "count", "scores", "its hand"], [3, 4], rows, 5)
    } else {
        fitted_table(["agent", "action", "ends", "its hand"], [], rows, 3)
    }
}

fn laid(play: Move, before: Ends) -> String {
    let (tile, Some(on)) = (play.tile(), play.on()) else { return format!("opens {}", play.tile()) };
    // Where the ends are counted, two of one number may differ.
    if before.count().is_some() && before.numbers().iter().filter(|&&number| number == on).count() > 1 {
        format!("plays {tile} on {on} (end {})", play.end())
    } else {
        format!("plays {tile} on {on}")
    }
}

fn ending(round: &Round, sides: &[String; 2], seats: &[String]) -> String {
    let rules = round.rules();
    let blocked = if rules.lightest_hand_wins() {
        let lightest = |side| round.pips_of_seat(side).min(round.pips_of_seat(side + 2));
        format!("Blocked, with pips of {} to {} in each side's lightest hand", lightest(0), lightest(1))
    } else {
        format!("Blocked, with pips of {} to {}", round.pips(0), round.pips(1))
    };
    let prize = match round.points() {
        _ if round.is_reset() => "the round, so both sides go back to 0".to_owned(),
        _ if rules.scoring() == Scoring::GrowingHands => "the round".to_owned(),
        1 => "1 point".to_owned(),
        points => format!("{points} points"),
    };
    let how = match (rules.scoring(), round.points()) {
        (Scoring::LastTile, 2) => " with a double",
        (Scoring::LastTile, 3) => " with a tile that fits both ends",
        (Scoring::LastTile, 4) => " with a double that fits both ends",
        _ => "",
    };
    match (round.ending(), round.events().last()) {
        (Some(Ending::WentOut { seat }), _) => format!("{} goes out{how}, and wins {prize}.", seats[seat]),
        (Some(Ending::Blocked { winner: Some(side) }), _) => {
            format!("{blocked}: {} wins {prize}.", sides[side])
        }
        (Some(Ending::Blocked { winner: None }), _) => format!("{blocked}: a tie."),
        (None, Some(last)) if round.is_over() => {
            format!("{} reaches {}, which ends the match in mid-round.", seats[last.seat()], rules.target())
        }
        (None, _) => {
            format!("{} is to choose, holding {}.", seats[round.turn()], spaced(round.hand(round.turn())))
        }
    }
}

fn spaced(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
