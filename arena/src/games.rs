//! Matches between a person and an agent. Each call plays on to the person's next choice and stores the
//! game once, so a game is never left waiting for an agent.

mod opponents;

use std::{sync::Arc, time::SystemTime};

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
        user::Caller,
    },
};

/// A request for a game, checked.
pub(crate) struct GameRequest {
    pub settings: Settings,
    pub user: Option<String>,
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
        GameRequest { mut settings, user, person, opponent }: GameRequest,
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
        let mut game = Game {
            id,
            created: SystemTime::now(),
            user,
            settings,
            person,
            opponent,
            choices: Vec::new(),
            fault: None,
            tournament: None,
            is_resigned: false,
        };
        let now = Match::new(settings.rules, game.key());
        let winner = self.play_on(&mut game, now).await?;
        self.store.save_game(game.clone(), None, winner).await?;
        self.get(&Caller::OPERATOR, &game.id).await
    }

    /// Another's game is as good as none.
    pub async fn get(&self, caller: &Caller, id: &str) -> Result<Game, Status> {
        self.store
            .game(id.to_owned())
            .await?
            .filter(|game| caller.acts_for(game.user.as_deref()))
            .ok_or_else(|| Status::not_found("there is no such game in this store"))
    }

    pub async fn play(&self, caller: &Caller, id: &str, turn: usize, index: usize) -> Result<Game, Status> {
        let mut game = self.get(caller, id).await?;
        if game.persons_choices().len() == turn && game.tournament.is_none() && !game.is_resigned {
            let (mut now, before) = (game.replay()?.0, game.choices.len());
            now.choose(index).map_err(|error| invalid("move_index", error))?;
            let winner = self.play_on(&mut game, now).await?;
            // Of two calls for one turn, the store takes the first.
            self.store.save_game(game, Some(before), winner).await?;
            game = self.get(caller, id).await?;
        }
        if game.persons_choices().get(turn) != Some(&index) {
            if game.is_resigned {
                return Err(Status::failed_precondition("the game has been resigned"));
            }
            return Err(Status::aborted(format!("it is not turn {turn} of this game; fetch it again")));
        }
        Ok(game)
    }

    pub async fn resign(&self, caller: &Caller, id: &str) -> Result<Game, Status> {
        self.store.resign_game(self.get(caller, id).await?.id).await?;
        let game = self.get(caller, id).await?;
        if game.is_resigned {
            Ok(game)
        } else {
            Err(Status::failed_precondition("the game has been played to its end"))
        }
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
