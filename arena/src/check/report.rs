//! What trying an agent has found.

use boneyard_proto::{agent::v1::DescribeResponse, dominoes::v1::Observation};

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
