"""A domino agent for Boneyard. It reads an observation a line, and prints a move's index a line."""

import json
import sys
from typing import Any

NAME = "my-agent"
# Stored with the results, so change it when the play changes.
VERSION = "1"
RULE_SETS = ["burrinho", "block", "draw", "partners", "fives", "latin", "cuban", "brazilian", "jamaican"]
# The most observations that share one time limit; 0 leaves that to the arena.
MAX_BATCH = 0


def choose(seen: dict[str, Any]) -> int:
    """Returns an index into `seen["move_tiles"]`. README.md describes what `seen` holds.

    This is `h1`: the tile whose numbers are the most common in the hand, then the heaviest, then the first.
    """
    # A tile's digits are its halves: 61 is 6-1.
    halves = [number for tile in seen["hand"] for number in divmod(tile, 10)]

    def score(index: int) -> tuple[int, int]:
        high, low = divmod(seen["move_tiles"][index], 10)
        return halves.count(high) + halves.count(low), high + low

    return max(range(len(seen["move_tiles"])), key=score)


def main() -> None:
    # Standard output is for answers alone, so from here on a plain `print` goes to the log.
    answers, sys.stdout = sys.stdout, sys.stderr
    description = {"name": NAME, "version": VERSION, "rule_sets": RULE_SETS, "max_batch": MAX_BATCH}
    print(json.dumps(description), file=answers, flush=True)
    for line in sys.stdin:
        print(choose(json.loads(line)), file=answers, flush=True)


if __name__ == "__main__":
    main()
