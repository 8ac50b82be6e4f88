"""Proving the fewest moves on the larger boards, as whole commands. Give `--binary` to compare another build.

cargo build --release
python benches/fewest_moves.py {european,diamond41}
"""

import json
import os
import subprocess
import time
from pathlib import Path

from harness import BINARY, main


def prove(board: str) -> None:
    options = ["--board", board, "--fewest-moves", "--deadline", "10m", "--max-memory", "16GiB", "--json"]
    started = time.monotonic()
    with subprocess.Popen([BINARY, "pegs", "solve", *options], stdout=subprocess.PIPE) as command:
        assert command.stdout
        answer = json.load(command.stdout)
        _, _, usage = os.wait4(command.pid, 0)
    verdict = "proved" if answer["optimal"] else f"not proved ({answer['stopped_by']})"
    print(
        f"{board}: {answer['moves']} moves, {verdict}, in {time.monotonic() - started:.1f} s, "
        f"{usage.ru_utime + usage.ru_stime:.1f} CPU-seconds and {usage.ru_maxrss / 1024:.0f} MiB"
    )


def european(_: Path) -> None:
    prove("european")


def diamond41(_: Path) -> None:
    prove("diamond41")


if __name__ == "__main__":
    main(__doc__, european, diamond41)
