//! `boneyard agent check`.

use std::{collections::HashSet, io, path::PathBuf, time::Duration};

use boneyard_arena::{
    check::{self, Check, Finding, Report, Verdict},
    relay::{ObservationJson, Protocol},
};
use boneyard_dominoes::Rules;
use serde_json::{Value, json};

use crate::{
    exit::{Outcome, wrong_usage},
    output::{self, indented, plain},
    roster::{self, AgentArg, AgentOptions, TournamentFile},
    time,
};

/// A larger call would flood a terminal.
const PRINTED_OBSERVATIONS: usize = 8;
const SEND_AGAIN: &str = "To send a request again, start the agent, save the line as request.json, and run:\n  \
                     grpcurl -plaintext -d @ HOST:PORT boneyard.agent.v1.AgentService/Decide < request.json";
const FEED_AGAIN: &str =
    "To give a script an observation again, save the line as line.json, and run it with: < line.json";

#[derive(clap::Args)]
pub struct Args {
    /// A built-in, a script ("stdio:python3 bot.py"), a gRPC server to start ("cmd:./bot") or an address
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    agent: Option<AgentArg>,
    /// Check every agent of a tournament file, and give each a verdict
    #[arg(long)]
    file: Option<PathBuf>,
    #[arg(long, help = crate::rules::help("A rule set that it must play, besides those that it claims", Some("the file's")))]
    rules: Option<String>,
    /// The time limit of each call [default: the file's, or 5s]
    #[arg(long, value_name = "DURATION", value_parser = time::parse)]
    move_time: Option<Duration>,
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,
    /// For https addresses, trust the certificate authorities in this PEM file instead of the system's
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    #[command(flatten)]
    options: AgentOptions,
}

pub async fn run(mut args: Args) -> anyhow::Result<Outcome> {
    let file = args.file.as_deref().map(TournamentFile::read).transpose()?.unwrap_or_default();
    if args.agent.is_none() && file.agents.is_empty() {
        return Err(wrong_usage("the file lists no [[agents]] to check"));
    }
    args.options.tls_ca = args.tls_ca;
    let roster = roster::for_command_line(args.agent.as_slice(), &file, &args.options)?;
    let rules = args.rules.or(file.rules.clone()).map(|text| text.parse::<Rules>()).transpose();
    let rules = rules.map_err(wrong_usage)?.or(args.file.as_ref().map(|_| Rules::default()));
    let move_time = check::move_time(args.move_time.or(file.move_time)).map_err(wrong_usage)?;

    let typed = args.agent.iter().map(|agent| (&*agent.what, &*agent.what));
    let mut reports = Vec::new();
    let mut names: HashSet<String> = file.agents.iter().map(|listed| listed.key().to_owned()).collect();
    // One at a time, so that none is slowed by another.
    for (key, what) in typed.chain(file.agents.iter().map(|listed| (listed.key(), &*listed.agent))) {
        let mut report = check::run(&roster, key, rules, move_time).await;
        let is_unnamed = file.agents.iter().any(|listed| listed.name.is_none() && listed.agent == key);
        if let Some(own) = report.description.as_ref().filter(|own| is_unnamed && own.name != key)
            && !names.insert(own.name.clone())
        {
            let problem =
                format!("another agent is named {:?} too; give this one a name in the file", own.name);
            report.checks[0].findings.push(Finding::general(Verdict::Failed, problem));
        }
        if !args.json && (args.file.is_none() || report.verdict() != Verdict::Passed) {
            output::print(&paragraphs(key, &report, what.starts_with(Protocol::Stdio.prefix())))?;
        }
        reports.push((key, report));
    }
    if args.json {
        let mut all: Vec<Value> = reports.iter().map(|(key, report)| report_json(key, report)).collect();
        output::write_json(io::stdout(), &if args.file.is_some() { all.into() } else { all.remove(0) })?;
    } else {
        output::print(&[summary(&reports)])?;
    }
    let has_failed = reports.iter().any(|(_, report)| report.verdict() == Verdict::Failed);
    Ok(if has_failed { Outcome::Failed } else { Outcome::Answered })
}

fn paragraphs(agent: &str, report: &Report, is_script: bool) -> Vec<String> {
    let row =
        |check: &Check| vec![check.name.clone(), word(check.verdict()).to_owned(), plain(&check.summary)];
    let header = [plain(agent), "verdict".to_owned(), String::new()];
    let table = output::fitted_table(header, [], report.checks.iter().map(row), 2);
    let (mut paragraphs, mut told) = (vec![table], HashSet::new());
    for Check { name, findings, .. } in &report.checks {
        for finding in findings.iter().filter(|finding| told.insert(mistake(finding))) {
            let problem = indented(&finding.problem);
            let call = match finding.observations.len() {
                0 => String::new(),
                1..=PRINTED_OBSERVATIONS if is_script => finding
                    .observations
                    .iter()
                    .map(|seen| format!("\n{}", json!(ObservationJson(seen))))
                    .collect(),
                1..=PRINTED_OBSERVATIONS => format!("\n{}", request_json(finding)),
                _ => "\nThe request is long; --json prints it.".to_owned(),
            };
            paragraphs.push(format!("{name}: {problem}{call}"));
        }
    }
    if findings(report).any(|finding| !finding.observations.is_empty()) {
        paragraphs.push(if is_script { FEED_AGAIN } else { SEND_AGAIN }.to_owned());
    }
    paragraphs.last_mut().into_iter().for_each(|last| last.push('\n'));
    paragraphs
}

/// What went wrong, without the kind of position on which it did.
fn mistake(finding: &Finding) -> &str {
    finding.problem.split_once(": ").map_or(&finding.problem, |(_, mistake)| mistake)
}

fn summary(reports: &[(&str, Report)]) -> String {
    let row = |(agent, report): &(&str, Report)| {
        let worst = findings(report).find(|finding| finding.verdict == report.verdict());
        // After an agent's output, this is its error.
        let cause = worst.and_then(|finding| finding.problem.lines().last()).unwrap_or_default().trim();
        vec![plain(agent), word(report.verdict()).to_owned(), plain(cause).chars().take(100).collect()]
    };
    match reports {
        [(_, only)] => format!("Verdict: {}", word(only.verdict())),
        _ => output::table(["agent", "verdict", "cause"], [], reports.iter().map(row)),
    }
}

fn findings(report: &Report) -> impl Iterator<Item = &Finding> {
    report.checks.iter().flat_map(|check| &check.findings)
}

fn report_json(agent: &str, report: &Report) -> Value {
    let finding = |finding: &Finding| {
        let request = (!finding.observations.is_empty()).then(|| request_json(finding));
        json!({"verdict": word(finding.verdict), "problem": finding.problem, "request": request})
    };
    let check = |check: &Check| {
        let findings: Value = check.findings.iter().map(finding).collect();
        json!({"name": check.name, "verdict": word(check.verdict()), "summary": check.summary, "findings": findings})
    };
    let (name, version) = report.description.as_ref().map(|said| (&said.name, &said.version)).unzip();
    let checks: Value = report.checks.iter().map(check).collect();
    json!({"agent": agent, "name": name, "version": version, "verdict": word(report.verdict()), "checks": checks})
}

/// A `DecideRequest`.
fn request_json(finding: &Finding) -> Value {
    json!({"observations": finding.observations.iter().map(ObservationJson).collect::<Vec<_>>()})
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "passed",
        Verdict::Warning => "warning",
        Verdict::Failed => "failed",
    }
}
