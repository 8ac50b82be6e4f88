//! The commands that give a league something to play, and wait for it.

use std::{io, path::Path, time::Duration};

use anyhow::bail;
use boneyard_proto::league::v1::{self as pb, LeagueState, VersionState};
use tokio::time::sleep;

use super::{client::Client, code, json, tables};
use crate::{
    arena::Location,
    exit::Outcome,
    interrupts::Interrupts,
    output::{self, plain},
    roster::AgentArg,
};

/// The first wait between two looks, and the longest.
const PAUSES: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(1)];

#[derive(clap::Args)]
pub struct Playing {
    /// Wait until it has been played or has failed, as is always done without --arena
    #[arg(long)]
    wait: bool,
}

pub async fn submit(
    location: &Location,
    (league, entry): (String, Option<String>),
    (dir, sandbox): (&Path, bool),
    playing: Playing,
    json: bool,
) -> anyhow::Result<Outcome> {
    let code = Some(code::read(dir)?);
    let folders_name = || {
        let path = dir.canonicalize().ok().filter(|_| !location.is_remote())?;
        Some(if path.is_dir() { path.file_name() } else { path.file_stem() }?.to_string_lossy().into_owned())
    };
    let request = pb::SubmitRequest {
        league: league.clone(),
        entry: entry.or_else(folders_name).unwrap_or_default(),
        code,
    };
    location.require_store()?;
    let mut client = Client::for_playing(location, sandbox).await?;
    let answer = client.rpc.submit(request).await?.into_inner();
    follow(client, &league, (answer.version.unwrap_or_default(), answer.is_new), playing.wait, json).await
}

pub async fn add(
    location: &Location,
    league: String,
    agent: &AgentArg,
    playing: Playing,
    json: bool,
) -> anyhow::Result<Outcome> {
    agent.check_for_league()?;
    location.require_store()?;
    let mut client = Client::for_playing(location, false).await?;
    let answer = client
        .rpc
        .add_agent(pb::AddAgentRequest { league: league.clone(), agent: Some(agent.entry()) })
        .await?;
    follow(client, &league, (answer.into_inner().version.unwrap_or_default(), true), playing.wait, json).await
}

pub async fn close(location: &Location, league: String, json: bool) -> anyhow::Result<Outcome> {
    location.require_store()?;
    let mut client = Client::for_playing(location, false).await?;
    client.rpc.close_league(pb::CloseLeagueRequest { league: league.clone() }).await?;
    let waited = wait(&mut client, &league, async |client| {
        let now = client
            .leagues()
            .await?
            .into_iter()
            .find(|one| one.name.eq_ignore_ascii_case(league.trim()))
            .unwrap_or_default();
        Ok((
            (now.state() == LeagueState::Closing).then(|| {
                "The league is closing: its last versions are played, and then the final.".to_owned()
            }),
            !now.problem.is_empty(),
        ))
    });
    let waited = waited.await;
    let now = client.league(&league).await;
    client.arena.close().await;
    let now = waited.and(now)?;
    if json {
        output::write_json(io::stdout(), &json::league(&now))
    } else {
        output::print(&tables::league(&now))
    }?;
    Ok(if now.state() == LeagueState::Closed { Outcome::Answered } else { Outcome::Incomplete })
}

async fn follow(
    mut client: Client,
    league: &str,
    (version, is_new): (pb::Version, bool),
    waits: bool,
    json: bool,
) -> anyhow::Result<Outcome> {
    let name = tables::name(&version);
    if !is_new {
        output::note(&format!("That is {name} already, so there is no new version."));
    }
    let waits = waits || !client.arena.is_remote();
    let request = pb::GetVersionRequest {
        league: league.to_owned(),
        entry: version.entry.clone(),
        version: version.number,
    };
    let followed = async {
        if !waits {
            return Ok((version, None));
        }
        wait(&mut client, league, async |client| {
            let answer = client.rpc.get_version(request.clone()).await?.into_inner();
            let now = answer.version.unwrap_or_default();
            Ok((is_pending(&now).then(|| tables::progress(&now)), answer.is_held_up))
        })
        .await?;
        let now = client
            .entry(league, &request.entry)
            .await?
            .versions
            .into_iter()
            .find(|one| one.number == request.version)
            .unwrap_or_default();
        let log = if now.state() == VersionState::Failed {
            Some(client.log(league, &request.entry, request.version).await?)
        } else {
            None
        };
        anyhow::Ok((now, log))
    };
    let followed = followed.await;
    client.arena.close().await;
    let (version, log) = followed?;
    if json {
        let mut value = json::version(&version);
        value["is_new"] = is_new.into();
        value["check_log"] = log.map(|log| log.check_log).into();
        output::write_json(io::stdout(), &value)?;
    } else {
        output::print(&log.map_or_else(|| vec![tables::progress(&version)], |log| tables::log(&log, None)))?;
    }
    Ok(match version.state() {
        VersionState::Failed => Outcome::Failed,
        VersionState::Played => Outcome::Answered,
        _ if waits => Outcome::Incomplete,
        _ => Outcome::Answered,
    })
}

fn is_pending(version: &pb::Version) -> bool {
    matches!(version.state(), VersionState::Waiting | VersionState::Checking | VersionState::Playing)
}

/// Until `look` has no more progress to tell, or Ctrl-C. `look` also says whether the league is held up.
async fn wait(
    client: &mut Client,
    league: &str,
    mut look: impl AsyncFnMut(&mut Client) -> anyhow::Result<(Option<String>, bool)>,
) -> anyhow::Result<()> {
    let (mut interrupts, mut pause, mut said, is_remote) =
        (Interrupts::catch()?, PAUSES[0], Vec::new(), client.arena.is_remote());
    client.arena.play_league(league);
    let mut say = |note: String| {
        if !said.contains(&note) {
            output::note(&note);
            said.push(note);
        }
    };
    let looking = async {
        loop {
            sleep(pause).await;
            pause = pause.mul_f32(1.1).min(PAUSES[1]);
            let (Some(progress), is_held_up) = look(client).await? else { return Ok(()) };
            say(progress);
            let problem = if is_held_up { client.league(league).await?.problem } else { String::new() };
            match is_remote {
                _ if problem.is_empty() => {}
                true => say(format!("The league is held up, and keeps trying: {}", plain(&problem))),
                false => bail!(
                    "the league cannot go on: {problem}. Nothing is lost; repeat the command once that is mended"
                ),
            }
        }
    };
    tokio::select! {
        looked = looking => looked,
        () = interrupts.next() => {
            output::note(if is_remote { "The server goes on." } else { "Repeat the command to go on." });
            Ok(())
        }
    }
}
