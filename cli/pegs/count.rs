//! `boneyard pegs count`.

use std::io;

use boneyard_proto::{Address, solver::v1 as pb};
use clap::ValueEnum;
use serde::Serialize;

use super::{
    client,
    options::LimitArgs,
    problem::ProblemArgs,
    status::{self, SpentJson},
};
use crate::{exit::Outcome, output};

#[derive(clap::Args)]
#[group(id = "count")]
pub struct Args {
    /// What to count
    #[arg(ignore_case = true)]
    kind: Kind,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// The positions that jumps lead to, and the start
    Reachable,
    /// Those of them that can still be solved
    Winning,
    /// The sequences of jumps that solve it
    Solutions,
}

#[derive(Serialize)]
struct CountJson<'a> {
    status: String,
    total: Option<&'a str>,
    distinct: Option<&'a str>,
    by_pegs: Vec<RowJson<'a>>,
    #[serde(flatten)]
    spent: SpentJson,
}

#[derive(Serialize)]
struct RowJson<'a> {
    pegs: u32,
    total: &'a str,
    distinct: &'a str,
}

pub async fn run(args: Args, solver: Option<&Address>, json: bool) -> anyhow::Result<Outcome> {
    let (posed, limits) = (args.problem.pose()?, args.limits.limits());
    let (kind, heading, rows) = match args.kind {
        Kind::Reachable => (pb::CountKind::Reachable, "Reachable positions", "positions"),
        Kind::Winning => (pb::CountKind::Winning, "Winning positions", "positions"),
        Kind::Solutions => (pb::CountKind::Solutions, "Solutions", "winning positions"),
    };
    let request =
        pb::CountRequest { problem: Some((&posed.problem).into()), kind: kind.into(), limits: Some(limits) };
    let mut client = client::connect_for(&posed.problem, false, solver, &limits).await?;
    let answer = client::count(&mut client, request).await?;
    let (statistics, is_counted) =
        (answer.statistics.clone().unwrap_or_default(), answer.status() == pb::SearchStatus::Counted);
    if json {
        let rows = answer.by_pegs.iter().map(|row| RowJson {
            pegs: row.pegs,
            total: &row.total,
            distinct: &row.distinct,
        });
        let json = CountJson {
            status: status::status_name(answer.status()),
            total: is_counted.then_some(&answer.total),
            distinct: is_counted.then_some(&answer.distinct),
            by_pegs: rows.collect(),
            spent: SpentJson::new(answer.status(), &statistics),
        };
        output::write_json(io::stdout(), &json)?;
    } else {
        let mut paragraphs = posed.paragraphs();
        if !answer.by_pegs.is_empty() {
            let row =
                |row: &pb::CountRow| vec![row.pegs.to_string(), grouped(&row.total), grouped(&row.distinct)];
            paragraphs.push(output::table(["pegs", rows, "distinct"], 0..3, answer.by_pegs.iter().map(row)));
        }
        paragraphs.push(match is_counted {
            true => format!(
                "{heading}: {}, or {} up to symmetry.",
                grouped(&answer.total),
                grouped(&answer.distinct)
            ),
            false => format!("Not counted: {}.", status::why_stopped(answer.status(), &statistics)),
        });
        paragraphs.push(status::spent(&statistics));
        output::print(&paragraphs)?;
    }
    Ok(status::outcome(answer.status()))
}

/// `1234567` as `1,234,567`. It can pass 64 bits.
fn grouped(digits: &str) -> String {
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    output::plain(&groups.join(","))
}
