"""One match at a time, as a Gymnasium environment."""

from typing import Any, Literal, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from . import _layout
from ._engine import Environment


class Env(gymnasium.Env[NDArray[np.float32], Any], EzPickle):
    """One of `VectorEnv`'s environments, with its arguments, for libraries that do their own batching.

    `info["action_mask"]` is of int8, as `action_space.sample` wants it.
    """

    def __init__(
        self,
        rules: str = "burrinho",
        opponent: str | None = None,
        *,
        reward: Literal["match", "points"] = "match",
    ) -> None:
        EzPickle.__init__(self, rules, opponent, reward=reward)
        self._match = Environment(rules, 1, opponent, reward)
        self._has_been_reset = False
        self.rules = rules
        self.metadata = {"render_modes": [], "observation_version": _layout.OBSERVATION_VERSION}
        self.observation_space = _layout.observation_space(rules)
        self.action_space = _layout.action_space(rules)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        """Starts a match: from the seed, or else the next of its stream."""
        self._match.reset([0], [seed])
        super().reset(seed=None if seed is None else int(seed))
        self._has_been_reset = True
        return _first(*self._match.observe([0]))

    def step(self, action: SupportsIndex) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        """Takes an action. An illegal one raises ValueError, and changes nothing."""
        if not self._has_been_reset:
            raise ResetNeeded("call reset before step")
        arrays, rewards, terminated = self._match.step(_layout.checked_actions(action, ()), False)
        observation, info = _first(*arrays)
        return observation, float(rewards[0]), bool(terminated[0]), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns whether each action is legal, under the name that sb3-contrib looks for."""
        return self._match.observe([0])[1].reshape(-1)


def _first(
    observations: NDArray[np.float32], masks: NDArray[np.bool_], seats: NDArray[np.int64]
) -> tuple[NDArray[np.float32], dict[str, Any]]:
    return observations[0], {"action_mask": masks[0].view(np.int8), "seat": int(seats[0])}
