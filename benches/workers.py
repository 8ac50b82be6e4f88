"""Benchmarks of distributed tournaments, through the release binary and a real nats-server.

cargo build --release
pip install -r benches/requirements.txt
python benches/workers.py {scaling,coordinator}
"""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
import psutil
from harness import BINARY, ROOT, main, measure

sys.path.append(str(ROOT / "proto"))
messages, services = grpc.protos_and_services("boneyard/agent/v1/agent.proto")


class WaitingAgent:
    """Stands for an agent whose work is elsewhere, such as on a GPU: a call takes 20 ms, and no processor."""

    def Describe(self, request: Any, context: Any) -> Any:
        return messages.DescribeResponse(name="waiting", rule_sets=["burrinho"], max_batch=4)

    def Decide(self, request: Any, context: Any) -> Any:
        time.sleep(0.02)
        return messages.DecideResponse(decisions=[{"move_index": 0} for _ in request.observations])


@contextlib.contextmanager
def running(*command: str | Path, cwd: str | None = None) -> Iterator[psutil.Process]:
    with subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield psutil.Process(process.pid)
        finally:
            process.terminate()


@contextlib.contextmanager
def cluster(
    workers: int, *worker_options: str | Path
) -> Iterator[tuple[str, psutil.Process, list[psutil.Process]]]:
    """A broker's URL, its process, and its workers, each of which runs in a folder of its own."""
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        options = ["-js", "-a", "127.0.0.1", "-p", "-1", "--store_dir", folder, "--ports_file_dir", folder]
        broker = stack.enter_context(running("nats-server", *options))
        while not (ports := "".join(file.read_text() for file in Path(folder).glob("*.ports"))):
            if broker.status() == psutil.STATUS_ZOMBIE:
                raise SystemExit("nats-server did not start")
            time.sleep(0.05)
        url = json.loads(ports)["nats"][0]
        worker: list[str | Path] = [BINARY, "arena", "worker", "--nats", url, *worker_options]
        homes = [tempfile.mkdtemp(dir=folder) for _ in range(workers)]
        yield url, broker, [stack.enter_context(running(*worker, cwd=home)) for home in homes]


def scaling(folder: Path) -> None:
    server = grpc.server(ThreadPoolExecutor(32))
    services.add_AgentServiceServicer_to_server(WaitingAgent(), server)
    agent = f"http://127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    roster = folder / "roster.toml"
    roster.write_text(f'[[agents]]\nname = "waiting"\nagent = "{agent}"')
    rates = {}
    # The first two runs take equally long, so their starts and ends weigh the same. The last is short.
    for workers, matches in [(1, 160), (8, 1280), (1, 640), (8, 640)]:
        with cluster(workers, "--roster", roster) as (url, _, _):
            arguments = ["run", "waiting", "h1", "--matches", str(matches), "--seed", "1", "--nats", url]
            rates[workers] = matches / measure(folder / f"{workers}.db", *arguments).wall_seconds
        gain = rates[workers] / rates[1]
        print(
            f"{workers} workers, {matches} matches: {rates[workers]:.2f} a second, {gain:.2f} times as fast"
        )
    server.stop(None)


def coordinator(folder: Path) -> None:
    matches = 100_000
    with cluster(2) as (url, broker, workers):
        cost = measure(folder / "store.db", "run", "h1", "h2", "--matches", str(matches), "--nats", url)
        # A worker's times include its agents' once it has waited for them.
        while any(worker.children() for worker in workers):
            time.sleep(0.05)
        for part, cpu_seconds in [
            ("the coordinator", cost.cpu_seconds),
            ("the broker", sum(broker.cpu_times()[:2])),
            ("the workers and their agents", sum(sum(worker.cpu_times()[:4]) for worker in workers)),
        ]:
            print(f"{part}: {matches / cpu_seconds:,.0f} matches per CPU-second")


if __name__ == "__main__":
    main(__doc__, scaling, coordinator)
