"""Many roll-outs in one call."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _engine


# Not a tuple, so that it can gain a field without breaking code that unpacks it.
@dataclass(frozen=True, eq=False)
class Rollouts:
    """A row for each roll-out and a column for each legal move, as the side that moves first sees them."""

    results: NDArray[np.int8]
    """1 if it won, -1 if it lost, and 0 for a tied round."""
    points: NDArray[np.int32]
    """How much its lead in the match grew."""


def rollouts(
    position: object,
    count: int,
    *,
    policy: str = "random",
    opponent: str | None = None,
    until: Literal["round", "match"] = "round",
    seed: int | None = None,
) -> Rollouts:
    """Plays every legal move out `count` times, without the GIL.

    Args:
        position: An observation, whose hidden tiles are sampled anew for each row, or a `State`.
        count: The roll-outs of each move. All the moves of a row meet the same deal.
        policy: The built-in that plays on for the side that moves first. It sees only its own seat's tiles.
        opponent: The one for the other side; by default the same.
        until: Whether to stop at the end of the round or of the match.
        seed: Makes the results repeat. An observation's "random" is a good one.
    """
    return Rollouts(*_engine.rollouts(position, count, policy, opponent or policy, until, seed))
