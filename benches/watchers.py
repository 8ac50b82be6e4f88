"""How much a hundred watchers, each with a connection of its own, slow a tournament of 40 agents.

cargo build --release
pip install -r benches/requirements.txt
python benches/watchers.py {arena,web}

`arena` watches `arena serve` over gRPC, and `web` watches as the pages do. The watchers are threads of this
process. They read every byte and decode none.
"""

import contextlib
import http.client
import json
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import grpc
import psutil
from harness import ROOT, main, serving, show

sys.path.append(str(ROOT / "proto"))
messages, services = grpc.protos_and_services("boneyard/arena/v1/arena.proto")

WATCHERS, AGENTS, MATCHES_PER_PAIRING, TURNS = 100, 40, 16, 6
MATCHES = AGENTS * (AGENTS - 1) // 2 * MATCHES_PER_PAIRING
ENTRIES = [
    {"name": f"agent{number}", "agent": ["h1", "h2", "blocker", "heavy", "random"][number % 5]}
    for number in range(AGENTS)
]
SERVICE = "boneyard.arena.v1.ArenaService"
CORES = len(os.sched_getaffinity(0))


def create_over_grpc(place: str) -> None:
    request = messages.CreateTournamentRequest(
        entries=ENTRIES, matches_per_pairing=MATCHES_PER_PAIRING, seed="1"
    )
    with grpc.insecure_channel(place) as channel:
        services.ArenaServiceStub(channel).CreateTournament(request)


def watch_over_grpc(place: str) -> int:
    """Follows tournament 1 to its end, and counts the updates."""
    # Without this option, the channels of one process share a connection.
    with grpc.insecure_channel(place, [("grpc.use_local_subchannel_pool", 1)]) as channel:
        watch: grpc.UnaryStreamMultiCallable[bytes, bytes] = channel.unary_stream(
            f"/{SERVICE}/WatchTournament"
        )
        return sum(1 for _ in watch(messages.WatchTournamentRequest(tournament_id=1).SerializeToString()))


@contextlib.contextmanager
def post(place: str, call: str, request: object) -> Iterator[http.client.HTTPResponse]:
    with contextlib.closing(http.client.HTTPConnection(place)) as connection:
        connection.request("POST", f"/api/{SERVICE}/{call}", json.dumps(request))
        response = connection.getresponse()
        if response.status != http.HTTPStatus.OK:
            raise SystemExit(f"{call} failed: {response.read().decode()}")
        yield response


def create_as_a_page(place: str) -> None:
    request = {"entries": ENTRIES, "matches_per_pairing": MATCHES_PER_PAIRING, "seed": "1"}
    with post(place, "CreateTournament", request) as response:
        response.read()


def watch_as_a_page(place: str) -> int:
    with post(place, "WatchTournament", {"tournament_id": 1}) as response:
        return sum(part.count(b"\n") for part in iter(lambda: response.read1(1 << 20), b""))


@dataclass
class Way:
    """How a server is started, given a tournament, and watched."""

    command: list[str]
    create: Callable[[str], None]
    watch: Callable[[str], int]


@dataclass
class Run:
    wall_seconds: float
    server_cpu_seconds: float
    client_cpu_seconds: float
    fewest_updates: int

    def seconds_without_clients(self) -> float:
        """Takes off the time for which the clients had the whole machine."""
        return self.wall_seconds - self.client_cpu_seconds / CORES


def cpu_seconds(server: psutil.Process) -> float:
    """With its agents, be they running or ended."""
    return sum(sum(process.cpu_times()[:4]) for process in [server, *server.children(recursive=True)])


def play(way: Way, store: Path, watchers: int) -> Run:
    """From when the agents have started until they have ended, which shows without watching."""
    with serving(way.command, store) as (server, place), ThreadPoolExecutor(WATCHERS) as threads:
        way.create(place)
        agents = server.children()
        started, server_before, client_before = time.monotonic(), cpu_seconds(server), time.process_time()
        watching = [threads.submit(way.watch, place) for _ in range(watchers)]
        for agent in agents:
            agent.wait()
        wall, client = time.monotonic() - started, time.process_time() - client_before
        fewest = min((watcher.result() for watcher in watching), default=0)
        run = Run(wall, cpu_seconds(server) - server_before, client, fewest)
    if not show(store)["complete"]:
        raise SystemExit("the tournament did not finish")
    return run


def compare(way: Way, folder: Path) -> None:
    """Plays the same tournament with and without watchers, each going first in every other turn."""
    slowdowns = []
    for turn in range(TURNS):
        order = [0, WATCHERS] if turn % 2 else [WATCHERS, 0]
        runs = {watchers: play(way, folder / f"{turn}-{watchers}.db", watchers) for watchers in order}
        alone, watched = runs[0], runs[WATCHERS]
        slowdowns.append(
            (
                watched.seconds_without_clients() / alone.seconds_without_clients() - 1,
                watched.server_cpu_seconds / alone.server_cpu_seconds - 1,
                watched.wall_seconds / alone.wall_seconds - 1,
            )
        )
        print(
            f"{MATCHES:,} matches: "
            f"alone {alone.wall_seconds:.1f} s and {alone.server_cpu_seconds:.1f} CPU-s; "
            f"watched {watched.wall_seconds:.1f} s and {watched.server_cpu_seconds:.1f} CPU-s, "
            f"plus {watched.client_cpu_seconds:.1f} CPU-s of the clients, "
            f"each sent at least {watched.fewest_updates / watched.wall_seconds:.1f} updates a second",
            flush=True,
        )
    labels = ["time, less the clients' CPU", "CPU time of the server and agents", "time, clients included"]
    for label, values in zip(labels, zip(*slowdowns, strict=True), strict=True):
        print(f"{label}: median {statistics.median(values):+.1%}, {min(values):+.1%} to {max(values):+.1%}")


def arena(folder: Path) -> None:
    compare(Way(["arena", "serve"], create_over_grpc, watch_over_grpc), folder)


def web(folder: Path) -> None:
    compare(Way(["web"], create_as_a_page, watch_as_a_page), folder)


if __name__ == "__main__":
    main(__doc__, arena, web)
