"""What a release of the package has promised still holds. `scripts/freeze.py` wrote each list."""

import inspect
from functools import reduce

import boneyard_dominoes as bd
import pytest
from gymnasium.vector import AutoresetMode
from referee import ROOT

LINES = sorted(
    {line for path in ROOT.glob("tests/released/*/python.tsv") for line in path.read_text().splitlines()}
)


def test_some_release_has_the_package() -> None:
    assert "VectorEnv" in LINES


@pytest.mark.parametrize("name", [line for line in LINES if "\t" not in line])
def test_a_released_name_is_still_there(name: str) -> None:
    owner, _, member = name.partition(".")
    assert owner in bd.__all__
    if member:
        assert member in [*dir(getattr(bd, owner)), *inspect.get_annotations(getattr(bd, owner))]


@pytest.mark.parametrize(("name", "parameters"), [line.split("\t") for line in LINES if "\t" in line])
def test_a_released_call_means_the_same(name: str, parameters: str) -> None:
    released = eval(f"lambda {parameters[1:-1]}: None", {"AutoresetMode": AutoresetMode})
    then = inspect.signature(released).parameters
    now = inspect.signature(reduce(getattr, name.split("."), bd)).parameters  # type: ignore[arg-type]
    for place, old in enumerate(then.values()):
        new = now[old.name]
        assert old.default in (old.empty, new.default)
        assert new.kind == old.kind or new.kind == new.POSITIONAL_OR_KEYWORD or old.name == "self"
        assert old.kind == old.KEYWORD_ONLY or list(now).index(old.name) == place
    assert all(new.default is not new.empty for new in now.values() if new.name not in then)
