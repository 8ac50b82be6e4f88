"""What the benchmarks share: the release binary, its costs, and their command line."""

import argparse
import contextlib
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

ROOT = Path(__file__).resolve().parent.parent
# Every benchmark has this option. It is read at once, so that all can import its value.
OPTIONS = argparse.ArgumentParser(add_help=False)
OPTIONS.add_argument(
    "--binary", type=Path, default=ROOT / "target/release/boneyard", help="(default: the release build)"
)
BINARY: Path = OPTIONS.parse_known_args()[0].binary.resolve()


@dataclass
class Cost:
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int


def children_cpu_seconds() -> float:
    """Includes the agents, since the command waits for each process that it starts."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def resident_bytes(processes: list[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def measure(store: Path, *arguments: str) -> Cost:
    """Runs one arena command, and samples the memory of it and its agents together."""
    started, cpu_before, peak = time.monotonic(), children_cpu_seconds(), 0
    command = subprocess.Popen([BINARY, "arena", "--db", store, *arguments], stdout=subprocess.DEVNULL)
    root = psutil.Process(command.pid)
    while command.poll() is None:
        peak = max(peak, resident_bytes([root, *root.children(recursive=True)]))
        with contextlib.suppress(subprocess.TimeoutExpired):
            command.wait(timeout=0.25)
    if command.returncode != 0:
        raise SystemExit(f"arena {' '.join(arguments)} ended with status {command.returncode}")
    return Cost(time.monotonic() - started, children_cpu_seconds() - cpu_before, peak)


def show(store: Path) -> Any:
    """The result of a store's first tournament."""
    return json.loads(subprocess.check_output([BINARY, "arena", "--db", store, "show", "1", "--json"]))


@contextlib.contextmanager
def serving(command: list[str], store: Path | None = None) -> Iterator[tuple[psutil.Process, str]]:
    """A server's process, and its HOST:PORT."""
    line = [str(BINARY), *command, *(["--db", str(store)] if store else []), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            first = next(iter(server.stdout or []), "")
            if not first.startswith("listening on "):
                raise SystemExit(f"{' '.join(line)} did not start")
            yield psutil.Process(server.pid), first.split()[-1]
        finally:
            server.terminate()


def install_kit(folder: Path, name: str, *packages: str, agent: Path | None = None) -> str:
    """Installs a new Python kit, with `agent` as its agent.py if given, and returns it as an entrant."""
    project, venv = folder / name, folder / "venv"
    subprocess.run([BINARY, "agent", "new", "python", project], check=True, stdout=subprocess.DEVNULL)
    if agent:
        [starter] = project.glob("src/*/agent.py")
        shutil.copy(agent, starter)
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "--quiet", project, *packages], check=True)
    return f"cmd:{venv}/bin/{name}"


def main(description: str | None, *functions: Callable[[Path], None]) -> None:
    """Runs the benchmark that the command line names, in a temporary folder."""
    benchmarks = {function.__name__: function for function in functions}
    parser = argparse.ArgumentParser(
        description=description, parents=[OPTIONS], formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("benchmark", choices=benchmarks)
    benchmark = benchmarks[parser.parse_args().benchmark]
    if not BINARY.exists():
        raise SystemExit(f"{BINARY} is missing; run `cargo build --release`")
    with tempfile.TemporaryDirectory() as folder:
        benchmark(Path(folder))
