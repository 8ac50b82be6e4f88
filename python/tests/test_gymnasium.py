"""`Env` and `VectorEnv`."""

import copy
import pickle
from collections.abc import Callable
from functools import partial
from typing import Any

import boneyard_dominoes as bd
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from numpy.testing import assert_equal
from playing import choices, every_rule_set, legal

SHORT = "draw:target=20"


def played(env: bd.VectorEnv, steps: int = 30) -> list[Any]:
    return [env.step(env.sample_actions()) for _ in range(steps)]


@every_rule_set
@pytest.mark.parametrize("opponent", [None, "random"])
def test_gymnasiums_checker_passes_once_its_actions_keep_to_the_mask(
    rules: str, opponent: str | None
) -> None:
    class Masked(bd.Env):
        def step(self, action: Any) -> Any:
            allowed = np.flatnonzero(self.action_masks())
            return super().step(allowed[action % len(allowed)])

    check_env(Masked(rules, opponent), skip_render_check=True)


def by_environment(info: dict[str, Any], place: int) -> dict[str, Any]:
    """What an info says of one environment. The rest of its arrays is filling."""
    return {
        key: by_environment(value, place) if isinstance(value, dict) else value[place]
        for key, value in info.items()
        if not key.startswith("_") and info[f"_{key}"][place]
    }


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("rules", "opponent"), [(SHORT, None), ("fives:target=30", "h2"), ("latin:target=40", "random")]
)
def test_each_autoreset_mode_is_that_of_gymnasiums_own_vector(
    mode: AutoresetMode, rules: str, opponent: str | None
) -> None:
    # More than the engine moves at a time.
    count, ended = 19, 0
    ours = bd.VectorEnv(rules, count, opponent, reward="points", autoreset_mode=mode)
    theirs = SyncVectorEnv([partial(bd.Env, rules, opponent, reward="points")] * count, autoreset_mode=mode)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.metadata["autoreset_mode"] is mode
    assert_equal(ours.reset(seed=5), theirs.reset(seed=5))
    for _ in range(60):
        actions = ours.sample_actions()
        (*arrays, info), (*expected, expected_info) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, arrays, expected))
        for place in range(count):
            assert_equal(by_environment(info, place), by_environment(expected_info, place))
        terminated = np.asarray(arrays[2])
        ended += terminated.sum()
        if mode is AutoresetMode.DISABLED and terminated.any():
            assert_equal(
                ours.reset(options={"reset_mask": terminated})[0],
                theirs.reset(options={"reset_mask": terminated})[0],
            )
    assert ended > 2 * count


def test_the_step_after_a_matchs_end_ignores_its_action() -> None:
    env = bd.VectorEnv(SHORT)
    env.reset(seed=1)
    while not (step := env.step(env.sample_actions()))[2][0]:
        pass
    assert step[4]["action_mask"].all()
    _, rewards, terminated, _, info = env.step([-1])
    assert (rewards[0], terminated[0], info["action_mask"].all()) == (0, False, False)


def test_without_autoreset_a_match_that_is_over_stops_every_step() -> None:
    env, twin = (bd.VectorEnv(SHORT, 4, autoreset_mode="Disabled") for _ in range(2))
    env.reset(seed=1), twin.reset(seed=1)
    terminated = np.zeros(4, bool)
    while not terminated.any():
        actions = env.sample_actions()
        terminated, _ = env.step(actions)[2], twin.step(actions)
    with pytest.raises(RuntimeError, match=f"environment {terminated.argmax()}: its match is over"):
        env.step(env.sample_actions())
    assert_equal(
        env.reset(options={"reset_mask": terminated}), twin.reset(options={"reset_mask": terminated})
    )


def test_gymnasiums_wrappers_count_each_match() -> None:
    inner = bd.VectorEnv(SHORT, 8, "h2")
    env, lengths, ended = DictInfoToList(RecordEpisodeStatistics(inner)), np.zeros(8), 0
    env.reset(seed=1)
    for _ in range(100):
        _, rewards, terminated, _, infos = env.step(inner.sample_actions())
        lengths += 1
        for place, info in enumerate(infos):
            assert ("episode" in info) == terminated[place] and info["action_mask"].any()
            if terminated[place]:
                assert (info["episode"]["r"], info["episode"]["l"]) == (rewards[place], lengths[place])
                lengths[place], ended = -1, ended + 1
    assert ended > 16


@pytest.mark.parametrize("opponent", [None, "random", "expert:samples=2", "knn"])
def test_a_seed_repeats_everything_whatever_came_before(opponent: str | None) -> None:
    env = bd.VectorEnv(SHORT, 4, opponent)
    first = env.reset(seed=1), played(env), env.reset(), played(env)
    assert_equal((env.reset(seed=1), played(env), env.reset(), played(env)), first)
    assert not np.array_equal(first[0][0], first[2][0])


def test_each_environment_has_a_seed_of_its_own() -> None:
    env = bd.VectorEnv("block", 3)
    tensors, _ = env.reset(seed=7)
    assert len(np.unique(tensors, axis=0)) == 3
    assert_equal(env.reset(seed=[9, 8, 7])[0], tensors[::-1])
    assert_equal(env.reset(seed=np.int64(7))[0], tensors)  # type: ignore[arg-type]
    assert not np.array_equal(bd.VectorEnv("block", 3).reset()[0], bd.VectorEnv("block", 3).reset()[0])


def test_sampled_actions_are_even_and_change_no_deal() -> None:
    env = bd.VectorEnv("cuban", 1)
    _, info = env.reset(seed=1)
    actions, counts = np.unique([env.sample_actions() for _ in range(4000)], return_counts=True)
    assert_equal(actions, np.flatnonzero(info["action_mask"]))
    assert counts == pytest.approx(4000 / len(actions), rel=0.15)
    after = env.reset()
    env.reset(seed=1)
    assert_equal(env.reset(), after)


def test_arrays_that_a_step_returned_stay_as_they_were() -> None:
    env = bd.VectorEnv(SHORT, 64, autoreset_mode=AutoresetMode.SAME_STEP)
    env.reset(seed=1)
    kept, copies = [], []
    for _ in range(30):
        tensors, *_, info = env.step(env.sample_actions())
        # A view alone must keep its memory from being used again.
        kept.append((tensors[1:], info["action_mask"][1:]))
        copies.append(copy.deepcopy(kept[-1]))
    assert_equal(kept, copies)


def test_writing_to_returned_arrays_changes_no_later_step() -> None:
    env = bd.VectorEnv(SHORT, 64)
    env.reset(seed=1)
    expected = played(env)
    env.reset(seed=1)
    for step in expected:
        tensors, *_, info = found = env.step(env.sample_actions())
        assert_equal(found, step)
        tensors[:], info["action_mask"][:] = 7, True


@every_rule_set
@pytest.mark.parametrize("opponent", [None, "h2"])
def test_rewards_follow_the_score_of_the_side_that_stepped(rules: str, opponent: str | None) -> None:
    target = next(choices(rules, 1)).observation()["rules"]["target"]
    by_match, by_points = (
        bd.VectorEnv(rules, 32, opponent),
        bd.VectorEnv(rules, 32, opponent, reward="points"),
    )
    tensors, info = by_match.reset(seed=1)
    by_points.reset(seed=1)
    was_over, results = np.zeros(32, bool), set[float]()

    def leads(sides: Any) -> Any:
        own, other = np.rint(bd.parts(tensors, rules)["scores"] * target).T
        return np.where(info["seat"] % 2 == sides, own - other, other - own)

    for _ in range(400):
        actions, sides = by_match.sample_actions(), info["seat"] % 2
        before = leads(sides)
        tensors, rewards, is_over, truncated, info = by_match.step(actions)
        points, gains = by_points.step(actions)[1], np.where(was_over, 0, leads(sides) - before)
        assert np.array_equal(rewards, np.sign(leads(sides)) * is_over) and not truncated.any()
        # The tensor's scores stop at the target, which the last points can pass.
        assert np.array_equal(points[~is_over], gains[~is_over])
        assert ((points - gains) * rewards >= 0).all()
        assert not opponent or (info["seat"] % 2 == sides)[~was_over].all()
        was_over, results = is_over, results | set(rewards[is_over])
    assert results == {-1, 1}


def test_the_learner_gets_either_side_and_loses_to_a_strong_opponent() -> None:
    env = bd.VectorEnv("burrinho", 100, "expert:samples=0")
    _, info = env.reset(seed=1)
    assert 35 < info["seat"].sum() < 65
    rewards = np.array([step[1] for step in played(env, 100)])
    assert (rewards < 0).sum() > 5 * (rewards > 0).sum()


WRONG_STEPS: list[tuple[Callable[[Any, Any], Any], type[Exception], str]] = [
    (
        lambda good, mask: [*good[:-1], mask[-1].argmin()],
        ValueError,
        "environment 19: action .* is not legal",
    ),
    (lambda good, mask: [*good[:-1], 56], ValueError, "there is no action 56; those of draw are 0 to 55"),
    (lambda good, mask: good - 56, ValueError, "there is no action -"),
    (lambda good, mask: good + 2**32, ValueError, "there is no action 4"),
    (lambda good, mask: [*good[:-1], 2**70], ValueError, f"there is no action {2**70}"),
    (lambda good, mask: [*good[:-1], 2**63], ValueError, f"there is no action {2**63}"),
    (lambda good, mask: np.full(20, 2**63, np.uint64), ValueError, f"there is no action {2**63}"),
    (lambda good, mask: good[1:], ValueError, r"takes 20 actions.*\(19,\)"),
    (lambda good, mask: good[:, None], ValueError, r"takes 20 actions.*\(20, 1\)"),
    (lambda good, mask: good[0], ValueError, "takes 20 actions"),
    (lambda good, mask: good.astype(float), TypeError, "an action is an integer, not float64"),
    (lambda good, mask: good.astype(str), TypeError, "an action is an integer"),
    (lambda good, mask: mask, TypeError, "an action is an integer, not bool"),
    (lambda good, mask: None, TypeError, "an action is an integer, not None"),
]
WRONG_RESETS: list[tuple[dict[str, Any], type[Exception], str]] = [
    ({"seed": -1}, ValueError, "a seed is a whole number from 0"),
    ({"seed": 2**64 - 2}, ValueError, "a seed is a whole number from 0"),
    ({"seed": 1.0}, TypeError, "a seed is a whole number or a list of them, not float"),
    ({"seed": [1, 2]}, ValueError, "2 seeds for 20 environments"),
    ({"seed": [*range(19), "x"]}, TypeError, "a seed is a whole number"),
    ({"options": {"reset_mask": [True]}}, ValueError, "reset_mask needs 20 bools"),
    ({"options": {"reset_mask": range(20)}}, ValueError, "reset_mask needs 20 bools"),
]


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_a_refused_call_leaves_the_environment_as_it_was(mode: AutoresetMode) -> None:
    env, twin = (bd.VectorEnv(SHORT, 20, "random", autoreset_mode=mode) for _ in range(2))
    _, info = env.reset(seed=1)
    twin.reset(seed=1)
    for _ in range(30):
        good, mask = env.sample_actions(), info["action_mask"]
        if not mask[-1].all():
            for spoil, error, message in WRONG_STEPS:
                with pytest.raises(error, match=message):
                    env.step(spoil(good, mask))
        for arguments, error, message in WRONG_RESETS:
            with pytest.raises(error, match=message):
                env.reset(**arguments)
        *arrays, info = env.step(good)
        assert_equal(arrays, twin.step(twin.sample_actions())[:4])


def test_actions_may_be_integers_of_any_kind() -> None:
    env = bd.VectorEnv("block", 5)
    env.reset(seed=1)
    good = env.sample_actions()
    expected = env.step(good)
    unaligned = np.frombuffer(b"\0" + good.tobytes(), np.int64, offset=1)
    for actions in good.tolist(), good.astype(np.uint8), good.astype(">i8"), good.repeat(2)[::2], unaligned:
        env.reset(seed=1)
        assert_equal(env.step(actions), expected)


def test_a_single_environment_refuses_as_a_vector_does() -> None:
    env, twin = bd.Env(SHORT, "h2"), bd.Env(SHORT, "h2")
    _, info = env.reset(seed=1)
    twin.reset(seed=1)
    env.action_space.seed(1)
    terminated = False
    while not terminated:
        assert_equal(env.action_masks(), info["action_mask"])
        good = env.action_space.sample(info["action_mask"])
        for wrong, error in [
            (info["action_mask"].argmin(), ValueError),
            ([good], ValueError),
            (1.0, TypeError),
        ]:
            with pytest.raises(error, match="action"):
                env.step(wrong)  # type: ignore[arg-type]
        _, _, terminated, _, info = step = env.step(good)
        assert_equal(step, twin.step(good))
    with pytest.raises(RuntimeError, match="its match is over; reset it first"):
        env.step(0)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"rules": "chess"}, ValueError, "chess"),
        ({"rules": "block:hand=15"}, ValueError, "hand"),
        ({"rules": None}, TypeError, "str"),
        ({"rules": "block:hand=1,target=1"}, ValueError, "hardly ever has a choice"),
        ({"num_envs": 0}, ValueError, "num_envs must be from 1 to 524288"),
        ({"num_envs": 2**19 + 1}, ValueError, "num_envs must be from 1 to 524288"),
        ({"num_envs": 2.0}, TypeError, "integer"),
        ({"opponent": "nobody"}, ValueError, "nobody"),
        ({"opponent": "expert:samples=many"}, ValueError, "samples"),
        ({"rules": "cuban", "opponent": "knn"}, ValueError, "knn does not play cuban"),
        ({"reward": "round"}, ValueError, 'reward must be "match" or "points"'),
        ({"autoreset_mode": "never"}, ValueError, "AutoresetMode"),
    ],
)
def test_wrong_arguments_are_named(arguments: dict[str, Any], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        bd.VectorEnv(**arguments)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_the_arguments_and_needs_a_reset(clone: Callable[[Any], Any]) -> None:
    envs: list[Any] = [
        bd.Env(SHORT, "h2", reward="points"),
        bd.VectorEnv(SHORT, 3, "h2", reward="points", autoreset_mode=AutoresetMode.SAME_STEP),
    ]
    for env in envs:
        first, generator = env.reset(seed=1), np.random.default_rng(1)
        twin, info = clone(env), first[1]
        with pytest.raises(ResetNeeded):
            twin.step(legal(info["action_mask"], generator))
        assert_equal(twin.reset(seed=1), first)
        terminated = False
        while not np.any(terminated):
            actions = legal(info["action_mask"], generator)
            *arrays, terminated, _, info = env.step(actions)
            assert_equal(twin.step(actions)[:3], (*arrays, terminated))


def test_environments_run_in_other_processes() -> None:
    env, ours = bd.Env(SHORT, "h2"), bd.VectorEnv(SHORT, 2, "h2")
    theirs = AsyncVectorEnv([lambda: env] * 2, context="spawn")
    try:
        assert_equal(theirs.reset(seed=1), ours.reset(seed=1))
        for _ in range(30):
            actions = ours.sample_actions()
            assert_equal(theirs.step(actions), ours.step(actions))
    finally:
        theirs.close()
