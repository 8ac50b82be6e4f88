//! The rule sets, through the arena.

use std::fs;

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    scratch::Scratch,
};

#[test]
fn every_built_in_plays_every_rule_set_and_one_seed_repeats_it() {
    let scratch = Scratch::new();
    let agents = "h1 h2 knn first random heavy blocker knn-plus:matches=50,k=20 expert:samples=20";
    for rules in
        ["burrinho:target=3", "block:hand=5,target=150", "draw:hand=2", "partners", "partners:hand=3"]
    {
        let [batched, singly] = ["", "--max-batch 1"].map(|option| {
            let line = format!(
                "arena run {agents} --gauntlet expert:samples=20 --rules {rules} --matches 4 --seed 3"
            );
            let run = scratch.json(&format!("{line} --move-time 1m {option}"));
            scratch.export(run["id"].as_u64().unwrap())
        });
        assert!(batched.len() == 32 && batched == singly, "{rules}");
        assert!(batched.iter().all(|game| game["fault"].is_null() && game["rules"] == rules), "{rules}");
    }
}

#[test]
fn an_agent_that_lacks_the_rule_set_is_refused_by_name() {
    let agent = MockAgent::start(description("bot"), |_| Reaction::Choose(0));
    let finished = Scratch::new().run(&format!("arena run h1 ann={} --rules partners", agent.url));
    assert!(
        finished.code == Some(2) && finished.err.contains("\"ann\"") && finished.err.contains("partners"),
        "{finished:?}"
    );
}

#[test]
#[ignore = "needs Python with benches/requirements.txt"]
fn pypi_dominoes_agrees_on_a_thousand_rounds_of_partners() {
    let scratch = Scratch::new();
    scratch.text("arena run random blocker --rules partners --matches 200 --seed 11");
    fs::write(scratch.path("matches"), scratch.text("arena export 1")).unwrap();
    fs::write(scratch.path("decisions"), scratch.text("arena export 1 --decisions")).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/peer_referee.py");
    let rounds: u32 = scratch.shell(&format!("python3 '{script}' matches decisions")).trim().parse().unwrap();
    assert!(rounds >= 1000, "{rounds}");
}
