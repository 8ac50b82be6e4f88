//! Writes sound inputs to `fuzz/corpus`, for the fuzzer to start from.

use std::{fs, path::Path, time::Duration};

use boneyard_dominoes::{Match, Rules};
use boneyard_fuzz::zipped;
use boneyard_proto::{
    agent::v1::DecideRequest, arena::v1 as arena, league::v1 as league, solver::v1 as solver,
};
use boneyard_solver::Problem;
use prost::Message;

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
        ],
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
    let (mut batches, mut matches) = (Vec::new(), Vec::new());
    for &rules in Rules::ALL {
        let mut game = Match::new(rules, [1; 32].into());
        while let Some(seen) = game.observe(Duration::from_secs(5))
            && game.round_number() < ROUNDS
        {
            let mut batch = DecideRequest::default();
            batch.push(&(&seen).into());
            batches.push(batch.encode_to_vec());
            game.choose(0).unwrap();
        }
        for round in Match::replay(rules, game.key(), game.choices()).unwrap().1 {
            let (rules, rounds) = (Some((&rules).into()), vec![(&round).into()]);
            matches.push(arena::Match { rules, rounds, ..Default::default() }.encode_to_vec());
        }
    }
    write("an_observation_gets_a_legal_move", batches);
    write("a_round_survives_the_wire", matches);
    write(
        "a_typed_position_can_have_happened",
        [
            "draw\n6-1 31 2|2 40 10 55\n66 65 draw x2 54 on 5",
            "fives\n61 31 22 40\n55 50 53 32 52 00 54 on 55",
        ],
    );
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
    write(
        "an_arena_answers_or_refuses",
        [
            create.encode_to_vec(),
            list.encode_to_vec(),
            play.encode_to_vec(),
            create_league.encode_to_vec(),
            submit.encode_to_vec(),
            version.encode_to_vec(),
        ],
    );
}

const MANIFEST: &str = "agent = \"stdio:python3 'a b.py'\"\nbuild = 'make'\n";

fn bot() -> league::Folder {
    let files = [("boneyard.toml", MANIFEST), (".gitignore", "*.log\n!/src/**\n"), ("src/a.log", "a")];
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
        [MANIFEST.into(), bot().encode_to_vec(), zipped(&bot()).unwrap()],
    );
}

fn main() {
    texts();
    dominoes();
    requests();
    submissions();
}
