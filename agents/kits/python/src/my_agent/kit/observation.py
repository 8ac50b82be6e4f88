"""What a seat knows when it has a choice."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from google.protobuf import json_format

from . import contracts
from .game import (
    TILES,
    Action,
    Drawing,
    Event,
    Move,
    Rules,
    Tile,
    code_of,
    ends_after,
    ends_after_with_spinner,
    move_of,
    moves_on,
)

_BURRINHO = {
    "name": "burrinho",
    "highest_number": 6,
    "seats": 2,
    "hand_size": 3,
    "target": 11,
    "drawing": "DRAWING_UNTIL_PLAYABLE",
}

T = TypeVar("T")

_tile = TILES.__getitem__


class _lazy(Generic[T]):
    """Like `functools.cached_property`, without the lock that makes it slow before Python 3.12."""

    def __init__(self, build: Callable[[Observation], T]) -> None:
        self.build, self.name = build, build.__name__
        self.__doc__ = build.__doc__

    def __get__(self, seen: Observation | None, owner: type) -> T:
        if seen is None:
            return self  # type: ignore[return-value]
        value = seen.__dict__[self.name] = self.build(seen)
        return value


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Observation:
    """All that one seat knows. Attributes but `hand` and `moves` are built on first use."""

    # Its lists are `bytes` or protobuf's lists. They are read as slices, which copy the latter in one call.
    _message: Any

    def __init__(self, message: Any) -> None:
        known = self.__dict__
        known["_message"] = message
        # Nearly every agent reads these two, and here they cost less than on first use.
        try:
            known["hand"], known["moves"] = _hand(message), _moves(message)
        except (LookupError, ValueError):
            # It fails again where it is used, which blames this observation alone.
            return

    @_lazy
    def _is_fives(self) -> bool:
        return bool(self._message.rules.name == "fives")

    @_lazy
    def rules(self) -> Rules:
        it = self._message.rules
        return Rules(it.name, it.highest_number, it.seats, it.hand_size, it.target, Drawing(it.drawing))

    @property
    def seat(self) -> int:
        """The seat that must choose. Seats count from 0 and move in turn."""
        return int(self._message.seat)

    @property
    def side(self) -> int:
        """Its side, which is its index in `scores`."""
        return self.seat % 2

    @_lazy
    def hand(self) -> tuple[Tile, ...]:
        """Its tiles, in the order received."""
        return _hand(self._message)

    @_lazy
    def ends(self) -> tuple[int, ...]:
        """The number that each open end shows: none until the first tile, then two, or in `fives` four."""
        return tuple(self._message.ends[:])

    @_lazy
    def moves(self) -> tuple[Move, ...]:
        """The legal moves, in the order of the hand."""
        return _moves(self._message)

    @_lazy
    def table(self) -> tuple[Tile, ...]:
        """The tiles laid in this round, oldest first."""
        return tuple(map(_tile, self._message.table_tiles[:]))

    @_lazy
    def plays(self) -> tuple[Move, ...]:
        """The moves that laid them."""
        plays: list[Move] = []
        ends: tuple[int, ...] = ()
        after = partial(ends_after_with_spinner, plays) if self._is_fives else ends_after
        for code, end in zip(self._message.table_tiles[:], self._message.table_ends[:], strict=True):
            move = move_of(code, end, ends[end] if ends else None)
            ends = after(ends, move)
            plays.append(move)
        return tuple(plays)

    @_lazy
    def history(self) -> tuple[Event, ...]:
        """All that happened in this round, oldest first."""
        events = []
        ends: tuple[int, ...] = ()
        plays, drawn, own_seat = iter(self.plays), iter(self.drawn), self.seat
        laid: list[Move] = []
        after = partial(ends_after_with_spinner, laid) if self._is_fives else ends_after
        actions = map(Action, self._message.history_actions[:])
        for seat, action in zip(self._message.history_seats[:], actions, strict=True):
            if action is Action.PLAY:
                move = next(plays)
                events.append(Event(seat, action, ends, move.tile, move))
                ends = after(ends, move)
                laid.append(move)
            elif action is Action.DRAW and seat == own_seat:
                events.append(Event(seat, action, ends, next(drawn)))
            else:
                events.append(Event(seat, action, ends))
        return tuple(events)

    @_lazy
    def drawn(self) -> tuple[Tile, ...]:
        """The tiles that this seat drew in this round, oldest first."""
        return tuple(map(_tile, self._message.drawn[:]))

    @_lazy
    def unseen(self) -> tuple[Tile, ...]:
        """The tiles that are in other hands or the stock."""
        known = {*self.hand, *self.table}
        return tuple([tile for tile in self.rules.tiles if tile not in known])

    @_lazy
    def hand_sizes(self) -> tuple[int, ...]:
        """How many tiles each seat holds."""
        return tuple(self._message.hand_sizes[:])

    @property
    def stock_size(self) -> int:
        """How many tiles lie face down."""
        return int(self._message.stock_size)

    @_lazy
    def scores(self) -> tuple[int, ...]:
        """The match score, by side. Only in `fives` does it change within a round."""
        return tuple(self._message.scores[:])

    @property
    def is_opening_free(self) -> bool:
        """Whether the round's opener may lay any tile first. Otherwise the highest tile dealt opens."""
        return bool(self._message.is_opening_free)

    @property
    def move_time_ms(self) -> int:
        """The time allowed for the whole call, which may carry other observations too."""
        return int(self._message.move_time_ms)

    @property
    def random(self) -> int:
        """A number below 2^53. Seed any randomness with it, and the agent's play is repeatable."""
        return int(self._message.random)

    def ends_after(self, move: Move) -> tuple[int, ...]:
        """The open ends that a move would leave."""
        if self._is_fives:
            return ends_after_with_spinner(self.plays, self.ends, move)
        return ends_after(self.ends, move)

    def points(self, move: Move) -> int:
        """What one of `moves` scores at once, which is 0 except in `fives`."""
        return self._points.get(move, 0)

    @_lazy
    def _points(self) -> dict[Move, int]:
        return dict(zip(self.moves, self._message.move_points[:], strict=True)) if self._is_fives else {}

    @staticmethod
    def of(hand: str, table: str = "", *, opponent_hand_size: int = 3) -> Observation:
        """A position of `burrinho` for a test, such as `of("6-1 3-1", table="3-3 3-5 5-6")`.

        The table is in the order laid, by the two seats in turn. A tile that fits both ends joins
        by the number written first. On an empty table, any tile may open.
        """
        held, laid = [Tile(*pair) for pair in _pairs(hand)], _pairs(table)
        tiles = held + [Tile(*pair) for pair in laid]
        stock_size = 28 - len(tiles) - opponent_hand_size
        if len(set(tiles)) < len(tiles) or any(tile.high > 6 for tile in tiles) or stock_size < 0:
            raise ValueError("the hands and the table must fit in one double-six set, with no tile twice")

        message = contracts.Observation(
            rules=_BURRINHO,
            hand=[code_of(tile) for tile in held],
            history_actions=[Action.PLAY.value] * len(laid),
            history_seats=[(len(laid) - turn) % 2 for turn in range(len(laid))],
            hand_sizes=[len(held), opponent_hand_size],
            stock_size=stock_size,
            scores=[0, 0],
            move_time_ms=5000,
            is_opening_free=not laid,
        )
        ends: tuple[int, ...] = ()
        for pair in laid:
            fits = _fits(pair, ends)
            if not fits:
                raise ValueError(f"{Tile(*pair)} fits neither of the ends {ends}")
            message.table_tiles.append(code_of(fits[0].tile))
            message.table_ends.append(fits[0].end)
            ends = ends_after(ends, fits[0])
        message.ends.extend(ends)
        for tile in held:
            for move in _fits((tile.low, tile.high), ends):
                message.move_tiles.append(code_of(tile))
                message.move_ends.append(move.end)
        if not message.move_tiles:
            raise ValueError(f"the hand {hand!r} has no legal move on the ends {ends}")
        return Observation(message)

    @staticmethod
    def from_dict(fields: dict[str, Any]) -> Observation:
        """Reads protobuf's JSON form. Raises ValueError if that is not an observation."""
        if not isinstance(fields, dict):
            raise ValueError("an observation must be a JSON object")
        try:
            # Several times faster than ParseDict, and enough for the spelling that exports use.
            message = contracts.Observation(**fields)
        except (TypeError, ValueError):
            try:
                message = json_format.ParseDict(fields, contracts.Observation(), ignore_unknown_fields=True)
            except (TypeError, json_format.ParseError) as error:
                raise ValueError(str(error)) from None
        _check(message)
        return Observation(message)

    def to_dict(self) -> dict[str, Any]:
        """Protobuf's JSON form."""
        message = contracts.Observation.FromString(self._message.SerializeToString())
        return json_format.MessageToDict(message, preserving_proto_field_name=True)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Observation):
            return NotImplemented
        return bool(self._message.SerializeToString() == other._message.SerializeToString())

    def __hash__(self) -> int:
        return hash(self._message.SerializeToString())

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle cannot find a message class that was made at run time, and data loaders' workers need it.
        return _from_bytes, (self._message.SerializeToString(),)

    def __repr__(self) -> str:
        shown = ("seat", "hand", "ends", "moves", "table", "hand_sizes", "stock_size", "scores")
        return f"Observation({', '.join(f'{name}={getattr(self, name)}' for name in shown)})"


def parse_request(text: str) -> list[Observation]:
    """Reads `{"observations": [...]}`, as `boneyard agent check` prints it for a failure."""
    request = json.loads(text)
    if not isinstance(request, dict) or not isinstance(request.get("observations"), list):
        raise ValueError('expected {"observations": [...]}')
    return [Observation.from_dict(fields) for fields in request["observations"]]


def _hand(message: Any) -> tuple[Tile, ...]:
    return tuple(map(_tile, message.hand[:]))


def _moves(message: Any) -> tuple[Move, ...]:
    codes, indexes = message.move_tiles[:], message.move_ends[:]
    if len(codes) != len(indexes):
        raise ValueError("move_tiles and move_ends differ in length")
    return tuple(map(moves_on(*message.ends[:]), codes, indexes))


def _from_bytes(data: bytes) -> Observation:
    return Observation(contracts.Observation.FromString(data))


def _pairs(text: str) -> list[tuple[int, int]]:
    words = text.replace(",", " ").split()
    for word in words:
        if not re.fullmatch("[0-9]-[0-9]", word):
            raise ValueError(f"{word!r} is not a tile such as 6-1")
    return [(int(word[0]), int(word[2])) for word in words]


def _fits(pair: tuple[int, int], ends: tuple[int, ...]) -> list[Move]:
    code = code_of(Tile(*pair))
    if not ends:
        return [move_of(code, 0, None)]
    return [move_of(code, ends.index(number), number) for number in dict.fromkeys(pair) if number in ends]


def _check(message: Any) -> None:
    """Finds now what the lazy attributes would stumble on later, far from the text that caused it."""
    if message.rules.drawing not in [drawing.value for drawing in Drawing]:
        raise ValueError("the observation's rules are missing or incomplete")
    for name in ("hand", "move_tiles", "table_tiles", "drawn"):
        if unknown := set(getattr(message, name)[:]) - TILES.keys():
            raise ValueError(f"{min(unknown)} in {name} is not a tile")
    seen = Observation(message)
    if len(message.ends) not in ((0, 2, 4) if seen._is_fives else (0, 2)):
        raise ValueError("ends must be empty or hold two numbers, or in fives four")
    if seen._is_fives and len(message.move_points) != len(message.move_tiles):
        raise ValueError("move_tiles and move_points differ in length")
    for tiles, ends in (("move_tiles", "move_ends"), ("table_tiles", "table_ends")):
        indexes = getattr(message, ends)[:]
        if len(indexes) != len(getattr(message, tiles)):
            raise ValueError(f"{tiles} and {ends} differ in length")
        if max(indexes, default=0) >= max(len(message.ends), 1):
            raise ValueError(f"{ends} names an end that does not exist")
    actions = message.history_actions[:]
    plays = actions.count(Action.PLAY.value)
    if len(actions) != len(message.history_seats) or plays != len(message.table_tiles):
        raise ValueError("history_actions does not agree with history_seats and table_tiles")
    if unknown := set(actions) - {action.value for action in Action}:
        raise ValueError(f"{min(unknown)} in history_actions is not an action")
    events = list(zip(message.history_seats[:], actions, strict=True))
    own_draws = events.count((message.seat, Action.DRAW.value))
    if own_draws != len(message.drawn):
        raise ValueError(f"drawn has length {len(message.drawn)}, but the seat's draws number {own_draws}")
    # Building a move refuses a tile that does not fit its end.
    try:
        _ = seen.moves, seen.plays
    except IndexError:
        raise ValueError("table_ends names an end that had not opened yet") from None
