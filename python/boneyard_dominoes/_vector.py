"""Many matches at once, as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode
from numpy.typing import ArrayLike, NDArray

from . import _layout
from ._engine import Environment

Info = dict[str, Any]


class VectorEnv(gymnasium.vector.VectorEnv[NDArray[np.float32], Any, NDArray[Any]], EzPickle):
    """Matches that step together, without the GIL. An episode is a match, and a step is a choice.

    Args:
        rules: A rule set, with any options.
        num_envs: How many matches are in play.
        opponent: The built-in that plays the other side, such as "h2" or "expert:samples=20". The learner's
            side is drawn for each match. Without one, the learner chooses for every seat.
        reward: "match" gives 1 for winning the match and -1 for losing it. "points" gives the change of the
            lead at each step. Either is for the side that made the step.
        autoreset_mode: Gymnasium's rule for starting the next match.

    `info["action_mask"]` tells the legal actions, and `info["seat"]` whose view each observation is. The
    mask of a match that is over allows every action, so that a masked softmax stays finite.

    A pickle or a deep copy keeps the arguments but not the matches, so reset it.
    """

    def __init__(
        self,
        rules: str = "burrinho",
        num_envs: int = 1,
        opponent: str | None = None,
        *,
        reward: Literal["match", "points"] = "match",
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        EzPickle.__init__(self, rules, num_envs, opponent, reward=reward, autoreset_mode=autoreset_mode)
        self._mode = AutoresetMode(autoreset_mode)
        self._matches = Environment(rules, num_envs, opponent, reward)
        self._has_been_reset = False
        self.rules = rules
        self.num_envs = int(num_envs)
        self.metadata = {"autoreset_mode": self._mode, "observation_version": _layout.OBSERVATION_VERSION}
        self.single_observation_space = _layout.observation_space(rules)
        self.single_action_space = _layout.action_space(rules)
        self.observation_space = gymnasium.vector.utils.batch_space(
            self.single_observation_space, self.num_envs
        )
        self.action_space = gymnasium.vector.utils.batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], Info]:
        """Starts new matches: all, or those that `options["reset_mask"]` marks.

        With a number as the seed, environment `i` gets `seed + i`. Without a seed, each goes on with
        its stream.
        """
        if seed is None or isinstance(seed, int | np.integer):
            seeds = [None if seed is None else int(seed) + place for place in range(self.num_envs)]
        elif not isinstance(seed, Sequence | np.ndarray) or isinstance(seed, str | bytes):
            raise TypeError(f"a seed is a whole number or a list of them, not {type(seed).__name__}")
        elif len(seeds := list(seed)) != self.num_envs:
            raise ValueError(f"there are {len(seeds)} seeds for {self.num_envs} environments")
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise ValueError(
                f"reset_mask needs {self.num_envs} bools, not {mask.dtype} in the shape {mask.shape}"
            )
        places = np.flatnonzero(mask).tolist()
        self._matches.reset(places, [seeds[place] for place in places])
        super().reset(seed=seeds[0] if isinstance(seed, int | np.integer) else None)
        self._has_been_reset = True
        observations, masks, seats = self._matches.observe(range(self.num_envs))
        return observations, _present({"action_mask": masks, "seat": seats}, np.ones(self.num_envs, bool))

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_], NDArray[np.bool_], Info]:
        """Takes an action in each match. If one is illegal, it raises ValueError and takes none."""
        if not self._has_been_reset:
            raise ResetNeeded("call reset before step")
        checked = _layout.checked_actions(actions, (self.num_envs,))
        restarts = self._mode is AutoresetMode.NEXT_STEP
        (observations, masks, seats), rewards, terminated = self._matches.step(checked, restarts)
        info = _present({"action_mask": masks, "seat": seats}, np.ones(self.num_envs, bool))
        if self._mode is AutoresetMode.SAME_STEP and (places := np.flatnonzero(terminated).tolist()):
            last = np.full(self.num_envs, None)
            for place in places:
                last[place] = observations[place].copy()
            last_info = _present({"action_mask": masks.copy(), "seat": seats.copy()}, terminated)
            info |= _present({"final_obs": last, "final_info": last_info}, terminated)
            self._matches.reset(places, [None] * len(places))
            observations[places], masks[places], seats[places] = self._matches.observe(places)
        return observations, rewards, terminated, np.zeros(self.num_envs, bool), info

    def sample_actions(self) -> NDArray[np.int64]:
        """Returns a legal action for each match, chosen uniformly. A seed of `reset` repeats them."""
        return self._matches.sample_actions()


def _present(info: Info, where: NDArray[np.bool_]) -> Info:
    """Gymnasium tells under `_key` which environments have a `key`."""
    return info | {f"_{key}": where.copy() for key in info}
