//! The agents that a worker starts or dials for one run.

use std::{path::Path, sync::Arc};

use boneyard_dominoes::Rules;
use boneyard_proto::{
    arena::v1::{CreateTournamentRequest, Entry},
    queue::v1 as pb,
    status::{explain, shortened},
};
use futures_util::future::join_all;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep},
};

use crate::{
    Roster,
    admission::{STARTING_AT_ONCE, Unfit, open_replicas},
    limits,
    player::Player,
    queue::BEAT,
    replica::{Gone, Terms},
    wire,
};

pub(super) struct Hall {
    pub rules: Rules,
    /// By entrant: its player, or why this worker has none.
    pub players: Vec<Result<Arc<Player>, String>>,
}

impl Hall {
    /// The briefing is held to the limits of a caller's request, and its agents to the roster.
    pub async fn open(briefing: pb::Briefing, roster: &Roster, logs: Option<&Path>) -> Result<Self, String> {
        let request = CreateTournamentRequest {
            entries: briefing.entries,
            rules: briefing.rules,
            matches_per_pairing: *limits::MATCHES_PER_PAIRING.start(),
            move_time: briefing.move_time,
            options: briefing.options,
            ..Default::default()
        };
        let order = wire::Order::try_from(request).map_err(|status| explain(&status))?;
        let (order, room) = (&order, &Semaphore::new(STARTING_AT_ONCE));
        // Only a part of the usual patience, since the worker's other agents wait too.
        let give_up = Instant::now() + order.options.patience() / 4;
        let open = async |position: usize| {
            let Entry { agent, name } = &order.entries[position];
            let found = roster.find_for_worker(agent, name)?;
            logs.inspect(|folder| found.log.place(folder, position, name));
            let replicas = loop {
                match open_replicas(&found, order.settings.rules, room).await {
                    Ok(replicas) => break replicas,
                    Err(Unfit::NotReady(_)) if Instant::now() < give_up => sleep(BEAT).await,
                    Err(Unfit::NotReady(problem) | Unfit::Unwilling(problem)) => return Err(problem),
                }
            };
            let terms = Terms {
                name: name.clone(),
                identity: None,
                move_time: order.settings.move_time,
                options: order.options,
            };
            Ok::<_, String>(Arc::new(Player::new(terms, found, replicas)))
        };
        let mut opening = Vec::new();
        for position in 0..order.entries.len() {
            opening.push(open(position));
        }
        let players = join_all(opening).await;
        for (entry, problem) in order
            .entries
            .iter()
            .zip(&players)
            .filter_map(|(entry, player)| Some((entry, player.as_ref().err()?)))
        {
            if !entry.agent.is_empty() {
                tracing::warn!(agent = ?entry.name, ?problem, "an agent cannot be played here");
            }
        }
        Ok(Self { rules: order.settings.rules, players })
    }

    pub fn reports(&self) -> Vec<pb::AgentReport> {
        let report = |player: &Result<Arc<Player>, String>| {
            let player = player.as_ref().map_err(shortened)?;
            let identity = player.gone().map_or(Ok(player.identity()), |Gone(reason)| Err(reason))?;
            let (name, version) =
                identity.map(|identity| (identity.name, identity.version)).unwrap_or_default();
            let (batch, is_stalling) = (player.batch() as u32, player.is_stalling());
            Ok(pb::AgentReport { problem: String::new(), name, version, batch, is_stalling })
        };
        let lacking = |problem| pb::AgentReport { problem, ..Default::default() };
        self.players.iter().map(|player| report(player).unwrap_or_else(lacking)).collect()
    }

    pub async fn close(&self) {
        for player in self.players.iter().flatten() {
            player.close().await;
        }
    }
}
