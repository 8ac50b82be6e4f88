"""Benchmarks of the arena, through the release binary, with every process counted.

cargo build --release
pip install -r benches/requirements.txt
python benches/arena.py {speed,paper,scale,python}
"""

import random
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import dominoes  # type: ignore[import-untyped]
from harness import BINARY, install_kit, main, measure, show
from playwright.sync_api import sync_playwright


def tiles_played(store: Path) -> int:
    with subprocess.Popen([BINARY, "arena", "--db", store, "export", "1"], stdout=subprocess.PIPE) as export:
        tiles = sum(line.count(b'"play"') for line in export.stdout or [])
    if export.returncode != 0:
        raise SystemExit("the export failed")
    return tiles


def peer_tiles_per_cpu_second(seconds: float) -> float:
    """PyPI `dominoes`, playing at random in this process."""
    started, tiles = time.process_time(), 0
    while (spent := time.process_time() - started) < seconds:
        game = dominoes.Game.new()
        while game.result is None:
            game.make_move(*random.choice(game.valid_moves))
            tiles += 1
    return tiles / spent


def speed(folder: Path) -> None:
    """Takes turns with the peer, so that both meet the same state of the machine."""
    matches, ratios = 20_000, []
    for turn in range(5):
        store = folder / f"{turn}.db"
        cost = measure(store, "run", "h1", "h2", "--matches", str(matches))
        peer = peer_tiles_per_cpu_second(5)
        ours = tiles_played(store) / cost.cpu_seconds
        ratios.append(ours / peer)
        print(
            f"per CPU-second: {matches / cost.cpu_seconds:,.0f} matches, {ours:,.0f} tiles; "
            f"the peer {peer:,.0f} tiles; ratio {ratios[-1]:.2f}"
        )
    print(f"median ratio {statistics.median(ratios):.2f}")


def paper(folder: Path) -> None:
    for turn in range(3):
        cost = measure(folder / f"{turn}.db", "paper")
        print(f"arena paper: {cost.wall_seconds:.1f} s, {cost.cpu_seconds:.1f} CPU-seconds")


def scale(folder: Path) -> None:
    for matches in (10_000, 100_000, 1_000_000):
        store = folder / f"{matches}.db"
        cost = measure(store, "run", "h1", "h2", "--matches", str(matches))
        on_disk = sum(file.stat().st_size for file in folder.glob(f"{store.name}*") if file.is_file())
        print(
            f"{matches:>9,} matches: {cost.wall_seconds:.1f} s, {cost.cpu_seconds:.1f} CPU-seconds, "
            f"{cost.peak_bytes / 2**20:.0f} MiB, {on_disk / matches:.0f} bytes a match on disk"
        )
    print(f"its page opens in {seconds_to_open(store):.2f} s")


def seconds_to_open(store: Path) -> float:
    """From a new tab to the standings and a cell's matches, in Chromium."""
    command = [str(BINARY), "web", "--db", str(store), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as driver:
        try:
            place = next(iter(server.stdout or [])).split()[-1]
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            started = time.monotonic()
            page.goto(f"http://{place}/tournaments/1")
            page.get_by_role("button", name="h1 against h2").click()
            page.locator(".matches li").first.wait_for()
            return time.monotonic() - started
        finally:
            server.terminate()


def python(folder: Path) -> None:
    """The Python kit as `agent new` writes it. The clock covers the whole command, start-up included."""
    bot = install_kit(folder, "bot")
    for turn in range(3):
        store = folder / f"{turn}.db"
        cost = measure(store, "run", bot, "h2", "--matches", "5000")
        decisions = next(row["decisions"] for row in show(store)["standings"] if row["agent"] == "bot")
        print(f"{decisions / cost.wall_seconds:,.0f} decisions a second")


if __name__ == "__main__":
    main(__doc__, speed, paper, scale, python)
