//! Playing the unit of work: a range of one pairing's matches.

use boneyard_dominoes::{Match, MatchKey, Rules};

use crate::{
    player::{Answer, Gone, Player},
    tournament::{Fault, FaultKind, Record, occupant},
};

/// Consecutive matches of one pairing. It holds their keys and not the seed, so whoever plays it
/// learns nothing of other matches.
pub(crate) struct Job {
    pub rules: Rules,
    pub first_index: u32,
    pub keys: Vec<MatchKey>,
}

/// Plays all of a job's matches side by side, so that each agent gets its choices in batches.
/// `players` are in the pairing's order, and the records in order of index.
pub(crate) async fn play(job: Job, players: [&Player; 2]) -> Result<Vec<Record>, Gone> {
    let tables = (job.first_index..).zip(job.keys);
    let mut tables: Vec<Table> =
        tables.map(|(index, key)| Table::new(index, Match::new(job.rules, key))).collect();
    let mut in_play: Vec<&mut Table> = tables.iter_mut().collect();
    while !in_play.is_empty() {
        in_play.retain(|table| table.waits_for().is_some());
        let (first, second): (Vec<_>, Vec<_>) =
            in_play.iter_mut().partition(|table| table.waits_for() == Some(0));
        tokio::try_join!(consult(players[0], first), consult(players[1], second))?;
    }
    Ok(tables.into_iter().filter_map(Table::into_record).collect())
}

async fn consult(player: &Player, tables: Vec<&mut &mut Table>) -> Result<(), Gone> {
    let games: Vec<&Match> = tables.iter().map(|table| &table.game).collect();
    let answers = player.choose(&games).await?;
    tables.into_iter().zip(answers).for_each(|(table, answer)| table.apply(answer));
    Ok(())
}

/// One match in play.
struct Table {
    index: u32,
    game: Match,
    /// The fault of the seat to move, which ends the match.
    fault: Option<Fault>,
}

impl Table {
    fn new(index: u32, game: Match) -> Self {
        Self { index, game, fault: None }
    }

    /// Which of the pairing's entrants must choose; `None` once there is a result.
    fn waits_for(&self) -> Option<usize> {
        self.game.turn().filter(|_| self.fault.is_none()).map(|seat| occupant(self.index, seat))
    }

    fn apply(&mut self, answer: Answer) {
        let chosen = answer
            .and_then(|index| self.game.choose(index).map_err(|error| Fault::new(FaultKind::Illegal, error)));
        self.fault = chosen.err();
    }

    /// `None` while the match goes on.
    fn into_record(self) -> Option<Record> {
        let winner = match self.fault {
            Some(_) => 1 - self.game.turn()? % 2,
            None => self.game.winner()?,
        };
        Some(Record {
            index: self.index,
            key: self.game.key(),
            choices: self.game.choices().to_vec(),
            winner,
            fault: self.fault,
        })
    }
}
