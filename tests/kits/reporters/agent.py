"""Takes the place of the kit's agent, and prints the facts of ../positions.jsonl."""

import sys
from collections.abc import Iterable

from .kit import Event, Move, Observation, Tile

NAME, VERSION, RULE_SETS, MAX_BATCH = "reporter", "1", ["burrinho"], 0


def say(name: str, values: Iterable[object]) -> None:
    print(name, "=", " ".join(map(str, values)), file=sys.stderr)


def maybe(value: object) -> str:
    return "_" if value is None else str(value)


def ends(numbers: Iterable[int]) -> str:
    return ",".join(map(str, numbers))


def move(it: Move | None) -> str:
    return "_" if it is None else f"{it.tile}/{it.end}/{maybe(it.on)}/{maybe(it.exposed)}"


def event(it: Event) -> str:
    return f"{it.seat}:{it.action.name.lower()}:{ends(it.ends)}:{maybe(it.tile)}:{move(it.move)}"


def choose(seen: Observation) -> Move:
    # First, since this kit finds a broken list only when it is read.
    last = seen.moves[-1]
    if seen.random == 1:
        raise ValueError("the start " + "é" * 5000)
    if seen.random == 2:
        return last._replace(end=7)
    it = seen.rules
    say("rules", [it.name, it.highest_number, it.seats, it.hand_size, it.target, it.drawing.name.lower()])
    say("set", it.tiles)
    say("seat", [seen.seat])
    say("side", [seen.side])
    say("hand", seen.hand)
    say("flipped", [Tile(tile.low, tile.high) for tile in seen.hand])
    say("weights", [tile.weight for tile in seen.hand])
    say("doubles", [tile for tile in seen.hand if tile.is_double])
    say("counts", [sum(tile.count(number) for tile in seen.hand) for number in range(it.highest_number + 1)])
    say("ends", [ends(seen.ends)])
    say("moves", map(move, seen.moves))
    say("ends_after", [ends(seen.ends_after(it)) for it in seen.moves])
    say("points", map(seen.points, seen.moves))
    say("table", seen.table)
    say("plays", map(move, seen.plays))
    say("history", map(event, seen.history))
    say("drawn", seen.drawn)
    say("unseen", seen.unseen)
    say("hand_sizes", seen.hand_sizes)
    say("stock_size", [seen.stock_size])
    say("is_opening_free", [int(seen.is_opening_free)])
    say("scores", seen.scores)
    say("move_time_ms", [seen.move_time_ms])
    say("random", [seen.random])
    return last
