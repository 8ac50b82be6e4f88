"""What `boneyard arena export` writes, as arrays and as states."""

import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._engine import State, action_of, encode

Record = Mapping[str, Any]


# Not a tuple, so that it can gain a field without breaking code that unpacks it.
@dataclass(frozen=True, eq=False)
class Decisions:
    """A row for each decision, in the arrays of `VectorEnv`."""

    observations: NDArray[np.float32]
    action_masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    round_results: NDArray[np.int8]
    """1 if the deciding side won the round, -1 if it lost, and 0 if that was tied or cut short."""
    match_results: NDArray[np.int8]
    """1 if it won the match, and -1 if it lost."""


def read_decisions(source: str | os.PathLike[str] | Iterable[str | bytes | Record]) -> Decisions:
    """Reads what `boneyard arena export ID --decisions` wrote: a path, or its lines, parsed or not."""
    if isinstance(source, str | os.PathLike):
        # PowerShell's `>` writes UTF-16. What cannot be decoded is blamed on its line, as bad JSON.
        with (
            open(source, "rb") as file,
            io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), "replace") as lines,
        ):
            return read_decisions(lines)
    tensors, masks, labels, rules = bytearray(), bytearray(), [], None
    for number, line in enumerate(source, 1):
        if isinstance(line, str | bytes) and not line.strip():
            continue
        try:
            record = json.loads(line) if isinstance(line, str | bytes) else line
            if not isinstance(record, Mapping) or "observation" not in record:
                raise ValueError("it is not a decision; write the file with `arena export ID --decisions`")
            seen = record["observation"]
            tensor, mask = encode(seen)
            rules, side = rules or seen["rules"]["name"], seen.get("seat", 0) % 2
            if seen["rules"]["name"] != rules:
                raise ValueError(f"it is of {seen['rules']['name']}, but those before are of {rules}")
            results = [_result(record[key], side) for key in ("round_winner", "match_winner")]
            labels.append([action_of(seen, record["move_index"]), *results])
        except json.JSONDecodeError as error:
            raise ValueError(f"line {number}: bad JSON at column {error.pos + 1}: {error.msg}") from None
        except KeyError as key:
            raise ValueError(f"line {number}: {key} is missing") from None
        except (TypeError, ValueError) as error:
            raise ValueError(f"line {number}: {error}") from None
        tensors += tensor.data
        masks += mask.data
    if not labels:
        raise ValueError("there is no decision to read")
    actions, round_results, match_results = np.array(labels, np.int64).T.copy()
    return Decisions(
        np.frombuffer(tensors, np.float32).reshape(len(labels), -1),
        np.frombuffer(masks, np.bool_).reshape(len(labels), -1),
        actions,
        round_results.astype(np.int8),
        match_results.astype(np.int8),
    )


def _result(winner: object, side: int) -> int:
    if winner not in (0, 1, None):
        raise ValueError(f"a winner is side 0 or 1, not {winner!r}")
    return 0 if winner is None else 1 if winner == side else -1


def replay(match: Record) -> Iterator[tuple[State, int | None]]:
    """Plays a parsed line of `boneyard arena export ID` again.

    Yields a state at each choice, with the index of the move that was made, and one at each round's end,
    with None. After a forfeit the last state is the choice that was not made.
    """
    try:
        rules, rounds = match["rules"], [_round(record) for record in match["rounds"]]
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ValueError(f"this is not a parsed line of `arena export ID`: {error!r}") from None
    state = None
    for number, (hands, stock, plays) in enumerate(rounds):
        if state is None:
            state = State(rules, hands=hands, stock=stock, seed=0)
        elif state.is_over and state.match_winner is None:
            state = state.next_round(hands=hands, stock=stock)
        else:
            raise ValueError(f"by the rules of {rules}, no round follows the plays of round {number - 1}")
        in_all = len(stock) + sum(map(len, hands))
        while not state.is_over:
            laid = in_all - len(state.stock) - sum(map(len, state.hands))
            if laid >= len(plays):
                break
            if plays[laid] not in state.moves:
                raise ValueError(f"play {laid} of round {number} breaks the rules of {rules}")
            index = state.moves.index(plays[laid])
            yield state.copy(), index
            state.play(index)
        yield state.copy(), None


def _round(record: Record) -> tuple[list[list[int]], list[int], list[tuple[int, int]]]:
    """The hands, the stock, and the tile and the end of each play."""
    return (
        [[_code(tile) for tile in hand] for hand in record["hands"]],
        [_code(tile) for tile in record["stock"]],
        [(_code(event["play"]), event.get("end", 0)) for event in record["events"] if "play" in event],
    )


def _code(tile: str) -> int:
    return int(tile.replace("-", ""))
