"""What `boneyard arena export` writes, as arrays and as states."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._engine import State, action_of, encode

Record = Mapping[str, Any]


class Decisions(NamedTuple):
    """A row for each decision, in the arrays of `VectorEnv`."""

    observations: NDArray[np.float32]
    action_masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    round_results: NDArray[np.int8]
    """1 if the deciding side won the round, -1 if it lost, and 0 if that was tied or cut short."""
    match_results: NDArray[np.int8]
    """1 if it won the match, and -1 if it lost."""


def read_decisions(source: str | os.PathLike[str] | Iterable[str | bytes | Record]) -> Decisions:
    """Reads the output of `boneyard arena export ID --decisions`: a file's path, or its lines, parsed or not."""
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            return read_decisions(file)
    tensors, masks, labels, rules = bytearray(), bytearray(), [], None
    for number, line in enumerate(source, 1):
        if isinstance(line, str | bytes) and not line.strip():
            continue
        try:
            record = json.loads(line) if isinstance(line, str | bytes) else line
            seen = record["observation"]
            tensor, mask = encode(seen)
            rules, side = rules or seen["rules"]["name"], seen.get("seat", 0) % 2
            if seen["rules"]["name"] != rules:
                raise ValueError(f"it is of {seen['rules']['name']}, but those before are of {rules}")
            results = [_result(record[key], side) for key in ("round_winner", "match_winner")]
            labels.append([action_of(seen, record["move_index"]), *results])
        except KeyError as key:
            raise ValueError(f"line {number} has no {key}; export it with --decisions") from None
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


def _result(winner: int | None, side: int) -> int:
    return 0 if winner is None else 1 if winner == side else -1


def replay(match: Record) -> Iterator[tuple[State, int | None]]:
    """Plays a parsed line of `boneyard arena export ID` again.

    Yields a state at each choice, with the index of the move that was made, and one at each round's end, with None.
    After a forfeit the last state is the choice that was not made.
    """
    state = None
    for number, record in enumerate(match["rounds"]):
        hands, stock = (
            [[_code(tile) for tile in hand] for hand in record["hands"]],
            list(map(_code, record["stock"])),
        )
        if state is None:
            state = State(match["rules"], hands=hands, stock=stock, seed=0)
        else:
            state = state.next_round(hands=hands, stock=stock)
        plays = [(_code(event["play"]), event.get("end", 0)) for event in record["events"] if "play" in event]
        in_all = len(stock) + sum(map(len, hands))
        while not state.is_over and (laid := in_all - len(state.stock) - sum(map(len, state.hands))) < len(
            plays
        ):
            if plays[laid] not in state.moves:
                raise ValueError(f"play {laid} of round {number} breaks the rules of {match['rules']}")
            index = state.moves.index(plays[laid])
            yield state.copy(), index
            state.play(index)
        yield state.copy(), None


def _code(tile: str) -> int:
    return int(tile.replace("-", ""))
