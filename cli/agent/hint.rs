//! `boneyard agent hint`.

use std::{io, path::PathBuf};

use boneyard_arena::{
    advice::{AdviceError, best_first},
    relay::ObservationJson,
};
use boneyard_dominoes::{Rules, typed};
use serde::Serialize;

use crate::{
    advice::{
        AdviserOptions,
        json::{self, AdviserJson, MoveJson},
        text,
    },
    exit::wrong_usage,
    output::{self, plain},
};

const NOTATION: &str = "\
--moves has everyone's moves in turn, and you are taken to move next:
  6-1, 61, 6|1     a tile, either way round
  pass, p          a pass
  draw, d, draw 3  one drawn tile, or several; none is named until it is laid
  6-3 on 6, 6-3@6  a tile that fits two numbers, and the one that it joined
  5-2 on 5-5       in fives, a tile and the one that it touches

For example:
  boneyard agent hint --rules block --hand '61 31 60 44 52 20' \\
    --moves '33 53 65'";

#[derive(clap::Args)]
#[command(after_help = NOTATION)]
pub struct Args {
    #[arg(long, help = crate::rules::help("The rule set", None))]
    rules: String,
    /// The tiles that you hold now, such as "6-1 31 6|0"
    #[arg(long, value_name = "TILES")]
    hand: String,
    /// All that has happened in this round, in order; leave it out if you open the round
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    moves: Option<String>,
    /// The score of the match now, such as 40,55
    #[arg(long, value_name = "OURS,THEIRS", value_parser = scores)]
    scores: Option<[u32; 2]>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// For https addresses, trust the certificate authorities in this PEM file instead of the system's
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,
    #[command(flatten)]
    adviser: AdviserOptions,
}

#[derive(Serialize)]
struct HintJson<'a> {
    adviser: AdviserJson,
    best_index: usize,
    moves: Vec<MoveJson>,
    observation: ObservationJson<'a>,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let rules: Rules = args.rules.parse().map_err(wrong_usage)?;
    let seen = typed::observation(rules, &args.hand, &args.moves.unwrap_or_default(), args.scores)
        .map_err(wrong_usage)?;
    let options = args.adviser.with_access(args.tls_ca, Vec::new());
    let mut adviser = options.open(rules).await?;
    let answer = adviser.advise(&[&seen], |_| ()).await;
    let chances = answer.and_then(|mut all| all.remove(0).map_err(AdviceError::Failed));
    let (chances, said) = (chances.map_err(|error| options.blame(&error))?, AdviserJson::from(&adviser));
    adviser.close().await;

    if args.json {
        let hint = HintJson {
            adviser: said,
            best_index: best_first(&chances)[0],
            moves: json::moves(&seen, &chances),
            observation: ObservationJson(&(&seen).into()),
        };
        return Ok(output::write_json(io::stdout(), &hint)?);
    }
    Ok(output::print(&[
        text::position(&seen),
        text::moves_table(&seen, &chances, None),
        text::wrapped(&format!(
            "The chances are of winning the match, as {} judges them.",
            plain(&said.name)
        )),
    ])?)
}

fn scores(text: &str) -> Result<[u32; 2], &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    let both =
        text.split_once([',', '-', ':']).and_then(|(ours, theirs)| Some([number(ours)?, number(theirs)?]));
    both.ok_or("write your side's score and then the other's, as 40,55 or 40-55 or 40:55")
}
