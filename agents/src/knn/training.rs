//! Turning played rounds into rows.

use boneyard_dominoes::{Ending, IllegalChoice, Match, MatchKey, Round, Rules, Seed, Tile};

use super::row::{Features, Row};
use crate::{Builtin, play_match};

/// The players of the default data. The paper's people played against `first`; `h1` stands in for them.
pub const DEFAULT_PLAYERS: [&str; 2] = ["h1", "first"];
/// The matches in the default data, as many as in the paper.
pub const DEFAULT_MATCHES: u32 = 20;
/// The seed of the default data.
pub const DEFAULT_SEED: u128 = 1;

/// One row for each tile that either player laid after the round's first, describing the position
/// just before. An unfinished round has no label, and so no rows.
pub fn rows(round: &Round) -> Vec<Row> {
    let Some(winner) = round.ending().map(Ending::winner) else {
        return Vec::new();
    };
    let before_plays = round.positions().zip(round.events()).filter(|(_, next)| next.play().is_some());
    let describe = |(table, (position, _)): (usize, (Round, _))| {
        let seat = position.turn();
        let hand: Vec<Tile> = position.hand(seat).collect();
        let opponent = position.hand((seat + 1) % round.deal().hands().count()).len();
        Row { features: Features::of(&hand, table, opponent, position.ends()), won: winner == Some(seat % 2) }
    };
    before_plays.enumerate().skip(1).map(describe).collect()
}

/// The rounds of match `index` between two built-ins, dealt and seated as in a tournament with this seed.
pub fn generated_rounds(
    rules: Rules,
    seed: Seed,
    mut players: [&Builtin; 2],
    index: u32,
) -> Result<Vec<Round>, IllegalChoice> {
    players.sort_by_key(|player| &player.text);
    let key = MatchKey::derive(seed, &rules, players.map(|player| player.text.as_str()), index);
    players.rotate_left(index as usize % 2);
    let game = play_match(rules, key, players.map(Builtin::strategy))?;
    Ok(Match::replay(rules, key, game.choices())?.1)
}

pub(crate) fn default_rows() -> Vec<Row> {
    let players = DEFAULT_PLAYERS.map(|name| Builtin::new(name).expect("the default players are built in"));
    let rounds = (0..DEFAULT_MATCHES).flat_map(|index| {
        generated_rounds(Rules::BURRINHO, DEFAULT_SEED.into(), players.each_ref(), index)
            .expect("built-ins move legally")
    });
    rounds.flat_map(|round| rows(&round)).collect()
}
