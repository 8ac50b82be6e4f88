"""A match with an agent for each seat, as a PettingZoo environment."""

from typing import Any, Literal, SupportsIndex

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import OrderEnforcingWrapper

from . import _engine, _layout

Observation = dict[str, NDArray[Any]]
Action = SupportsIndex | None


def pettingzoo_env(
    rules: str = "burrinho", *, reward: Literal["match", "points"] = "match"
) -> AECEnv[str, Observation, Action]:
    """Returns a turn-based PettingZoo environment, whose agents are `player_0` and on, by seat.

    An observation is a dict of `VectorEnv`'s tensor, as "observation", and the "action_mask". An agent is
    selected only when it has a choice. Partners get the same reward, and the other side its negative.
    """
    return OrderedSeats(rules, reward)


class OrderedSeats(OrderEnforcingWrapper[str, Observation, Action], EzPickle):
    """The wrapper is what pickles, so that a copy knows that it has not been reset."""

    def __init__(self, rules: str, reward: str) -> None:
        super().__init__(Seats(rules, reward))
        EzPickle.__init__(self, rules, reward)


class Seats(AECEnv[str, Observation, Action]):
    def __init__(self, rules: str, reward: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._match = _engine.Environment(rules, 1, None, reward)
        self.metadata = {
            "name": f"boneyard_dominoes_v{_layout.OBSERVATION_VERSION}",
            "render_modes": [],
            "is_parallelizable": False,
        }
        self.render_mode = None
        self.possible_agents = [f"player_{seat}" for seat in range(_engine.seats(rules))]
        self.action_spaces = {agent: _layout.action_space(rules) for agent in self.possible_agents}
        mask = (len(_engine.actions(rules)),)
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                {
                    "observation": _layout.observation_space(rules),
                    "action_mask": spaces.Box(0, 1, mask, np.int8),
                }
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._match.reset([0], [seed])
        self._is_over = False
        self._skip_agent_selection = None  # type: ignore[assignment]
        self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos = {agent: {} for agent in self.agents}
        self._select(*self._match.observe([0])[1:])

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        has_the_move = seat == self._seat and not self._is_over
        return {
            "observation": self._match.tensor(seat),
            "action_mask": (self._mask & has_the_move).view(np.int8),
        }

    def step(self, action: Action) -> None:
        if self._is_over:
            return self._was_dead_step(action)
        (_, masks, seats), rewards, terminated = self._match.step(_layout.checked_actions(action, ()), False)
        gain, side, self._is_over = float(rewards[0]), self._seat % 2, bool(terminated[0])
        self._cumulative_rewards[self.agent_selection] = 0.0
        self.rewards = {
            agent: gain if seat % 2 == side else 0.0 - gain for seat, agent in enumerate(self.agents)
        }
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, self._is_over)
        self._select(masks, seats)

    def _select(self, masks: NDArray[np.bool_], seats: NDArray[np.int64]) -> None:
        self._mask, self._seat = masks[0], int(seats[0])
        self.agent_selection = self.agents[self._seat]
