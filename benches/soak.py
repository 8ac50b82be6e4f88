"""Kills and pauses arenas, agents, workers and the nodes of a NATS cluster while tournaments run.

It fails unless every export equals a quiet run's, and no process is left behind. It needs Linux and
nats-server. The seed decides the blows and the deals, but not the moment at which each blow lands.

cargo build --release
pip install -r benches/requirements.txt
python benches/soak.py [--blows 1000] [--seed 1]
"""

import argparse
import asyncio
import contextlib
import ctypes
import itertools
import json
import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil
from harness import BINARY, OPTIONS, children_cpu_seconds

# For each kind of process: the kills and the pauses among 50 blows, and how many seconds each may last.
# A pause of an agent may outlast one MOVE_TIME, but not two. Others may outlast a lease, or all patience.
KINDS: dict[str, tuple[int, int, list[float], list[float]]] = {
    "arena": (7, 6, [0, 0.1, 0.5], [0.1, 0.3, 0.5, 1, 1, 2, 3, 4, 9, 17]),
    "started agent": (10, 8, [0], [0.1, 0.5, 1, 3]),
    "addressed agent": (6, 5, [0, 0.2, 1], [0.1, 0.5, 1, 3]),
    "worker": (3, 3, [0, 0.5, 2], [0.2, 1, 4, 10]),
    "node": (1, 1, [0, 1, 6], [1, 4, 12]),
}
MOVE_TIME = "2s"
SECONDS_BETWEEN_BLOWS = 0.45
# The delay of each answer of an addressed agent. It sets the pace of the whole tournament.
PACE_SECONDS = 0.02
MATCHES = 24
# An agent that has been woken so often has answered more calls than could be waiting for a second try.
WAKES_TO_RECOVER = 60
LONGEST_TOURNAMENT_SECONDS = 400
# Nothing else takes the port of a node that is down.
CLUSTER_HOST = "127.0.0.4"
PR_SET_CHILD_SUBREAPER = 36


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Blow:
    kind: str
    is_kill: bool
    seconds: float


def plan(count: int, seed: int) -> list[Blow]:
    chance, blows = random.Random(seed), list[Blow]()
    while len(blows) < count:
        fifty = []
        for kind, (kills, pauses, down_times, pause_times) in KINDS.items():
            fifty += [Blow(kind, True, chance.choice(down_times)) for _ in range(kills)]
            fifty += [Blow(kind, False, chance.choice(pause_times)) for _ in range(pauses)]
        blows += chance.sample(fifty, len(fifty))
    return blows[:count]


def state(process: psutil.Process) -> str:
    try:
        return process.status() if process.is_running() else psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return psutil.STATUS_ZOMBIE


def is_awake(process: psutil.Process) -> bool:
    return state(process) not in (psutil.STATUS_ZOMBIE, psutil.STATUS_STOPPED)


def wakes(process: psutil.Process) -> int:
    """An agent sleeps between calls, so this counts them, two or three times over."""
    try:
        return process.num_ctx_switches().voluntary
    except psutil.NoSuchProcess:
        return 0


def descendants() -> list[psutil.Process]:
    """The living ones. It also buries the orphans that have ended, none of which is in our process group."""
    living = []
    for process in psutil.Process().children(recursive=True):
        if state(process) != psutil.STATUS_ZOMBIE:
            living.append(process)
            continue
        with contextlib.suppress(ProcessLookupError, ChildProcessError):
            if os.getpgid(process.pid) != os.getpgrp():
                os.waitpid(process.pid, os.WNOHANG)
    return living


async def wait_until(condition: Callable[[], object], what: str, seconds: float = 60) -> None:
    give_up = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > give_up:
            raise Failure(f"gave up waiting for {what}")
        await asyncio.sleep(0.05)


class Program:
    """A process of ours, which may end only by a blow or with status 0."""

    def __init__(self, log: Path, *command: str | Path) -> None:
        self.log = log
        self.start(*command)

    def start(self, *command: str | Path) -> None:
        with self.log.open("a") as log:
            print("$", *command, file=log, flush=True)
            self.popen = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        self.process = psutil.Process(self.popen.pid)
        self.down_seconds: float | None = None

    async def was_killed(self) -> bool:
        """Waits for its end, and then for as long as the blow keeps it down."""
        while self.popen.poll() is None:
            await asyncio.sleep(0.05)
        if self.popen.returncode == -signal.SIGKILL and self.down_seconds is not None:
            await asyncio.sleep(self.down_seconds)
            return True
        if self.popen.returncode != 0:
            raise Failure(f"{self.log.stem} ended with status {self.popen.returncode}")
        return False

    async def keep_running(self, *command: str | Path) -> None:
        while await self.was_killed():
            self.start(*command)


class AddressedAgent:
    """An agent behind a slow relay, which keeps its address when it is restarted."""

    def __init__(self, binary: Path, log: Path) -> None:
        self.command: list[str | Path] = [binary, "agent", "serve", "h2", "--listen", "127.0.0.1:0"]
        self.program = Program(log, *self.command)

    def port(self) -> int | None:
        since_start = self.program.log.read_text().rpartition("$ ")[2]
        _, is_listening, port = since_start.partition("listening on 127.0.0.1:")
        return int(port.split()[0]) if is_listening and self.program.popen.poll() is None else None

    async def relay(self, calls: asyncio.StreamReader, caller: asyncio.StreamWriter) -> None:
        async def copy(source: asyncio.StreamReader, sink: asyncio.StreamWriter, delay: float) -> None:
            with contextlib.closing(sink), contextlib.suppress(OSError):
                while (data := await source.read(1 << 16)) and not sink.is_closing():
                    await asyncio.sleep(delay)
                    sink.write(data)

        with contextlib.closing(caller), contextlib.suppress(OSError, asyncio.CancelledError):
            if port := self.port():
                answers, agent = await asyncio.open_connection("127.0.0.1", port)
                await asyncio.gather(copy(calls, agent, 0), copy(answers, caller, PACE_SECONDS))


class Series:
    """One tournament after another. Each is resumed until it is complete, and compared with a quiet run."""

    def __init__(self, binary: Path, folder: Path, name: str, nats: str | None) -> None:
        self.binary, self.folder, self.name = binary, folder, name
        self.broker = ["--nats", nats] if nats else []
        self.agent = AddressedAgent(binary, folder / f"{name}-agent.log")
        self.arena: Program | None = None
        self.wakes_at_start = (self.agent.program.process, 0)
        self.has_played = False
        self.completed = 0

    def is_in_play(self) -> bool:
        """Whether its arena is alive, and has got as far as playing."""
        agent, (earlier_agent, earlier_wakes) = self.agent.program.process, self.wakes_at_start
        self.has_played |= wakes(agent) - (earlier_wakes if agent == earlier_agent else 0) > WAKES_TO_RECOVER
        return self.has_played and self.arena is not None and self.arena.popen.poll() is None

    async def play(self, seed: int, goes_on: Callable[[], bool]) -> None:
        relay = await asyncio.start_server(self.agent.relay, "127.0.0.1", 0)
        with contextlib.closing(relay):
            await self.play_at(f"http://127.0.0.1:{relay.sockets[0].getsockname()[1]}", seed, goes_on)

    async def play_at(self, url: str, seed: int, goes_on: Callable[[], bool]) -> None:
        while goes_on():
            name = f"{self.name}-{self.completed}"
            settings = ["h1", "random", "--rules", "burrinho:target=3", "--matches", str(MATCHES)]
            settings += ["--seed", str(seed * 1_000_000 + self.completed)]
            options = ["--move-time", MOVE_TIME, "--max-batch", "4", *self.broker]
            await wait_until(lambda: is_awake(self.agent.program.process) and self.agent.port(), "an agent")
            try:
                async with asyncio.timeout(LONGEST_TOURNAMENT_SECONDS):
                    await self.finish(name, "run", f"far={url}", *settings, *options)
            except TimeoutError:
                raise Failure(f"{name} has not ended") from None
            await self.output(f"{name}-quiet", "run", "far=h2", *settings)
            exports = [await self.output(store, "export", "1") for store in (name, f"{name}-quiet")]
            if exports[0] != exports[1] or exports[0].count(b"\n") != 3 * MATCHES:
                raise Failure(f"the export of {name}.db differs from that of {name}-quiet.db")
            self.completed += 1

    async def finish(self, name: str, *arguments: str) -> None:
        while True:
            agent = self.agent.program.process
            self.wakes_at_start, self.has_played = (agent, wakes(agent)), False
            self.arena = Program(self.folder / f"{name}.log", *self.command(name), *arguments)
            if not await self.arena.was_killed():
                return
            arguments = ("resume", "1", *self.broker)

    def command(self, store: str) -> list[str | Path]:
        return [self.binary, "arena", "--db", self.folder / f"{store}.db"]

    async def output(self, store: str, *arguments: str) -> bytes:
        command = [*self.command(store), *arguments]
        ended = await asyncio.to_thread(subprocess.run, command, capture_output=True)
        if ended.returncode != 0:
            raise Failure(f"{arguments[0]} failed on {store}.db: {ended.stderr.decode()}")
        return ended.stdout


class Node:
    """One server of the cluster. It takes any free ports, and comes back on the same."""

    def __init__(self, folder: Path, routes: list[str]) -> None:
        folder.mkdir()
        self.folder = folder
        self.command: list[str | Path] = ["nats-server", "-c", folder / "nats.conf"]
        self.configure(f"{CLUSTER_HOST}:-1", f"{CLUSTER_HOST}:-1", routes)
        self.program = Program(folder.with_suffix(".log"), *self.command)

    def configure(self, for_clients: str, for_nodes: str, routes: list[str]) -> None:
        settings = {
            "server_name": self.folder.name,
            "listen": for_clients,
            "ports_file_dir": str(self.folder),
            "jetstream": {"store_dir": str(self.folder)},
            "cluster": {"name": "soak", "listen": for_nodes, "routes": [f"nats://{to}" for to in routes]},
        }
        (self.folder / "nats.conf").write_text(json.dumps(settings, indent=1))

    async def places(self) -> tuple[str, str]:
        """Where it listens for clients, and for nodes."""
        file = self.folder / f"nats-server_{self.program.popen.pid}.ports"
        await wait_until(lambda: file.exists() and file.read_text(), f"{self.folder.name} to start", 20)
        ports = json.loads(file.read_text())
        return ports["nats"][0].partition("://")[2], ports["cluster"][0].partition("://")[2]


async def start_cluster(folder: Path, mute: socket.socket) -> tuple[list[Node], str]:
    """The first node must have a route before any other has a port, so it is given a `mute` one."""
    nodes, places = list[Node](), list[tuple[str, str]]()
    for number in range(3):
        routes = [for_nodes for _, for_nodes in places] or [f"127.0.0.1:{mute.getsockname()[1]}"]
        nodes.append(Node(folder / f"node{number}", routes))
        places.append(await nodes[-1].places())
    for node, (for_clients, for_nodes) in zip(nodes, places, strict=True):
        node.configure(for_clients, for_nodes, [other for _, other in places])
    return nodes, ",".join(f"nats://{for_clients}" for for_clients, _ in places)


class Striker:
    """Deals each blow to a live process of a running tournament."""

    def __init__(self, all_series: list[Series], workers: list[Program], nodes: list[Program]) -> None:
        self.all_series, self.workers, self.nodes = all_series, workers, nodes
        self.landed = Counter[tuple[str, bool]]()
        # By agent: its wakes when it was first seen or last struck, and when it was last seen.
        self.wakes: dict[psutil.Process, tuple[int, int]] = {}
        self.nodes_are_spared_until = 0.0

    def programs(self) -> list[Program]:
        arenas = [series.arena for series in self.all_series if series.arena]
        return [*arenas, *(series.agent.program for series in self.all_series), *self.workers, *self.nodes]

    def targets(self) -> dict[str, list[psutil.Process]]:
        in_play = [series for series in self.all_series if series.is_in_play()]
        is_distributed = any(series.broker for series in in_play)
        arenas = [series.arena.process for series in in_play if series.arena]
        workers = [worker.process for worker in self.workers if is_distributed]
        parents, started = [parent.pid for parent in arenas + workers], dict[psutil.Process, int]()
        for process in descendants():
            with contextlib.suppress(psutil.NoSuchProcess):
                if process.ppid() in parents and process.cmdline()[1:3] == ["agent", "serve"]:
                    started[process] = process.ppid()
        addressed = [series.agent.program.process for series in in_play]
        at_work = self.recovered([*started, *addressed])
        nodes = [node.process for node in self.nodes]
        may_lose_a_node = all(map(is_awake, nodes)) and time.monotonic() > self.nodes_are_spared_until
        targets = {
            "arena": arenas,
            "started agent": [agent for agent in started if agent in at_work],
            "addressed agent": [agent for agent in addressed if agent in at_work],
            "worker": [worker for worker in workers if worker.pid in started.values()],
            "node": nodes if is_distributed and may_lose_a_node else [],
        }
        return {kind: list(filter(is_awake, processes)) for kind, processes in targets.items()}

    def recovered(self, agents: list[psutil.Process]) -> list[psutil.Process]:
        """Those that are being called now, and have answered many calls since their last blow."""
        before, self.wakes = self.wakes, {}
        for agent in agents:
            now = wakes(agent)
            self.wakes[agent] = (before[agent][0] if agent in before and is_awake(agent) else now, now)
        return [
            agent
            for agent, (first, now) in self.wakes.items()
            if now - first > WAKES_TO_RECOVER and now > before[agent][1]
        ]

    async def strike(self, process: psutil.Process, blow: Blow, tasks: asyncio.TaskGroup) -> bool:
        """Returns whether the blow has landed, which it has not if the process has just ended."""
        program = next((program for program in self.programs() if program.process == process), None)
        if program and blow.is_kill:
            program.down_seconds = blow.seconds
        popen = program.popen if program else None
        if not is_awake(process):
            return False
        try:
            process.send_signal(signal.SIGKILL if blow.is_kill else signal.SIGSTOP)
        except psutil.NoSuchProcess:
            return False
        await wait_until(lambda: not is_awake(process), "a signal to arrive")
        self.wakes.pop(process, None)
        if blow.kind == "node":
            self.nodes_are_spared_until = time.monotonic() + blow.seconds + 3
        if blow.is_kill:
            return popen is None or popen.wait() == -signal.SIGKILL
        tasks.create_task(wake_later(process, blow.seconds))
        return state(process) == psutil.STATUS_STOPPED

    async def deal(self, blows: list[Blow], seed: int, tasks: asyncio.TaskGroup) -> None:
        """A blow that has no target lets the next few pass."""
        chance, last_try = random.Random(seed), time.monotonic()
        while blows:
            await asyncio.sleep(max(0.1, last_try + SECONDS_BETWEEN_BLOWS - time.monotonic()))
            last_try = time.monotonic()
            # Not on the loop, which would hold up the relays, and so make their agents late.
            targets = await asyncio.to_thread(self.targets)
            blow = next((blow for blow in blows[:40] if targets[blow.kind]), None)
            if blow and await self.strike(chance.choice(targets[blow.kind]), blow, tasks):
                blows.remove(blow)
                self.landed[blow.kind, blow.is_kill] += 1
                if self.landed.total() % 100 == 0:
                    print(f"{self.landed.total()} blows", flush=True)


async def wake_later(process: psutil.Process, seconds: float) -> None:
    await asyncio.sleep(seconds)
    with contextlib.suppress(psutil.NoSuchProcess):
        process.resume()


async def soak(binary: Path, folder: Path, blows: list[Blow], seed: int, mute: socket.socket) -> None:
    nodes, nats = await start_cluster(folder, mute)
    worker: list[str | Path] = [binary, "arena", "worker", "--allow-addresses", "--nats", nats]
    workers = [Program(folder / f"worker{number}.log", *worker) for number in range(3)]
    all_series = [
        Series(binary, folder, f"{where}{number}", broker)
        for (where, broker), number in itertools.product([("local", None), ("distributed", nats)], range(2))
    ]
    striker = Striker(all_series, workers, [node.program for node in nodes])
    lasting = [(program, worker) for program in workers]
    lasting += [(series.agent.program, series.agent.command) for series in all_series]
    lasting += [(node.program, node.command) for node in nodes]
    async with asyncio.TaskGroup() as tasks:
        keeping = [tasks.create_task(program.keep_running(*command)) for program, command in lasting]
        async with asyncio.TaskGroup() as play:
            for number, series in enumerate(all_series):
                play.create_task(series.play(seed * len(all_series) + number, lambda: bool(blows)))
            play.create_task(striker.deal(blows, seed, play))

        # Whatever outlives its parent becomes our child, so nothing escapes this.
        try:
            await wait_until(
                lambda: set(descendants()) == {program.process for program, _ in lasting}, "the agents to end"
            )
        except Failure:
            raise Failure(f"these are running: {[left.cmdline() for left in descendants()]}") from None
        for task in keeping:
            task.cancel()

    for kind in KINDS:
        print(f"{kind}s: {striker.landed[kind, True]} kills, {striker.landed[kind, False]} pauses")
    local, distributed = (
        sum(series.completed for series in all_series if bool(series.broker) == has_broker)
        for has_broker in (False, True)
    )
    print(f"{local} local and {distributed} distributed tournaments have the export of a quiet run")
    print("no process was left behind")


def end_descendants() -> None:
    while family := psutil.Process().children(recursive=True):
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        with contextlib.suppress(ChildProcessError):
            os.wait()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, parents=[OPTIONS], formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--blows", type=int, default=1000, help="how many kills and pauses (default: 1000)")
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")
    arguments = parser.parse_args()
    if arguments.blows < 1 or arguments.seed < 0:
        parser.error("--blows must be positive, and --seed not negative")
    if not BINARY.exists():
        raise SystemExit(f"{BINARY} is missing; run `cargo build --release`")
    if not shutil.which("nats-server"):
        raise SystemExit("nats-server is not in PATH")
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        raise SystemExit("cannot adopt orphans, so none would be noticed")
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))

    folder, started = Path(tempfile.mkdtemp(prefix="boneyard-soak-")), time.monotonic()
    blows = plan(arguments.blows, arguments.seed)
    try:
        with socket.create_server(("127.0.0.1", 0)) as mute:
            asyncio.run(soak(BINARY, folder, blows, arguments.seed, mute))
    except BaseException:
        print(f"The soak has failed. Its logs and stores are in {folder}", flush=True)
        raise
    finally:
        end_descendants()
    shutil.rmtree(folder)
    cpu_seconds = children_cpu_seconds() + time.process_time()
    print(f"{time.monotonic() - started:.0f} s, and {cpu_seconds:.0f} CPU-seconds")


if __name__ == "__main__":
    main()
