//! Workers that fetch, build and run a league's code.

use std::time::Duration;

use async_nats::jetstream::{self, object_store};
use boneyard_proto::league::v1::{File, Folder};
use prost::Message;
use serde_json::json;
use tokio::runtime::Runtime;

use crate::{
    broker::Broker,
    leagues::{QUICK, bot, each, table, wait_for_states},
    leagues_served::confined,
    scratch::{Scratch, Server, wait_for},
};

/// A server with the league `class`, which leaves its matches to workers.
fn serve(scratch: &Scratch, broker: &Broker) -> Server {
    scratch.text(&format!("league create class {QUICK} --matches 20"));
    scratch.serve(&format!("arena serve --submissions --nats {}", broker.url))
}

fn with_jetstream<T>(broker: &Broker, work: impl AsyncFnOnce(jetstream::Context) -> T) -> T {
    Runtime::new()
        .unwrap()
        .block_on(async { work(jetstream::new(async_nats::connect(&broker.url).await.unwrap())).await })
}

#[test]
#[ignore = "needs bubblewrap and nats-server"]
fn only_a_worker_with_submissions_plays_code_and_it_builds_each_version_once_in_the_sandbox() {
    let scratch = Scratch::new();
    let (broker, (script, build)) = (Broker::start(&scratch), confined(&scratch));
    let server = serve(&scratch, &broker);
    let _plain = broker.worker(&scratch, "plain", "");
    bot(&scratch, "ann", &script, &build);
    // Far more than one of the broker's messages holds.
    scratch.write("ann/weights", vec![7; 15 << 20]);
    let hash =
        scratch.json(&format!("league submit class ann --as ann --arena {}", server.url))["hash"].take();
    wait_for("the trouble", || {
        scratch.text("league show class").contains("give it --submissions").then_some(())
    });

    let _able = broker.worker(&scratch, "able", "--submissions --builds builds");
    wait_for_states(&scratch, "ann", &["played"]);
    let built =
        || scratch.shell(&format!("cd builds/{hash}/bot; cmp weights ../../../ann/weights; cat built"));
    let first = built();
    let closed = scratch.json(&format!("league close class --arena {}", server.url));
    assert_eq!([&each(&closed["standings"], "forfeits"), &closed["problem"]], [&json!([0, 0]), &json!(null)]);
    assert_eq!(built(), first);
    for tournament in scratch.json("arena list").as_array().unwrap() {
        let able = tournament["workers"].as_array().unwrap().iter().find(|worker| worker["name"] == "able");
        assert_eq!(able.unwrap()["matches"], 20);
    }

    assert_eq!(broker.streams(), ["OBJ_boneyard-code"]);
    let bucket = with_jetstream(&broker, async |jetstream| {
        jetstream.get_stream("OBJ_boneyard-code").await.unwrap().cached_info().config.clone()
    });
    assert_eq!((bucket.max_age, bucket.max_bytes), (Duration::from_secs(120), 64 << 20));
}

#[test]
#[ignore = "needs bubblewrap and nats-server"]
fn code_that_was_changed_in_the_broker_is_not_run_and_costs_its_entry_nothing() {
    let scratch = Scratch::new();
    let (broker, (script, build)) = (Broker::start(&scratch), confined(&scratch));
    let server = serve(&scratch, &broker);
    bot(&scratch, "ann", &script, &build);
    let hash =
        scratch.json(&format!("league submit class ann --as ann --arena {}", server.url))["hash"].take();
    let manifest =
        File { path: "boneyard.toml".into(), content: b"agent = 'stdio:false'".into(), is_executable: false };
    with_jetstream(&broker, async |jetstream| {
        let config = object_store::Config { bucket: "boneyard-code".into(), ..Default::default() };
        let (bucket, other) =
            (jetstream.create_object_store(config).await, Folder { files: vec![manifest] }.encode_to_vec());
        bucket.unwrap().put(hash.as_str().unwrap(), &mut other.as_slice()).await.unwrap();
    });

    let worker = broker.worker(&scratch, "one", "--submissions --builds builds");
    wait_for_states(&scratch, "ann", &["played"]);
    assert_eq!(table(&scratch), ["ann v1: 20", "h2 v1: 20"]);
    assert_eq!(each(&scratch.json("league show class")["standings"], "forfeits"), json!([0, 0]));
    assert!(worker.stop("TERM").err.contains("has another hash"));
}
