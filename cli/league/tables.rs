//! Leagues as text.

use boneyard_proto::league::v1::{self as pb, LeagueState, VersionState};

use crate::{
    arena::{faults, signed_elo},
    output::{fitted_table, indented, plain, table, word_for},
    time,
};

const LISTED_PENDING: usize = 8;
pub const RESULTS: [&str; 5] = ["Elo", "95% interval", "won", "lost", "faults"];

pub fn name(version: &pb::Version) -> String {
    format!("{} v{}", plain(&version.entry), version.number)
}

/// The cells under [`RESULTS`].
pub fn results(results: Option<pb::Results>) -> Vec<String> {
    let pb::Results { elo, wins, losses, forfeits } = results.unwrap_or_default();
    let Some((elo, interval)) = elo.map(signed_elo) else { return vec![String::new(); RESULTS.len()] };
    vec![
        elo,
        interval,
        wins.to_string(),
        losses.to_string(),
        if forfeits > 0 { forfeits.to_string() } else { String::new() },
    ]
}

pub fn heading(league: &pb::League) -> String {
    let state = match (league.state(), time::moment(league.due_time)) {
        (LeagueState::Closed, _) => "This is the final table.".to_owned(),
        (LeagueState::Closing, _) => "It is closing, and this is not yet the final table.".to_owned(),
        (_, Some(time)) => format!("Its deadline for submissions is {time}."),
        (_, None) => "It is open.".to_owned(),
    };
    format!(
        "League {}: {}, {} matches a pairing. {state}",
        plain(&league.name),
        plain(&league.rules),
        league.matches_per_pairing
    )
}

pub fn league(league: &pb::League) -> Vec<String> {
    let is_close = |row: &pb::Standing| row.lead.is_some_and(|lead| lead.low <= 0.0);
    let rows = league.standings.iter().zip(1..).map(|(row, rank): (_, usize)| {
        let is_rated = row.results.is_some_and(|results| results.elo.is_some());
        let start = [
            if is_rated { rank.to_string() } else { "-".to_owned() },
            if is_close(row) { "≈" } else { "" }.to_owned(),
            plain(&row.entry),
            if row.is_anchor { "anchor".to_owned() } else { row.version.to_string() },
        ];
        [start.to_vec(), results(row.results)].concat()
    });
    let mut standings = fitted_table(
        ["#", "", "entry", "version"].into_iter().chain(RESULTS),
        [0, 3, 4, 5, 6, 7, 8],
        rows,
        2,
    );
    if league.standings.iter().any(is_close) {
        standings += "\n≈ is not yet told apart from the next below it.";
    }
    let mut paragraphs = vec![heading(league), standings];
    paragraphs.extend(gaps(league));
    if !league.pending.is_empty() || league.unplayed > 0 {
        let mut lines = vec![format!("About {} matches are still to be played.", league.unplayed)];
        lines.extend(league.pending.iter().take(LISTED_PENDING).map(progress));
        lines.extend(
            (league.pending.len() > LISTED_PENDING)
                .then(|| format!("And {} more versions.", league.pending.len() - LISTED_PENDING)),
        );
        paragraphs.push(lines.join("\n"));
    }
    paragraphs.extend(
        (!league.problem.is_empty()).then(|| format!("It is held up: {}", indented(&league.problem))),
    );
    paragraphs
}

/// Says so if a final table rests on less than a whole round robin.
pub fn gaps(league: &pb::League) -> Option<String> {
    let each = league.standings.len().saturating_sub(1) as u64 * u64::from(league.matches_per_pairing);
    let played =
        |row: &pb::Standing| row.results.map_or(0, |results| results.wins.saturating_add(results.losses));
    let least = league.standings.iter().rev().min_by_key(|row| played(row))?;
    let id = league.final_tournament_ids.first()?;
    (league.state() == LeagueState::Closed && played(least) < each).then(|| {
        format!(
            "The final left matches unplayed: {} has {} of its {each}. `boneyard arena show {id}` says why.",
            plain(&least.entry),
            played(least)
        )
    })
}

pub fn list(leagues: &[pb::League]) -> String {
    let row = |league: &pb::League| {
        let [created, closes] =
            [league.create_time, league.due_time].map(|at| time::moment(at).unwrap_or_default());
        vec![
            plain(&league.name),
            plain(&league.rules),
            word_for(league.state().as_str_name()),
            created,
            closes,
        ]
    };
    table(["league", "rules", "state", "created", "closes"], [], leagues.iter().map(row))
}

/// How far a version has come, as a sentence.
pub fn progress(version: &pb::Version) -> String {
    let (name, results) = (name(version), version.results.unwrap_or_default());
    match (version.state(), results.elo.map(signed_elo)) {
        (VersionState::Checking, _) => format!("{name} is being built and checked."),
        (VersionState::Playing, _) => format!("{name} is playing."),
        (VersionState::Played, Some((elo, interval))) => format!(
            "{name} has won {} matches and lost {}. Its Elo is {elo} ({interval}).",
            results.wins, results.losses
        ),
        (VersionState::Played, None) => format!("{name} has played."),
        (VersionState::Failed, _) if version.problem.is_empty() => format!("{name} failed."),
        (VersionState::Failed, _) => format!("{name} failed: {}", indented(&version.problem)),
        (VersionState::Replaced, _) => format!("{name} was replaced before it had played."),
        _ => format!("{name} is waiting for its turn."),
    }
}

pub const VERSIONS: [&str; 3] = ["version", "submitted", "state"];

/// The cells under [`VERSIONS`] and [`RESULTS`].
pub fn version_row(version: &pb::Version) -> Vec<String> {
    let start = [
        version.number.to_string(),
        time::moment(version.submit_time).unwrap_or_default(),
        word_for(version.state().as_str_name()),
    ];
    [start.to_vec(), results(version.results)].concat()
}

pub fn history(entry: &pb::Entry) -> Vec<String> {
    let mut paragraphs = vec![table(
        VERSIONS.into_iter().chain(RESULTS),
        [0, 3, 4, 5, 6, 7],
        entry.versions.iter().map(version_row),
    )];
    let mut rated: Vec<_> =
        entry.versions.iter().filter_map(|version| Some((version, version.results?.elo?.value))).collect();
    rated.sort_by(|a, b| b.1.total_cmp(&a.1));
    if let [(best, _), (second, _), ..] = rated[..]
        && let Some(lead) = best.lead
    {
        let ((elo, interval), verdict) =
            (signed_elo(lead), if lead.low > 0.0 { "" } else { " They are not yet told apart." });
        paragraphs.push(format!(
            "{} is rated highest: {elo} Elo ({interval}) over v{}.{verdict}",
            name(best),
            second.number
        ));
    }
    paragraphs.extend(entry.is_retired.then(|| format!("{} is retired.", plain(&entry.name))));
    paragraphs
}

/// With the entry, also the faults of its version in the table, if this is that one.
pub fn log(log: &pb::GetLogResponse, entry: Option<&pb::Entry>) -> Vec<String> {
    let version = log.version.clone().unwrap_or_default();
    let mut paragraphs = vec![progress(&version)];
    for (title, text) in
        [("Its build and check:", &log.check_log), ("The last that it printed in play:", &log.play_log)]
    {
        paragraphs.extend(
            (!text.is_empty()).then(|| format!("{title}\n    {}", indented(&text.replace('\t', "    ")))),
        );
    }
    let is_current = |entry: &&pb::Entry| {
        entry
            .versions
            .iter()
            .rfind(|one| one.state() == VersionState::Played)
            .is_some_and(|one| one.number == version.number)
    };
    paragraphs.extend(
        entry
            .filter(is_current)
            .into_iter()
            .flat_map(|entry| &entry.faults)
            .map(|one| format!("{}\n    {}", fault(one), indented(&one.detail))),
    );
    paragraphs
}

pub fn fault(fault: &pb::Fault) -> String {
    let (kind, pb::Fault { count, tournament_id, match_number, .. }) = (faults::name(fault.kind()), fault);
    format!(
        "Forfeits of the kind {kind}: {count}. `boneyard arena replay {tournament_id} {match_number}` shows the first."
    )
}
