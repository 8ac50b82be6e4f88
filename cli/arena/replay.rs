//! One match as text, move by move.

use std::fmt::Display;

use boneyard_dominoes::{Action, Ending, Round, Tile};

use super::{client::PlayedMatch, export::fault_name};
use crate::output::{plain, table};

pub fn paragraphs(id: u64, game: &PlayedMatch) -> Vec<String> {
    let names = game.seats.each_ref().map(|name| plain(name));
    let mut paragraphs = vec![format!(
        "Tournament {id}, match {}: {} (seat 0) v {} (seat 1), {}",
        game.number, names[0], names[1], game.rules
    )];
    if let Some(worker) = &game.worker {
        paragraphs[0] += &format!(", played by the worker {}", plain(worker));
    }
    for (round, number) in game.rounds.iter().zip(1..) {
        let ending = ending(round, &names);
        paragraphs.push(format!("Round {number}\n{}\n{ending}", moves(round, &names)));
    }

    let (winner, loser) = (game.winner, 1 - game.winner);
    let score = format!("{} to {}", game.scores[winner], game.scores[loser]);
    paragraphs.push(match &game.fault {
        None => format!("{} wins the match, {score}.", names[winner]),
        Some(fault) => format!(
            "{} wins the match by forfeit, with the score at {score}.\nThe fault of {} ({}): {}",
            names[winner],
            names[loser],
            fault_name(fault.kind()),
            fault.detail.lines().map(plain).collect::<Vec<_>>().join("\n    ")
        ),
    });
    paragraphs
}

fn moves(round: &Round, names: &[String; 2]) -> String {
    let dealt = round.deal().hands().enumerate();
    let dealt = dealt.map(|(seat, hand)| {
        vec![names[seat % 2].clone(), "is dealt".to_owned(), String::new(), spaced(hand)]
    });
    let events = round.events_with_tiles().zip(round.positions().skip(1)).map(|((event, tile), after)| {
        let tile = spaced(tile.as_slice());
        let action = match event.action() {
            Action::Play(play) => {
                play.on().map_or(format!("opens {tile}"), |on| format!("plays {tile} on {on}"))
            }
            Action::Draw => format!("draws {tile}"),
            Action::Pass => "passes".to_owned(),
        };
        let hand = after.hands().nth(event.seat()).unwrap_or_default();
        vec![names[event.seat() % 2].clone(), action, spaced(after.ends().numbers()), spaced(hand)]
    });
    table(["agent", "action", "ends", "its hand"], [], dealt.chain(events))
}

fn ending(round: &Round, names: &[String; 2]) -> String {
    let pips = |hand: &[Tile]| hand.iter().map(|tile| tile.weight()).sum::<u8>().to_string();
    let weights = round.hands().map(pips).collect::<Vec<_>>().join(" to ");
    match round.ending() {
        Some(Ending::WentOut { seat }) => format!("{} goes out, and wins the round.", names[seat % 2]),
        Some(Ending::Blocked { winner: Some(side) }) => {
            format!("Blocked, with pips of {weights}: {} wins the round.", names[side])
        }
        Some(Ending::Blocked { winner: None }) => format!("Blocked, with pips of {weights}: a tie."),
        None => {
            format!("{} is to choose, holding {}.", names[round.turn() % 2], spaced(round.hand_to_move()))
        }
    }
}

fn spaced(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
