"""A bot that plays the policy which train_policy.py has learned.

python examples/train_policy.py policy.npz
boneyard arena run h2 "stdio:python examples/policy_bot.py policy.npz"

docs/training.md explains it.
"""

import argparse
import hashlib
import json
import sys
from pathlib import Path
from typing import Any

import boneyard_dominoes as bd
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Weights = dict[str, Array]

# `features` needs two ends, and an opening that is no choice.
RULES = "burrinho"
TILES, ENDS = np.array(bd.actions(RULES)).T
HIGH, LOW = np.divmod(TILES, 10)


def features(observations: Array, rows: Array, actions: Array) -> Array:
    """Returns a row of numbers for each move, which is `actions[i]` in `observations[rows[i]]`.

    A move is told by what is known of its numbers, not by which they are. So what the network learns about
    playing a 6 holds for a 2 as well.
    """
    part = bd.parts(observations, RULES)
    ends = part["ends"].argmax(axis=2)
    covered, other = ends[rows, ENDS[actions]], ends[rows, 1 - ENDS[actions]]
    opened = HIGH[actions] + LOW[actions] - covered
    # In a part with a row for each seat, 0 is this seat and 1 the opponent.
    by_number = [part["hand_counts"], part["unseen_counts"], part["lacks"][:, 1], part["exposed"][:, 1]]
    columns = [known[rows, number] for number in (covered, opened, other) for known in by_number]
    columns += [opened == covered, opened == other, (covered + opened) / 12]
    columns += [*part["hand_sizes"][rows].T, part["stock_size"][rows, 0], np.ones(len(rows))]
    return np.array(columns, np.float32).T


def score(weights: Weights, moves: Array) -> tuple[Array, Array]:
    """Returns a score for each row of features, and the hidden layer that gave it."""
    hidden = np.maximum(moves @ weights["hidden"], 0)
    return hidden @ weights["output"], hidden


def choose(weights: Weights, seen: dict[str, Any]) -> int:
    observation, mask = bd.encode(seen)
    rows, actions = np.nonzero(mask[None])
    scores, _ = score(weights, features(observation[None], rows, actions))
    return bd.move_index(seen, actions[scores.argmax()])


def main() -> None:
    parser = argparse.ArgumentParser(description="Play a trained policy as a stdio: agent.")
    parser.add_argument("model", type=Path, help="the file that train_policy.py wrote")
    model = parser.parse_args().model
    if not model.is_file():
        sys.exit(f"there is no file {model}; train_policy.py writes it")
    weights = dict(np.load(model))
    if (trained_on := weights.pop("observation_version", None)) != bd.OBSERVATION_VERSION:
        sys.exit(
            f"{model} is for observation version {trained_on}, not {bd.OBSERVATION_VERSION}; train again"
        )
    # The arena stores the version with the results, so it has to change with the model.
    version = hashlib.sha256(model.read_bytes()).hexdigest()[:12]
    print(json.dumps({"name": "policy", "version": version, "rule_sets": [RULES]}), flush=True)
    for line in sys.stdin:
        print(choose(weights, json.loads(line)), flush=True)


if __name__ == "__main__":
    main()
