"""Running the `boneyard` that is first in PATH."""

import json
import shlex
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any


def boneyard(line: str, folder: Path = Path("/")) -> str:
    """By default it runs in the root folder, so that no stored command names a folder of this machine."""
    done = subprocess.run(["boneyard", *shlex.split(line)], cwd=folder, capture_output=True, text=True)
    # Some are meant to end with a failed check or an incomplete answer.
    if not (done.returncode in (0, 3) or done.returncode == 1 and done.stdout):
        sys.exit(f"{line}: {done.stderr}")
    return done.stdout


@contextmanager
def started(line: str, stderr: int | None = None) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(
        shlex.split(line), cwd="/", stdout=subprocess.PIPE, stderr=stderr, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def served(line: str) -> Iterator[str]:
    """Gives the server's URL."""
    with started(f"boneyard {line} --listen 127.0.0.1:0") as server:
        yield announced(server, server.stdout)


def announced(process: subprocess.Popen[str], output: IO[str] | None) -> str:
    """The URL of the address that ends the next line that it prints."""
    assert output
    words = output.readline().split()
    if not words:
        sys.exit(f"{process.args!r} did not start")
    return f"http://{words[-1]}"


@contextmanager
def broker(folder: Path) -> Iterator[str]:
    """Gives the URL of a NATS server."""
    line = f"nats-server -js -a 127.0.0.1 -p -1 -l /dev/null -sd {folder} --ports_file_dir {folder}"
    with started(line) as server:
        ports = folder / f"nats-server_{server.pid}.ports"
        while not (ports.exists() and ports.read_text()):
            if server.poll() is not None:
                sys.exit("nats-server did not start")
            time.sleep(0.1)
        yield json.loads(ports.read_text())["nats"][0]


def call(pages: str, method: str, token: str = "", **request: Any) -> Any:
    """Calls the Arena service through the pages' server."""
    url = f"{pages}/api/boneyard.arena.v1.ArenaService/{method}"
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with urllib.request.urlopen(urllib.request.Request(url, json.dumps(request).encode(), headers)) as answer:
        return json.load(answer)
