"""An observation is taken in every form in which an agent gets one, and a wrong one is refused."""

import importlib
import pickle
import random
import subprocess
from pathlib import Path
from typing import Any

import boneyard_dominoes as bd
import pytest
from google.protobuf.json_format import MessageToDict, ParseDict
from numpy.testing import assert_equal
from playing import choices, every_rule_set


@pytest.fixture(scope="module")
def kit(binary: Path, tmp_path_factory: pytest.TempPathFactory) -> Any:
    project = tmp_path_factory.mktemp("kit") / "new_bot"
    subprocess.run([binary, "agent", "new", "python", project], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(project / "src")
        return importlib.import_module("new_bot.kit")


@every_rule_set
def test_every_form_of_an_observation_gives_the_same(kit: Any, rules: str) -> None:
    for state in choices(rules, 40):
        seen = state.observation()
        message = ParseDict(seen, kit.contracts.Observation())
        camel_case = MessageToDict(message)
        assert "moveTiles" in camel_case and isinstance(camel_case["random"], str)
        numbered = MessageToDict(message, use_integers_for_enums=True)
        wrapped = kit.Observation.from_dict(seen)
        for form in message, camel_case, numbered, wrapped, wrapped.to_dict(), seen | {"new_field": 1}:
            assert_equal(bd.encode(form), bd.encode(seen))
            assert bd.sample(form)[0].observation() == seen
            assert bd.move_index(form, bd.action_of(form, 1)) == 1
            assert_equal(bd.rollouts(form, 2, seed=1).points, bd.rollouts(seen, 2, seed=1).points)


@pytest.mark.parametrize("wrong", [None, "{}", b"", 7, [1], bd.State(seed=1)])
def test_what_is_no_observation_is_a_type_error(wrong: object) -> None:
    with pytest.raises(TypeError, match="an observation is a dict"):
        bd.encode(wrong)


def test_a_wrong_field_is_named() -> None:
    seen = bd.State("block", seed=1).observation()
    for wrong, message in [
        ({"observation": seen}, 'has no "rules"'),
        (seen | {"hand": ["6-1"]}, "hand"),
        (seen | {"ends": 5}, "ends"),
        (seen | {"seat": -1}, "seat"),
        (seen | {"random": "many"}, "random"),
        (seen | {"rules": seen["rules"] | {"name": "chess"}}, "chess"),
    ]:
        with pytest.raises(ValueError, match=message):
            bd.encode(wrong)


def test_an_action_or_a_move_that_is_not_legal_is_refused() -> None:
    seen = bd.State("block", seed=1).observation()
    with pytest.raises(ValueError, match="is not legal; the legal ones are"):
        bd.move_index(seen, bd.encode(seen)[1].argmin())
    for index in -1, len(seen["move_tiles"]):
        with pytest.raises(ValueError, match=f"there is no move {index}"):
            bd.action_of(seen, index)


def damaged(value: Any, generator: random.Random) -> Any:
    """The value with one thing changed, most often to something that is nearly right."""
    if generator.random() < 0.05:
        return generator.choice([None, "", 1.5, -1, 2**64, [], {}, [[]], [0] * 2000])
    if isinstance(value, dict) and value:
        key = generator.choice(list(value))
        return value | {key: damaged(value[key], generator)}
    if isinstance(value, list) and value:
        at = generator.randrange(len(value))
        before, item, after = value[:at], value[at], value[at + 1 :]
        middle = generator.choice([[], [item, item], [damaged(item, generator)], [generator.choice(value)]])
        return generator.choice([before + middle + after, before + after + middle])
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return generator.choice([value - 1, value + 1, 0, generator.randrange(100), 255, 2**31, 2**32 - 1])
    return generator.choice([*bd.RULE_SETS, "ACTION_PLAY", "ACTION_DRAW", "ACTION_PASS", "DRAWING_NEVER"])


@every_rule_set
def test_a_damaged_observation_is_refused_or_used_but_never_panics(rules: str) -> None:
    generator, used, refused = random.Random(1), 0, 0
    for state in choices(rules, 200):
        for _ in range(25):
            seen = state.observation()
            for _ in range(generator.randint(1, 2)):
                seen = damaged(seen, generator)
            try:
                tensor, _ = bd.encode(seen)
                assert tensor.min() >= 0 and tensor.max() <= 1, seen
                [sampled] = bd.sample(seen, seed=1)
                bd.rollouts(seen, 1, opponent="h2", seed=1)
            except (TypeError, ValueError):
                refused += 1
            else:
                assert_equal(bd.encode(sampled.observation())[0], tensor)
                assert pickle.loads(pickle.dumps(sampled)) == sampled
                used += 1
    assert used > 100 and refused > 100
