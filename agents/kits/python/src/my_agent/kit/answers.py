"""Runs the agent's functions, and turns each failure into the error of the observation that caused it."""

import contextlib
import json
import reprlib
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from types import ModuleType
from typing import Any

from .game import Move
from .observation import Observation

# A move's index, or an error text.
Answer = int | str

# A full batch of 4,096 errors must fit in gRPC's 4 MiB.
MAX_ERROR_BYTES = 900
MAX_PRINTED = 10


class Answerer:
    def __init__(self, agent: ModuleType) -> None:
        self._choose_batch: Callable[[list[Observation]], Iterable[Move]] | None
        self._choose_batch = getattr(agent, "choose_batch", None)
        if self._choose_batch is None:
            self._choose: Callable[[Observation], Move] = agent.choose
        self._agent = agent
        self._printed: set[object] = set()

    def answers(self, batch: Iterable[Observation]) -> Iterator[Answer]:
        """One for each observation. It is lazy, so the caller can drop a call that has timed out."""
        if self._choose_batch is None:
            return map(self._answer, batch)
        return self._bisect(self._choose_batch, list(batch))

    def advice(self, seen: Observation) -> list[float] | str:
        """The chance of each move, or an error text."""
        try:
            return _chances(seen, self._agent.advise(seen))
        except (Exception, SystemExit) as error:
            return self._report(error, [seen])

    def _answer(self, seen: Observation) -> Answer:
        try:
            return _index(seen, self._choose(seen))
        except (Exception, SystemExit) as error:
            return self._report(error, [seen])

    def _bisect(
        self, choose: Callable[[list[Observation]], Iterable[Move]], batch: list[Observation]
    ) -> Iterator[Answer]:
        if not batch:
            return
        try:
            # A copy, which the function is free to reorder.
            moves = list(choose(batch.copy()))
            if len(moves) != len(batch):
                raise ValueError(f"choose_batch returned {len(moves)} moves for {len(batch)} observations")
        except (Exception, SystemExit) as error:
            failure = error
        else:
            for seen, move in zip(batch, moves, strict=True):
                try:
                    yield _index(seen, move)
                except Exception as error:
                    yield self._report(error, [seen])
            return

        if len(batch) == 1:
            yield self._report(failure, batch)
            return
        blamed = False
        for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
            for answer in self._bisect(choose, half):
                blamed |= isinstance(answer, str)
                yield answer
        # No match is lost, but the author should learn why the agent is slow.
        if not blamed:
            self._report(failure, batch)

    def _report(self, error: BaseException, batch: list[Observation]) -> str:
        """Returns the error's text, and prints it if it is the first from its place in the code."""
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
        lines = traceback.format_list(frames) + traceback.format_exception_only(error)
        text = "".join(["Traceback (most recent call last):\n", *lines] if frames else lines).rstrip()

        place = (type(error), *[(frame.filename, frame.lineno) for frame in frames[-1:]])
        if place not in self._printed and len(self._printed) < MAX_PRINTED:
            self._printed.add(place)
            traceback.print_exception(error)
            if len(batch) == 1:
                cause = f"Caused by {json.dumps({'observations': [batch[0].to_dict()]})}"
            else:
                cause = f"Caused by a batch of {len(batch)}, whose halves both worked."
            muted = "Further errors" if len(self._printed) == MAX_PRINTED else "Repeats of this error"
            print(f"{cause}\n{muted} are not printed.", file=sys.stderr)
        return _shorten(text)


def _index(seen: Observation, move: object) -> int:
    if isinstance(move, Move):
        try:
            return seen.moves.index(move)
        except ValueError:
            pass
    returned = f"the {type(move).__name__} {reprlib.repr(move)}" if move is not None else "None"
    raise ValueError(f"the agent returned {returned}, which is not one of the legal moves {seen.moves}")


def _chances(seen: Observation, returned: Any) -> list[float]:
    with contextlib.suppress(TypeError):
        chances = [float(chance) for chance in returned]
        if len(chances) == len(seen.moves) and all(0 <= chance <= 1 for chance in chances):
            return chances
    wanted = f"a list of {len(seen.moves)} chances from 0 to 1, one for each legal move"
    raise ValueError(f"advise returned {reprlib.repr(returned)}, which is not {wanted}")


def _shorten(text: str) -> str:
    """Keeps the start and the end, since the cause may be at either."""
    data = text.encode(errors="backslashreplace")
    if len(data) > MAX_ERROR_BYTES:
        half = MAX_ERROR_BYTES // 2 - 3
        data = data[:half] + b" ... " + data[-half:]
    return data.decode(errors="ignore")
