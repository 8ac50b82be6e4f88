//! One match as text, move by move.

use std::fmt::Display;

use boneyard_dominoes::{Action, Ending, Round, Rules};

use super::{faults, played::PlayedMatch};
use crate::output::{indented, plain, table};

pub fn paragraphs(id: u64, game: &PlayedMatch) -> Vec<String> {
    let names = game.seats.each_ref().map(|name| plain(name));
    let (seats, places) = match game.rules.seats() {
        2 => (names.to_vec(), ["seat 0", "seat 1"]),
        all => (
            (0..all).map(|seat| format!("{} ({seat})", names[seat % 2])).collect(),
            ["seats 0 and 2", "seats 1 and 3"],
        ),
    };
    let mut paragraphs = vec![format!(
        "Tournament {id}, match {}: {} ({}) v {} ({}), {}",
        game.number, names[0], places[0], names[1], places[1], game.rules
    )];
    if let Some(worker) = &game.worker {
        paragraphs[0] += &format!(", played by the worker {}", plain(worker));
    }
    for (round, number) in game.rounds.iter().zip(1..) {
        let ending = ending(round, game.rules, &names, &seats);
        paragraphs.push(format!("Round {number}\n{}\n{ending}", moves(round, &seats)));
    }

    let (winner, loser) = (game.winner, 1 - game.winner);
    let score = format!("{} to {}", game.scores[winner], game.scores[loser]);
    paragraphs.push(match &game.fault {
        None => format!("{} wins the match, {score}.", names[winner]),
        Some(fault) => format!(
            "{} wins the match by forfeit, with the score at {score}.\nThe fault of {} ({}){}",
            names[winner],
            names[loser],
            faults::name(fault.kind()),
            if fault.detail.is_empty() { ".".to_owned() } else { format!(": {}", indented(&fault.detail)) }
        ),
    });
    paragraphs
}

fn moves(round: &Round, seats: &[String]) -> String {
    let dealt = round.deal().hands().enumerate();
    let dealt = dealt
        .map(|(seat, hand)| vec![seats[seat].clone(), "is dealt".to_owned(), String::new(), spaced(hand)]);
    let events = round.events_with_tiles().zip(round.positions().skip(1)).map(|((event, tile), after)| {
        let tile = spaced(tile.as_slice());
        let action = match event.action() {
            Action::Play(play) => {
                play.on().map_or(format!("opens {tile}"), |on| format!("plays {tile} on {on}"))
            }
            Action::Draw => format!("draws {tile}"),
            Action::Pass => "passes".to_owned(),
        };
        let hand = after.hand(event.seat());
        vec![seats[event.seat()].clone(), action, spaced(after.ends().numbers()), spaced(hand)]
    });
    table(["agent", "action", "ends", "its hand"], [], dealt.chain(events))
}

fn ending(round: &Round, rules: Rules, sides: &[String; 2], seats: &[String]) -> String {
    let blocked = format!("Blocked, with pips of {} to {}", round.pips(0), round.pips(1));
    let prize = match round.points() {
        _ if !rules.counts_pips() => "the round".to_owned(),
        1 => "1 point".to_owned(),
        points => format!("{points} points"),
    };
    match round.ending() {
        Some(Ending::WentOut { seat }) => format!("{} goes out, and wins {prize}.", seats[seat]),
        Some(Ending::Blocked { winner: Some(side) }) => format!("{blocked}: {} wins {prize}.", sides[side]),
        Some(Ending::Blocked { winner: None }) => format!("{blocked}: a tie."),
        None => {
            format!("{} is to choose, holding {}.", seats[round.turn()], spaced(round.hand(round.turn())))
        }
    }
}

fn spaced(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
