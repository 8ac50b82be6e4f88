//! Matches between a person and an agent. Each call plays on to the person's next choice and stores the
//! game once, so a game is never left waiting for an agent.

mod opponents;

use std::sync::Arc;

use boneyard_dominoes::Match;
use boneyard_proto::status::invalid;
use tonic::Status;

use self::opponents::Opponents;
use crate::{
    agent::roster::Roster,
    store::file::Store,
    tournament::{
        entrant::Entrant,
        entry::Entry,
        game::Game,
        names::name_problem,
        record::{Fault, FaultKind},
        settings::Settings,
    },
};

/// A request for a game, checked.
pub(crate) struct GameRequest {
    pub settings: Settings,
    pub person: String,
    pub opponent: Entry,
}

pub(crate) struct Games {
    store: Store,
    roster: Arc<Roster>,
    opponents: Opponents,
}

impl Games {
    pub fn new(store: Store, roster: Arc<Roster>) -> Self {
        Self { opponents: Opponents::new(roster.clone(), store.logs_of_games()), store, roster }
    }

    pub async fn create(
        &self,
        GameRequest { mut settings, person, opponent }: GameRequest,
    ) -> Result<Game, Status> {
        let own_time = opponent.move_time.or(self.roster.move_time_of(&opponent.agent));
        settings.move_time = own_time.unwrap_or(settings.move_time);
        let ready = self.opponents.ready(&opponent.agent, &settings).await?;
        let name = if opponent.name.is_empty() { ready.name.clone() } else { opponent.name };
        if let Some(problem) = name_problem(&name) {
            return Err(invalid("opponent.name", format_args!("the agent has {problem}; name it yourself")));
        }
        if name == person {
            return Err(invalid("person", format_args!("{name:?} is the agent's name; choose another")));
        }
        let opponent =
            Entrant { name, agent: opponent.agent, identity: ready.agent.identity(), ..Entrant::default() };
        let id = format!("{:032x}", rand::random::<u128>());
        let mut game =
            Game { id, settings, person, opponent, choices: Vec::new(), fault: None, tournament: None };
        let now = Match::new(settings.rules, game.key());
        let winner = self.play_on(&mut game, now).await?;
        self.store.save_game(game.clone(), None, winner).await?;
        self.get(&game.id).await
    }

    pub async fn get(&self, id: &str) -> Result<Game, Status> {
        self.store
            .game(id.to_owned())
            .await?
            .ok_or_else(|| Status::not_found("there is no such game in this store"))
    }

    pub async fn play(&self, id: &str, turn: usize, index: usize) -> Result<Game, Status> {
        let mut game = self.get(id).await?;
        if game.persons_choices().len() == turn && game.tournament.is_none() {
            let (mut now, before) = (game.replay()?.0, game.choices.len());
            now.choose(index).map_err(|error| invalid("move_index", error))?;
            let winner = self.play_on(&mut game, now).await?;
            // Of two calls for one turn, the store takes the first.
            self.store.save_game(game, Some(before), winner).await?;
            game = self.get(id).await?;
        }
        if game.persons_choices().get(turn) != Some(&index) {
            return Err(Status::aborted(format!("it is not turn {turn} of this game; fetch it again")));
        }
        Ok(game)
    }

    pub async fn dismiss_agents(&self) {
        self.opponents.dismiss().await;
    }

    /// Has the agent play until the person must choose. Returns the winner, if there is one by then.
    async fn play_on(&self, game: &mut Game, mut now: Match) -> Result<Option<usize>, Status> {
        while game.fault.is_none() && now.turn().is_some_and(|seat| seat != game.seat()) {
            let answer = self.opponents.ask(&mut game.opponent, &game.settings, &now).await?;
            let illegal = |error| Fault::new(FaultKind::Illegal, error);
            game.fault = answer.and_then(|index| now.choose(index).map_err(illegal)).err();
        }
        game.choices = now.choices().to_vec();
        Ok(game.winner(&now))
    }
}
