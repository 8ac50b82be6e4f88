"""The package plays the arena's matches as the arena did, and reads its exports."""

import gzip
import json
import sys
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import Any

import boneyard_dominoes as bd
import numpy as np
import pytest
from numpy.testing import assert_equal
from playing import every_rule_set
from referee import Tournament


def assert_replays(tournament: Tournament, count: int) -> None:
    decisions, replayed = tournament.decisions(), 0
    for match in tournament.matches():
        rounds = iter(match["rounds"])
        for state, index in bd.replay(match):
            if index is None:
                assert state.is_over
                assert state.round_winner == next(rounds)["winner"]
                continue
            decision = next(decisions)
            sent = decision["observation"]
            # An export of matches holds neither of these two.
            seen = state.observation() | {"random": sent["random"], "move_time_ms": sent["move_time_ms"]}
            assert (match["match"], seen, index) == (decision["match"], sent, decision["move_index"])
            assert state.moves == list(zip(sent["move_tiles"], sent["move_ends"], strict=True))
        assert next(rounds, None) is None
        assert state.match_winner == match["winner"]
        replayed += 1
    assert (replayed, next(decisions, None)) == (count, None)


@every_rule_set
def test_a_thousand_matches_replay_with_the_same_observations_moves_and_winners(
    binary: Path, tmp_path: Path, rules: str
) -> None:
    assert_replays(Tournament(binary, tmp_path, rules, 1000), 1000)


@pytest.mark.parametrize(
    "rules", ["block:hand=1,target=30", "draw:hand=14", "fives:target=15", "cuban:hand=13"]
)
def test_matches_with_options_replay(binary: Path, tmp_path: Path, rules: str) -> None:
    assert_replays(Tournament(binary, tmp_path, rules, 20), 20)


def test_a_forfeited_match_replays_up_to_the_choice_that_was_not_made(binary: Path, tmp_path: Path) -> None:
    bot = tmp_path / "bot.py"
    bot.write_text("print('ready', flush=True)\nfor _ in open(0):\n    print(99, flush=True)\n")
    tournament = Tournament(binary, tmp_path, "block", 2, (f"stdio:{sys.executable} {bot}", "h2"))
    first, second = tournament.matches()
    for match in first, second:
        *_, (state, index) = bd.replay(match)
        assert (state.seat, index) == (match["fault"]["seat"], None)


def test_replay_refuses_what_is_not_a_match(fives: Tournament) -> None:
    match = next(fives.matches())
    first, *rest = match["rounds"]
    doubles = [{"play": "6-6"}] * 28
    wrong: list[tuple[Any, str]] = [
        (json.dumps(match), "not a parsed line"),
        (next(fives.decisions()), "not a parsed line.*rules"),
        (match | {"rounds": [first | {"stock": [61]}]}, "not a parsed line"),
        (match | {"rounds": [first | {"events": doubles}]}, "of round 0 breaks the rules of fives"),
        (match | {"rounds": [first | {"events": []}, *rest]}, "no round follows the plays of round 0"),
    ]
    for record, message in wrong:
        with pytest.raises(ValueError, match=message):
            list(bd.replay(record))


def test_decisions_become_a_row_each(fives: Tournament) -> None:
    records = list(fives.decisions())
    read = bd.read_decisions(fives.lines("--decisions"))
    assert [array.dtype for array in astuple(read)] == [np.float32, bool, np.int64, np.int8, np.int8]
    for record, tensor, mask, action, *results in zip(records, *astuple(read), strict=True):
        seen, index = record["observation"], record["move_index"]
        assert_equal((tensor, mask), bd.encode(seen))
        assert bd.actions("fives")[action] == (seen["move_tiles"][index], seen["move_ends"][index])
        result = {seen["seat"]: 1, 1 - seen["seat"]: -1, None: 0}
        assert results == [result[record["round_winner"]], result[record["match_winner"]]]
    assert set(read.round_results) == {-1, 0, 1}
    assert_equal(astuple(bd.read_decisions(records)), astuple(read))


SAVED: dict[str, Callable[[str], bytes]] = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n \n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "latin-1": lambda text: text.replace('"h2"', '"José"').encode("latin-1"),
}


@pytest.mark.parametrize("form", SAVED)
def test_decisions_read_the_same_however_the_file_was_saved(
    fives: Tournament, tmp_path: Path, form: str
) -> None:
    lines, path = list(fives.lines("--decisions")), tmp_path / "choices.jsonl"
    path.write_bytes(SAVED[form]("".join(lines)))
    assert_equal(astuple(bd.read_decisions(path)), astuple(bd.read_decisions(lines)))


def test_a_bad_decision_is_refused_with_its_line(fives: Tournament) -> None:
    good = next(fives.decisions())
    other = {"observation": bd.State("block", seed=1).observation(), "move_index": 0}
    for line, message in [
        (json.dumps(good)[:50], "bad JSON at column"),
        ("[]", "it is not a decision"),
        (json.dumps(next(fives.matches())), "it is not a decision.*--decisions"),
        (json.dumps({"observation": good["observation"]}), "'round_winner' is missing"),
        (json.dumps(good | {"move_index": 30}), "there is no move 30"),
        (json.dumps(good | {"match_winner": "0"}), "a winner is side 0 or 1, not '0'"),
        (json.dumps(good | {"observation": good["observation"] | {"hand": [99]}}), "impossible observation"),
        (json.dumps(good | other), "it is of block, but those before are of fives"),
    ]:
        with pytest.raises(ValueError, match=f"^line 3: {message}"):
            bd.read_decisions([json.dumps(good), "", line])


def test_a_file_without_decisions_is_refused(tmp_path: Path) -> None:
    path = tmp_path / "choices.jsonl"
    for content, message in [(b"", "no decision"), (gzip.compress(b"{}", mtime=1), "line 1: bad JSON")]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=message):
            bd.read_decisions(str(path))
