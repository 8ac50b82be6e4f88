"""What the relay and the sandbox cost a Python script, through the release binary.

cargo build --release
pip install -r benches/requirements.txt
python benches/scripts.py {decisions,start}
"""

import contextlib
import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

from harness import BINARY, ROOT, main, measure, show

# The system's Python, which is the one that a sandbox has.
AGENT = "stdio:/usr/bin/python3 heavy.py"
OPTIONS: dict[str, list[str]] = {"without the sandbox": [], "in the sandbox": ["--sandbox"]}


def bot_folder(folder: Path) -> Path:
    (folder / "bot").mkdir()
    shutil.copy(ROOT / "tests/bots/heavy.py", folder / "bot")
    return folder / "bot"


def decisions(folder: Path) -> None:
    """The clock covers the whole command, start-up and the opponent included. The two take five turns."""
    rates: dict[str, list[float]] = {how: [] for how in OPTIONS}
    with contextlib.chdir(bot_folder(folder)):
        for turn in range(5):
            for how, options in OPTIONS.items():
                store = folder / f"{turn} {how}.db"
                cost = measure(store, "run", AGENT, "h2", "--matches", "5000", "--seed", "1", *options)
                [row] = (row for row in show(store)["standings"] if row["agent"] == "heavy")
                if any(row["faults"].values()):
                    raise SystemExit(f"the script forfeited {how}")
                rates[how].append(row["decisions"] / cost.wall_seconds)
    for how, each in rates.items():
        print(f"{how}: {median(each):,.0f} decisions a second")
    loss = median(1 - inside / outside for outside, inside in zip(*rates.values(), strict=True))
    print(f"the sandbox costs {loss:.1%}")


def start(folder: Path) -> None:
    """From typing `agent serve` until it listens, with the one trial of a sandbox that a command makes."""
    bot = bot_folder(folder)
    for how, options in OPTIONS.items():
        times = []
        for _ in range(30):
            started = time.monotonic()
            command: list[str | Path] = [BINARY, "agent", "serve", AGENT, *options]
            with subprocess.Popen(command, cwd=bot, stdout=subprocess.PIPE) as server:
                line = server.stdout.readline() if server.stdout else b""
                times.append(1000 * (time.monotonic() - started))
                server.terminate()
            if not line.startswith(b"listening on"):
                raise SystemExit(f"the script did not start {how}")
        print(f"{how}: median {median(times):.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    main(__doc__, decisions, start)
