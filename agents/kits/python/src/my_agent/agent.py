"""The agent: the one file to edit. Load any model at the top level, where no time limit runs yet."""

from .kit import Move, Observation

NAME = "my-agent"
# Stored with the results, so change it when the play changes.
VERSION = "1"
RULE_SETS = ["burrinho", "block", "draw", "partners", "fives", "latin", "cuban", "brazilian", "jamaican"]
# The most observations in one call; 0 leaves that to the arena.
MAX_BATCH = 0


def choose(seen: Observation) -> Move:
    """Returns one of `seen.moves`: the tile whose numbers are most common in the hand, then the heaviest."""
    halves = [number for tile in seen.hand for number in tile]

    def score(move: Move) -> tuple[int, int]:
        high, low = move.tile
        return halves.count(high) + halves.count(low), high + low

    return max(seen.moves, key=score)
