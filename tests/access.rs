//! TLS, tokens, rosters and logs.

use std::fs;

use serde_json::Value;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

use crate::scratch::{BINARY, Scratch};

const SECRET: &str = "s3cret-of-the-arena";
const TLS: &str = "--tls-cert cert.pem --tls-key key.pem";

fn with_credentials() -> Scratch {
    let (scratch, made) =
        (Scratch::new(), rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    for (name, text) in [
        ("cert.pem", made.cert.pem()),
        ("key.pem", made.signing_key.serialize_pem()),
        ("token", format!("\u{feff}{SECRET}\r\n")),
        ("other", "another".to_owned()),
    ] {
        fs::write(scratch.path(name), text).unwrap();
    }
    scratch
}

#[test]
fn every_server_and_client_takes_tls_and_a_token() {
    let scratch = with_credentials();
    for (serve, call, flag) in [
        ("arena serve", "arena list --arena", "--token-file"),
        ("pegs serve", "pegs solve --solver", "--token-file"),
        ("agent serve h2", "arena run --matches 2 h1", "--agent-token-file"),
    ] {
        let server = scratch.serve(&format!("{serve} {TLS} --token-file token"));
        let secure = format!("{call} {}", server.url.replace("http", "https"));
        scratch.text(&format!("{secure} --tls-ca cert.pem {flag} token"));
        scratch.refuses(&format!("{secure} --tls-ca cert.pem"), 1, flag);
        scratch.refuses(&format!("{secure} --tls-ca cert.pem {flag} other"), 1, "does not accept this token");
        scratch.refuses(&format!("{secure} {flag} token"), 1, "invalid peer certificate");
        scratch.refuses(&format!("{call} {} {flag} token", server.url), 1, "https://");
        scratch.refuses(&format!("{secure} --tls-ca key.pem"), 2, "key.pem\" holds no certificate");

        let plain = scratch.serve(&format!("{serve} --token-file token"));
        let finished = scratch.run(&format!("{call} {} --tls-ca cert.pem {flag} token", plain.url));
        assert!(finished.code == Some(0) && finished.err.contains("the token and all else is sent in clear"));
        let mistaken = format!("{call} {} --tls-ca cert.pem", plain.url.replace("http", "https"));
        scratch.refuses(&mistaken, 1, "If not, write http://");
    }
    scratch.refuses(
        "pegs serve --listen 127.0.0.1:0 --tls-cert token --tls-key key.pem",
        2,
        "cannot use \"token\"",
    );
    scratch.refuses("pegs serve --listen 127.0.0.1:0 --token-file cert.pem", 2, "a token is one word");
}

#[test]
fn a_setting_for_access_that_nothing_would_apply_is_refused() {
    let scratch = with_credentials();
    scratch.text("arena run h1 h2 --matches 1");
    for (line, cause) in [
        ("arena show 1 --token-file token", "--token-file is for --arena"),
        ("arena run h1 h2 --token-file token", "--token-file is for --arena"),
        ("agent train --token-file token", "only say where to find"),
        ("arena worker --tls-ca cert.pem", "it takes no"),
        ("arena serve --listen 127.0.0.1:0 --tls-ca cert.pem", "not by certificate"),
        ("pegs serve --listen 127.0.0.1:0 --tls-ca cert.pem", "not by certificate"),
        ("web --listen 127.0.0.1:0 --tls-ca cert.pem", "not by certificate"),
    ] {
        scratch.refuses(line, 2, cause);
    }

    let arena = scratch.serve("arena serve");
    let remote = format!("--arena {}", arena.url);
    for (setting, options, cause) in [
        ("token_file = 'token'", "", "for an agent that is given by its address"),
        ("user = 'bots'", &remote, "the user of \"h1\" belongs in the --roster"),
        ("replicas = 2", &remote, "the replicas of \"h1\" belongs in the --roster"),
    ] {
        fs::write(scratch.path("t.toml"), format!("[[agents]]\nagent = 'h1'\n{setting}")).unwrap();
        scratch.refuses(&format!("arena run h2 --file t.toml {options}"), 2, cause);
    }
}

#[test]
fn a_files_agent_gets_the_command_lines_authorities_but_not_its_token() {
    let scratch = with_credentials();
    let agent = scratch.serve(&format!("agent serve h2 {TLS} --token-file token"));
    let listed = format!("[[agents]]\nagent = '{}'\n", agent.url.replace("http", "https"));
    let run = "arena run h1 --file t.toml --matches 1 --tls-ca cert.pem --agent-token-file token";
    fs::write(scratch.path("t.toml"), &listed).unwrap();
    scratch.refuses(run, 1, "as token_file there");
    fs::write(scratch.path("t.toml"), listed + "token_file = 'token'").unwrap();
    scratch.text(run);
}

#[tokio::test]
async fn health_needs_no_token() {
    let scratch = with_credentials();
    let server = scratch.serve("arena serve --token-file token");
    HealthClient::new(server.channel().await).check(HealthCheckRequest::default()).await.unwrap();
}

#[test]
fn listening_beyond_loopback_needs_a_token_or_insecure() {
    let scratch = with_credentials();
    for serve in ["arena serve", "pegs serve", "agent serve h1"] {
        scratch.refuses(&format!("{serve} --listen 0.0.0.0:0"), 2, "--insecure");
    }
    for flag in ["--insecure", "--token-file token"] {
        assert!(
            scratch
                .serve_on(&format!("agent serve h1 {flag}"), "0.0.0.0:0")
                .url
                .starts_with("http://0.0.0.0:")
        );
    }
}

#[test]
fn a_token_reaches_no_log_store_or_started_agent() {
    let scratch = with_credentials();
    let agent = scratch.serve("agent serve h2 --token-file token");
    fs::write(scratch.path("bot.sh"), format!("env > environment; exec '{BINARY}' agent serve first"))
        .unwrap();
    // With this seed both agents have choices to make. A deal may leave them none.
    let mut command = scratch.command(&format!(
        "arena run {} 'cmd:sh bot.sh' --matches 2 --rules burrinho:target=3 --seed 1",
        agent.url
    ));
    let run = command
        .env("BONEYARD_TOKEN", SECRET)
        .env("BONEYARD_AGENT_TOKEN", SECRET)
        .env("RUST_LOG", "trace")
        .output()
        .unwrap();
    assert!(run.status.success());

    let [environment, store] = ["environment", "store.db"].map(|name| fs::read(scratch.path(name)).unwrap());
    for (bytes, proof_of_content) in
        [(run.stderr, "a call was answered"), (environment, "RUST_LOG=trace"), (store, "bot.sh")]
    {
        let text = String::from_utf8_lossy(&bytes);
        assert!(text.contains(proof_of_content), "{proof_of_content:?} is missing");
        assert!(!text.contains(SECRET), "the token stands beside {proof_of_content:?}");
    }

    // The arena's own token is not for its agents.
    let mut command = scratch.command(&format!("arena run {} h1", agent.url));
    let refused = command.env("BONEYARD_TOKEN", SECRET).output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("needs a bearer token"));
}

#[test]
fn a_servers_callers_choose_among_built_ins_and_its_roster() {
    let scratch = with_credentials();
    let agent = scratch.serve(&format!("agent serve h2 {TLS} --token-file token"));
    fs::create_dir(scratch.path("class")).unwrap();
    fs::write(scratch.path("class/ann.sh"), format!("exec '{BINARY}' agent serve heavy")).unwrap();
    let roster = format!(
        "[[agents]]\nname = 'ann'\nagent = 'cmd:sh ann.sh'\n\n\
         [[agents]]\nname = 'bob'\nagent = '{}'\ntoken_file = '../token'\ntls_ca = '../cert.pem'\n",
        agent.url.replace("http", "https")
    );
    fs::write(scratch.path("class/roster.toml"), &roster).unwrap();
    let server = scratch.serve("arena serve --roster class/roster.toml");
    let run = format!("arena run --arena {} --matches 4 h1", server.url);
    assert_eq!(scratch.json(&format!("{run} ann bob"))["pairings"][0]["a"], "ann");
    scratch.refuses(&format!("{run} {}", agent.url), 2, "does not connect to callers' addresses");
    scratch.refuses(&format!("{run} cy"), 2, "unknown agent");

    for (wrong, cause) in [
        (roster.replace("tls_ca", "tls_cert"), "line 9"),
        (roster.replace("'bob'", "'ann'"), "two agents are named"),
    ] {
        fs::write(scratch.path("class/roster.toml"), wrong).unwrap();
        scratch.refuses("arena serve --roster class/roster.toml --listen 127.0.0.1:0", 2, cause);
    }
}

#[test]
fn json_logs_place_each_call_in_its_pairing_and_tournament() {
    let scratch = Scratch::new();
    let mut command = scratch.command("arena run 'a\"\u{1b}[2J=h1' h2 --matches 1 --log-format json");
    let run = command.env("RUST_LOG", "boneyard_arena=debug").output().unwrap();
    let logs = String::from_utf8(run.stderr).unwrap();
    let lines: Vec<Value> = logs.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let call = lines.iter().find(|line| line["fields"]["message"] == "a call was answered").unwrap();
    assert_eq!([0, 1, 2].map(|depth| &call["spans"][depth]["name"]), ["tournament", "pairing", "call"]);
    assert!(!logs.contains('\u{1b}'));
}
