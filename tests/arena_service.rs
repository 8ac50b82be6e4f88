//! The Arena service as a stranger's program sees it.

use std::{
    collections::HashSet,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use boneyard_arena::{Arena, Roster, Store};
use boneyard_proto::{
    Channel,
    arena::v1::{arena_service_client::ArenaServiceClient, *},
    in_process,
};
use tokio::{runtime::Runtime, time::timeout};
use tonic::Code;

use crate::{
    mock_agent::{MockAgent, Reaction, description},
    scratch::Scratch,
};

type Client = ArenaServiceClient<Channel>;

fn order(agents: &[&str], matches_per_pairing: u32) -> CreateTournamentRequest {
    let entries = agents.iter().map(|&agent| Entry { agent: agent.into(), ..Default::default() }).collect();
    CreateTournamentRequest { entries, matches_per_pairing, seed: "1".into(), ..Default::default() }
}

async fn create(arena: &mut Client, request: CreateTournamentRequest) -> Tournament {
    arena.create_tournament(request).await.unwrap().into_inner().tournament.unwrap()
}

async fn updates(arena: &mut Client, tournament_id: u64) -> Vec<Tournament> {
    let mut stream =
        arena.watch_tournament(WatchTournamentRequest { tournament_id }).await.unwrap().into_inner();
    let mut all = Vec::new();
    while let Some(update) = stream.message().await.unwrap() {
        all.extend(update.tournament);
    }
    all
}

#[test]
fn a_watch_reports_progress_and_reveals_the_seed_only_at_the_end() {
    // Until it is let go, the agent is so slow that the tournament would take over half an hour.
    let is_held = Arc::new(AtomicBool::new(true));
    let agent = MockAgent::start(description("bot"), {
        let is_held = is_held.clone();
        move |_| {
            if is_held.load(Relaxed) {
                thread::sleep(Duration::from_millis(50));
            }
            Reaction::Choose(0)
        }
    });
    let watched = async { timeout(Duration::from_secs(120), watch_to_the_end(&agent.url, &is_held)).await };
    Runtime::new().unwrap().block_on(watched).expect("gave up waiting for progress");
}

async fn watch_to_the_end(agent: &str, is_held: &AtomicBool) {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve --allow-addresses");
    let mut arena = Client::new(server.channel().await);
    let request =
        CreateTournamentRequest { rules: "burrinho:target=1".into(), ..order(&["h1", agent], 20_000) };
    let created = create(&mut arena, request).await;
    assert_eq!((created.state(), &created.seed), (TournamentState::Running, &None));

    let request = WatchTournamentRequest { tournament_id: created.id };
    let (mut stream, mut seen) = (arena.watch_tournament(request).await.unwrap().into_inner(), Vec::new());
    while let Some(update) = stream.message().await.unwrap() {
        seen.extend(update.tournament);
        let steps: HashSet<u32> = seen.iter().map(|update| update.pairings[0].unplayed).collect();
        is_held.store(steps.len() < 4, Relaxed);
    }
    let (last, earlier) = seen.split_last().unwrap();
    assert!(seen.is_sorted_by(|a, b| a.pairings[0].unplayed >= b.pairings[0].unplayed && a != b));
    assert!(
        earlier.len() >= 4
            && earlier
                .iter()
                .all(|update| update.state() == TournamentState::Running && update.seed.is_none())
    );
    assert_eq!((last.state(), last.seed(), last.pairings[0].unplayed), (TournamentState::Complete, "1", 0));

    let tournament_id = created.id;
    assert_eq!(updates(&mut arena, tournament_id).await, std::slice::from_ref(last));
    let got =
        arena.get_tournament(GetTournamentRequest { tournament_id }).await.unwrap().into_inner().tournament;
    let cancelled = arena
        .cancel_tournament(CancelTournamentRequest { tournament_id })
        .await
        .unwrap()
        .into_inner()
        .tournament;
    assert_eq!([got.as_ref(), cancelled.as_ref()], [Some(last); 2]);
}

#[tokio::test]
async fn the_librarys_service_sends_a_watcher_what_the_command_does() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 --matches 3");
    let server = scratch.serve("arena serve");
    let library = Arena::new(Store::open(&scratch.path("store.db")).unwrap(), Roster::default());
    let mut sent = Vec::new();
    for mut arena in [server.channel().await, in_process(library.service())].map(Client::new) {
        sent.extend(updates(&mut arena, 1).await);
        let unknown = arena.watch_tournament(WatchTournamentRequest { tournament_id: 2 }).await;
        assert_eq!(unknown.unwrap().into_inner().message().await.unwrap_err().code(), Code::NotFound);
    }
    assert!(sent.len() == 2 && sent[0] == sent[1]);
}

#[tokio::test]
async fn pages_hold_every_item_once_and_stay_small() {
    let scratch = Scratch::new();
    scratch.text("arena run h1 h2 first --matches 400");
    for _ in 0..4 {
        scratch.text("arena run h1 h2 --matches 1");
    }
    let server = scratch.serve("arena serve");
    let mut arena = Client::new(server.channel().await);

    // 1,000 matches with their rounds would be more than a client takes in one message.
    for (page_size, include_rounds, most) in
        [(7, false, 7), (0, false, 100), (u32::MAX, false, 1000), (1000, true, 999)]
    {
        let (mut request, mut numbers) = (
            ListMatchesRequest { tournament_id: 1, page_size, include_rounds, ..Default::default() },
            Vec::new(),
        );
        while numbers.is_empty() || !request.page_token.is_empty() {
            let page = arena.list_matches(request.clone()).await.unwrap().into_inner();
            assert!(page.matches.len() <= most, "{page_size}");
            assert!(
                page.matches.iter().all(|game| game.rounds.is_empty() != include_rounds
                    && game.scores[game.winner as usize] == 11)
            );
            numbers.extend(page.matches.iter().map(|game| game.number));
            request.page_token = page.next_page_token;
        }
        assert_eq!(numbers, (0..1200).collect::<Vec<_>>());
    }

    let (agent, opponent) = ("h2".to_owned(), "first".to_owned());
    let request =
        ListMatchesRequest { tournament_id: 1, page_size: 1000, agent, opponent, ..Default::default() };
    let between = arena.list_matches(request).await.unwrap().into_inner().matches;
    assert!(between.iter().map(|game| game.number).eq(400..800));

    let (mut request, mut pages) =
        (ListTournamentsRequest { page_size: 2, ..Default::default() }, Vec::new());
    while pages.is_empty() || !request.page_token.is_empty() {
        let page = arena.list_tournaments(request.clone()).await.unwrap().into_inner();
        pages.push(page.tournaments.iter().map(|tournament| tournament.id).collect::<Vec<_>>());
        request.page_token = page.next_page_token;
    }
    assert_eq!(pages, [vec![5, 4], vec![3, 2], vec![1]]);
    request.page_token = "next".into();
    assert_eq!(arena.list_tournaments(request).await.unwrap_err().code(), Code::InvalidArgument);
}

#[tokio::test]
async fn a_caller_can_name_no_command_or_file_and_an_address_only_if_allowed() {
    let scratch = Scratch::new();
    scratch.text("agent train --out data.csv");
    let agent = scratch.serve("agent serve h2");
    let server = scratch.serve("arena serve");
    let mut arena = Client::new(server.channel().await);
    for (what, cause) in [
        ("cmd:touch ran", "runs no command"),
        ("knn:data=data.csv", "names a file"),
        ("--listen=127.0.0.1:0", "unknown agent"),
        (&agent.url, "does not connect to callers' addresses"),
    ] {
        let status = arena.create_tournament(order(&["h1", what], 1)).await.unwrap_err();
        assert_eq!(status.code(), Code::InvalidArgument);
        assert!(
            status.message().starts_with("entries[1].agent: ") && status.message().contains(cause),
            "{status}"
        );
    }
    assert!(!scratch.path("ran").exists());

    let open = scratch.serve("arena serve --allow-addresses");
    scratch.text(&format!("arena run h1 {} --matches 5 --seed 1 --arena {}", agent.url, open.url));
    scratch.text("arena run h1 h2 --matches 5 --seed 1");
    assert_eq!(scratch.text(&format!("arena export 1 --arena {}", open.url)), scratch.text("arena export 2"));
}

#[tokio::test]
async fn a_time_out_of_range_is_refused_by_field() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve");
    let mut arena = Client::new(server.channel().await);
    for (seconds, nanos) in [(i64::MIN, 0), (i64::MIN + 1, i32::MIN), (i64::MAX, i32::MAX), (0, -1)] {
        let move_time = Some(boneyard_proto::Duration { seconds, nanos });
        let refusal =
            arena.create_tournament(CreateTournamentRequest { move_time, ..order(&["h1", "h2"], 1) }).await;
        assert!(refusal.unwrap_err().message().starts_with("move_time: "));
    }
}

#[tokio::test]
async fn a_full_arena_refuses_a_tournament_until_one_is_cancelled() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve");
    let mut arena = Client::new(server.channel().await);
    let endless = CreateTournamentRequest {
        options: Some(RunOptions { max_batch: 1, concurrency: 1, ..Default::default() }),
        ..order(&["h1", "h2"], 100_000_000)
    };
    for _ in 0..16 {
        create(&mut arena, endless.clone()).await;
    }
    assert_eq!(arena.create_tournament(endless.clone()).await.unwrap_err().code(), Code::ResourceExhausted);

    let cancelled = arena.cancel_tournament(CancelTournamentRequest { tournament_id: 3 }).await.unwrap();
    let cancelled = cancelled.into_inner().tournament.unwrap();
    assert_eq!(
        (cancelled.state(), &*cancelled.stop_reason, &cancelled.seed),
        (TournamentState::Stopped, "it was cancelled", &None)
    );
    assert_eq!(create(&mut arena, endless).await.id, 17);
}

#[test]
fn sigterm_stops_a_servers_tournaments_and_tells_their_watchers() {
    let scratch = Scratch::new();
    let server = scratch.serve("arena serve");
    let watcher = scratch.start(&format!("arena run h1 h2 --matches 100000000 --arena {}", server.url));
    scratch.wait_for_matches(20);
    assert_eq!(server.process.stop("TERM").code, Some(0));
    let finished = watcher.finish();
    assert!(finished.code == Some(3) && finished.out.contains("the arena was shut down"), "{finished:?}");
}
