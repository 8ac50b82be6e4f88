//! A review as tables that fit a terminal.

use boneyard_arena::advice::{Decision, Judged, Player, best_first};

use crate::{
    advice::text::{mark, move_name, moves_table, percent, points, position, score, spaced, wrapped},
    arena::{faults, played::PlayedMatch},
    output::{fitted_table, plain},
};

/// A longer name leaves no room for the moves, so its seat stands for it.
const LABEL_BYTES: usize = 12;
const LEGEND: &str = "Each move has its side's chance of winning the match. > is the move that was made, which \
                      lost so many points of that chance against the best.";

pub fn title(id: u64, game: &PlayedMatch, players: &[Player]) -> String {
    let seated = |player: &Player| {
        let seats: Vec<String> = player.seats.iter().map(usize::to_string).collect();
        format!(
            "{} ({} {})",
            plain(&player.name),
            if seats.len() == 1 { "seat" } else { "seats" },
            seats.join(" and ")
        )
    };
    let [first, second] = [0, 1].map(|side| {
        let members = players.iter().filter(|player| player.seats[0] % 2 == side);
        members.map(seated).collect::<Vec<_>>().join(" with ")
    });
    wrapped(&format!("Tournament {id}, match {}: {first} v {second}, {}.", game.number, game.rules))
}

pub fn one_match(
    title: String,
    game: &PlayedMatch,
    adviser: &str,
    players: &[Player],
    judged: &[Judged],
) -> Vec<String> {
    if judged.is_empty() {
        return vec![title, wrapped(&result(game)), "There is no decision to review.".to_owned()];
    }

    let costliest: Vec<&Judged> = players.iter().flat_map(|player| player.costliest(judged)).collect();
    let has_room = judged.iter().all(|one| named(&one.decision).len() <= LABEL_BYTES);
    let label = |one: &Decision| if has_room { named(one) } else { format!("seat {}", one.seen.seat()) };
    let first = if game.rules.has_spinner() { "the mover's" } else { "seat 0's" };
    let legend = format!(
        "{LEGEND} * marks the costliest mistakes. A score has {first} points first. The adviser is {}.",
        plain(adviser)
    );
    let mut paragraphs = vec![title, wrapped(&legend)];
    for round in judged.chunk_by(|a, b| a.decision.round == b.decision.round) {
        let rows = round.iter().map(|one| {
            let is_marked = costliest.iter().any(|other| other.decision.place == one.decision.place);
            decision_row(one, label(&one.decision), is_marked)
        });
        let table = fitted_table(["who", "ends", "hand", "move", "chance", "lost  "], [4, 5], rows, 2);
        paragraphs.push(format!("{}\n{table}", heading(&round[0].decision)));
    }
    paragraphs.push(wrapped(&result(game)));
    if !costliest.is_empty() {
        let rows = costliest.iter().map(|one| mistake_row(one, label(&one.decision)));
        let table = fitted_table(["who", "round", "made", "best", "lost"], [1, 4], rows, 0);
        paragraphs.push(format!("The costliest mistakes\n{table}"));
    }
    let rows = players.iter().map(|player| total_row(player, judged));
    let table = fitted_table(["who", "seats", "decisions", "lost", "a decision"], 2..5, rows, 0);
    paragraphs.push(format!("Points of winning chance lost in all\n{table}"));
    paragraphs
}

pub fn worst(id: u64, adviser: &str, agent: &str, searched: u64, judged: &[Judged]) -> Vec<String> {
    let (adviser, agent) = (plain(adviser), plain(agent));
    let all = format!("the {searched} decisions of {agent} in tournament {id}");
    if judged.is_empty() {
        return vec![wrapped(&format!("{adviser} finds no mistake among {all}."))];
    }
    let mut paragraphs = vec![wrapped(&format!("The worst of {all}, as {adviser} judges them. {LEGEND}"))];
    for (one, rank) in judged.iter().zip(1..) {
        let Decision { number, round, opponent, seen, move_index, .. } = &one.decision;
        let title = format!(
            "{rank}. Lost {} points in match {number}, round {}, against {}",
            points(one.loss().unwrap_or_default()),
            u64::from(*round) + 1,
            plain(opponent)
        );
        let moves = moves_table(seen, one.chances.as_deref().unwrap_or_default(), Some(*move_index));
        paragraphs.push([wrapped(&title), position(seen), moves].join("\n"));
    }
    paragraphs.push("With --json, each has the observation to send to the agent again.".to_owned());
    paragraphs
}

fn named(decision: &Decision) -> String {
    match decision.seen.rules().seats() {
        2 => plain(&decision.agent),
        _ => format!("{} ({})", plain(&decision.agent), decision.seen.seat()),
    }
}

/// Where plays score, each decision has the score instead.
fn heading(first: &Decision) -> String {
    let (round, [even, odd]) = (u64::from(first.round) + 1, first.seen.scores());
    if first.seen.rules().has_spinner() {
        format!("Round {round}")
    } else {
        format!("Round {round}, at {even} to {odd}")
    }
}

/// It has a line for each move, from the best to the worst.
fn decision_row(judged: &Judged, mut who: String, is_marked: bool) -> Vec<String> {
    let Decision { seen, move_index, .. } = &judged.decision;
    let order = judged.chances.as_deref().map_or_else(|_| (0..seen.moves().len()).collect(), best_first);
    let lines = |line: &dyn Fn(usize) -> String| {
        order.iter().map(|&index| line(index)).collect::<Vec<_>>().join("\n")
    };
    let moves = lines(&|index| {
        let play = seen.moves()[index];
        let scored = Some(seen.points(play)).filter(|&points| points > 0).map(|points| format!(" +{points}"));
        format!("{}{}{}", mark(index == *move_index), move_name(seen, play), scored.unwrap_or_default())
    });
    let chances = lines(&|index| judged.chances.as_ref().map_or("?".to_owned(), |all| percent(all[index])));
    let lost = lines(&|index| match judged.loss().filter(|&loss| index == *move_index && loss > 0.0) {
        Some(loss) => points(loss) + if is_marked { " *" } else { "  " },
        None => String::new(),
    });
    if seen.rules().has_spinner() {
        who += &format!("\n{}", score(seen));
    }
    vec![who, spaced(seen.ends().numbers()), spaced(seen.hand()), moves, chances, lost]
}

fn mistake_row(judged: &Judged, who: String) -> Vec<String> {
    let Decision { round, seen, move_index, .. } = &judged.decision;
    let name = |&index: &usize| move_name(seen, seen.moves()[index]);
    let best = best_first(judged.chances.as_deref().unwrap_or_default()).first().map(name);
    let lost = judged.loss().map(points);
    vec![
        who,
        (u64::from(*round) + 1).to_string(),
        name(move_index),
        best.unwrap_or_default(),
        lost.unwrap_or_default(),
    ]
}

fn total_row(player: &Player, judged: &[Judged]) -> Vec<String> {
    let (count, loss) = (player.decisions(judged).count(), player.loss(judged));
    let mean = if count == 0 { String::new() } else { format!("{:.2}", loss * 100.0 / count as f64) };
    vec![plain(&player.name), spaced(&player.seats), count.to_string(), points(loss), mean]
}

fn result(game: &PlayedMatch) -> String {
    let score = format!("{} to {}", game.scores[game.winner], game.scores[1 - game.winner]);
    let winner = plain(&game.seats[game.winner]);
    match &game.fault {
        None => format!("{winner} wins the match, {score}."),
        Some(fault) => {
            format!(
                "{winner} wins the match by forfeit ({}), with the score at {score}.",
                faults::name(fault.kind())
            )
        }
    }
}
