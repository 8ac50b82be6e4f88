//! A position at a real table, from a hand and the round's moves as a player types them.

mod notation;
mod reading;

use std::time::Duration;

use rand_chacha::{ChaCha8Rng, rand_core::SeedableRng};

use self::{
    notation::Typed,
    reading::{Reading, Setting, listed},
};
use crate::{Action, Observation, Rules, Scoring, Tile, hidden::mask, rules::MAX_SEATS};

/// Readings that differ in the end that a tile joined. Later moves soon rule most of them out.
const MOST_READINGS: usize = 256;
/// The arena's own default, for an agent that looks.
const MOVE_TIME: Duration = Duration::from_secs(5);

/// Why typed text is no position in which its player must move.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadPosition(String);

/// What the player who is to move knows. `hand` is the tiles that they hold now, `moves` the whole round from its first
/// tile, and `scores` their side's and the other's. Seat 0 opened. There may be just one legal move.
pub fn observation(
    rules: Rules,
    hand: &str,
    moves: &str,
    scores: Option<[u32; 2]>,
) -> Result<Observation, BadPosition> {
    read(rules, hand, moves, scores).map_err(BadPosition)
}

fn read(rules: Rules, hand: &str, moves: &str, scores: Option<[u32; 2]>) -> Result<Observation, String> {
    let (hand, moves) = (notation::hand(&rules, hand)?, notation::moves(&rules, moves)?);
    check_scores(&rules, scores.unwrap_or_default())?;
    let (seat, laid, draws) = own_part(&rules, &moves);
    let scores = scores.map(|[ours, theirs]| if seat % 2 == 0 { [ours, theirs] } else { [theirs, ours] });
    let hand_sizes = rules.hand_sizes(scores.unwrap_or_default()).map(usize::from);
    let setting = Setting {
        rules,
        seat,
        own: mask(hand.iter().chain(&laid).copied()),
        hand,
        may_draw_own: draws > 0,
        // Without the score, this may be any round.
        is_opening_free: rules.scoring() != Scoring::GrowingHands && scores != Some([0, 0]),
    };
    let adds_up = setting.own.count_ones() as usize == hand_sizes[seat] + draws;
    let miscounted = || miscount(&setting, hand_sizes[seat], draws, laid.len());
    // With the person's tiles miscounted, any seat may seem to go out. That must not be taken for the fault.
    if !adds_up && laid.len() >= hand_sizes[seat] + draws {
        return Err(miscounted());
    }
    let reading = follow(&setting, Reading::dealt(&setting, hand_sizes, adds_up), &moves)?;
    if reading.hand_sizes[seat] != setting.hand.len() {
        return Err(miscounted());
    }
    seen(&setting, reading, scores)
}

fn check_scores(rules: &Rules, [ours, theirs]: [u32; 2]) -> Result<(), String> {
    if ours.max(theirs) >= rules.target() {
        Err(format!("at {ours} to {theirs} the match is over, since {rules} is played to {}", rules.target()))
    } else if rules.scoring() == Scoring::SixLove && ours.min(theirs) > 0 {
        Err(format!(
            "the score cannot be {ours} to {theirs}, since in {} only one side has points",
            rules.name()
        ))
    } else {
        Ok(())
    }
}

/// The seat that is to move, the tiles that it has laid, and how many it has drawn.
fn own_part(rules: &Rules, moves: &[Typed]) -> (usize, Vec<Tile>, usize) {
    let (mut turn, mut laid, mut draws) = (0, <[Vec<Tile>; MAX_SEATS]>::default(), [0; MAX_SEATS]);
    for &typed in moves {
        match typed {
            Typed::Draw(tiles) => draws[turn] += tiles,
            // A tile that is typed again is the later move's fault.
            Typed::Play(tile, _) if !laid.iter().flatten().any(|&other| other == tile) => {
                laid[turn].push(tile)
            }
            Typed::Play(..) | Typed::Pass => {}
        }
        turn = (turn + usize::from(!matches!(typed, Typed::Draw(_)))) % rules.seats();
    }
    (turn, std::mem::take(&mut laid[turn]), draws[turn])
}

fn miscount(setting: &Setting, dealt: usize, draws: usize, laid: usize) -> String {
    let (rules, held) = (&setting.rules, setting.hand.len());
    let drew = if rules.draws() { format!(", drew {draws}") } else { String::new() };
    let advice = match rules.scoring() {
        Scoring::GrowingHands => "give the score, on which the hands depend".to_owned(),
        _ => format!("for hands of another size write {}:hand=N", rules.name()),
    };
    format!(
        "your tiles do not add up: you were dealt {dealt}{drew} and laid {laid}, yet hold {held}. You are taken to move \
         next, so give every move of the round, passes too; {advice}"
    )
}

/// The one reading in which every move can have happened.
fn follow(setting: &Setting, dealt: Reading, moves: &[Typed]) -> Result<Reading, String> {
    let mut readings = vec![dealt];
    for (&typed, number) in moves.iter().zip(1..) {
        let who = setting.name_of(readings[0].turn);
        let (next, problems): (Vec<_>, Vec<_>) = readings
            .iter()
            .flat_map(|reading| reading.after(setting, typed, number))
            .partition(Result::is_ok);
        readings = next.into_iter().flatten().collect();
        if let (true, Some(Err(problem))) = (readings.is_empty(), problems.first()) {
            let what = match typed {
                Typed::Play(tile, _) => tile.to_string(),
                Typed::Draw(_) => "a draw".to_owned(),
                Typed::Pass => "a pass".to_owned(),
            };
            return Err(format!("move {number}, {what} by {who}: {problem}"));
        } else if readings.len() > MOST_READINGS {
            break;
        }
    }
    let guess = |reading: &Reading, at: usize| reading.guesses.get(at).cloned();
    let differs = |&at: &usize| readings.iter().any(|reading| guess(reading, at) != guess(&readings[0], at));
    let Some(at) = (0..readings[0].guesses.len()).find(differs) else { return Ok(readings.swap_remove(0)) };
    let mut ways: Vec<String> = readings.iter().filter_map(|reading| Some(guess(reading, at)?.1)).collect();
    ways.dedup();
    Err(format!("move {} fits more than one end; write {}", readings[0].guesses[at].0, listed(&ways, "or")))
}

fn seen(setting: &Setting, reading: Reading, scores: Option<[u32; 2]>) -> Result<Observation, String> {
    let Setting { rules, seat, is_opening_free, .. } = *setting;
    let (scores, sides) = (scores.unwrap_or(reading.points), [seat % 2, 1 - seat % 2]);
    let [ours, theirs] = sides.map(|side| reading.points[side]);
    if sides.iter().any(|&side| scores[side] < reading.points[side]) {
        return Err(format!(
            "these moves alone score {ours} for you and {theirs} against; give the score as it is now"
        ));
    }
    check_scores(&rules, sides.map(|side| scores[side]))?;
    let moves = reading.ends.moves(setting.hand.iter().copied());
    if reading.history.is_empty() && !is_opening_free {
        return Err("there is nothing to choose: the highest double dealt opens, or else the heaviest tile"
            .to_owned());
    } else if moves.is_empty() {
        let forced = if rules.draws() && reading.stock_size > 0 { "draw" } else { "pass" };
        return Err(format!(
            "there is nothing to choose: you have no {}, so you must {forced}",
            reading.shown("or")
        ));
    }

    // Which of the person's tiles were the drawn ones is not typed. Any that can have been will do.
    let ways = reading.hidden.as_ref().and_then(|hidden| hidden.ways(!setting.own));
    let deal = ways.ok_or("no deal fits these moves")?.draw(&mut ChaCha8Rng::seed_from_u64(0));
    let draws: Vec<_> = reading.history.iter().filter(|event| event.action() == Action::Draw).collect();
    let drawn = draws.iter().zip(&deal[deal.len() - reading.stock_size - draws.len()..]);
    let drawn: Vec<Tile> = drawn.filter(|(event, _)| event.seat() == seat).map(|(_, &tile)| tile).collect();
    let mut hand = setting.hand.clone();
    hand.sort_by_key(|tile| drawn.iter().position(|other| other == tile));
    Ok(Observation {
        rules,
        seat,
        moves: reading.ends.moves(hand.iter().copied()),
        hand: hand.into_iter().collect(),
        drawn: drawn.into_iter().collect(),
        ends: reading.ends,
        is_opening_free,
        history: reading.history,
        hand_sizes: reading.hand_sizes,
        stock_size: reading.stock_size,
        scores,
        move_time: MOVE_TIME,
        random: 0,
    })
}

#[cfg(test)]
mod tests;
