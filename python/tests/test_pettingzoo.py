"""`pettingzoo_env`."""

import copy
import pickle
from collections.abc import Callable
from typing import Any, Literal

import boneyard_dominoes as bd
import numpy as np
import pytest
from numpy.testing import assert_equal
from pettingzoo.test import api_test, seed_test
from playing import every_rule_set, legal


# It exempts only its own games, by name, from its advice against observations with a mask.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")
@every_rule_set
def test_pettingzoos_api_test_passes(rules: str) -> None:
    env = bd.pettingzoo_env(rules)
    for seed, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seed)
    api_test(env, num_cycles=1000)


@every_rule_set
def test_pettingzoos_seed_test_passes(rules: str) -> None:
    seed_test(lambda: bd.pettingzoo_env(rules))


@pytest.mark.parametrize("rules", ["fives", "partners"])
@pytest.mark.parametrize("reward", ["match", "points"])
def test_it_plays_as_self_play_does_and_each_agent_collects_its_sides_rewards(
    rules: str, reward: Literal["match", "points"]
) -> None:
    env: Any = bd.pettingzoo_env(rules, reward=reward)
    single, generator = bd.Env(rules, reward=reward), np.random.default_rng(1)
    env.reset(seed=1)
    tensor, info = single.reset(seed=1)
    collected, of_side_0 = dict.fromkeys(env.agents, 0.0), 0.0
    for agent in env.agent_iter():
        seen, gain, terminated, _, _ = env.last()
        collected[agent] += gain
        with_moves = [other for other in env.agents if env.observe(other)["action_mask"].any()]
        assert with_moves == ([] if terminated else [f"player_{info['seat']}"])
        if terminated:
            env.step(None)
            continue
        assert_equal(seen, {"observation": tensor, "action_mask": info["action_mask"]})
        action, sign = legal(seen["action_mask"], generator), (-1) ** info["seat"]
        env.step(action)
        tensor, gain, _, _, info = single.step(action)
        of_side_0 += sign * gain
    assert of_side_0 != 0
    assert list(collected.values()) == [of_side_0, -of_side_0] * (len(collected) // 2)


def test_a_refused_action_changes_nothing() -> None:
    env: Any = bd.pettingzoo_env("fives", reward="points")
    env.reset(seed=1)
    while not (before := env.last())[2]:
        agent, mask = env.agent_selection, before[0]["action_mask"]
        for wrong, error in [
            (mask.argmin(), ValueError),
            (112, ValueError),
            (None, TypeError),
            (0.0, TypeError),
        ]:
            with pytest.raises(error, match="action"):
                env.step(wrong)
        assert_equal((env.agent_selection, env.last()), (agent, before))
        env.step(mask.argmax())


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_the_arguments_and_needs_a_reset(clone: Callable[[Any], Any]) -> None:
    env = bd.pettingzoo_env("cuban")
    env.reset(seed=1)
    twin = clone(env)
    with pytest.raises(AssertionError, match="reset"):
        twin.step(0)
    twin.reset(seed=1)
    assert_equal(twin.last(), env.last())
