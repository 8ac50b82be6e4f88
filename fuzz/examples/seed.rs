//! Writes sound inputs to `fuzz/corpus`, for the fuzzer to start from.

use std::{fs, path::Path, time::Duration};

use boneyard_dominoes::{Action, Match, Observation, Rules};
use boneyard_fuzz::{
    queue::{FORMAT, coordinator, worker},
    zipped,
};
use boneyard_proto::{
    advice::v1 as advice, agent::v1::DecideRequest, arena::v1 as arena, league::v1 as league,
    queue::v1 as queue, solver::v1 as solver, user::v1 as user,
};
use boneyard_solver::Problem;
use prost::Message;
use zip::CompressionMethod;

/// Of each rule set, since a match of `jamaican` can have hundreds.
const ROUNDS: u64 = 20;

fn write(target: &str, inputs: impl IntoIterator<Item: AsRef<[u8]>>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&folder).unwrap();
    for (number, input) in inputs.into_iter().enumerate() {
        fs::write(folder.join(format!("seed-{number}")), input).unwrap();
    }
}

fn texts() {
    write(
        "a_board_reads_back",
        [
            "\0A title\n-1,1,1\n1,0,1\n",
            "\0b = np.array([[1, 1, 0], # top\n [1, 0, -1]])",
            "\0[1 1 0; 0 1 1]",
            "\0   a b c\n1  x x .\n2    x x\n",
            "\0  .\n x x\nx x x\n",
            "\x04#o#\no.o\n",
            "\x02Box\n.xxx\nxxx\nxx\nx\n",
            "\x021 1\n1 0 1\n1 1\n",
            "\x02-1 -1 0\n-1 1 -1 1\n1 -1 1 -1 1\n",
            "\x10[[0, 2, 2], [2, 1, 2]]",
            "\x1c7,-3\n7 7 -3\n",
            "\0Game ID: 4x2random:PPHPOOPP",
            "\0pegs.html#7x7cross%231",
            "\0x;x;.\n;x;\n",
        ],
    );
    write("moves_read_back", ["1. d2-d4, f3->d3 e1–e3", r#"["d2-d4", "g5-g3-e3"]"#, "1) 5-17, 2: 12 to 10."]);
    write(
        "a_description_is_read_or_refused",
        [
            "five=knn:k=5,data=a.csv",
            "knn-plus:k=3,matches=2,features=own+shape",
            "expert:samples=9",
            "h1:count=max",
            "58454204609y 999ms",
            "2027-03-01T17:00-05:00",
            "2027-03-14 02:30[America/New_York]",
            "ann=http://127.0.0.1:1,https://[::1]:2/",
            "cmd:python3 'a b.py'",
            "block:hand=5,target=150",
            "burrinho:hand=1,target=3",
            "cuban:hand=13",
            "jamaican:target=8",
            "seed = 4\nmove_time = '1h 2.5s'\n[[agents]]\nname = 'a'\nagent = ['http://a:1']\nreplicas = 2\n",
            "1.5 GiB",
            "https://example.org:443",
            "sandbox = true\nmemory = '512MiB'\nshare = ['/opt']\ngauntlet = ['a']\nstart_time = '1m'\nseed = '7'\n",
            "[[agents]]\nfolder = 'ann'\nagent = 'stdio:./bot'\nenv = { A = 1, B = 'b' }\nmove_time = '50ms'\n\
             memory = '1GB'\nshare = 'data'\nsandbox = false\n[[agents]]\nagent = 'h1'\n",
        ],
    );
    write(
        "a_line_is_a_move_or_is_explained",
        [
            "ready\r\n0\n 1\n10\n6-1\n[1, 3]\n1.0\nNone\n",
            "{\"name\": \"a\\n\", \"version\": \"2\", \"rule_sets\": [\"block\"], \"maxBatch\": 3}\nmove? ",
            "listening on 127.0.0.1:1\n",
        ],
    );
    write(
        "a_posed_problem_is_drawn_as_it_reads",
        [
            "--board=french --empty=c1,e7 --finish=17;d5 --numbered",
            "--board=triangle15 --pegs=1,2,5 --finish=anywhere",
            "--diagonal --finish=a1§.xx\nxxx\nxxx\n",
            "--symbols=o.#§#o#\no.o\n#o#\n§#.#\n.o.\n#.#\n",
            "--lattice=triangular --empty=1§1\n1 1\n1 1 1\n",
            "§  .\n x x\nx x x\n§  x\n . .\n. . x\n",
            "§4x2:PPHPOOPP",
        ],
    );
    write(
        "json_of_a_call_survives_the_wire",
        [
            (
                "league.v1.CreateLeague",
                r#"{"moveTime": "1.5s", "due_time": "2027-03-01T17:00:00.5+01:00", "agentMemory": "1"}"#,
            ),
            (
                "league.v1.Submit",
                r#"{"league": "class", "folder": {"files": [{"path": "a", "content": "YQ=="}]}}"#,
            ),
            ("user.v1.AddUser", r#"{"name": "ann", "role": "ROLE_PLAYER"}"#),
            (
                "arena.v1.CreateTournament",
                r#"{"entries": [{"agent": "h1"}], "comparison": {"elo1": 1e1}, "seed": null}"#,
            ),
            (
                "solver.v1.Solve",
                r#"{"problem": {"rows": [{"cells": [1, -1]}], "lattice": 3}, "most_pegs": true}"#,
            ),
        ]
        .map(|(name, json)| format!("{name}\n{json}")),
    );
    write(
        "knn_data_is_refused_or_plays",
        [
            "Games\r\nhand;table;opponent;rank1;rank2;rank3;rank4;rank5;rank6;rank7;playable_ends;won\r\n\
         3,0;5;4;6;1;3;0;5;4;2;2;TRUE\r\n1;2;9;2;1;6;5;4;3;0;\"1\";0\r\n",
            r#"[{"Dado": [5, 4, 3, 2, 6, 1, 3, 0, 5, 4, 2], "Resultado": 2}]"#,
        ],
    );
}

fn dominoes() {
    let (mut batches, mut matches, mut positions) = (Vec::new(), Vec::new(), Vec::new());
    for &rules in Rules::ALL {
        let mut game = Match::new(rules, [1; 32].into());
        while let Some(seen) = game.observe(Duration::from_secs(5))
            && game.round_number() < ROUNDS
        {
            let mut batch = DecideRequest::default();
            batch.push(&(&seen).into());
            batches.push(batch.encode_to_vec());
            positions.extend((game.round_number() < 2).then(|| as_typed(&seen)));
            game.choose(0).unwrap();
        }
        for round in Match::replay(rules, game.key(), game.choices()).unwrap().1 {
            let (rules, rounds) = (Some((&rules).into()), vec![(&round).into()]);
            matches.push(arena::Match { rules, rounds, ..Default::default() }.encode_to_vec());
        }
    }
    let chances = [vec![0.5], vec![-0.0, 1.0], vec![0.25, 0.75, 0.25]];
    let advice = chances.map(|win_chances| advice::Advice { win_chances, ..Default::default() }).into();
    // A batch of observations is also a request for advice.
    let requests = batches.iter().step_by(10).cloned();
    write(
        "advice_is_a_chance_for_each_move",
        requests.chain([advice::AdviseResponse { advice }.encode_to_vec()]),
    );
    write("an_observation_gets_a_legal_move", batches);
    write("a_round_survives_the_wire", matches);
    let others = [
        "draw\n\n6-1 31 2|2 40 10 55\n66 65 draw x2 54 on 5",
        "fives\n\n61 31 22 40\n55 50 53 32 52 00 54 on 55",
    ];
    write("a_typed_position_can_have_happened", positions.iter().map(String::as_str).chain(others));
}

fn as_typed(seen: &Observation) -> String {
    let word = |action| match action {
        Action::Play(play) => {
            play.tile().to_string() + &play.on().map(|on| format!("@{on}")).unwrap_or_default()
        }
        Action::Draw => "d".to_owned(),
        Action::Pass => "p".to_owned(),
    };
    let hand: Vec<_> = seen.hand().iter().map(ToString::to_string).collect();
    let moves: Vec<_> = seen.history().iter().map(|event| word(event.action())).collect();
    let [ours, theirs] = [0, 1].map(|side| seen.scores()[(seen.seat() + side) % 2]);
    format!("{}\n{ours}-{theirs}\n{}\n{}", seen.rules(), hand.join(" "), moves.join(" "))
}

fn requests() {
    let time = Duration::from_secs(1).try_into().ok();
    let solve = |board, algorithm| solver::SolveRequest {
        problem: Some((&Problem::named(board).unwrap()).into()),
        algorithm,
        limits: Some(solver::Limits { deadline: time, ..Default::default() }),
        ..Default::default()
    };
    let solves = (0..8).flat_map(|algorithm| ["cross", "triangle15"].map(|board| solve(board, algorithm)));
    let cross = Problem::named("cross").unwrap();
    let others = [cross.clone().with_diagonals(), cross.clone().with_pattern(&cross.pegs()[3..5])];
    let others = others
        .map(|other| solver::SolveRequest { problem: Some((&other.unwrap()).into()), ..solve("cross", 1) });
    let goals = [[true, false], [false, true]].map(|[fewest_pegs, most_pegs]| solver::SolveRequest {
        fewest_pegs,
        most_pegs,
        ..solve("triangle15", 1)
    });
    let solves = solves.chain(others).chain(goals);
    write("a_solution_passes_verify", solves.map(|request| request.encode_to_vec()));

    let create = arena::CreateTournamentRequest {
        entries: vec![arena::Entry { agent: "h1".into(), name: "a".into(), ..Default::default() }; 2],
        rules: "draw:hand=2".into(),
        matches_per_pairing: 1,
        seed: "1".into(),
        move_time: time,
        options: Some(arena::RunOptions { deadline: time, withdraw_after: time, ..Default::default() }),
        comparison: Some(arena::SequentialTest { alpha: Some(0.1), ..Default::default() }),
        ..Default::default()
    };
    let list = arena::ListMatchesRequest {
        tournament_id: 3,
        page_token: "1".into(),
        agent: "h2".into(),
        include_decisions: true,
        ..Default::default()
    };
    let game: serde_json::Value =
        serde_json::from_str(include_str!("../../tests/released/1/game.json")).unwrap();
    let play =
        arena::PlayMoveRequest { game_id: game["id"].as_str().unwrap().into(), turn: 2, move_index: 0 };
    let create_league = league::CreateLeagueRequest {
        name: "class".into(),
        rules: "block".into(),
        move_time: time,
        due_time: Some(Default::default()),
        anchors: vec![arena::Entry { agent: "h2".into(), ..Default::default() }],
        ..Default::default()
    };
    let submit = league::SubmitRequest {
        league: "class".into(),
        entry: "ann".into(),
        code: Some(league::submit_request::Code::Folder(bot())),
    };
    let version = league::GetVersionRequest { league: "class".into(), entry: "ann".into(), version: 1 };
    let agent = Some(arena::Entry { agent: "h1".into(), ..Default::default() });
    write(
        "an_arena_answers_or_refuses",
        [
            create.encode_to_vec(),
            list.encode_to_vec(),
            play.encode_to_vec(),
            create_league.encode_to_vec(),
            submit.encode_to_vec(),
            version.encode_to_vec(),
            league::AddAgentRequest { league: "class".into(), agent }.encode_to_vec(),
            user::AddUserRequest { name: "ann".into(), role: user::Role::Player.into() }.encode_to_vec(),
            arena::LabelTournamentRequest { tournament_id: 5, label: "a".into() }.encode_to_vec(),
            arena::DeleteTournamentsRequest { tournament_ids: vec![1, 8] }.encode_to_vec(),
        ],
    );
}

const MANIFEST: &str = "agent = \"stdio:python3 'a b.py'\"\nbuild = 'make'\n";

fn bot() -> league::Folder {
    let files = [
        ("boneyard.toml", MANIFEST),
        (".gitignore", "*.log\n!/src/**\n"),
        ("src/a.log", "a"),
        ("src/.gitignore", "b/\r\n[c-d]?"),
        ("src/b/c", ""),
        ("env/pyvenv.cfg", ""),
        ("env/.gitignore", "*"),
    ];
    let file = |(path, text): (&str, &str)| league::File {
        path: path.into(),
        content: text.into(),
        is_executable: false,
    };
    league::Folder { files: files.map(file).into() }
}

fn submissions() {
    write(
        "a_submission_stays_in_its_folder",
        [MANIFEST.into(), bot().encode_to_vec(), zipped(&bot(), CompressionMethod::Deflated).unwrap()],
    );
    write("code_is_the_same_however_it_comes", [bot().encode_to_vec()]);
}

/// Two workers join, claim the three jobs, and hand them in: whole, ended by a streak of time-outs, and as failed.
fn reports(rules: Rules) -> coordinator::Input {
    let mut game = Match::new(rules, coordinator::KEY.into());
    while game.choose(0).is_ok() {}
    let whole = queue::PlayedMatch { choices: game.choices().into(), ..Default::default() };
    let forfeit = queue::PlayedMatch { fault_kind: arena::FaultKind::Timeout.into(), ..Default::default() };
    let time = Duration::from_millis(1).try_into().ok();
    let agent = |name: &str| queue::AgentReport {
        name: name.into(),
        version: "1".into(),
        batch: 4,
        ..Default::default()
    };
    let from = |worker_id| queue::WorkerReport {
        worker_id,
        name: "w".into(),
        format: FORMAT,
        slots: 2,
        ..Default::default()
    };
    let claim = |worker, claim| queue::WorkerReport {
        claim,
        agents: ["a", "b", "c"].map(agent).into(),
        ..from(worker)
    };
    let outcome = |worker, job_id, matches, failure: &str| {
        let think_times = vec![queue::ThinkTime { decisions: 1, total: time, worst: time }];
        let outcome =
            queue::JobOutcome { job_id, matches, think_times, failure: failure.into(), is_cut: false };
        queue::WorkerReport { outcome: Some(outcome), jobs: vec![job_id], ..from(worker) }
    };
    let reports = vec![
        queue::WorkerReport { wants_settings: true, wanted_code: vec!["0".repeat(64)], ..from(1) },
        claim(1, 1),
        claim(1, 2),
        claim(2, 3),
        outcome(1, 1, vec![whole; 2], ""),
        outcome(1, 2, vec![forfeit; 19], ""),
        claim(2, 3),
        outcome(2, 3, Vec::new(), "too large"),
        queue::WorkerReport { is_leaving: true, ..from(2) },
    ];
    coordinator::Input { rules: rules.to_string(), reports }
}

fn directions(rules: Rules) -> worker::Input {
    let time = Duration::from_secs(1).try_into().ok();
    let entry = |agent: &str| arena::Entry { agent: agent.into(), name: "a".into(), move_time: time };
    let code = format!("code/{}/{}", "0".repeat(64), 512 << 20);
    let settings = queue::RunSettings {
        rules: rules.to_string(),
        move_time: time,
        options: Some(arena::RunOptions { max_batch: 4, withdraw_after: time, ..Default::default() }),
        entries: ["h1", "http://127.0.0.1:1", "cmd:bot", &code, ""].map(entry).into(),
    };
    let job = queue::Job { first_index: 7, keys: vec![vec![1; 32], vec![2; 32]] };
    worker::Input {
        offer: queue::Offer { run: "ab".repeat(16), is_over: false },
        ticket: queue::Ticket { job_id: 1, entrants: vec![0, 1] },
        directions: vec![
            queue::Directions { settings: Some(settings), queue: 1, ..Default::default() },
            queue::Directions {
                job: Some(job),
                refused_agents: [(1, "old".into())].into(),
                ..Default::default()
            },
            queue::Directions { refusal: "no".into(), unwanted_jobs: vec![1], ..Default::default() },
        ],
        max_payload: 700,
    }
}

fn queue_messages() {
    let all = Rules::ALL.iter().copied();
    write("a_coordinator_takes_only_what_replays", all.clone().map(|rules| reports(rules).encode_to_vec()));
    write("a_worker_keeps_to_its_roster", all.map(|rules| directions(rules).encode_to_vec()));
}

fn main() {
    texts();
    dominoes();
    requests();
    submissions();
    queue_messages();
}
