"""Seeded play, for tests that need many positions."""

import random
from collections.abc import Iterator
from typing import Any

import boneyard_dominoes as bd
import numpy as np
import pytest
from numpy.typing import NDArray

every_rule_set = pytest.mark.parametrize("rules", bd.RULE_SETS)


def choices(rules: str, count: int) -> Iterator[bd.State]:
    """The first choices of random matches, one after another."""
    generator, state = random.Random(1), bd.State(rules, seed=0)
    for number in range(1, count + 1):
        while state.is_over:
            is_last = state.match_winner is not None
            state = (
                bd.State(rules, seed=number + generator.getrandbits(32)) if is_last else state.next_round()
            )
        yield state.copy()
        state.play(generator.randrange(len(state.moves)))


def legal(masks: NDArray[Any], generator: np.random.Generator) -> Any:
    """A random action that a mask allows, or one for each of a batch of masks."""
    return ((1 + generator.random(masks.shape)) * masks).argmax(axis=-1)
