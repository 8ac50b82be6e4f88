"""How strong the agents are, through the release binary. The seeds were not used in tuning.

cargo build --release
pip install -r benches/requirements.txt
python benches/agents.py {strength,home,calibration,alphabeta,knn}
"""

import functools
import json
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import grpc
import numpy as np
from google.protobuf.json_format import ParseDict
from harness import BINARY, ROOT, install_kit, main, measure, serving, show
from matplotlib.figure import Figure
from numpy.typing import NDArray

CALIBRATION_MATCHES = 1500
CALIBRATION_DECISIONS = 20_000
# gRPC looks for contracts there.
sys.path.append(str(ROOT / "proto"))


class Rate(NamedTuple):
    """Percent of matches won, with its 95% interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.1f} ({self.low:.1f} to {self.high:.1f})"


class Duel(NamedTuple):
    rate: Rate
    standings: dict[str, Any]
    cpu_seconds: float


def duel(agent: str, opponent: str, *options: str) -> Duel:
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "store.db"
        cost = measure(store, "run", f"a={agent}", f"b={opponent}", "--seed", "2026", *options)
        result = show(store)
    [pairing] = result["pairings"]
    if pairing["forfeits_a"] or pairing["forfeits_b"]:
        raise SystemExit(f"{agent} against {opponent} had forfeits")
    rate = Rate(*(100 * pairing[f"win_rate_a{part}"] for part in ("", "_low", "_high")))
    return Duel(rate, {row["agent"]: row for row in result["standings"]}, cost.cpu_seconds)


def strength(_: Path) -> None:
    """The time is the whole run's CPU, the arena's and the opponent's too, over the agent's decisions."""
    pairs = [("burrinho", "knn-plus", "h2")]
    for rules in ("burrinho", "block", "draw", "partners"):
        opponents = ("first", "random", "heavy", "knn", "h1", "h2", "blocker", "knn-plus")
        pairs += [(rules, "expert", opponent) for opponent in opponents]
    for rules, agent, opponent in pairs:
        is_close = opponent in ("blocker", "knn-plus") and rules != "burrinho"
        matches = 2000 if rules == "burrinho" and opponent in ("h2", "blocker") else 600 if is_close else 200
        print_duel(rules, agent, opponent, matches)


def print_duel(rules: str, agent: str, opponent: str, matches: int) -> None:
    result = duel(agent, opponent, "--rules", rules, "--matches", str(matches), "--move-time", "1m")
    milliseconds = 1000 * result.cpu_seconds / result.standings["a"]["decisions"]
    print(
        f"{rules}, {matches} matches: {agent} v {opponent} {result.rate}, {milliseconds:.2f} ms", flush=True
    )


def home(_: Path) -> None:
    """As `strength`, in the other five rule sets. `knn-plus` is in no model of `expert`'s."""
    for rules, matches in {
        "cuban": 2000,
        "brazilian": 800,
        "fives": 800,
        "latin": 200,
        "jamaican": 80,
    }.items():
        print_duel(rules, "expert", "blocker", matches)
        print_duel(rules, "expert", "knn-plus", matches // 2)


def calibration(folder: Path) -> None:
    """Writes docs/calibration.svg.

    A match's decisions share its result, so they are taken from many matches, a few from each.
    """
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    for axes, rules in zip(figure.subplots(1, 3, sharey=True), ("block", "fives", "partners"), strict=True):
        chances, won = judged_decisions(folder / f"{rules}.db", rules)
        tenths = np.minimum(chances * 10, 9).astype(int)
        said, found = (100 * np.bincount(tenths, of) / np.bincount(tenths) for of in (chances, won))
        gaps = " ".join(f"{gap:+.1f}" for gap in found - said)
        print(
            f"{rules}, {len(won)} decisions, at least {np.bincount(tenths).min()} a tenth: {gaps}", flush=True
        )
        axes.fill_between([0, 100], [-5, 95], [5, 105], color="0.9", label="within 5 points")
        axes.plot(said, found, "o-", label="a tenth of the chances")
        axes.set(title=rules, xlabel="chance given, %", xlim=(0, 100), ylim=(0, 100))
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set(ylabel="% of matches won")
    figure.axes[0].legend(frameon=False)
    figure.savefig(ROOT / "docs/calibration.svg", metadata={"Date": None})


def judged_decisions(store: Path, rules: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For decisions of `expert` against itself: the advised chance of its move, and 1 if its side won."""
    options = ["--rules", rules, "--matches", str(CALIBRATION_MATCHES), "--seed", "2026", "--move-time", "1m"]
    measure(store, "run", "a=expert", "b=expert", *options)
    export: list[str | Path] = [BINARY, "arena", "--db", store, "export", "1", "--decisions"]
    lines = random.Random(2026).sample(subprocess.check_output(export).splitlines(), CALIBRATION_DECISIONS)
    decisions = [json.loads(line) for line in lines]
    with serving(["agent", "serve", "expert"]) as (_, address), grpc.insecure_channel(address) as channel:
        messages, services = grpc.protos_and_services("boneyard/advice/v1/advice.proto")
        adviser = services.AdviceServiceStub(channel)

        def chance(decision: dict[str, Any]) -> float:
            request = ParseDict({"observations": [decision["observation"]]}, messages.AdviseRequest())
            return float(adviser.Advise(request).advice[0].win_chances[decision["move_index"]])

        with ThreadPoolExecutor(os.cpu_count()) as threads:
            chances = list(threads.map(chance, decisions))
    won = [decision["match_winner"] == decision["observation"]["seat"] % 2 for decision in decisions]
    return np.array(chances), np.array(won, float)


def alphabeta(folder: Path) -> None:
    bot = install_kit(folder, "my-agent", "dominoes==6.1.0", agent=ROOT / "examples/alphabeta_agent.py")
    options = ["--rules", "partners", "--matches", "150", "--move-time", "5m"]
    result = duel("expert", bot, *options)
    ours, theirs = (result.standings[name]["mean_think_ms"] for name in "ab")
    print(f"expert v alphabeta {result.rate}; {ours:.2f} ms a decision against {theirs:.1f} ms")


def knn(folder: Path) -> None:
    """Writes docs/knn.svg."""

    @functools.cache
    def against_h2(agent: str) -> Rate:
        rate = duel(agent, "h2", "--matches", "500", "--move-time", "1m").rate
        print(f"{agent.replace(f'{folder}/', '')}: {rate}", flush=True)
        return rate

    def papers(k: int, matches: int) -> str:
        data = folder / f"{matches}.csv"
        if not data.exists():
            subprocess.run([BINARY, "agent", "train", "--matches", str(matches), "--out", data], check=True)
        return f"knn:k={k},data={data}"

    figure = Figure(figsize=(10, 3.4), layout="constrained")
    by_k, by_data, by_features = figure.subplots(1, 3, sharey=True)
    for axes, label, settings in [
        (by_k, "k, with 2,000 matches of data", {k: (k, 2000) for k in (1, 10, 100, 1000, 10000)}),
        (by_data, "matches of data, with k = 1,000", {n: (1000, n) for n in (20, 200, 2000, 20000)}),
    ]:
        plus = [against_h2(f"knn-plus:k={k},matches={matches}") for k, matches in settings.values()]
        # The paper's features spread so evenly that a search among millions of rows takes too long.
        paper = [against_h2(papers(k, matches)) for k, matches in settings.values() if matches <= 2000]
        for name, rates, style in [("knn-plus", plus, "o-"), ("knn, the paper's features", paper, "s--")]:
            axes.errorbar(
                list(settings)[: len(rates)],
                [rate.mean for rate in rates],
                errors(rates),
                fmt=style,
                label=name,
            )
        axes.set(xscale="log", xlabel=label)

    groups = ["sizes", "own", "unseen", "shape", "lacks"]
    rates = [against_h2("knn-plus:features=" + "+".join(groups[:count])) for count in range(1, 6)]
    names = [groups[0], *(f"+{group}" for group in groups[1:])]
    by_features.errorbar(names, [rate.mean for rate in rates], errors(rates), fmt="o-")
    by_features.set(xlabel="features, added in turn")

    chance = against_h2("random").mean
    for axes in (by_k, by_data, by_features):
        axes.axhline(chance, color="grey", linestyle=":", label="random")
        axes.spines[["top", "right"]].set_visible(False)
    by_k.set(ylim=(0, 100), ylabel="% of matches won against h2")
    figure.legend(*by_k.get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(ROOT / "docs/knn.svg", metadata={"Date": None})


def errors(rates: list[Rate]) -> list[list[float]]:
    return [[rate.mean - rate.low for rate in rates], [rate.high - rate.mean for rate in rates]]


if __name__ == "__main__":
    main(__doc__, strength, home, calibration, alphabeta, knn)
