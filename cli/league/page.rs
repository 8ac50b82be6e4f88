//! An entry's results as one page of HTML, which needs no other file.

use boneyard_proto::league::v1 as pb;
use html_escape::encode_text;

use super::tables::{self, RESULTS, VERSIONS};
use crate::output::plain;

const STYLE: &str = "body { font: 16px/1.5 system-ui; max-width: 60rem; margin: auto; padding: 1rem; overflow-wrap: anywhere; color-scheme: light dark }
div { overflow-x: auto } table { border-collapse: collapse; overflow-wrap: normal } pre { white-space: pre-wrap }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #8884 } tr > :first-child { text-align: left }";

/// `ranked` is its row of the table, and its rank.
pub fn of(league: &pb::League, entry: &pb::Entry, ranked: Option<(&pb::Standing, usize)>) -> String {
    let mut body = vec![element("h1", &plain(&entry.name)), element("p", &tables::heading(league))];
    // An entry's name is its submitter's choice, so it does not say whom to hand the page to.
    body.extend(
        (!entry.owner.is_empty()).then(|| element("p", &format!("Its owner is {}.", plain(&entry.owner)))),
    );
    body.extend(tables::gaps(league).map(|gaps| element("p", &gaps)));
    match ranked {
        Some((standing, rank)) => {
            let is_rated = standing.results.is_some_and(|results| results.elo.is_some());
            let rank =
                if is_rated { format!("{rank} of {}", league.standings.len()) } else { "-".to_owned() };
            let row = [vec![rank, standing.version.to_string()], tables::results(standing.results)];
            body.push(table(["rank", "version"].into_iter().chain(RESULTS), [row.concat()]));
        }
        None => body.push(element(
            "p",
            if entry.is_retired { "It is retired." } else { "It has no version that has played." },
        )),
    }
    if !entry.opponents.is_empty() {
        let row = |one: &pb::Opponent| {
            let counts = [one.wins.into(), one.losses.into(), one.forfeits.into(), one.tournament_id];
            [format!("{} v{}", plain(&one.entry), one.version)]
                .into_iter()
                .chain(counts.map(|count: u64| count.to_string()))
                .collect()
        };
        body.extend([
            element("h2", "Opponents"),
            table(["opponent", "won", "lost", "faults", "tournament"], entry.opponents.iter().map(row)),
        ]);
    }
    body.extend(
        [element("h2", "Faults")].into_iter().chain(entry.faults.is_empty().then(|| element("p", "None."))),
    );
    body.extend(
        entry.faults.iter().map(|fault| element("p", &tables::fault(fault)) + &element("pre", &fault.detail)),
    );
    body.extend([
        element("h2", "Versions"),
        table(VERSIONS.into_iter().chain(RESULTS), entry.versions.iter().map(tables::version_row)),
    ]);
    let failed = entry.versions.iter().filter(|version| !version.problem.is_empty());
    body.extend(failed.map(|version| element("pre", &tables::progress(version))));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n{}\n<style>{STYLE}</style>\n{}\n</html>\n",
        element("title", &plain(&entry.name)),
        body.join("\n")
    )
}

/// All text goes through here.
fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{tag}>", encode_text(text))
}

fn table<'a>(
    header: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let header: String = header.into_iter().map(|name| element("th", name)).collect();
    let row = |cells: Vec<String>| {
        format!("\n<tr>{}</tr>", cells.iter().map(|cell| element("td", cell)).collect::<String>())
    };
    format!("<div><table><tr>{header}</tr>{}</table></div>", rows.into_iter().map(row).collect::<String>())
}
