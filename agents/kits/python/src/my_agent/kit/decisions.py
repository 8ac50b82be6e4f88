"""Reads the files that `boneyard arena export ID --decisions` writes."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any

from .game import Move
from .observation import Observation


class Ending(Enum):
    """How a round ended. It is unfinished if the match ended first: by a forfeit, or in `fives` by a play."""

    WENT_OUT = "went_out"
    BLOCKED = "blocked"
    UNFINISHED = "unfinished"


@dataclass(frozen=True)
class Decision:
    """One choice, and what came of it for the seat that made it."""

    match: int
    round: int
    agent: str
    observation: Observation
    move_index: int
    """The index of `move` in `observation.moves`."""
    move: Move
    round_ending: Ending
    won_round: bool | None
    """None if the round was tied or unfinished."""
    won_match: bool
    forfeit: bool
    """Whether the match ended by either side's fault."""


def load_decisions(path: str | os.PathLike[str]) -> Iterator[Decision]:
    """Yields a file's decisions one by one. A bad line raises ValueError, with its number."""
    # Bytes, so that bad UTF-8 is blamed on its own line.
    with open(path, "rb") as file:
        for number, line in enumerate(file, start=1):
            try:
                if text := line.decode().removeprefix("\ufeff").strip():
                    yield _decision(json.loads(text))
            except json.JSONDecodeError as error:
                raise ValueError(f"{path}, line {number}: bad JSON at column {error.colno}") from None
            except ValueError as error:
                raise ValueError(f"{path}, line {number}: {error}") from None


def _decision(line: Any) -> Decision:
    if not isinstance(line, dict) or "observation" not in line:
        raise ValueError("not a decision; write the file with `boneyard arena export ID --decisions`")

    def field(name: str, *types: type) -> Any:
        if name not in line:
            raise ValueError(f"{name} is missing")
        if type(line[name]) not in types:
            raise ValueError(f"{name} cannot be {json.dumps(line[name])}")
        return line[name]

    seen = Observation.from_dict(line["observation"])
    index = field("move_index", int)
    if not 0 <= index < len(seen.moves):
        raise ValueError(f"move_index is {index}, but there are {len(seen.moves)} legal moves")
    round_winner, match_winner = field("round_winner", int, type(None)), field("match_winner", int)
    if round_winner not in (0, 1, None) or match_winner not in (0, 1):
        raise ValueError("a winner must be side 0 or 1")
    return Decision(
        match=field("match", int),
        round=field("round", int),
        agent=field("agent", str),
        observation=seen,
        move_index=index,
        move=seen.moves[index],
        round_ending=Ending(field("round_ending", str)),
        won_round=None if round_winner is None else round_winner == seen.side,
        won_match=match_winner == seen.side,
        forfeit=field("forfeit", bool),
    )
