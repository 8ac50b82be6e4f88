"""The names and labels of each process's metrics."""

import re
import subprocess
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from .commands import announced, boneyard, broker, started

# Each process, and a command that calls it, since some series appear with their first call.
PROCESSES = {
    "arena serve": "arena run h1 h2 --matches 1 --arena URL",
    "arena serve --nats NATS": "arena list --arena URL",
    "arena worker --nats NATS": "",
    "pegs serve": "pegs solve --board cross --solver URL",
    "agent serve h1": "agent check URL --rules block",
    "web": "",
}


def names(scratch: Path) -> Iterator[str]:
    with broker(scratch) as nats:
        for command, caller in PROCESSES.items():
            listen = "" if "worker" in command else "--listen 127.0.0.1:0"
            line = f"boneyard {command.replace('NATS', nats)} {listen} --metrics-listen 127.0.0.1:0"
            with started(line, stderr=subprocess.PIPE) as process:
                metrics, url = announced(process, process.stderr), announced(process, process.stdout)
                if caller:
                    boneyard(caller.replace("URL", url))
                elif listen:
                    fetch(url)
                yield f"{command}\t{caller}\t{' '.join(series(fetch(f'{metrics}/metrics')))}"


def fetch(url: str) -> str:
    with urllib.request.urlopen(url) as answer:
        return str(answer.read().decode())


def series(text: str) -> list[str]:
    """Without their labels' values, as in `boneyard_faults_total{kind}`."""
    samples = (line.rpartition(" ")[0] for line in text.splitlines() if not line.startswith("#"))
    return sorted({re.sub(r'="[^"]*"', "", sample) for sample in samples})
