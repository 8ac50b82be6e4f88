"""Boneyard's domino engine for Python: the rules that referee its arena, to train and to search with.

>>> env = VectorEnv("block", num_envs=4096, opponent="h2")
>>> observations, info = env.reset(seed=1)
>>> observations, rewards, terminated, truncated, info = env.step(env.sample_actions())
"""

from ._aec import pettingzoo_env
from ._engine import State, action_of, actions, encode, move_index, sample
from ._env import Env
from ._layout import OBSERVATION_VERSION, RULE_SETS, parts
from ._records import Decisions, read_decisions, replay
from ._rollouts import Rollouts, rollouts
from ._vector import VectorEnv

__all__ = [
    "OBSERVATION_VERSION",
    "RULE_SETS",
    "Decisions",
    "Env",
    "Rollouts",
    "State",
    "VectorEnv",
    "action_of",
    "actions",
    "encode",
    "move_index",
    "parts",
    "pettingzoo_env",
    "read_decisions",
    "replay",
    "rollouts",
    "sample",
]
