//! Building and checking a version, before it may play.

use std::{collections::HashSet, fmt::Write};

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
    let agent = entered_as(settings, content);
    let Some(code) = CodeAgent::parse(&agent).filter(|_| matches!(content, Content::Code(_))) else {
        return match finder.roster.find(&agent) {
            Ok(found) => check(&found, settings).await,
            Err(problem) => Ok((Some(problem), String::new())),
        };
    };
    finder.builds()?.clear(|| finder.store.code_in_use()).await?;
    let Built { launch, folder, failure, log: built } = finder.build(&code, true).await?;
    let (failure, checked) = match failure {
        None => check(&FoundAgent::started(launch, Log::tail()), settings).await?,
        failure => (failure, String::new()),
    };
    // Its owner knows its files by their paths within it.
    let as_submitted = |text: String| text.replace(&format!("{}/", folder.display()), "");
    Ok((failure.map(as_submitted), as_submitted(built + &checked)))
}

async fn check(found: &FoundAgent, settings: &LeagueSettings) -> Result<(Option<String>, String), Status> {
    let report = check::run_only(found, settings.rules, settings.move_time).await;
    if let Some(lack) = Unavailable::present_shortage().filter(|_| report.verdict() == Verdict::Failed) {
        return Err(Status::resource_exhausted(lack.to_string()));
    }
    let (mut log, mut told) = (String::new(), HashSet::new());
    for check in &report.checks {
        let _ = writeln!(log, "{}: {}", check.name, shortened(&check.summary));
        // A finding's further lines are what the agent printed.
        for line in check.findings.iter().filter_map(|finding| finding.problem.lines().next()) {
            if told.insert(line) {
                let _ = writeln!(log, "  {}", shortened(line.trim_end_matches(" Its last output:")));
            }
        }
    }
    let mut findings = report.checks.iter().flat_map(|check| &check.findings);
    let failure = findings.find(|finding| finding.verdict == Verdict::Failed);
    let failure =
        failure.map(|finding| shortened(format_args!("it did not pass the check: {}", finding.problem)));
    let printed = found.log.text();
    if !printed.lines().all(|line| failure.as_ref().is_some_and(|failure| failure.contains(line.trim()))) {
        let _ = write!(log, "It printed:\n{printed}");
    }
    Ok((failure, log))
}

/// Its `agent` in a tournament.
pub(super) fn entered_as(settings: &LeagueSettings, content: &Content) -> String {
    match content {
        Content::Code(hash) => CodeAgent { hash, memory: settings.agent_memory }.text(),
        Content::Agent(agent) => agent.clone(),
    }
}
