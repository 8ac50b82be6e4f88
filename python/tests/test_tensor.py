"""The tensor and the actions are as docs/python.md says, and show nothing that is hidden."""

import hashlib
import re
from pathlib import Path
from typing import Any

import boneyard_dominoes as bd
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_equal
from playing import choices, every_rule_set, legal
from referee import ROOT, Tournament

VERSION_1 = {
    "burrinho": "086dee9f781eb58b",
    "block": "03e57a712d2d3593",
    "draw": "7b1035d9187e662b",
    "partners": "fcee47b13dfefabc",
    "fives": "574e1ec6d277b11f",
    "latin": "4259b64ae860f16b",
    "cuban": "d22fd85b39559af0",
    "brazilian": "b4988b5ef07a1e63",
    "jamaican": "0eb9347f0f4d8d8d",
}


def tiles_of(seen: dict[str, Any]) -> list[int]:
    return [10 * high + low for high in range(seen["rules"]["highest_number"] + 1) for low in range(high + 1)]


def documented_parts(seen: dict[str, Any]) -> dict[str, Any]:
    """The manual's table, in plain Python."""
    rules, tiles = seen["rules"], tiles_of(seen)
    numbers, is_fives = range(rules["highest_number"] + 1), rules["name"] == "fives"
    seats = [(seen["seat"] + step) % rules["seats"] for step in range(rules["seats"])]
    laid: list[set[int]] = [set() for _ in seats]
    lacks: list[set[int]] = [set() for _ in seats]
    exposed: list[set[int]] = [set() for _ in seats]
    ends: list[int] = []
    counts, spinner, before = [0, 0, 0, 0], None, None
    bare: set[int] = set()
    plays = zip(seen["table_tiles"], seen["table_ends"], strict=True)
    for seat, action in zip(seen["history_seats"], seen["history_actions"], strict=True):
        if action == "ACTION_PLAY":
            tile, end = next(plays)
            high, low = divmod(tile, 10)
            shown = {end: high + low - ends[end]} if ends else {0: high, 1: low}
            ends = ends or [high, low]
            for end, number in shown.items():
                ends[end], counts[end] = number, 2 * number if high == low else number
            laid[seat].add(tile)
            exposed[seat] |= set(shown.values())
            bare -= set(shown)
            if is_fives and spinner is None and high == low:
                spinner, bare = high, set(shown)
            if spinner is not None and not bare and len(ends) == 2:
                ends += [spinner, spinner]
        elif before == "ACTION_DRAW":
            lacks[seat] = set(ends)
        else:
            lacks[seat] |= set(ends)
        before = action
    assert ends == seen["ends"]

    unseen = set(tiles) - set(seen["hand"]) - set(seen["table_tiles"])
    every_end = range(4 if is_fives else 2)
    parts = {
        "hand": [tile in seen["hand"] for tile in tiles],
        "unseen": [tile in unseen for tile in tiles],
        "laid": [[tile in laid[seat] for tile in tiles] for seat in seats],
        "ends": [[ends[end : end + 1] == [number] for number in numbers] for end in every_end],
        "lacks": [[number in lacks[seat] for number in numbers] for seat in seats],
        "exposed": [[number in exposed[seat] for number in numbers] for seat in seats],
        "hand_counts": [sum(n in divmod(tile, 10) for tile in seen["hand"]) / len(numbers) for n in numbers],
        "unseen_counts": [sum(n in divmod(tile, 10) for tile in unseen) / len(numbers) for n in numbers],
        "hand_sizes": [seen["hand_sizes"][seat] / len(tiles) for seat in seats],
        "stock_size": [seen["stock_size"] / len(tiles)],
        "scores": [seen["scores"][seat % 2] / rules["target"] for seat in seats[:2]],
        "is_opening_free": [seen["is_opening_free"]],
    }
    if is_fives:
        moves = zip(seen["move_tiles"], seen["move_ends"], strict=True)
        points = dict(zip(moves, seen["move_points"], strict=True))
        parts["end_counts"] = [count / 12 for count in counts]
        parts["move_points"] = [[points.get((tile, end), 0) / 40 for end in every_end] for tile in tiles]
    return parts


@every_rule_set
def test_each_part_is_as_documented(rules: str) -> None:
    for state in choices(rules, 300):
        seen = state.observation()
        tensor, _ = bd.encode(seen)
        parts, expected = bd.parts(tensor, rules), documented_parts(seen)
        assert [(name, part.shape) for name, part in parts.items()] == [
            (name, np.shape(part)) for name, part in expected.items()
        ]
        assert_allclose(tensor, np.concatenate([np.ravel(part) for part in expected.values()]), rtol=1e-6)


@every_rule_set
def test_an_action_is_a_tiles_position_and_an_end(rules: str) -> None:
    for state in choices(rules, 100):
        seen, ends = state.observation(), 4 if rules == "fives" else 2
        ids = [tiles_of(seen).index(tile) * ends + end for tile, end in state.moves]
        assert np.flatnonzero(bd.encode(seen)[1]).tolist() == sorted(ids)
        assert [bd.action_of(seen, index) for index in range(len(ids))] == ids
        assert [bd.move_index(seen, action) for action in ids] == list(range(len(ids)))
    assert bd.actions(rules) == [(tile, end) for tile in tiles_of(seen) for end in range(ends)]


@every_rule_set
def test_version_1_never_changes(binary: Path, tmp_path: Path, rules: str) -> None:
    """Users' trained models depend on every number. A new layout needs a new version."""
    read = bd.read_decisions(Tournament(binary, tmp_path, rules, 4, ("first", "heavy")).decisions())
    arrays = read.observations.astype("<f4"), read.action_masks, read.actions.astype("<i8")
    digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()
    assert (bd.OBSERVATION_VERSION, digest[:16]) == (1, VERSION_1[rules])


def test_the_manual_gives_each_rule_sets_sizes() -> None:
    rows = re.findall(
        r"^\| (`.*`) \|.* (\d+) \| (\d+) \|$", (ROOT / "docs/python.md").read_text(), re.MULTILINE
    )
    sizes = {name: (int(size), int(ids)) for names, size, ids in rows for name in re.findall(r"\w+", names)}
    assert sizes == {rules: (len(bd.Env(rules).reset()[0]), len(bd.actions(rules))) for rules in bd.RULE_SETS}


@every_rule_set
def test_no_other_seat_holds_a_number_that_it_lacks(rules: str) -> None:
    marked = 0
    for state in choices(rules, 1000):
        seen = state.observation()
        for step, lacks in enumerate(bd.parts(bd.encode(seen)[0], rules)["lacks"][1:], 1):
            hand = state.hands[(seen["seat"] + step) % len(state.hands)]
            assert not any(lacks[number] for tile in hand for number in divmod(tile, 10))
            marked += lacks.sum()
    assert marked > 50


@every_rule_set
def test_the_arrays_do_not_depend_on_hidden_tiles(rules: str) -> None:
    differing = 0
    for seed, state in enumerate(choices(rules, 300)):
        arrays = bd.encode(state.observation())
        for other in bd.sample(state.observation(), 3, seed=seed):
            assert_equal(bd.encode(other.observation()), arrays)
            differing += list(map(sorted, other.hands)) != list(map(sorted, state.hands))
    assert differing > 600


@every_rule_set
@pytest.mark.parametrize("opponent", [None, "first"])
def test_a_vector_environment_shows_what_it_would_with_other_hidden_tiles(
    rules: str, opponent: str | None
) -> None:
    """Unlike `encode`, it updates its tensors move by move. A `State` of its seed deals its first round."""
    env, compared = bd.VectorEnv(rules, 50, opponent), 0
    tensors, info = env.reset(seed=100)
    states, sides = [bd.State(rules, seed=100 + place) for place in range(50)], info["seat"] % 2
    while not all(state.is_over for state in states):
        actions = env.sample_actions()
        for place, state in enumerate(states):
            while opponent and state.seat is not None and state.seat % 2 != sides[place]:
                state.play(0)
            if not state.is_over:
                [other] = bd.sample(state.observation(), seed=compared)
                assert info["seat"][place] == other.seat
                assert_equal((tensors[place], info["action_mask"][place]), bd.encode(other.observation()))
                state.play(bd.move_index(state.observation(), actions[place]))
                compared += 1
        tensors, _, _, _, info = env.step(actions)
    assert compared > 50


@pytest.mark.parametrize("rules", ["block", "partners", "latin", "cuban", "brazilian", "jamaican"])
def test_it_does_so_in_every_round_of_a_match(rules: str) -> None:
    """Where nobody draws, the seats' own views of a PettingZoo twin tell how each round was dealt."""
    env, twin, generator = bd.VectorEnv(rules), bd.pettingzoo_env(rules), np.random.default_rng(1)
    tiles = np.array([tile for tile, end in bd.actions(rules) if end == 0])

    def hands() -> list[list[int]]:
        views = [bd.parts(twin.observe(agent)["observation"], rules) for agent in twin.agents]  # type: ignore[index]
        return [tiles[view["hand"] + view["laid"][0] > 0].tolist() for view in views]

    tensors, info = env.reset(seed=2)
    twin.reset(seed=2)
    state, rounds = bd.State(rules, hands=hands(), seed=0), 1
    while state.match_winner is None:
        if state.is_over:
            state, rounds = state.next_round(hands=hands()), rounds + 1
            continue
        [other] = bd.sample(state.observation(), seed=rounds)
        assert_equal((tensors[0], info["action_mask"][0]), bd.encode(other.observation()))
        actions = legal(info["action_mask"], generator)
        state.play(bd.move_index(state.observation(), actions[0]))
        twin.step(actions[0])
        tensors, _, terminated, _, info = env.step(actions)
    assert terminated[0] and rounds > 2


@every_rule_set
def test_tensors_stay_in_their_space_to_a_matchs_end(rules: str) -> None:
    env = bd.VectorEnv(rules, 64)
    env.reset(seed=1)
    for _ in range(300):
        assert env.step(env.sample_actions())[0] in env.observation_space


def test_parts_are_views_of_a_batch() -> None:
    tensors, _ = bd.VectorEnv("partners", 3).reset(seed=1)
    laid = bd.parts(tensors, "partners")["laid"]
    assert np.shares_memory(laid, tensors)
    assert_array_equal(laid, [bd.parts(tensor, "partners")["laid"] for tensor in tensors])
    with pytest.raises(ValueError, match=r"a tensor of block has \d+ numbers, but the shape is \(3, "):
        bd.parts(tensors, "block")
