//! What a comparison has found, in words.

use boneyard_proto::arena::v1::{Comparison, SequentialTest, Tournament, Verdict};

use crate::output::plain;

pub fn paragraph(tournament: &Tournament, comparison: &Comparison, played: u64) -> String {
    let names = [0, 1].map(|position| {
        tournament.entrants.get(position).map(|entrant| plain(&entrant.name)).unwrap_or_default()
    });
    let (test, Comparison { llr, llr_low, llr_high, .. }) = (comparison.test.unwrap_or_default(), comparison);
    let warning = match comparison.verdict() {
        Verdict::Better | Verdict::NotBetter => {
            "\nStopping at a verdict exaggerates the Elo in the table; trust the verdict."
        }
        _ => "",
    };
    format!(
        "{}, after {played} matches.\nTested: a lead of {} Elo against one of {}. The log-likelihood ratio is {llr:.2}, and \
         decides at {llr_low:.2} or {llr_high:.2}.{warning}",
        finding(comparison.verdict(), test, &names),
        test.elo1(),
        test.elo0,
    )
}

/// A verdict rules out one bound and all beyond it, and says no more than that.
fn finding(verdict: Verdict, test: SequentialTest, [new, old]: &[String; 2]) -> String {
    let relation = |elo: f64| if elo < 0.0 { "worse" } else { "better" };
    let beyond = |elo: f64| format!("{} than {old} by more than {} Elo", relation(elo), elo.abs());
    let at_least = |elo: f64| format!("{} than {old} by {} Elo or more", relation(elo), elo.abs());
    match (verdict, test.elo0, test.elo1()) {
        (Verdict::Better, 0.0, _) => format!("{new} is better than {old}"),
        (Verdict::Better, elo0 @ 0.0.., _) => format!("{new} is {}", beyond(elo0)),
        (Verdict::Better, elo0, _) => format!("{new} is not {}", at_least(elo0)),
        (Verdict::NotBetter, _, 0.0) => format!("{new} is worse than {old}"),
        (Verdict::NotBetter, _, elo1 @ 0.0..) => format!("{new} is not {}", at_least(elo1)),
        (Verdict::NotBetter, _, elo1) => format!("{new} is {}", beyond(elo1)),
        (_, 0.0, _) => format!("It is undecided whether {new} is better than {old}"),
        (_, elo0 @ 0.0.., _) => format!("It is undecided whether {new} is {}", beyond(elo0)),
        (_, elo0, _) => format!("It is undecided whether {new} is {}", at_least(elo0)),
    }
}
