"""Tiles, moves, events and rules. All are immutable and hashable."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from functools import cache
from typing import NamedTuple


class _Halves(NamedTuple):
    high: int
    low: int


class Tile(_Halves):
    """A pair of numbers, the higher first: `high, low = tile` and `6 in tile` both work."""

    __slots__ = ()

    def __new__(cls, a: int, b: int) -> Tile:
        if not (0 <= a <= 9 and 0 <= b <= 9):
            raise ValueError(f"{a}-{b} is not a tile: its numbers must be from 0 to 9")
        return super().__new__(cls, max(a, b), min(a, b))

    @property
    def weight(self) -> int:
        """The sum of its pips."""
        return self.high + self.low

    @property
    def is_double(self) -> bool:
        return self.high == self.low

    def __repr__(self) -> str:
        return f"{self.high}-{self.low}"


def code_of(tile: Tile) -> int:
    """Its number in the contracts: 61 for 6-1, and 0 for 0-0."""
    return 10 * tile.high + tile.low


# By code, from 0-0, 1-0, 1-1 up to the largest set that the contracts can express.
TILES = {10 * high + low: Tile(high, low) for high in range(10) for low in range(high + 1)}


class Move(NamedTuple):
    """A tile laid on an end. A round's first tile has end 0, and None for both numbers."""

    tile: Tile
    end: int
    """An index into `Observation.ends`."""
    on: int | None
    """The number that this end shows before the move."""
    exposed: int | None
    """The number that it shows afterwards."""

    def __repr__(self) -> str:
        if self.on is None:
            return f"{self.tile} to open"
        # Ends 2 and 3 open with a number that another end may show too.
        return f"{self.tile} on {self.on}" + (f" at end {self.end}" if self.end > 1 else "")


@cache
def move_of(code: int, end: int, on: int | None) -> Move:
    tile = TILES[code]
    if on is None:
        return Move(tile, end, None, None)
    if on not in tile:
        raise ValueError(f"{tile} does not fit on {on}")
    return Move(tile, end, on, tile.weight - on)


@cache
def moves_on(*ends: int) -> Callable[[int, int], Move]:
    """What gives the move for a tile's code and an end's index, on a table with these ends."""
    return cache(lambda code, end: move_of(code, end, ends[end] if ends else None))


def ends_after(ends: tuple[int, ...], move: Move) -> tuple[int, ...]:
    if move.exposed is None:
        return move.tile.high, move.tile.low
    return (*ends[: move.end], move.exposed, *ends[move.end + 1 :])


def ends_after_with_spinner(plays: Sequence[Move], ends: tuple[int, ...], move: Move) -> tuple[int, ...]:
    """The same in `fives`, where `plays` left these `ends`. Covering the spinner opens ends 2 and 3."""
    if len(ends) == 2 and _covers_spinner(plays, move):
        return (*ends_after(ends, move), ends[move.end], ends[move.end])
    return ends_after(ends, move)


def _covers_spinner(plays: Sequence[Move], move: Move) -> bool:
    """Whether it joins the last bare side of the first double. Only an opening double has two."""
    if plays and plays[0].tile.is_double:
        return len(plays) > 1 and move.end != plays[1].end
    return move.end == next((play.end for play in plays if play.tile.is_double), None)


class Action(Enum):
    PLAY = 1
    DRAW = 2
    PASS = 3


class Event(NamedTuple):
    """Something that a seat did."""

    seat: int
    action: Action
    ends: tuple[int, ...]
    """The open ends just before it. A seat that draws or passes holds none of these numbers."""
    tile: Tile | None = None
    """The tile played or drawn; None for a pass, and for another seat's draw."""
    move: Move | None = None
    """None unless it is a play."""

    def __repr__(self) -> str:
        if self.action is Action.PASS:
            return f"seat {self.seat} passes"
        if self.action is Action.DRAW:
            return f"seat {self.seat} draws {self.tile or 'a tile'}"
        return f"seat {self.seat} plays {self.move}"


class Drawing(Enum):
    """What a seat does when none of its tiles fits."""

    NEVER = 1
    UNTIL_PLAYABLE = 2


class Rules(NamedTuple):
    name: str
    highest_number: int
    """6 for the double-six set, and 9 in `cuban`."""
    seats: int
    hand_size: int
    """The tiles dealt to each seat in the first round."""
    target: int
    """The score that wins the match."""
    drawing: Drawing

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """The whole set, in the order 0-0, 1-0, 1-1, 2-0 and so on."""
        return _tiles_up_to(self.highest_number)


@cache
def _tiles_up_to(highest: int) -> tuple[Tile, ...]:
    return tuple(tile for tile in TILES.values() if tile.high <= highest)
