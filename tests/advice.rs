//! `arena review`, and the advisers that it calls.

use std::{collections::HashMap, time::Duration};

use boneyard_dominoes::{Match, MatchKey, Rules, Seed};
use boneyard_proto::{
    advice::v1::{AdviseRequest, advice_service_client::AdviceServiceClient},
    agent::v1::DescribeResponse,
    dominoes::v1::Observation,
};
use serde_json::{Value, json};

use crate::{
    callers::Caller,
    mock_agent::{MockAgent, Opinion, description},
    processes::{descendants, wait_until_gone},
    scratch::{BINARY, Scratch, faulty, wait_for},
    stdio::FIRST,
};

const QUICK: &str = "expert:samples=50";
pub const HINT: &str = "agent hint --rules block --hand '6-1 31 6|0 44 52 20' --moves '33 53 65'";

pub fn adviser(judge: impl Fn(&Observation) -> Opinion + Send + Sync + 'static) -> MockAgent {
    let rule_sets = Rules::ALL.iter().map(|rules| rules.name().to_owned()).collect();
    MockAgent::advising(DescribeResponse { rule_sets, ..description("mock") }, judge)
}

/// A tile's code as a percentage, so that 6-1 has 61%.
pub fn by_tile(seen: &Observation) -> Opinion {
    Opinion::Chances(seen.move_tiles.iter().map(|&tile| f64::from(tile) / 100.0).collect())
}

/// In points, what a line of the export loses by those chances.
fn loss_by_tile(line: &Value) -> u64 {
    let tiles: Vec<u64> = list(&line["observation"]["move_tiles"]).iter().map(number).collect();
    tiles.iter().max().unwrap() - tiles[number(&line["move_index"]) as usize]
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

pub fn points(chance: &Value) -> u64 {
    (chance.as_f64().unwrap() * 100.0).round() as u64
}

fn exported(scratch: &Scratch, arguments: &str) -> Vec<Value> {
    let lines = scratch.text(&format!("arena export {arguments} --decisions"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_same_decisions(reviewed: &[Value], lines: &[Value]) {
    assert!(!lines.is_empty());
    assert_eq!(reviewed.len(), lines.len());
    for (decision, line) in reviewed.iter().zip(lines) {
        for key in ["match", "round", "agent", "move_index", "observation"] {
            assert_eq!(decision[key], line[key], "{key}");
        }
    }
}

#[tokio::test]
async fn two_deals_that_look_the_same_from_a_seat_get_the_same_advice() {
    let server = Scratch::new().serve("agent serve expert:samples=200");
    let mut client = AdviceServiceClient::new(server.channel().await);
    for rules in ["burrinho", "block:hand=3", "fives:hand=3", "partners:hand=3"] {
        let (rules, mut earlier) = (rules.parse::<Rules>().unwrap(), HashMap::new());
        let twins = (0..).filter_map(|index| {
            let game = Match::new(rules, MatchKey::derive(Seed::from(1), &rules, ["a", "b"], index));
            let seen = Observation::from(&game.observe(Duration::from_secs(5))?);
            let hidden: Vec<_> = game.round().hand((game.turn()? + 1) % rules.seats()).collect();
            let look = format!("{:?}", Observation { random: 0, ..seen.clone() });
            let (twin, twins_hidden) = earlier.insert(look, (seen.clone(), hidden.clone()))?;
            (twins_hidden != hidden && twin.random != seen.random).then_some([twin, seen])
        });
        let observations = twins.take(5).flatten().collect();
        let advice = client.advise(AdviseRequest { observations }).await.unwrap().into_inner().advice;
        assert_eq!(advice.len(), 10);
        assert!(
            advice.chunks(2).all(|pair| pair[0] == pair[1] && pair[0].win_chances.len() > 1),
            "{advice:?}"
        );
        assert_ne!(advice[0], advice[2]);
    }
}

#[test]
fn known_chances_give_known_losses_marks_and_totals() {
    let (scratch, mock) = (Scratch::new(), adviser(by_tile));
    for (rules, id) in ["block", "fives", "cuban"].into_iter().zip(1..) {
        scratch.text(&format!("arena run first random heavy --rules {rules} --matches 3 --seed 1"));
        let mut lines = exported(&scratch, &id.to_string());
        lines.retain(|line| line["match"] == 4);
        mock.batches.lock().unwrap().clear();
        let review = scratch.json(&format!("arena review {id} 4 --adviser {}", mock.url));
        assert_eq!(mock.batches.lock().unwrap().concat().len(), lines.len());

        let decisions = list(&review["decisions"]);
        assert_same_decisions(decisions, &lines);
        for decision in decisions {
            assert_eq!(points(&decision["loss"]), loss_by_tile(decision));
            let (seen, moves) = (&decision["observation"], list(&decision["moves"]));
            assert_eq!(moves.len(), list(&seen["move_tiles"]).len());
            for (index, play) in moves.iter().enumerate() {
                let tile = number(&seen["move_tiles"][index]);
                assert_eq!(play["tile"], format!("{}-{}", tile / 10, tile % 10));
                assert_eq!(
                    (&play["end"], &play["points"]),
                    (&seen["move_ends"][index], &seen["move_points"][index])
                );
                assert_eq!(points(&play["win_chance"]), tile);
            }
        }
        assert_eq!(list(&review["totals"]).len(), 2);
        let text = scratch.text(&format!("arena review {id} 4 --adviser {}", mock.url));
        for total in list(&review["totals"]) {
            let own = |all: &[Value]| {
                all.iter().filter(|one| one["agent"] == total["agent"]).cloned().collect::<Vec<_>>()
            };
            let mut losses: Vec<u64> = own(&lines).iter().map(loss_by_tile).collect();
            let sum: u64 = losses.iter().sum();
            assert_eq!((number(&total["decisions"]), points(&total["loss"])), (losses.len() as u64, sum));
            assert!(text.contains(&format!(" {sum}.0 ")), "{text}");

            let mut marked: Vec<u64> =
                own(decisions).iter().filter(|one| one["is_costliest"] == true).map(loss_by_tile).collect();
            losses.retain(|&loss| loss > 0);
            losses.sort();
            marked.sort();
            assert_eq!(marked, losses[losses.len().saturating_sub(3)..]);
            assert!(marked.iter().all(|loss| text.contains(&format!(" {loss}.0 *"))), "{text}");

            let alone = format!("arena review {id} 4 --agent {} --adviser {}", total["agent"], mock.url);
            assert_eq!(scratch.json(&alone)["decisions"], json!(own(decisions)));
        }
    }
}

#[test]
fn reviews_fit_80_columns_and_keep_names_as_text() {
    let (scratch, mock) = (Scratch::new(), adviser(by_tile));
    let long = "a-very-long-name-".repeat(8);
    for (rules, id) in ["fives", "cuban", "burrinho"].into_iter().zip(1..) {
        scratch.text(&format!(
            "arena run {long}=random twelve-bytes=first bob=heavy --rules {rules} --matches 4 --seed 1"
        ));
        let matches = (0..12).map(|number| number.to_string());
        for what in matches.chain([format!("--agent {long}"), "--agent bob".to_owned()]) {
            let text = scratch.text(&format!("arena review {id} {what} --adviser {}", mock.url));
            assert!(text.contains("> ") && text.lines().all(|line| line.chars().count() <= 80), "{text}");
        }
    }
    let sly = MockAgent::advising(description("\u{1b}[2J"), by_tile);
    let text = scratch.text(&format!("arena review 3 0 --adviser {}", sly.url));
    assert!(text.contains("\\u{1b}[2J") && !text.contains('\u{1b}'));
}

#[test]
fn the_worst_decisions_are_those_of_the_whole_export() {
    let scratch = Scratch::new();
    // Eighths subtract exactly, so equal losses tie, and the earlier decision comes first.
    let eighths =
        |seen: &Observation| seen.move_tiles.iter().map(|&tile| f64::from(tile / 10) / 8.0).collect();
    let mock = adviser(move |seen| Opinion::Chances(eighths(seen)));
    let loss = |line: &Value| {
        let highs: Vec<u64> =
            list(&line["observation"]["move_tiles"]).iter().map(|tile| number(tile) / 10).collect();
        highs.iter().max().unwrap() - highs[number(&line["move_index"]) as usize]
    };
    // More than one page of matches.
    scratch.text("arena run first random heavy --rules block:target=20 --matches 80 --seed 1");
    let mut lines = exported(&scratch, "1 --agent random");
    lines.sort_by_key(|line| std::cmp::Reverse(loss(line)));
    let review =
        |more: &str| scratch.json(&format!("arena review 1 --agent random {more} --adviser {}", mock.url));
    assert_same_decisions(list(&review("")["decisions"]), &lines[..10]);
    let many = review("--worst 150");
    assert_same_decisions(list(&many["decisions"]), &lines[..150]);
    assert_eq!(many["searched"], lines.len());

    let content = adviser(|seen| Opinion::Chances(vec![0.5; seen.move_tiles.len()]));
    assert!(
        scratch
            .text(&format!("arena review 1 --agent random --adviser {}", content.url))
            .contains("no mistake")
    );
}

#[test]
fn the_default_advisers_worst_have_their_matchs_figures_and_the_bot_repeats_them() {
    let scratch = Scratch::new();
    scratch.text("arena run random heavy --rules block:target=30 --matches 4 --seed 1");
    let worst = scratch.json("arena review 1 --agent random --worst 5");
    assert_eq!(
        (list(&worst["decisions"]).len(), &worst["adviser"]["name"]),
        (5, &json!("expert:samples=2000"))
    );
    let reviews = (0..4).map(|number| scratch.json(&format!("arena review 1 {number} --agent random")));
    let mut all: Vec<Value> = reviews.flat_map(|review| list(&review["decisions"]).to_vec()).collect();
    all.sort_by(|a, b| b["loss"].as_f64().partial_cmp(&a["loss"].as_f64()).unwrap());

    let server = scratch.serve("agent serve random");
    let bot = Caller::at(&server, None);
    for (found, expected) in list(&worst["decisions"]).iter().zip(&all) {
        assert_eq!((&found["observation"], &found["moves"]), (&expected["observation"], &expected["moves"]));
        let answer = bot.json("Decide", json!({"observations": [found["observation"]]}));
        assert_eq!(answer["decisions"][0]["move_index"], found["move_index"]);
    }
}

#[test]
fn a_persons_game_is_reviewed_apart_from_their_partner() {
    let (scratch, mock) = (Scratch::new(), adviser(by_tile));
    let server = scratch.serve("arena serve");
    let caller = Caller::at(&server, None);
    let deal = |person: &str| {
        let request =
            json!({"opponent": {"agent": "random"}, "person": person, "rules": "partners", "seed": "1"});
        caller.json("CreateGame", request)["game"].take()
    };
    for (person, seat) in [("ann", 0), ("zed", 1)] {
        let game = deal(person);
        scratch.refuses(&format!("arena review {}", game["id"]), 2, "not over");
        let game = caller.finish_game(game);
        let id = &game["tournament_id"];
        assert!(scratch.run("arena games").err.contains(&format!("boneyard arena review {id}")));
        let review = |what: String| scratch.json(&format!("arena review {what} --adviser {}", mock.url));
        let whole = review(id.to_string());
        assert_eq!(
            [review(format!("{id} 0")), review(game["id"].to_string())],
            [whole.clone(), whole.clone()]
        );

        let (own, others): (Vec<_>, Vec<_>) =
            list(&whole["decisions"]).iter().partition(|one| one["seat"] == seat);
        assert!(
            own.iter().all(|one| one["agent"] == person) && others.iter().all(|one| one["agent"] == "random")
        );
        let total = &whole["totals"][seat];
        assert_eq!(
            (&total["agent"], &total["seats"], &total["decisions"]),
            (&json!(person), &json!([seat]), &game["turn"])
        );
        assert_eq!(points(&total["loss"]), own.iter().copied().map(loss_by_tile).sum::<u64>());
        assert_eq!(
            (&whole["totals"][2]["agent"], &whole["totals"][2]["seats"]),
            (&json!("random"), &json!([seat + 2]))
        );
        assert_eq!(review(format!("{id} --agent {person}"))["searched"], own.len());
    }
    let resigned = deal("cy");
    caller.json("ResignGame", json!({"game_id": resigned["id"]}));
    scratch.refuses(&format!("arena review {}", resigned["id"]), 2, "resigned");
}

#[test]
fn a_viewer_reviews_a_servers_matches_with_an_adviser_of_their_own() {
    let (scratch, viewers) = (Scratch::new(), Scratch::new());
    scratch.text("arena run h1 first --rules block:target=30 --matches 3 --seed 1");
    scratch.add_user("vi", "viewer");
    let server = scratch.serve("arena serve --users");
    viewers.write("vi.token", scratch.token_of("vi"));
    for what in ["2", "--agent h1"] {
        let line = format!("arena review 1 {what} --adviser 'cmd:boneyard agent serve {QUICK}'");
        assert_eq!(
            viewers.json(&format!("{line} --arena {} --token-file vi.token", server.url)),
            scratch.json(&line)
        );
    }
}

#[test]
fn forfeits_and_matches_without_a_decision_are_reviewed() {
    let (scratch, mock) = (Scratch::new(), adviser(by_tile));
    scratch.text(&format!("arena run first bot={} --matches 1 --seed 1", faulty("lie 20")));
    let review = scratch.json(&format!("arena review 1 0 --adviser {}", mock.url));
    assert_eq!(review["forfeit"], true);
    assert_same_decisions(list(&review["decisions"]), &exported(&scratch, "1"));
    assert!(scratch.text(&format!("arena review 1 0 --adviser {}", mock.url)).contains("by forfeit"));

    scratch.text("arena run first heavy --rules block:hand=1 --matches 1 --seed 1");
    let empty = scratch.json("arena review 2 0");
    assert_eq!((&empty["decisions"], &empty["totals"][1]["loss"]), (&json!([]), &json!(0.0)));
    assert!(scratch.text("arena review 2 0").contains("no decision"));
    assert_eq!(scratch.json("arena review 2 --agent first")["decisions"], json!([]));
}

#[test]
fn what_cannot_be_reviewed_is_named() {
    let scratch = Scratch::new();
    scratch.refuses("arena review 1 0", 2, "there is no store");
    scratch.text("arena run first heavy h1 --rules fives --matches 2 --seed 1");
    for (arguments, cause) in [
        ("9 0", "tournament 9"),
        ("1 6", "its matches are 0 to 5"),
        ("1", "name a match"),
        ("one 0", "a tournament's number"),
        ("0123456789abcdef0123456789abcdef", "no such game"),
        ("1 --agent bob", "no agent named \"bob\""),
        ("1 0 --agent heavy", "did not play match 0"),
        ("1 --worst 3", "--agent"),
        ("1 --agent h1 --worst 1001", "1..=1000"),
        ("1 0 --adviser nobody", "nobody"),
        ("1 0 --advice-time 0s", "1 ms to 1 hour"),
        ("1 0 --adviser knn", "does not play fives"),
        ("1 0 --adviser h1", "it gives no advice"),
        ("1 --agent h1 --adviser h1", "it gives no advice"),
        (&format!("1 0 --adviser 'stdio:sh -c \"{FIRST}\"'"), "it gives no advice"),
    ] {
        scratch.refuses(&format!("arena review {arguments}"), 2, cause);
    }
}

#[test]
fn an_adviser_that_breaks_the_contract_is_told_how() {
    let scratch = Scratch::new();
    for (opinion, cause) in [
        (Opinion::Chances(vec![0.5]), "1 chances for 3 legal moves"),
        (Opinion::Chances(vec![0.5, f64::NAN, 0.5]), "NaN, which is not a number from 0 to 1"),
        (Opinion::Chances(vec![0.5, 0.5, 54.0]), "54.0, which is not"),
        (Opinion::Chances(vec![-0.1, 0.5, 0.5]), "-0.1, which is not"),
        (Opinion::Decline("no model"), "it gave no chances: no model"),
        (Opinion::OmitAnswer, "0 answers for a batch of 1"),
        (Opinion::FailCall, "the handler threw"),
    ] {
        let mock = adviser(move |_| opinion.clone());
        scratch.refuses(&format!("{HINT} --adviser {}", mock.url), 1, cause);
    }
    let silent = adviser(|_| Opinion::Hang);
    scratch.refuses(
        &format!("{HINT} --adviser {} --advice-time 50ms", silent.url),
        1,
        "no answer within 50ms",
    );

    scratch.text("arena run first heavy --matches 1 --seed 1");
    let relayed = scratch.serve(&format!("agent serve {}", faulty("exit 1")));
    scratch.refuses(&format!("arena review 1 0 --adviser {}", faulty("exit 1")), 1, "the model is missing");
    scratch.refuses(&format!("arena review 1 0 --adviser {}", relayed.url), 1, "exited with status 7");
    scratch.refuses(&format!("arena review 1 0 --adviser {}", faulty("lie 1")), 2, "it gives no advice");
}

#[test]
fn declined_decisions_are_left_out_and_the_review_is_incomplete() {
    let scratch = Scratch::new();
    let mock =
        adviser(|seen| if seen.hand.len() == 4 { Opinion::Decline("too hard") } else { by_tile(seen) });
    scratch.text("arena run first random --rules block --matches 1 --seed 1");
    let (hard, easy): (Vec<_>, Vec<_>) = exported(&scratch, "1 --agent first")
        .into_iter()
        .partition(|line| list(&line["observation"]["hand"]).len() == 4);
    let run =
        |what: &str| scratch.run(&format!("arena review 1 {what} --agent first --adviser {}", mock.url));
    for finished in ["0", "0 --json", "", "--json"].map(run) {
        assert_eq!(finished.code, Some(3), "{finished:?}");
        assert!(finished.err.contains(&format!("declined {} of", hard.len())), "{finished:?}");
    }
    let review: Value = serde_json::from_str(&run("0 --json").out).unwrap();
    assert_eq!(points(&review["totals"][0]["loss"]), easy.iter().map(loss_by_tile).sum::<u64>());
    let declined = list(&review["decisions"]).iter().find(|one| one["error"] == "too hard").unwrap();
    assert!(declined["loss"].is_null() && declined["moves"][0]["win_chance"].is_null());
}

#[test]
fn advice_is_the_same_through_the_relay_with_a_token_and_from_replicas() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 first --rules fives --matches 1 --seed 1");
    let direct = scratch.json(&format!("arena review 1 0 --adviser {QUICK}"));
    scratch.write("token", "secret");
    let relay = scratch.serve(&format!("agent serve 'cmd:boneyard agent serve {QUICK}' --token-file token"));
    for adviser in [format!("{} --agent-token-file token", relay.url), format!("{QUICK} --replicas 3")] {
        assert_eq!(scratch.json(&format!("arena review 1 0 --adviser {adviser}")), direct);
    }
    assert_eq!(Caller::at(&relay, None).code("Advise", json!({})), tonic::Code::Unauthenticated);
}

#[test]
#[ignore = "needs bubblewrap"]
fn advice_is_the_same_from_a_sandbox() {
    let scratch = Scratch::new();
    scratch.shell(&format!("cp '{BINARY}' ."));
    assert_eq!(
        scratch.json(&format!("{HINT} --sandbox --adviser 'cmd:./boneyard agent serve {QUICK}'")),
        scratch.json(&format!("{HINT} --adviser {QUICK}"))
    );
}

#[test]
fn no_adviser_outlives_an_interrupted_review() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 first --matches 2000 --seed 1");
    let mut running = scratch.start("arena review 1 --agent h1");
    let family = wait_for("the adviser and its screen", || {
        let family = descendants(&mut running);
        let has = |agent: &str| family.iter().any(|process| process.command.ends_with(agent));
        (has("expert:samples=2000") && has("expert:samples=100")).then_some(family)
    });
    let finished = running.stop("INT");
    assert_eq!((finished.code, &*finished.out), (Some(3), ""));
    wait_until_gone(&family);
}
