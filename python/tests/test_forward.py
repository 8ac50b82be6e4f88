"""States, samples of the hidden tiles, and roll-outs."""

import copy
import multiprocessing
import pickle
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import astuple
from functools import partial
from typing import Any

import boneyard_dominoes as bd
import numpy as np
import pytest
from playing import choices, every_rule_set


@every_rule_set
def test_every_sampled_state_gives_back_its_observation(rules: str) -> None:
    tiles = sorted({tile for tile, _ in bd.actions(rules)})
    for seed, state in enumerate(choices(rules, 1000)):
        seen = state.observation()
        for sampled in bd.sample(seen, 5, seed=seed):
            assert sampled.observation() == seen
            assert sorted(sum(sampled.hands, sampled.stock + seen["table_tiles"])) == tiles


def test_samples_are_even_over_the_hands_that_a_pass_and_the_opening_leave() -> None:
    # Seat 0 must open with 3-3, on which seat 1 passes.
    state = bd.State("block:hand=3", hands=[[33, 31, 32], [65, 54, 0]], seed=1)
    held = Counter(tile for it in bd.sample(state.observation(), 20_000, seed=1) for tile in it.hands[1])
    possible = {tile for tile, _ in bd.actions("block") if 3 not in divmod(tile, 10)} - {44, 55, 66}
    assert set(held) == possible
    assert list(held.values()) == pytest.approx([3 * 20_000 / len(possible)] * len(possible), rel=0.08)


def test_a_seed_repeats_deals_samples_and_rollouts() -> None:
    seen = bd.State("partners", seed=1).observation()
    calls: list[Callable[[int | None], object]] = [
        lambda seed: bd.State("partners", seed=seed).hands,
        lambda seed: [state.hands for state in bd.sample(seen, 3, seed=seed)],
        lambda seed: bd.rollouts(seen, 20, seed=seed).points.tolist(),
    ]
    for call in calls:
        assert call(1) == call(1) != call(2)
        assert call(None) != call(None)


@pytest.mark.parametrize("clone", [bd.State.copy, copy.copy, copy.deepcopy], ids=["own", "copy", "deep"])
def test_a_copy_plays_on_by_itself(clone: Callable[[bd.State], bd.State]) -> None:
    state = bd.State("draw", seed=1)
    before, twin = state.observation(), clone(state)
    twin.play(1)
    assert state.observation() == before != twin.observation()
    state.play(1)
    assert state.observation() == twin.observation()


def played_out(state: bd.State, index: int = 0) -> bd.State:
    end = state.copy()
    while not end.is_over:
        end.play(index % len(end.moves))
    return end


@every_rule_set
def test_a_pickled_state_is_equal_and_has_the_same_future(rules: str) -> None:
    for number, dealt in enumerate(choices(rules, 200)):
        [sampled] = bd.sample(dealt.observation() | {"move_time_ms": 70}, seed=number)
        for state in dealt, sampled, played_out(dealt):
            twin = pickle.loads(pickle.dumps(state, number % (pickle.HIGHEST_PROTOCOL + 1)))
            assert twin == state
            assert state.is_over or twin.observation() == state.observation()
            if (end := played_out(state)).match_winner is None:
                assert played_out(twin).next_round() == end.next_round()


def test_states_are_searched_in_other_processes() -> None:
    states, search = (
        bd.sample(bd.State("fives", seed=1).observation(), 4),
        partial(bd.rollouts, count=5, seed=1),
    )
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert np.array_equal(
            [astuple(played) for played in pool.map(search, states)],
            [astuple(search(state)) for state in states],
        )


def test_a_damaged_pickle_is_refused() -> None:
    pickled = pickle.dumps(bd.State("draw", seed=1), 0)
    with pytest.raises(ValueError, match="this is not a pickled State"):
        pickle.loads(pickled.replace(b"Vdraw", b"Vlatin"))


def test_states_are_equal_by_their_rules_deal_and_moves() -> None:
    hands, stock = (
        [[66, 61, 62], [65, 54, 64]],
        bd.State("block:hand=3", hands=[[66, 61, 62], [65, 54, 64]]).stock,
    )
    state, twin = (bd.State("block:hand=3", hands=hands, stock=stock, seed=seed) for seed in (1, 2))
    assert state == twin
    others = [
        bd.State("block:hand=3,target=7", hands=hands, stock=stock),
        bd.State("block:hand=3", hands=hands, stock=stock[::-1]),
        played_out(state),
        state.observation(),
    ]
    assert all(state != other for other in others)
    with pytest.raises(TypeError, match="unhashable"):
        hash(state)


def test_every_line_of_play_meets_the_same_later_deals_and_new_random_numbers() -> None:
    state = bd.State("block:target=1000", seed=1)
    first, last = played_out(state), played_out(state, -1)
    assert first != last
    second, third = first.next_round(), played_out(first.next_round()).next_round()
    assert second.stock == last.next_round().stock != third.stock
    numbers = [it.observation()["random"] for it in choices("block", 300)]
    assert len(set(numbers)) == len(numbers)


@pytest.mark.parametrize(
    ("number", "error", "message"),
    [(2**70, ValueError, "out of range"), (-(2**70), ValueError, "out of range"), (True, TypeError, "bool")],
)
def test_a_huge_integer_or_a_bool_is_refused_everywhere(
    number: int, error: type[Exception], message: str
) -> None:
    state = bd.State("block", seed=1)
    seen = state.observation()
    calls: list[Callable[[], object]] = [
        lambda: state.play(number),
        lambda: bd.State("block:hand=1", hands=[[number], [66]]),
        lambda: bd.State("block:hand=1", hands=[[55], [66]], stock=[number]),
        lambda: bd.sample(seen, number),
        lambda: bd.rollouts(seen, number),
        lambda: bd.move_index(seen, number),
        lambda: bd.action_of(seen, number),
        lambda: bd.VectorEnv("block", number),
    ]
    for call in calls:
        with pytest.raises(error, match=message):
            call()
    assert state.observation() == seen


def test_a_state_refuses_what_its_round_does_not_allow() -> None:
    state = bd.State("block:target=1", seed=1)
    before = state.observation()
    for index in -1, len(state.moves):
        with pytest.raises(ValueError, match=f"there is no move {index}"):
            state.play(index)
    with pytest.raises(TypeError, match="integer"):
        state.play(0.0)  # type: ignore[arg-type]
    with pytest.raises(RuntimeError, match="the round is not over"):
        state.next_round()
    assert state.observation() == before

    while not state.is_over:
        state.play(0)
    assert (state.seat, state.moves) == (None, [])
    calls: list[Callable[[], object]] = [
        state.observation,
        lambda: state.play(0),
        lambda: bd.rollouts(state, 1),
    ]
    for call in calls:
        with pytest.raises(RuntimeError, match="the round is over"):
            call()
    with pytest.raises(RuntimeError, match="the match is over"):
        state.next_round()


@pytest.mark.parametrize(
    ("deal", "message"),
    [
        ({"stock": [61]}, "a stock needs hands"),
        ({"hands": [[66, 61]]}, r"deals hands of \[2, 2\] tiles"),
        ({"hands": [[66, 61], [66, 50]]}, "tile"),
        ({"hands": [[66, 16], [55, 50]]}, "16"),
        ({"hands": [[66, -1], [55, 50]]}, "-1 is out of range"),
        ({"hands": [[66, 99], [55, 50]]}, "tile"),
        ({"hands": [[66, 61], [55, 50]], "stock": [0]}, "tile"),
        ({"hands": [[66, 61], [55, 50]], "stock": [0] * 1000}, "tile"),
    ],
)
def test_a_wrong_deal_is_refused(deal: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        bd.State("block:hand=2", **deal)


@every_rule_set
def test_a_rollout_ends_as_the_same_play_by_hand_does(rules: str) -> None:
    for state in choices(rules, 100):
        side, expected = state.observation()["seat"] % 2, []
        for index in range(len(state.moves)):
            ahead = state.copy()
            ahead.play(index)
            end = played_out(ahead)
            winner = end.round_winner if end.match_winner is None else end.match_winner
            gains = np.subtract(end.scores, state.scores)
            expected.append([{side: 1, 1 - side: -1, None: 0}[winner], gains[side] - gains[1 - side]])
        played = bd.rollouts(state, 2, policy="first")
        assert np.stack([played.results, played.points], axis=-1).tolist() == [expected] * 2


def test_rollouts_from_an_observation_meet_new_hidden_tiles_in_each_row() -> None:
    state = bd.State("block", seed=1)
    played = bd.rollouts(state.observation(), 50, policy="first", seed=1)
    results, points = played.results, played.points
    assert (results.dtype.name, points.dtype.name, points.shape) == ("int8", "int32", (50, len(state.moves)))
    assert len(np.unique(points, axis=0)) > 25
    assert set(results.flat) >= {-1, 1} and (results * points >= 0).all()


@pytest.mark.parametrize("seed", [1, 2])
def test_rollouts_to_the_matchs_end_favour_the_stronger_side(seed: int) -> None:
    seen, strong = bd.State("draw", seed=seed).observation(), "expert:samples=0"
    ours = bd.rollouts(seen, 100, policy=strong, opponent="random", until="match", seed=1).results
    theirs = bd.rollouts(seen, 100, opponent=strong, until="match", seed=1).results
    assert ours.all() and theirs.all()
    assert ours.mean() > 0.3 and theirs.mean() < -0.3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"count": 0}, "count must be from 1 to 10000000"),
        ({"count": 10**7 + 1}, "count must be from 1 to 10000000"),
        ({"policy": "nobody"}, "nobody"),
        ({"opponent": "knn"}, "knn does not play fives"),
        ({"until": "dawn"}, 'until must be "round" or "match"'),
        ({"seed": -1}, "a seed is a whole number"),
    ],
)
def test_rollouts_refuse_wrong_arguments(arguments: dict[str, Any], message: str) -> None:
    arguments = {"count": 1} | arguments
    with pytest.raises(ValueError, match=message):
        bd.rollouts(bd.State("fives", seed=1), **arguments)


def test_sample_refuses_a_wrong_count_and_a_history_that_no_deal_leads_to() -> None:
    seen = bd.State("block:hand=3", hands=[[33, 31, 32], [65, 54, 0]]).observation()
    for count in 0, 10**6 + 1:
        with pytest.raises(ValueError, match="count must be from 1 to 1000000"):
            bd.sample(seen, count)
    # With 6-6 in its hand, the seat could not have opened with 3-3.
    seen = bd.State("block:hand=4", hands=[[33, 31, 32, 61], [65, 54, 0, 10]]).observation()
    with pytest.raises(ValueError, match="no deal leads to this observation"):
        bd.sample(seen | {"hand": [31, 32, 66]})
