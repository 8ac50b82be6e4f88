"""The arrays of a rule set: their parts, and the checks of what callers pass for them."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from . import _engine

RULE_SETS: tuple[str, ...] = tuple(_engine.rule_sets())
"""The name of every rule set. Options follow a colon, as in `block:hand=5,target=150`."""

OBSERVATION_VERSION = 1
"""The version of the tensor's layout and of the actions' ids. Store it with a trained model."""


def parts(observations: ArrayLike, rules: str) -> dict[str, NDArray[Any]]:
    """Splits a tensor, or a batch of them, into views of its named parts, each in its own shape."""
    tensors, found, start = np.asarray(observations), {}, 0
    if tensors.shape[-1:] != (tensor_size(rules),):
        raise ValueError(
            f"a tensor of {rules} has {tensor_size(rules)} numbers, but the shape is {tensors.shape}"
        )
    for name, shape in _engine.layout(rules):
        end = start + math.prod(shape)
        found[name], start = tensors[..., start:end].reshape(*tensors.shape[:-1], *shape), end
    return found


def tensor_size(rules: str) -> int:
    return sum(math.prod(shape) for _, shape in _engine.layout(rules))


def observation_space(rules: str) -> spaces.Space[Any]:
    return spaces.Box(0.0, 1.0, (tensor_size(rules),), np.float32)


def action_space(rules: str) -> "spaces.Discrete[np.int64]":
    return spaces.Discrete(len(_engine.actions(rules)))


def checked_actions(actions: object, shape: tuple[int, ...]) -> NDArray[np.int64]:
    """The actions as a flat array. A float is refused rather than rounded."""
    array = np.asarray(actions)
    # NumPy holds what does not fit int64 as uint64, as a float or as an object.
    if array.dtype.kind in "fO" or (array.dtype == np.uint64 and array.max(initial=0) >= 2**63):
        for action in np.array(actions, object).flat:
            if isinstance(action, int | np.integer) and not -(2**63) <= int(action) < 2**63:
                raise ValueError(f"there is no action {action}")
    if array.dtype.kind not in "iu":
        raise TypeError(
            f"an action is an integer, not {array.dtype if array.dtype != object else repr(actions)[:80]}"
        )
    if array.shape != shape:
        wanted = f"{shape[0]} actions, in the shape {shape}" if shape else "one action"
        raise ValueError(f"a step takes {wanted}, but the shape is {array.shape}")
    # Always a copy, since the engine cannot read an array that is not aligned.
    return array.astype(np.int64).reshape(-1)
