//! A person's games, through the Arena service.

use std::{fs, time::Duration};

use boneyard_proto::{
    Channel,
    agent::v1::DescribeResponse,
    arena::v1::{self as pb, arena_service_client::ArenaServiceClient},
    dominoes::v1::{Action, Ending, Hand, Round},
};
use tonic::{Code, Status};

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    rule_sets::{OF_OLD, OF_TODAY, TELLS},
    scratch::{Scratch, Server, faulty},
};

#[derive(Clone)]
struct Person(ArenaServiceClient<Channel>);

impl Person {
    async fn at(server: &Server) -> Self {
        Self(ArenaServiceClient::new(server.channel().await))
    }

    async fn create(&mut self, agent: &str, person: &str, rules: &str) -> Result<pb::Game, Status> {
        let request = pb::CreateGameRequest {
            opponent: Some(pb::Entry { agent: agent.into(), ..Default::default() }),
            person: person.into(),
            rules: rules.into(),
            seed: "1".into(),
            move_time: None,
        };
        Ok(self.0.create_game(request).await?.into_inner().game.unwrap())
    }

    async fn get(&mut self, id: &str) -> Result<pb::Game, Status> {
        Ok(self.0.get_game(pb::GetGameRequest { game_id: id.into() }).await?.into_inner().game.unwrap())
    }

    async fn play(&mut self, game: &pb::Game, move_index: u32) -> Result<pb::Game, Status> {
        let request = pb::PlayMoveRequest { game_id: game.id.clone(), turn: game.turn, move_index };
        Ok(self.0.play_move(request).await?.into_inner().game.unwrap())
    }

    /// Plays first moves to the end, and returns every state.
    async fn finish(&mut self, game: pb::Game) -> Vec<pb::Game> {
        let mut states = vec![game];
        while let Some(now) = states.last().filter(|now| now.winner.is_none()) {
            states.push(self.play(now, 0).await.unwrap());
        }
        states
    }
}

#[tokio::test]
async fn a_game_is_the_match_that_an_agent_in_the_persons_place_would_play() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve");
    let mut person = Person::at(&server).await;
    for (name, rules) in [("ann", "burrinho"), ("zed", "draw")] {
        let game = person.create("h2", name, rules).await.unwrap();
        let stored = person.finish(game).await.pop().unwrap().tournament_id;
        let twin = scratch.json(&format!("arena run {name}=first h2 --matches 1 --seed 1 --rules {rules}"));
        assert_eq!(scratch.export(stored), scratch.export(twin["id"].as_u64().unwrap()));
        assert_eq!(
            (&scratch.json(&format!("arena show {stored}"))["is_game"], &twin["is_game"]),
            (&true.into(), &false.into())
        );
        let data = scratch.text(&format!("agent train --games --rules {rules}"));
        assert_eq!(data, scratch.text(&format!("agent train --tournament {}", twin["id"])));
        fs::write(scratch.path("people.csv"), data).unwrap();
        scratch.text("arena run knn:data=people.csv h1 --matches 2");
    }
    scratch.refuses("agent train --games --rules block", 2, "nobody has finished a game of block");
}

#[tokio::test]
async fn a_game_of_fives_shows_what_plays_score_and_can_end_in_mid_round() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve");
    let mut person = Person::at(&server).await;
    let mut endings = Vec::new();
    for name in ["ann", "bob", "yan", "zed"] {
        let game = person.create("h2", name, "fives").await.unwrap();
        let states = person.finish(game).await;
        for game in &states {
            let mut scores = [0, 0];
            for round in &game.rounds {
                assert_eq!(round.scores_at_deal, scores);
                round.events.iter().for_each(|event| scores[event.seat as usize] += event.points);
                round.winner.inspect(|&side| scores[side as usize] += round.points);
            }
            assert_eq!(game.scores, scores);
            assert!(game.observation.iter().all(|seen| seen.move_points.len() == seen.move_tiles.len()));
        }
        let end = states.last().unwrap();
        let twin = scratch.json(&format!("arena run {name}=first h2 --matches 1 --seed 1 --rules fives"));
        assert_eq!(scratch.export(end.tournament_id), scratch.export(twin["id"].as_u64().unwrap()));
        endings.push(end.rounds.last().unwrap().ending());
    }
    assert!(endings.contains(&Ending::Unfinished), "{endings:?}");
}

#[tokio::test]
async fn an_older_program_at_the_agents_address_is_sent_no_game_that_it_does_not_know() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve --allow-addresses");
    let mut person = Person::at(&server).await;
    scratch.write("new.sh", format!("{OF_TODAY}; while read -r line; do echo 0; done"));
    scratch.write("old.sh", format!("{OF_OLD}; {TELLS}"));
    let agent = scratch.serve_apart("agent serve 'stdio:sh new.sh'");
    let mut game = person.create(&agent.url, "", "fives").await.unwrap();

    agent.process.stop("TERM");
    let _older = scratch.serve_on("agent serve 'stdio:sh old.sh'", agent.url.trim_start_matches("http://"));
    // The person thinks for longer than the arena takes an idle address on trust.
    tokio::time::sleep(Duration::from_millis(1100)).await;
    let refusal = loop {
        match person.play(&game, 0).await {
            Ok(next) => game = next,
            Err(status) => break status,
        }
    };
    assert_eq!((refusal.code(), person.get(&game.id).await.unwrap()), (Code::Unavailable, game));
    assert!(
        person.create(&agent.url, "", "fives").await.unwrap_err().message().contains("does not play fives")
    );
    assert!(!scratch.path("sent").exists());
}

fn hands_left(round: &Round) -> Vec<Hand> {
    let mut hands = round.hands.clone();
    for event in &round.events {
        let tiles = &mut hands[event.seat as usize].tiles;
        match event.action() {
            Action::Draw => tiles.extend(event.tile),
            _ => tiles.retain(|&tile| Some(tile) != event.tile),
        }
    }
    hands
}

#[tokio::test]
async fn a_person_is_sent_no_tile_but_their_own_and_the_tables_until_a_round_is_over() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve");
    let mut person = Person::at(&server).await;
    for rules in ["burrinho", "partners", "fives", "latin", "cuban", "brazilian", "jamaican:target=3"] {
        let game = person.create("random", "zed", rules).await.unwrap();
        let states = person.finish(game).await;
        let request = pb::GetMatchRequest { tournament_id: states.last().unwrap().tournament_id, number: 0 };
        let truth = person.0.get_match(request).await.unwrap().into_inner().r#match.unwrap();
        for (turn, game) in (0..).zip(&states) {
            assert_eq!((game.seat, game.turn), (1, turn));
            assert!(game.observation.as_ref().is_none_or(|seen| seen.seat == 1));
            assert!(
                !game.rounds.is_empty() && (game.winner.is_none() || game.rounds.len() == truth.rounds.len())
            );
            assert_eq!(game.observation.is_some(), game.winner.is_none());
            for (seen, round) in game.rounds.iter().zip(&truth.rounds) {
                assert_eq!((&seen.hand, seen.free_opener), (&round.hands[1].tiles, round.free_opener));
                let is_over = seen.ending() != Ending::Unfinished;
                assert_eq!(seen.hands_left, if is_over { hands_left(round) } else { Vec::new() });
                assert!(game.winner.is_none() || seen.events.len() == round.events.len());
                for (seen, event) in seen.events.iter().zip(&round.events) {
                    let is_hidden = event.action() == Action::Draw && event.seat != 1;
                    assert_eq!(seen.tile, event.tile.filter(|_| !is_hidden));
                }
            }
        }
    }
}

#[tokio::test]
async fn a_repeated_move_is_harmless_and_a_game_outlives_its_arena() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve");
    let mut person = Person::at(&server).await;
    let dealt = person.create("expert", "", "").await.unwrap();
    assert_eq!(person.play(&dealt, 99).await.unwrap_err().code(), Code::InvalidArgument);

    let mut twin = person.clone();
    let (once, twice) = tokio::join!(person.play(&dealt, 1), twin.play(&dealt, 1));
    let game = once.unwrap();
    assert!(game.turn == 1 && twice.unwrap() == game && person.play(&dealt, 1).await.unwrap() == game);
    for (turn, index) in [(0, 0), (2, 0)] {
        assert_eq!(
            person.play(&pb::Game { turn, ..game.clone() }, index).await.unwrap_err().code(),
            Code::Aborted
        );
    }

    server.process.stop("KILL");
    let server = scratch.serve("arena serve");
    let mut person = Person::at(&server).await;
    assert_eq!(person.get(&game.id).await.unwrap(), game);
    let states = person.finish(game).await;
    let [.., before, last] = &states[..] else { panic!("it had moves left") };
    assert_eq!(&person.play(before, 0).await.unwrap(), last);
    assert_eq!(person.play(last, 0).await.unwrap_err().code(), Code::Aborted);
    assert_eq!(scratch.json("arena list").as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn an_agents_fault_ends_the_game_and_its_absence_does_not() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve --allow-addresses");
    let mut person = Person::at(&server).await;
    let broken = scratch.serve_program(faulty("lie 1").trim_matches('"').trim_start_matches("cmd:"));
    let game = person.create(&broken.url, "", "").await.unwrap();
    let end = person.finish(game).await.pop().unwrap();
    assert_eq!((end.winner, end.fault.unwrap().kind()), (Some(end.seat), pb::FaultKind::Illegal));
    assert_eq!(scratch.json("arena show 1")["pairings"][0]["forfeits_a"], 1);

    let agent = scratch.serve_apart("agent serve h1");
    let mut game = person.create(&agent.url, "", "").await.unwrap();
    agent.process.stop("KILL");
    let refusal = loop {
        match person.play(&game, 0).await {
            Ok(next) => game = next,
            Err(status) => break status,
        }
    };
    assert_eq!((refusal.code(), person.get(&game.id).await.unwrap()), (Code::Unavailable, game.clone()));
    let _back = scratch.serve_on("agent serve h1", agent.url.trim_start_matches("http://"));
    assert!(person.finish(game).await.pop().unwrap().fault.is_none());
}

#[test]
fn an_agent_that_fails_as_the_persons_partner_loses() {
    let (scratch, said) = (Scratch::new(), description("bot"));
    let said = DescribeResponse { rule_sets: vec!["partners".into()], ..said };
    let agent = MockAgent::start(said, |seen| Reaction::Choose(if seen.seat == 2 { 99 } else { 0 }));
    let server = scratch.serve("arena serve --allow-addresses");
    let end = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut person = Person::at(&server).await;
        let game = person.create(&agent.url, "ann", "partners").await.unwrap();
        person.finish(game).await.pop().unwrap()
    });
    assert_eq!((end.seat, end.fault.unwrap().seat, end.winner), (0, 2, Some(0)));
    let pairing = &scratch.json("arena show 1")["pairings"][0];
    assert_eq!([&pairing["wins_a"], &pairing["forfeits_a"], &pairing["forfeits_b"]], [1, 0, 1]);
    let replay = scratch.text("arena replay 1 0");
    for part in [
        "ann (seat 0) with bot (seat 2) v bot (seats 1 and 3)",
        "ann wins the match by forfeit",
        "The fault of bot (2)",
    ] {
        assert!(replay.contains(part), "{part}: {replay}");
    }
    assert!(!replay.contains("ann (2)"), "{replay}");
}

#[test]
fn a_replay_with_long_names_fits_a_terminal() {
    let (scratch, [a, b]) = (Scratch::new(), ["a", "b"].map(|letter| letter.repeat(30)));
    for (id, rules) in (1..).zip(["burrinho", "fives", "cuban"]) {
        scratch.text(&format!("arena run {a}=h1 {b}=h2 --rules {rules} --matches 1 --seed 1"));
        let replay = scratch.text(&format!("arena replay {id} 0"));
        assert_eq!(replay.lines().find(|line| line.chars().count() > 80), None);
    }
}

#[tokio::test]
async fn a_refused_game_names_its_cause() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve");
    let mut person = Person::at(&server).await;
    for (agent, name, rules, cause) in [
        ("", "", "", "name an agent"),
        ("cmd:./bot", "", "", "runs no command"),
        ("knn:data=x.csv", "", "", "names a file"),
        ("h1", "h1", "", "is the agent's name"),
        ("h1", " ", "", "no name"),
        ("h1", "", "chess", "unknown rule set"),
        ("knn", "", "cuban", "it does not play cuban"),
    ] {
        let status = person.create(agent, name, rules).await.unwrap_err();
        assert!(status.code() == Code::InvalidArgument && status.message().contains(cause), "{status}");
    }
    assert_eq!(person.get("none").await.unwrap_err().code(), Code::NotFound);
}
