//! Matches between a person and an agent. Each call plays on to the person's next choice and stores the
//! game once, so a game is never left waiting for an agent.

mod opponents;

use std::sync::Arc;

use boneyard_dominoes::{Match, MatchKey, Round};
use boneyard_proto::status::invalid;
use tonic::Status;

use self::opponents::Opponents;
use crate::{
    Roster, Store,
    names::name_problem,
    record::{Fault, FaultKind},
    tournament::{Entrant, Settings},
    wire::Invitation,
};

/// A game as it is stored.
#[derive(Clone)]
pub(crate) struct Game {
    pub id: String,
    pub settings: Settings,
    pub person: String,
    pub opponent: Entrant,
    pub choices: Vec<u8>,
    /// Of the seat to move, which is one of the agent's.
    pub fault: Option<Fault>,
    /// The tournament that it has become.
    pub tournament: Option<u64>,
}

impl Game {
    /// By side, as in match 0 of any pairing.
    pub fn names(&self) -> [&str; 2] {
        let [person, opponent] = [self.person.as_str(), &self.opponent.name];
        [person.min(opponent), person.max(opponent)]
    }

    /// The person's.
    pub fn seat(&self) -> usize {
        usize::from(self.person > self.opponent.name)
    }

    pub fn key(&self) -> MatchKey {
        MatchKey::derive(self.settings.seed, &self.settings.rules, self.names(), 0)
    }

    pub fn replay(&self) -> Result<(Match, Vec<Round>), Status> {
        Match::replay(self.settings.rules, self.key(), &self.choices)
            .map_err(|_| Status::data_loss("the game is damaged in the store"))
    }

    /// Turns count these alone, since whether the agent had a choice tells something of its hand.
    pub fn persons_choices(&self) -> Vec<usize> {
        let mut now = Match::new(self.settings.rules, self.key());
        let is_persons = |&index: &usize| (now.turn() == Some(self.seat())) & now.choose(index).is_ok();
        self.choices.iter().map(|&index| index.into()).filter(is_persons).collect()
    }

    /// The side that won. `now` is its replay. A fault is the agent's loss, also in the seat of the person's partner.
    pub fn winner(&self, now: &Match) -> Option<usize> {
        if self.fault.is_some() { Some(self.seat()) } else { now.winner() }
    }
}

pub(crate) struct Games {
    store: Store,
    opponents: Opponents,
}

impl Games {
    pub fn new(store: Store, roster: Arc<Roster>) -> Self {
        Self { opponents: Opponents::new(roster, store.logs_of_games()), store }
    }

    pub async fn create(
        &self,
        Invitation { settings, person, opponent }: Invitation,
    ) -> Result<Game, Status> {
        let ready = self.opponents.ready(&opponent.agent, &settings).await?;
        let name = if opponent.name.is_empty() { ready.name.clone() } else { opponent.name };
        if let Some(problem) = name_problem(&name) {
            return Err(invalid("opponent.name", format_args!("the agent has {problem}; name it yourself")));
        }
        if name == person {
            return Err(invalid("person", format_args!("{name:?} is the agent's name; choose another")));
        }
        let opponent =
            Entrant { name, agent: opponent.agent, identity: ready.player.identity(), ..Entrant::default() };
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
