//! Trying an agent against the protocol, as `agent check` does.

mod positions;
mod report;
mod trial;

use std::time::Duration;

use boneyard_dominoes::Rules;
use boneyard_proto::agent::v1::DescribeResponse;

pub use self::report::{Check, Finding, Report, Verdict};
use self::trial::Trial;
use crate::{
    agent::{
        admission::difference,
        connection::Connection,
        roster::{FoundAgent, Roster},
    },
    tournament::{limits, names::name_problem},
};

/// The time limit that a tournament would have, if it were given this one.
pub fn move_time(given: Option<Duration>) -> Result<Duration, &'static str> {
    let time = given.unwrap_or(limits::DEFAULT_MOVE_TIME);
    limits::MOVE_TIME.contains(&time).then_some(time).ok_or("the move time must be from 1 ms to 1 hour")
}

/// Starts or dials the agent's replicas, and tries the first with this time limit a call, or its own. If the organiser
/// has chosen a rule set, the agent must play that one, and it is tried first.
pub async fn run(roster: &Roster, agent: &str, wanted: Option<Rules>, move_time: Duration) -> Report {
    match roster.find(agent) {
        Ok(found) => try_agent(&found, wanted, |_| true, move_time).await,
        Err(problem) => unanswered(problem),
    }
}

/// The same in one rule set alone.
pub(crate) async fn run_only(found: &FoundAgent, rules: Rules, move_time: Duration) -> Report {
    try_agent(found, Some(rules), |&other| other == rules, move_time).await
}

async fn try_agent(
    found: &FoundAgent,
    wanted: Option<Rules>,
    is_tried: impl Fn(&Rules) -> bool,
    move_time: Duration,
) -> Report {
    let opened = async {
        let mut replicas = Vec::new();
        for endpoint in &found.endpoints {
            replicas.push(Connection::open(endpoint).await.map_err(|problem| problem.to_string())?);
        }
        difference(&replicas).map_or_else(|| Ok(replicas.swap_remove(0)), Err)
    };
    let connection = match opened.await {
        Ok(connection) => connection,
        Err(problem) => return unanswered(problem),
    };
    let description = connection.description.clone();
    let (mut rule_sets, first) = claims(&description, found.names_itself, wanted);
    rule_sets.retain(is_tried);
    let (mut checks, move_time) = (vec![first], found.move_time.unwrap_or(move_time));
    checks.extend(Trial::new(&found.endpoints[0], connection, move_time).run(&rule_sets).await);
    Report { description: Some(description), checks }
}

fn unanswered(problem: String) -> Report {
    let findings = vec![Finding::general(Verdict::Failed, problem)];
    let check = Check { name: "describe".to_owned(), summary: "no answer".to_owned(), findings };
    Report { description: None, checks: vec![check] }
}

/// The rule sets to try, and the check of the description.
fn claims(description: &DescribeResponse, names_itself: bool, wanted: Option<Rules>) -> (Vec<Rules>, Check) {
    let DescribeResponse { name, version, rule_sets: claimed, .. } = description;
    let plays = |rules: &Rules| claimed.iter().any(|claim| claim.eq_ignore_ascii_case(rules.name()));
    let others =
        Rules::ALL.iter().copied().filter(|rules| wanted.is_none_or(|one| one.name() != rules.name()));
    let rule_sets: Vec<Rules> = wanted.into_iter().chain(others).filter(plays).collect();

    let mut findings = Vec::new();
    if let Some(problem) = name_problem(name).filter(|_| names_itself) {
        findings.push(Finding::general(Verdict::Failed, format!("it has {problem}")));
    }
    let known: Vec<&str> = Rules::ALL.iter().map(Rules::name).collect();
    let unknown = claimed.iter().find(|claim| !known.iter().any(|name| claim.eq_ignore_ascii_case(name)));
    let (verdict, problem) = match (wanted.filter(|rules| !plays(rules)), unknown) {
        (Some(rules), _) => (Verdict::Failed, format!("it does not play {}", rules.name())),
        _ if rule_sets.is_empty() => (Verdict::Failed, "it plays no rule set".to_owned()),
        (_, Some(claim)) => (Verdict::Warning, format!("there is no rule set {claim:?} to try")),
        _ => (Verdict::Passed, String::new()),
    };
    if verdict != Verdict::Passed {
        let problem = format!("{problem}; it lists {claimed:?}, and the rule sets are {}", known.join(", "));
        findings.push(Finding::general(verdict, problem));
    }
    let summary = format!("{name} {version}, which plays {}", claimed.join(", "));
    (rule_sets, Check { name: "describe".to_owned(), summary, findings })
}
