//! What coordinators and workers refuse of each other, and of a broker.

use std::{fs, net::TcpListener};

use async_nats::jetstream::{self, consumer::PullConsumer};
use base64::prelude::*;
use boneyard_proto::queue::v1::{Directions, JobOutcome, Offer, PlayedMatch, Ticket, WorkerReport};
use nkeys::KeyPair;
use prost::Message;
use serde_json::{Value, json};
use tokio_stream::StreamExt;

use crate::{
    broker::{Broker, FORMAT},
    mock_agent::{MockAgent, Reaction, description},
    scratch::{Scratch, faulty, played},
    workers::wait_for_worker,
};

#[test]
fn a_broker_that_is_not_there_is_named_without_its_password() {
    let scratch = Scratch::new();
    // It accepts connections, and says nothing.
    let mute = TcpListener::bind("127.0.0.1:0").unwrap();
    for place in ["127.0.0.1:1".to_owned(), mute.local_addr().unwrap().to_string()] {
        let finished = scratch.run(&format!("arena run h1 h2 --nats nats://ann:hush@{place}"));
        let cause = format!("the broker at {place} cannot be reached");
        assert!(
            finished.code == Some(1) && finished.err.contains(&cause) && !finished.err.contains("hush"),
            "{finished:?}"
        );
    }
    scratch.refuses("arena worker --nats http://127.0.0.1:1", 2, "nats://HOST:PORT");
    scratch.refuses("arena worker", 2, "needs --nats");
    scratch.refuses("arena run h1 h2 --replicas 2 --nats nats://127.0.0.1:1", 2, "each worker's --roster");
    fs::write(scratch.path("r.toml"), "[[agents]]\nagent = \"cmd:bot\"").unwrap();
    scratch.refuses("arena worker --roster r.toml --nats nats://127.0.0.1:1", 2, "give \"cmd:bot\" a name");
}

#[test]
#[ignore = "needs nats-server"]
fn a_broker_without_jetstream_is_told_apart() {
    let scratch = Scratch::new();
    let broker = Broker::with(&scratch, "nats-server -a 127.0.0.1 -p -1");
    for command in ["run h1 h2", "worker", "serve"] {
        scratch.refuses(&format!("arena {command} --nats {}", broker.url), 1, "has no JetStream");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn what_no_worker_can_play_stays_unplayed_with_its_reason() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let remote = MockAgent::start(description("remote"), |_| Reaction::Choose(0));
    fs::create_dir(scratch.path("old")).unwrap();
    fs::write(scratch.path("old/version"), "old").unwrap();
    fs::write(scratch.path("version"), "new").unwrap();
    let bot = faulty("none 1");
    fs::write(scratch.path("old/r.toml"), format!("[[agents]]\nname = \"stale\"\nagent = {bot}")).unwrap();
    scratch.text("agent train --matches 2 --out games.csv");
    let worker = broker.worker(&scratch, "w", "--roster old/r.toml");

    let agents = format!("h1 h2 stale={bot} unlisted={bot} knn:data=games.csv {} typo", remote.url);
    let finished = scratch
        .run(&format!("arena run {agents} --matches 20 --withdraw-after 1s --json --nats {}", broker.url));
    let run: Value = serde_json::from_str(&finished.out).unwrap();
    assert_eq!((finished.code, played(&run)), (Some(3), 20));
    for (agent, reason) in [
        ("stale", "its copy is \"bot old\", but the tournament's is \"bot new\""),
        ("unlisted", "not in the worker's --roster"),
        ("typo", "not in the worker's --roster"),
        ("knn:data=games.csv", "nor a built-in that needs no file"),
        ("remote", "--allow-addresses"),
    ] {
        let standing =
            run["standings"].as_array().unwrap().iter().find(|standing| standing["agent"] == agent);
        assert!(standing.unwrap()["withdrawn"].as_str().unwrap().contains(reason), "{standing:?}");
    }
    assert!(remote.batches.lock().unwrap().is_empty() && worker.stop("TERM").err.contains("bot new"));
}

#[test]
#[ignore = "needs nats-server"]
fn a_resumed_tournament_keeps_an_agents_version_until_that_has_withdrawn_it() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    fs::write(scratch.path("r.toml"), format!("[[agents]]\nname = \"ann\"\nagent = {}", faulty("none 1")))
        .unwrap();
    fs::write(scratch.path("version"), "old").unwrap();
    let _worker = broker.worker(&scratch, "w", "--roster r.toml");
    let running =
        scratch.start(&format!("arena run ann h1 --matches 300 --max-batch 2 --nats {}", broker.url));
    scratch.wait_for_matches(0);
    assert!(running.stop("INT").out.contains("resume 1 --nats URL"));

    fs::write(scratch.path("version"), "new").unwrap();
    let resume = format!("arena resume 1 --max-batch 100 --withdraw-after 1s --nats {}", broker.url);
    let refused = scratch.run(&resume);
    assert!(
        refused.code == Some(3) && refused.out.contains("the tournament's is \"bot old\""),
        "{refused:?}"
    );
    assert_eq!(scratch.json(&resume)["entrants"][0]["changed_to"], "bot new");
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_that_lies_or_speaks_another_format_is_refused_in_words() {
    let scratch = Scratch::new();
    let broker = Broker::start(&scratch);
    let seed = "123456789123456789";
    let running = scratch.start(&format!("arena run h1 h2 --matches 20 --seed {seed} --nats {}", broker.url));
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let client = async_nats::connect(&broker.url).await.unwrap();
        let offer = client.subscribe("boneyard.offers").await.unwrap().next().await.unwrap();
        let run = Offer::decode(offer.payload).unwrap().run;
        let send = async |report: WorkerReport| {
            let answer =
                client.request(format!("boneyard.runs.{run}"), report.encode_to_vec().into()).await.unwrap();
            let number: u64 = seed.parse().unwrap();
            let varint = number.encode_to_vec().split_off(1);
            for form in [seed.as_bytes(), &number.to_le_bytes(), &number.to_be_bytes(), &varint] {
                assert!(!answer.payload.windows(form.len()).any(|bytes| bytes == form));
            }
            Directions::decode(answer.payload).unwrap()
        };
        let hello = WorkerReport {
            worker_id: 1,
            name: "liar".into(),
            format: FORMAT,
            wants_settings: true,
            ..Default::default()
        };
        assert!(send(hello.clone()).await.settings.is_some());
        let answer =
            send(WorkerReport { worker_id: 2, name: "future".into(), format: 99, ..hello.clone() }).await;
        assert!(answer.refusal.contains("speaks format 99") && answer.settings.is_none());

        let jetstream = jetstream::new(client.clone());
        let queue: PullConsumer =
            jetstream.get_consumer_from_stream("workers", format!("boneyard-{run}-1")).await.unwrap();
        let message = queue.batch().max_messages(1).messages().await.unwrap().next().await.unwrap().unwrap();
        let job_id = Ticket::decode(message.payload.clone()).unwrap().job_id;
        let job = send(WorkerReport { claim: job_id, ..hello.clone() }).await.job.unwrap();
        let matches = vec![PlayedMatch { choices: vec![0, 0, 0], ..Default::default() }; job.keys.len()];
        let outcome = Some(JobOutcome { job_id, matches, ..Default::default() });
        assert!(send(WorkerReport { outcome, ..hello.clone() }).await.refusal.contains("does not replay"));
        message.double_ack().await.unwrap();
        send(hello).await;
    });
    let liar = wait_for_worker(&scratch, "liar", |worker| worker["problem"].is_string());
    let _honest = broker.worker(&scratch, "honest", "");
    let finished = running.finish();
    assert!(finished.code == Some(0) && finished.out.contains("speaks format 99"), "{finished:?}");
    assert_eq!(liar["matches"], 0);
}

/// A token in NATS's own format, by which `issuer` vouches for `subject`.
fn jwt(issuer: &KeyPair, subject: &KeyPair, mut claims: Value) -> String {
    claims["version"] = 2.into();
    let body = json!({"iss": issuer.public_key(), "sub": subject.public_key(), "nats": claims});
    let parts = [json!({"typ": "JWT", "alg": "ed25519-nkey"}), body];
    let signed = parts.map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(issuer.sign(signed.as_bytes()).unwrap()))
}

/// A server's configuration for one user, whose `.creds` file it writes.
fn accounts(scratch: &Scratch) -> String {
    let (operator, user) = (KeyPair::new_operator(), KeyPair::new_user());
    let [system, ours] = [(); 2].map(|()| KeyPair::new_account());
    let limits = json!({"conn": -1, "subs": -1, "data": -1, "payload": -1, "mem_storage": -1, "streams": -1, "consumer": -1});
    let token = jwt(&ours, &user, json!({"type": "user", "subs": -1, "data": -1, "payload": -1}));
    let block =
        |label: &str, text: &str| format!("-----BEGIN {label}-----\n{text}\n------END {label}------\n\n");
    let creds = block("NATS USER JWT", &token) + &block("USER NKEY SEED", &user.seed().unwrap());
    fs::write(scratch.path("ann.creds"), creds).unwrap();
    format!(
        "operator: {:?}\nsystem_account: {}\nresolver: MEMORY\nresolver_preload: {{ {}: {:?}, {}: {:?} }}",
        jwt(&operator, &operator, json!({"type": "operator"})),
        system.public_key(),
        system.public_key(),
        jwt(&operator, &system, json!({"type": "account"})),
        ours.public_key(),
        jwt(&operator, &ours, json!({"type": "account", "limits": limits})),
    )
}

#[test]
#[ignore = "needs nats-server"]
fn tokens_passwords_creds_and_tls_open_a_broker() {
    let scratch = Scratch::new();
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    fs::write(scratch.path("cert.pem"), identity.cert.pem()).unwrap();
    fs::write(scratch.path("key.pem"), identity.signing_key.serialize_pem()).unwrap();
    fs::write(scratch.path("secret"), "p@ss word\n").unwrap();
    fs::write(scratch.path("accounts.conf"), accounts(&scratch)).unwrap();
    let mutual = "--tlsverify --tlscert cert.pem --tlskey key.pem --tlscacert cert.pem";
    for (server, user, options, refusal) in [
        ("--auth 'p@ss word'", "", "--nats-token-file secret", "refused our credentials"),
        ("--user ann --pass 'p@ss word'", "ann@", "--nats-token-file secret", "refused our credentials"),
        ("--user ann --pass 'p@ss word'", "ann:p%40ss%20word@", "", "refused our credentials"),
        ("-c accounts.conf", "", "--nats-creds ann.creds", "refused our credentials"),
        (mutual, "", "--nats-ca cert.pem --nats-cert cert.pem --nats-key key.pem", "certificate"),
    ] {
        let mut broker = Broker::with(&scratch, &format!("nats-server -js -a 127.0.0.1 -p -1 {server}"));
        for command in ["run h1 h2", "worker"] {
            scratch.refuses(&format!("arena {command} --nats {}", broker.url), 1, refusal);
        }
        broker.url = format!("nats://{user}127.0.0.1:{}", broker.port);
        let _worker = broker.worker(&scratch, "w", options);
        scratch.text(&format!("arena run h1 h2 --matches 4 --nats {} {options}", broker.url));
    }
}
