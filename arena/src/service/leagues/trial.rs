//! Building and checking a version, before it may play.

use std::fmt::Write;

use boneyard_proto::status::shortened;
use tonic::Status;

use crate::{
    agent::{log::Log, roster::FoundAgent, unavailable::Unavailable},
    check::{self, Verdict},
    service::finder::Finder,
    submission::{builds::Built, code::CodeAgent},
    tournament::league::{Content, LeagueSettings},
};

/// Why it may not play, if it may not, and its log. An error is not the version's fault.
pub(super) async fn try_out(
    finder: &Finder,
    settings: &LeagueSettings,
    content: &Content,
) -> Result<(Option<String>, String), Status> {
    let (agent, printed) = (entered_as(settings, content), Log::tail());
    let (found, mut log) = match CodeAgent::parse(&agent).filter(|_| matches!(content, Content::Code(_))) {
        Some(code) => match finder.build(&code, true).await? {
            Built { failure: None, launch, log } => (FoundAgent::started(launch, printed.clone()), log),
            Built { failure, log, .. } => return Ok((failure, log)),
        },
        None => match finder.roster.find(&agent) {
            Ok(found) => (found, String::new()),
            Err(problem) => return Ok((Some(problem), String::new())),
        },
    };
    let report = check::run_only(&found, settings.rules, settings.move_time).await;
    if let Some(lack) = Unavailable::present_shortage().filter(|_| report.verdict() == Verdict::Failed) {
        return Err(Status::resource_exhausted(lack.to_string()));
    }
    for check in &report.checks {
        let _ = writeln!(log, "{}: {}", check.name, shortened(&check.summary));
        for finding in &check.findings {
            let _ = writeln!(log, "  {}", shortened(&finding.problem));
        }
    }
    let printed = printed.text();
    if !printed.is_empty() {
        let _ = write!(log, "It printed:\n{printed}");
    }
    let failure = report
        .checks
        .iter()
        .flat_map(|check| &check.findings)
        .find(|finding| finding.verdict == Verdict::Failed);
    Ok((
        failure.map(|finding| shortened(format_args!("it did not pass the check: {}", finding.problem))),
        log,
    ))
}

/// Its `agent` in a tournament.
pub(super) fn entered_as(settings: &LeagueSettings, content: &Content) -> String {
    match content {
        Content::Code(hash) => CodeAgent { hash, memory: settings.agent_memory }.text(),
        Content::Agent(agent) => agent.clone(),
    }
}
