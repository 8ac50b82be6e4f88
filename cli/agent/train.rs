//! `boneyard agent train`.

use std::path::PathBuf;

use boneyard_agents::{Builtin, knn};
use boneyard_dominoes::{Rules, Seed};
use boneyard_proto::arena::v1::ListMatchesRequest;

use super::data_set::DataSet;
use crate::{
    arena::{Client, Damage, Location},
    exit::wrong_usage,
    rules::any_of,
};

/// In `burrinho`, their rows still fit in a data file, whose size has a limit.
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
    #[arg(long, default_value_t, help = format!("The rules of the generated matches: {}", any_of(knn::describes)))]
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
    require_features(&args.rules)?;
    if args.games || args.tournament.is_some() {
        let mut client = Client::for_reading(&args.location).await?;
        let mut damage = Damage::default();
        let mut tournaments = match args.tournament {
            Some(id) => vec![client.tournament(id).await?],
            None => client.tournaments(&mut damage).await?,
        };
        let has_the_rules =
            |text: &str| text.parse().is_ok_and(|rules: Rules| rules.name() == args.rules.name());
        tournaments
            .retain(|tournament| !args.games || tournament.is_game && has_the_rules(&tournament.rules));
        if tournaments.is_empty() {
            damage.check()?;
            return Err(wrong_usage(format_args!(
                "nobody has finished a game of {} in `boneyard web`",
                args.rules.name()
            )));
        }
        for tournament in &tournaments {
            require_features(&tournament.rules.parse()?)?;
        }
        let mut data = DataSet::create(args.out.as_deref())?;
        for tournament in tournaments.iter().rev() {
            let request = ListMatchesRequest { tournament_id: tournament.id, ..Default::default() };
            client.each_match(request, &mut damage, |game| data.add(&game.rounds)).await?;
        }
        data.finish()?;
        return damage.check();
    }

    if args.location.is_given() {
        return Err(wrong_usage(
            "--db, --arena and its access only say where to find --games or a --tournament; name one",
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

fn require_features(rules: &Rules) -> anyhow::Result<()> {
    if knn::describes(rules) {
        return Ok(());
    }
    Err(wrong_usage(format_args!(
        "K-NN data cannot describe matches of {}: its columns are for the double-six set and two ends, as in {}",
        rules.name(),
        any_of(knn::describes)
    )))
}
