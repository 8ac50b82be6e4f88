//! Trying an agent against the protocol, as `agent check` does.

mod positions;
mod trial;

use std::time::Duration;

use boneyard_dominoes::Rules;
use boneyard_proto::{agent::v1::DescribeResponse, dominoes::v1::Observation};

use self::trial::Trial;
use crate::{Roster, admission::difference, connection::Connection, limits, names::name_problem};

/// How a check ended, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Nothing was wrong.
    Passed,
    /// It may play, but its author should know.
    Warning,
    /// It would be refused, or forfeit matches.
    Failed,
}

/// One thing that went wrong.
#[derive(Debug)]
pub struct Finding {
    /// How much it matters.
    pub verdict: Verdict,
    /// What happened. It may quote the agent.
    pub problem: String,
    /// The call that caused it, if one did.
    pub observations: Vec<Observation>,
}

/// One kind of trial.
#[derive(Debug)]
pub struct Check {
    /// What was tried.
    pub name: String,
    /// How much was tried, or what was measured.
    pub summary: String,
    /// What went wrong.
    pub findings: Vec<Finding>,
}

/// All the checks of one agent. They end early if it cannot be reached.
#[derive(Debug, Default)]
pub struct Report {
    /// Its answer to `Describe`, if it gave one.
    pub description: Option<DescribeResponse>,
    /// In the order made.
    pub checks: Vec<Check>,
}

impl Check {
    /// That of its worst finding.
    pub fn verdict(&self) -> Verdict {
        self.findings.iter().map(|finding| finding.verdict).max().unwrap_or(Verdict::Passed)
    }
}

impl Report {
    /// That of its worst check.
    pub fn verdict(&self) -> Verdict {
        self.checks.iter().map(Check::verdict).max().unwrap_or(Verdict::Passed)
    }
}

impl Finding {
    /// One that no call caused.
    pub fn general(verdict: Verdict, problem: String) -> Self {
        Self { verdict, problem, observations: Vec::new() }
    }
}

/// The time limit that a tournament would have, if it were given this one.
pub fn move_time(given: Option<Duration>) -> Result<Duration, &'static str> {
    let time = given.unwrap_or(limits::DEFAULT_MOVE_TIME);
    limits::MOVE_TIME.contains(&time).then_some(time).ok_or("the move time must be from 1 ms to 1 hour")
}

/// Starts or dials the agent's replicas, and tries the first with this time limit a call. If the organiser
/// has chosen a rule set, the agent must play that one, and it is tried first.
pub async fn run(roster: &Roster, agent: &str, wanted: Option<Rules>, move_time: Duration) -> Report {
    let opened = async {
        let found = roster.find(agent)?;
        let mut replicas = Vec::new();
        for place in &found.places {
            replicas.push(Connection::open(place).await?);
        }
        difference(&replicas).map_or_else(|| Ok((replicas.swap_remove(0), found)), Err)
    };
    let (connection, found) = match opened.await {
        Ok(opened) => opened,
        Err(problem) => {
            let findings = vec![Finding::general(Verdict::Failed, problem)];
            let check = Check { name: "describe".to_owned(), summary: "no answer".to_owned(), findings };
            return Report { description: None, checks: vec![check] };
        }
    };
    let description = connection.description.clone();
    let (rule_sets, first) = claims(&description, found.names_itself, wanted);
    let mut checks = vec![first];
    checks.extend(Trial::new(&found.places[0], connection, move_time).run(&rule_sets).await);
    Report { description: Some(description), checks }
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
