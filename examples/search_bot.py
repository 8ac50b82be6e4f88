"""A bot that looks ahead: it plays each legal move out on many guesses of the hidden tiles.

boneyard arena run blocker "stdio:python examples/search_bot.py" --matches 100

docs/training.md explains it.
"""

import json
import sys
from typing import Any

import boneyard_dominoes as bd

DEALS = 200
# The built-in that plays on for both sides.
POLICY = "blocker"
# The observations of a batch share one time limit.
MAX_BATCH = 16


def choose(seen: dict[str, Any]) -> int:
    """Returns the index of the move that gains the most points on average, by the end of the round."""
    played = bd.rollouts(seen, DEALS, policy=POLICY, seed=seen["random"])
    return int(played.points.mean(axis=0).argmax())


def main() -> None:
    print(json.dumps({"name": "search", "rule_sets": bd.RULE_SETS, "max_batch": MAX_BATCH}), flush=True)
    for line in sys.stdin:
        print(choose(json.loads(line)), flush=True)


if __name__ == "__main__":
    main()
