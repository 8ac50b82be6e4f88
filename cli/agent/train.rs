//! `boneyard agent train`.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use boneyard_agents::{
    Builtin,
    knn::{self, CsvWriter},
};
use boneyard_dominoes::{Round, Rules, Seed};

use crate::{
    arena::{Client, Location},
    exit::wrong_usage,
    output,
};

/// Their rows still fit in a data file, whose size has a limit.
const MAX_MATCHES: i64 = 30_000;

#[derive(clap::Args)]
pub struct Args {
    /// The two built-ins that play the generated matches
    #[arg(value_name = "AGENT", num_args = 2, default_values = knn::DEFAULT_PLAYERS)]
    players: Vec<String>,
    /// How many matches to generate
    #[arg(long, value_name = "N", default_value_t = knn::DEFAULT_MATCHES, value_parser = clap::value_parser!(u32).range(1..=MAX_MATCHES))]
    matches: u32,
    /// The seed of the generated matches
    #[arg(long, default_value_t = knn::DEFAULT_SEED.into())]
    seed: Seed,
    /// The rules of the generated matches
    #[arg(long, default_value_t)]
    rules: Rules,
    /// Take the matches of this stored tournament instead
    #[arg(long, value_name = "ID", conflicts_with_all = ["players", "matches", "seed", "rules"])]
    tournament: Option<u64>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    location: Location,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    if let Some(id) = args.tournament {
        let mut client = Client::for_reading(&args.location).await?;
        client.tournament(id).await?;
        let mut data = DataSet::create(args.out.as_deref())?;
        client.each_match(id, |game| data.add(&game.rounds)).await?;
        return data.finish();
    }

    if args.location.is_given() {
        return Err(wrong_usage("--db and --arena only say where to find a --tournament; name one"));
    }
    let players = args
        .players
        .iter()
        .map(|what| Builtin::new(what).map_err(wrong_usage))
        .collect::<Result<Vec<_>, _>>()?;
    let [a, b] = players.as_slice() else {
        return Err(wrong_usage("name two built-ins, or none"));
    };
    let mut data = DataSet::create(args.out.as_deref())?;
    for index in 0..args.matches {
        data.add(&knn::generated_rounds(args.rules, args.seed, [a, b], index)?)?;
    }
    data.finish()
}

/// The output. It is created only once the source is known to be good, so a mistake overwrites nothing.
struct DataSet {
    writer: CsvWriter<BufWriter<Box<dyn Write>>>,
    matches: usize,
    rows: usize,
}

impl DataSet {
    fn create(path: Option<&Path>) -> anyhow::Result<Self> {
        let out: Box<dyn Write> = match path {
            Some(path) => Box::new(File::create(path).with_context(|| format!("cannot write {path:?}"))?),
            None => Box::new(io::stdout()),
        };
        Ok(Self { writer: CsvWriter::new(BufWriter::new(out))?, matches: 0, rows: 0 })
    }

    fn add(&mut self, rounds: &[Round]) -> io::Result<()> {
        let rows: Vec<_> = rounds.iter().flat_map(knn::rows).collect();
        self.matches += 1;
        self.rows += rows.len();
        self.writer.write(&rows)
    }

    fn finish(self) -> anyhow::Result<()> {
        self.writer.finish()?;
        output::note(&format!("Wrote {} rows from {} matches.", self.rows, self.matches));
        Ok(())
    }
}
