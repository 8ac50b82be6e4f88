//! A real `nats-server`, for the tests of workers.

use std::{fs, net::TcpListener, path::Path, process::Stdio, time::Duration};

use async_nats::jetstream;
use tokio::runtime::Runtime;
use tokio_stream::StreamExt;

use crate::scratch::{Running, Scratch, wait_for};

/// That of the queue's messages, for the tests that stand in for a worker.
pub const FORMAT: u32 = 3;

pub struct Broker {
    pub process: Running,
    pub port: u16,
    /// Where the other nodes of its cluster reach it.
    route: Option<String>,
    pub url: String,
}

impl Broker {
    pub fn start(scratch: &Scratch) -> Self {
        Self::with(scratch, "nats-server -js -a 127.0.0.1 -p -1")
    }

    /// `line` starts the server. It gets a folder of its own, and says there which port it took.
    pub fn with(scratch: &Scratch, line: &str) -> Self {
        Self::in_folder(scratch, line, &tempfile::tempdir_in(scratch.path("")).unwrap().keep())
    }

    /// A server with this text as its configuration.
    pub fn configured(scratch: &Scratch, configuration: &str) -> Self {
        fs::write(scratch.path("nats.conf"), configuration).unwrap();
        Self::with(scratch, "nats-server -js -a 127.0.0.1 -p -1 -c nats.conf")
    }

    fn in_folder(scratch: &Scratch, line: &str, folder: &Path) -> Self {
        let words = shlex::split(line).unwrap();
        let mut command = scratch.program(&words[0], &words[1..]);
        command.arg("--store_dir").arg(folder).arg("--ports_file_dir").arg(folder).stderr(Stdio::null());
        let mut process = Running::of(&mut command);
        let file = folder.join(format!("nats-server_{}.ports", process.child().id()));
        let ports: serde_json::Value = wait_for("the broker to listen", || {
            assert_eq!(process.child().try_wait().unwrap(), None, "{line}");
            serde_json::from_slice(&fs::read(&file).ok()?).ok()
        });
        let place = |kind: &str| Some(ports[kind][0].as_str()?.split_once("://")?.1.to_owned());
        let (route, place) = (place("cluster"), place("nats").unwrap());
        let port = place.rsplit_once(':').unwrap().1.parse().unwrap();
        Self { process, port, route, url: format!("nats://{place}") }
    }

    /// Kills it, and starts one on the same port that has none of its data.
    pub fn replace(self, scratch: &Scratch) -> Self {
        self.process.stop("KILL");
        Self::with(scratch, &format!("nats-server -js -a 127.0.0.1 -p {}", self.port))
    }

    pub fn worker(&self, scratch: &Scratch, name: &str, options: &str) -> Running {
        let mut worker = scratch.start(&format!("arena worker --nats {} --name {name} {options}", self.url));
        assert_eq!(worker.first_line(), format!("working as {name}"));
        worker
    }

    pub fn streams(&self) -> Vec<String> {
        self.listed_streams().unwrap()
    }

    /// `None` while a cluster has no leader.
    pub fn listed_streams(&self) -> Option<Vec<String>> {
        Runtime::new().unwrap().block_on(async {
            let mut jetstream = jetstream::new(async_nats::connect(&self.url).await.unwrap());
            jetstream.set_timeout(Duration::from_secs(3));
            jetstream.stream_names().collect::<Result<_, _>>().await.ok()
        })
    }

    /// Listens to all of Boneyard's subjects and answers nothing, for as long as the runtime is kept.
    pub fn monitor(&self) -> Runtime {
        let runtime = Runtime::new().unwrap();
        let client = runtime.block_on(async_nats::connect(&self.url)).unwrap();
        let mut messages = runtime.block_on(client.subscribe("boneyard.>")).unwrap();
        runtime.block_on(client.flush()).unwrap();
        runtime.spawn(async move {
            while messages.next().await.is_some() {}
            drop(client);
        });
        runtime
    }
}

/// Three servers. The first has the most memory, so it is given every queue that it can take.
pub struct Cluster {
    pub nodes: Vec<Broker>,
    /// The first must have a route before any other node has a port.
    _first_route: TcpListener,
}

fn routes_to(nodes: &[Broker]) -> Vec<String> {
    nodes.iter().map(|node| node.route.clone().unwrap()).collect()
}

impl Cluster {
    /// No other test takes the port of a node that is to come back, if loopback has more addresses.
    const HOST: &str = if cfg!(target_os = "linux") { "127.0.0.3" } else { "127.0.0.1" };

    pub fn start(scratch: &Scratch) -> Self {
        let (any, mute) = (format!("{}:-1", Self::HOST), TcpListener::bind("127.0.0.1:0").unwrap());
        let mut nodes = vec![Self::node(scratch, 0, [&any, &any], &[mute.local_addr().unwrap().to_string()])];
        for number in [1, 2] {
            nodes.push(Self::node(scratch, number, [&any, &any], &routes_to(&nodes)));
        }
        for node in &nodes {
            wait_for("the cluster to have a leader", || node.listed_streams());
        }
        Self { nodes, _first_route: mute }
    }

    /// Starts the first node again, after it was killed. It has its disk, and none of its memory.
    pub fn restart_first(&mut self, scratch: &Scratch) {
        let (first, others) = self.nodes.split_first_mut().unwrap();
        first.process.child().wait().unwrap();
        let places = [first.url.trim_start_matches("nats://"), first.route.as_ref().unwrap()];
        *first = Self::node(scratch, 0, places, &routes_to(others));
    }

    /// The node that holds the only queue.
    pub fn holder(&self) -> String {
        let stream = self.nodes[1].streams().pop().unwrap();
        Runtime::new().unwrap().block_on(async {
            let jetstream = jetstream::new(async_nats::connect(&self.nodes[1].url).await.unwrap());
            let stream = jetstream.get_stream(stream).await.unwrap();
            stream.cached_info().cluster.clone().unwrap().leader.unwrap()
        })
    }

    fn node(scratch: &Scratch, number: usize, [clients, nodes]: [&str; 2], routes: &[String]) -> Broker {
        let routes: Vec<_> = routes.iter().map(|route| format!("nats://{route}")).collect();
        let (name, memory) = (format!("n{number}"), if number == 0 { "64MB" } else { "32MB" });
        let configuration = format!(
            "server_name: {name}\nlisten: {clients:?}\njetstream {{ max_mem: {memory} }}
             cluster {{ name: test, listen: {nodes:?}, routes: {routes:?} }}"
        );
        fs::create_dir_all(scratch.path(&name)).unwrap();
        fs::write(scratch.path(&format!("{name}.conf")), configuration).unwrap();
        Broker::in_folder(scratch, &format!("nats-server -c {name}.conf"), &scratch.path(&name))
    }
}
