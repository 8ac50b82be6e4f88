//! `boneyard agent train`.

use std::{
    fs::{File, Permissions},
    io::{self, BufWriter, Read, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::Context;
use boneyard_agents::{
    Builtin,
    knn::{self, CsvWriter},
};
use boneyard_dominoes::{Round, Rules, Seed};
use boneyard_proto::arena::v1::ListMatchesRequest;
use tempfile::TempPath;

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
    /// Take the games that people have finished in `boneyard web` instead, of the rule set that --rules names
    #[arg(long, conflicts_with_all = ["players", "matches", "seed", "tournament"])]
    games: bool,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    location: Location,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    if args.games || args.tournament.is_some() {
        let mut client = Client::for_reading(&args.location).await?;
        let mut tournaments = match args.tournament {
            Some(id) => vec![client.tournament(id).await?],
            None => client.tournaments().await?,
        };
        let has_the_rules =
            |text: &str| text.parse().is_ok_and(|rules: Rules| rules.name() == args.rules.name());
        tournaments
            .retain(|tournament| !args.games || tournament.is_game && has_the_rules(&tournament.rules));
        if tournaments.is_empty() {
            return Err(wrong_usage(format_args!(
                "nobody has finished a game of {} in `boneyard web`",
                args.rules.name()
            )));
        }
        let mut data = DataSet::create(args.out.as_deref())?;
        for tournament in tournaments.iter().rev() {
            let request = ListMatchesRequest { tournament_id: tournament.id, ..Default::default() };
            client.each_match(request, |game| data.add(&game.rounds)).await?;
        }
        return data.finish();
    }

    if args.location.is_given() {
        return Err(wrong_usage(
            "--db and --arena only say where to find --games or a --tournament; name one",
        ));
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

/// The output. It is written only once it is whole, so a mistake or a failure overwrites nothing.
struct DataSet {
    writer: CsvWriter<BufWriter<Box<dyn Write>>>,
    file: Option<Draft>,
    matches: usize,
    rows: usize,
}

impl DataSet {
    fn create(path: Option<&Path>) -> anyhow::Result<Self> {
        let (out, file): (Box<dyn Write>, _) = match path {
            Some(path) => open(path).with_context(|| format!("cannot write {path:?}"))?,
            None => (Box::new(io::stdout()), None),
        };
        Ok(Self { writer: CsvWriter::new(BufWriter::new(out))?, file, matches: 0, rows: 0 })
    }

    fn add(&mut self, rounds: &[Round]) -> io::Result<()> {
        let rows: Vec<_> = rounds.iter().flat_map(knn::rows).collect();
        self.matches += 1;
        self.rows += rows.len();
        self.writer.write(&rows)
    }

    fn finish(self) -> anyhow::Result<()> {
        self.writer.finish()?;
        if let Some((draft, path)) = self.file {
            draft.persist(&path).with_context(|| format!("cannot write {path:?}"))?;
        }
        output::note(&format!("Wrote {} rows from {} matches.", self.rows, self.matches));
        Ok(())
    }
}

/// A temporary file, and the file that it will replace.
type Draft = (TempPath, PathBuf);

fn open(path: &Path) -> anyhow::Result<(Box<dyn Write>, Option<Draft>)> {
    // A device or a pipe cannot be replaced.
    if path.exists() && !path.is_file() {
        return Ok((Box::new(File::create(path)?), None));
    }
    let mut start = [0; 16];
    if File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == b"SQLite format 3\0"
    {
        return Err(wrong_usage("it is a database, such as the store, and was left untouched"));
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let usual = Permissions::from_mode(0o666);
    let (file, draft) =
        tempfile::Builder::new().permissions(usual).tempfile_in(path.parent().unwrap_or(&path))?.into_parts();
    Ok((Box::new(file), Some((draft, path))))
}
