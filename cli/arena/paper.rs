//! `boneyard arena paper`: our table beside the domino paper's.

use std::io;

use boneyard_arena::paper::{self, AGENTS, Conclusion, Verdict};
use boneyard_dominoes::Rules;
use boneyard_proto::arena::v1::{CreateTournamentRequest, Tournament};
use serde::Serialize;

use super::{
    Location,
    json::{TournamentJson, rounded},
    play,
    report::{self, percent},
    results::outcome,
};
use crate::{
    exit::Outcome,
    output::{self, table},
    roster::AgentArg,
};

pub async fn run(location: &Location, options: play::Options, json: bool) -> anyhow::Result<Outcome> {
    let agents = AGENTS.map(AgentArg::unnamed);
    let tournament = play::create(
        location,
        &agents,
        &Default::default(),
        options,
        CreateTournamentRequest { rules: Rules::BURRINHO.to_string(), ..Default::default() },
    )
    .await?;
    let conclusions = paper::conclusions(&tournament);
    if json {
        output::write_json(io::stdout(), &PaperJson::new(&tournament, &conclusions))?;
    } else {
        output::print(&[
            report::heading(&tournament),
            "Percent of matches won by the first agent:".to_owned(),
            comparison(&tournament),
            "The paper has one random player. It is `first` in its section 3.2 and its authors' program,\n\
             and `random` in its section 4. Its K-NN learned from people's games, and ours from generated ones."
                .to_owned(),
            verdicts(&conclusions),
        ])?;
    }
    Ok(outcome(&tournament))
}

/// Each pairing once, in the paper's order.
fn pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    (0..AGENTS.len()).flat_map(|first| AGENTS[first + 1..].iter().map(move |&second| (AGENTS[first], second)))
}

fn comparison(tournament: &Tournament) -> String {
    let rates = report::win_rates(tournament);
    let rows = pairs().map(|(a, b)| {
        let (ours, interval) = rates
            .get(&(a, b))
            .map(|rate| (percent(rate.value), format!("{}-{}", percent(rate.low), percent(rate.high))))
            .unzip();
        let theirs = paper::wins(a, b).map(|wins| percent(f64::from(wins) / f64::from(paper::MATCHES)));
        vec![
            format!("{a} v {b}"),
            ours.unwrap_or("unplayed".to_owned()),
            interval.unwrap_or_default(),
            theirs.unwrap_or_default(),
        ]
    });
    table(["pairing", "ours", "95% interval", "paper"], 1..=3, rows)
}

fn verdicts(conclusions: &[Conclusion]) -> String {
    let rows = conclusions.iter().map(|conclusion| {
        let evidence = conclusion.measured.map(|measured| {
            let [value, low, high] = [measured.value, measured.low, measured.high].map(percent);
            let unit = if conclusion.threshold == 0.0 { " points more" } else { "%" };
            format!("wins {value}{unit} ({low} to {high})")
        });
        vec![
            conclusion.claim.clone(),
            verdict_name(conclusion).to_owned(),
            evidence.unwrap_or("unplayed".to_owned()),
        ]
    });
    table(["the paper concludes", "here", "evidence (95% interval)"], [], rows)
}

fn verdict_name(conclusion: &Conclusion) -> &'static str {
    match conclusion.verdict() {
        Verdict::Holds => "holds",
        Verdict::Fails => "fails",
        Verdict::Undecided => "undecided",
    }
}

#[derive(Serialize)]
struct PaperJson<'a> {
    #[serde(flatten)]
    tournament: TournamentJson<'a>,
    paper: Vec<CellJson<'a>>,
    conclusions: Vec<ConclusionJson<'a>>,
}

#[derive(Serialize)]
struct CellJson<'a> {
    a: &'a str,
    b: &'a str,
    wins_a: u32,
    wins_b: u32,
}

#[derive(Serialize)]
struct ConclusionJson<'a> {
    claim: &'a str,
    verdict: &'static str,
    value: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    threshold: f64,
}

impl<'a> PaperJson<'a> {
    fn new(tournament: &'a Tournament, conclusions: &'a [Conclusion]) -> Self {
        let cells = tournament.pairings.iter().filter_map(|pairing| {
            let (a, b) = (pairing.a.as_str(), pairing.b.as_str());
            Some(CellJson { a, b, wins_a: paper::wins(a, b)?, wins_b: paper::wins(b, a)? })
        });
        let conclusions = conclusions.iter().map(|conclusion| ConclusionJson {
            claim: &conclusion.claim,
            verdict: verdict_name(conclusion),
            value: conclusion.measured.map(|measured| rounded(measured.value, 6)),
            low: conclusion.measured.map(|measured| rounded(measured.low, 6)),
            high: conclusion.measured.map(|measured| rounded(measured.high, 6)),
            threshold: conclusion.threshold,
        });
        Self { tournament: tournament.into(), paper: cells.collect(), conclusions: conclusions.collect() }
    }
}
