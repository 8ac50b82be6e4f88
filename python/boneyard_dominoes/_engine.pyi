from collections.abc import Sequence
from typing import Any, ClassVar, Self, SupportsIndex, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "Environment",
    "State",
    "action_of",
    "actions",
    "encode",
    "layout",
    "move_index",
    "rollouts",
    "rule_sets",
    "sample",
    "seats",
]

_Hands: TypeAlias = Sequence[Sequence[int]] | None
_Arrays: TypeAlias = tuple[NDArray[np.float32], NDArray[np.bool_], NDArray[np.int64]]

@final
class State:
    """One round with nothing hidden, stopped at a choice or at its end. It pickles and compares."""

    __hash__: ClassVar[None]  # type: ignore[assignment]

    def __new__(
        cls,
        rules: str = "burrinho",
        *,
        seed: int | None = None,
        hands: _Hands = None,
        stock: Sequence[int] | None = None,
    ) -> Self: ...
    @property
    def rules(self) -> str:
        """The rule set, with any options."""
    @property
    def seat(self) -> int | None:
        """The seat that must choose; None once the round is over. Its side is the seat modulo 2."""
    @property
    def moves(self) -> list[tuple[int, int]]:
        """The tile and the end of each legal move, in an observation's order. The tile 6-1 is 61."""
    @property
    def hands(self) -> list[list[int]]:
        """Each seat's tiles, in the order received."""
    @property
    def stock(self) -> list[int]:
        """The tiles that nobody has received, in drawing order."""
    @property
    def ends(self) -> list[int]:
        """The number that each open end shows."""
    @property
    def scores(self) -> tuple[int, int]:
        """The match's score by side, with all that this round has changed."""
    @property
    def is_over(self) -> bool:
        """Whether the round is over."""
    @property
    def round_winner(self) -> int | None:
        """The side that won the round, or None."""
    @property
    def match_winner(self) -> int | None:
        """The side that has won the match, or None."""
    def play(self, move_index: SupportsIndex) -> None:
        """Makes the move at this index of `moves`, and plays on to the next choice or the round's end."""
    def observation(self) -> dict[str, Any]:
        """Returns what the seat that must choose knows, as the dict that a `stdio:` agent reads."""
    def next_round(self, *, hands: _Hands = None, stock: Sequence[int] | None = None) -> State:
        """Returns the round after this one, which must be over: shuffled, or dealt as given."""
    def copy(self) -> State:
        """Returns a copy that plays on by itself."""
    def __eq__(self, other: object, /) -> bool: ...
    def __setstate__(self, pickled: object, /) -> None: ...
    def __copy__(self) -> State: ...
    def __deepcopy__(self, _memo: object, /) -> State: ...

@final
class Environment:
    def __new__(cls, rules: str, count: int, opponent: str | None, reward: str) -> Self: ...
    def reset(self, places: Sequence[int], seeds: Sequence[int | None]) -> None: ...
    def step(
        self, actions: NDArray[np.int64], restarts: bool
    ) -> tuple[_Arrays, NDArray[np.float32], NDArray[np.bool_]]: ...
    def observe(self, places: Sequence[int]) -> _Arrays: ...
    def tensor(self, seat: int) -> NDArray[np.float32]: ...
    def sample_actions(self) -> NDArray[np.int64]: ...

def sample(observation: object, count: int = 1, *, seed: int | None = None) -> list[State]:
    """Returns whole rounds that agree with all that the observation's seat has seen."""

def encode(observation: object) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Returns the tensor and the action mask that an environment gives in this position."""

def move_index(observation: object, action: SupportsIndex) -> int:
    """Returns the index of the move that an action stands for, which is what an agent answers."""

def action_of(observation: object, move_index: SupportsIndex) -> int:
    """Returns the action that stands for the move at this index."""

def actions(rules: str) -> list[tuple[int, int]]:
    """Returns the tile and the end of each action, by its id."""

def rollouts(
    position: object, count: int, policy: str, opponent: str, until: str, seed: int | None
) -> tuple[NDArray[np.int8], NDArray[np.int32]]: ...
def layout(rules: str) -> list[tuple[str, list[int]]]: ...
def seats(rules: str) -> int: ...
def rule_sets() -> list[str]: ...
