"""The two example bots, as docs/training.md runs them: through a real arena."""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import boneyard_dominoes as bd
import numpy as np
import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def command(script: str, *arguments: str | Path) -> list[str]:
    return [sys.executable, str(EXAMPLES / script), *map(str, arguments)]


def wins(binary: Path, folder: Path, bot: list[str], opponent: str, matches: int, *options: str) -> int:
    """Plays a tournament, in which the bot must have no fault."""
    arena: list[str | Path] = [binary, "arena", "--db", folder / "store.db"]
    agents = [f"a=stdio:{shlex.join(bot)}", f"b={opponent}"]
    settings = ["--matches", str(matches), "--seed", "1", "--move-time", "1m", *options]
    subprocess.run([*arena, "run", *agents, *settings], check=True)
    result: Any = json.loads(subprocess.check_output([*arena, "show", "1", "--json"]))
    [row] = (row for row in result["standings"] if row["agent"] == "a")
    assert not any(row["faults"].values())
    assert row["decisions"] > 0
    [pairing] = result["pairings"]
    return round(float(pairing["win_rate_a"]) * matches)


@pytest.fixture(scope="module")
def model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("model") / "my policy"
    subprocess.run(command("train_policy.py", path, "--updates", "40"), check=True)
    return path


def test_the_search_bot_beats_blocker(binary: Path, tmp_path: Path) -> None:
    assert wins(binary, tmp_path, command("search_bot.py"), "blocker", 12) >= 9


@pytest.mark.parametrize("rules", ["fives:target=30", "cuban:target=30"])
def test_the_search_bot_plays_with_four_ends_or_four_seats(binary: Path, tmp_path: Path, rules: str) -> None:
    assert wins(binary, tmp_path, command("search_bot.py"), "random", 6, "--rules", rules) >= 1


def test_a_briefly_trained_policy_beats_h2(binary: Path, tmp_path: Path, model: Path) -> None:
    assert wins(binary, tmp_path, command("policy_bot.py", model), "h2", 100) >= 65


def test_training_refuses_a_file_that_it_cannot_write_before_it_starts(tmp_path: Path) -> None:
    for path in tmp_path, tmp_path / "missing" / "policy.npz":
        training = subprocess.run(command("train_policy.py", path), capture_output=True, text=True)
        assert (training.returncode, training.stdout) == (2, "")
        assert f"cannot write {path}" in training.stderr


def test_the_policy_bot_refuses_a_model_of_another_observation_version(tmp_path: Path, model: Path) -> None:
    saved = dict(np.load(model))
    assert saved["observation_version"] == bd.OBSERVATION_VERSION
    saved["observation_version"] = 0
    np.savez(tmp_path / "old.npz", **saved)
    bot = subprocess.run(
        command("policy_bot.py", tmp_path / "old.npz"), input="", capture_output=True, text=True
    )
    assert (bot.returncode, bot.stdout) == (1, "")
    assert "is for observation version 0" in bot.stderr
