//! No agent's process outlives its command, and one that dies changes no result.

use std::{fs, process::Command};

use crate::scratch::{BINARY, Running, Scratch, signal, wait_for};

pub struct Process {
    pub id: u32,
    parent: u32,
    pub command: String,
}

/// Every living process. A zombie has ended, and only waits for its new parent to notice.
fn living() -> Vec<Process> {
    let listing = Command::new("ps").args(["-A", "-ww", "-o", "pid=,ppid=,stat=,args="]).output().unwrap();
    let parse = |line: &str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        let process = Process {
            id: words[0].parse().unwrap(),
            parent: words[1].parse().unwrap(),
            command: words[3..].join(" "),
        };
        (!words[2].starts_with('Z')).then_some(process)
    };
    String::from_utf8_lossy(&listing.stdout).lines().filter_map(parse).collect()
}

pub fn descendants(running: &mut Running) -> Vec<Process> {
    let (mut family, mut others) = (Vec::<Process>::new(), living());
    let mut parents = vec![running.child().id()];
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            parents.push(child.id);
            family.push(child);
        }
    }
    family
}

pub fn wait_until_gone(processes: &[Process]) {
    wait_for("the agents to end", || {
        living().iter().all(|alive| processes.iter().all(|ours| ours.id != alive.id)).then_some(())
    });
}

#[test]
fn no_agent_outlives_the_command_however_it_ends() {
    for (name, code) in [("KILL", None), ("TERM", Some(3)), ("INT", Some(3))] {
        let scratch = Scratch::new();
        // It ignores polite signals, reads no pipe, and has a child that would run on.
        fs::write(
            scratch.path("bot.sh"),
            format!("trap '' TERM INT HUP\nsleep 600 &\n'{BINARY}' agent serve h2\n"),
        )
        .unwrap();
        let mut running = scratch.start("arena run h1 'cmd:sh bot.sh' --matches 100000000");
        scratch.wait_for_matches(0);
        let family = descendants(&mut running);
        for command in ["agent serve h1", "agent serve h2", "sleep 600"] {
            assert!(family.iter().any(|process| process.command.ends_with(command)), "{command}");
        }

        assert_eq!(running.stop(name).code, code);
        wait_until_gone(&family);
        assert_eq!(scratch.json("arena list")[0]["state"], "stopped");
    }
}

#[test]
fn an_agent_whose_wrapper_leads_a_new_group_ends_with_the_command() {
    let scratch = Scratch::new();
    // As `timeout` does, which not every system has.
    fs::write(scratch.path("wrapper.pl"), "setpgrp; system @ARGV;").unwrap();
    let mut running = scratch.start(&format!(
        "arena run h1 \"cmd:perl wrapper.pl '{BINARY}' agent serve h2\" --matches 100000000"
    ));
    scratch.wait_for_matches(0);
    let family = descendants(&mut running);
    running.stop("KILL");
    wait_until_gone(&family);
}

#[test]
fn an_agent_that_is_still_loading_ends_with_the_command() {
    for name in ["KILL", "INT"] {
        let scratch = Scratch::new();
        let mut running = scratch.start("arena run h1 'cmd:sleep 600'");
        let family = wait_for("the agent to start", || {
            Some(descendants(&mut running))
                .filter(|family| family.iter().any(|process| process.command == "sleep 600"))
        });
        assert_ne!(running.stop(name).code, Some(0));
        wait_until_gone(&family);
    }
}

#[test]
fn a_server_stops_a_tournaments_agents_when_it_ends() {
    let scratch = Scratch::new();
    let mut server = scratch.serve("arena serve");
    let running = scratch.start(&format!("arena run h1 h2 --matches 100000000 --arena {}", server.url));
    scratch.wait_for_matches(0);
    assert_eq!(
        descendants(&mut server.process)
            .iter()
            .filter(|process| process.command.contains("agent serve"))
            .count(),
        2
    );

    scratch.text(&format!("arena cancel 1 --arena {}", server.url));
    assert!(descendants(&mut server.process).is_empty());
    assert_eq!(running.finish().code, Some(3));
}

#[test]
fn killing_an_agent_changes_no_result() {
    let scratch = Scratch::new();
    let command = "arena run h1 random --matches 300 --max-batch 4 --seed 4";
    let mut running = scratch.start(command);
    scratch.wait_for_matches(0);
    let agent =
        descendants(&mut running).into_iter().find(|process| process.command.ends_with("agent serve random"));
    signal(agent.unwrap().id, "KILL");
    assert_eq!(running.finish().code, Some(0));

    scratch.text(command);
    assert!(scratch.text("arena export 1") == scratch.text("arena export 2"));
}
