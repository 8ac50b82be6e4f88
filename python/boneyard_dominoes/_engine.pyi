from collections.abc import Sequence
from typing import Any, Self, SupportsIndex, TypeAlias, final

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
    """One round with nothing hidden, stopped at a choice or at its end."""

    def __new__(
        cls,
        rules: str = "burrinho",
        *,
        seed: int | None = None,
        hands: _Hands = None,
        stock: Sequence[int] | None = None,
    ) -> Self: ...
    @property
    def rules(self) -> str: ...
    @property
    def seat(self) -> int | None: ...
    @property
    def moves(self) -> list[tuple[int, int]]: ...
    @property
    def hands(self) -> list[list[int]]: ...
    @property
    def stock(self) -> list[int]: ...
    @property
    def ends(self) -> list[int]: ...
    @property
    def scores(self) -> tuple[int, int]: ...
    @property
    def is_over(self) -> bool: ...
    @property
    def round_winner(self) -> int | None: ...
    @property
    def match_winner(self) -> int | None: ...
    def play(self, move_index: SupportsIndex) -> None: ...
    def observation(self) -> dict[str, Any]: ...
    def next_round(self, *, hands: _Hands = None, stock: Sequence[int] | None = None) -> State: ...
    def copy(self) -> State: ...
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
