"""Replays exported matches of the five rule sets that people play at home, and prints what it agreed with.

python home_referee.py MATCHES.jsonl DECISIONS.jsonl MATCHES.csv

It was written from the rules in words, without the engine's scoring, and shares no code with it.
"""

import csv
import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

Json = dict[str, Any]
Tile = tuple[int, int]

# The highest number, seats, hand and target.
DEFAULTS = {
    "fives": (6, 2, 7, 150),
    "latin": (6, 4, 7, 200),
    "cuban": (9, 4, 10, 100),
    "brazilian": (6, 4, 6, 6),
    "jamaican": (6, 4, 7, 6),
}
met: Counter[str] = Counter()


def same(theirs: object, ours: object) -> None:
    assert theirs == ours, f"the export has {theirs}, and the rules give {ours}"


def tiles(texts: list[str]) -> list[Tile]:
    return [(int(text[0]), int(text[2])) for text in texts]


def pips(hand: list[Tile]) -> int:
    return sum(map(sum, hand))


@dataclass(frozen=True)
class End:
    number: int
    count: int = 0
    is_bare_side: bool = False


@dataclass(frozen=True)
class Table:
    is_fives: bool
    ends: tuple[End, ...] = ()
    spinner: int | None = None

    def after(self, tile: Tile, at: int) -> "Table":
        is_double = tile[0] == tile[1]
        is_spinner = self.is_fives and is_double and self.spinner is None

        def showing(number: int) -> End:
            return End(number, number * (1 + is_double), is_spinner) if self.is_fives else End(number)

        ends = list(self.ends)
        if ends:
            ends[at] = showing(sum(tile) - ends[at].number)
        else:
            ends = [showing(half) for half in tile]
        spinner = tile[0] if is_spinner else self.spinner
        if spinner is not None and len(ends) == 2 and not any(end.is_bare_side for end in ends):
            ends += [End(spinner), End(spinner)]
        return replace(self, ends=tuple(ends), spinner=spinner)

    def points(self) -> int:
        count = sum(end.count for end in self.ends if not end.is_bare_side)
        count += next((end.count for end in self.ends if end.is_bare_side), 0)
        return 0 if count % 5 else count

    def moves(self, hand: list[Tile]) -> list[tuple[Tile, int]]:
        if not self.ends:
            return [(tile, 0) for tile in hand]
        unlike = sorted((end.number, at) for at, end in enumerate(self.ends) if end not in self.ends[:at])
        return [(tile, at) for tile in hand for number, at in unlike if number in tile]


class Referee:
    def __init__(self, rules: str, decisions: Iterator[Json]) -> None:
        self.name, _, options = rules.partition(":")
        given = dict(option.split("=") for option in options.split(",") if option)
        self.highest, self.seats, hand, target = DEFAULTS[self.name]
        self.hand, self.target = int(given.get("hand", hand)), int(given.get("target", target))
        self.decisions = decisions
        self.scores = [0, 0]
        self.opener: int | None = None

    def play(self, exported: Json) -> None:
        assert max(self.scores) < self.target, "a round was dealt after the end"
        hands, stock = [tiles(hand) for hand in exported["hands"]], tiles(exported["stock"])
        same([len(hand) for hand in hands], [self.hand] * self.seats)
        same(sorted(sum(hands, stock)), [(a, b) for a in range(self.highest + 1) for b in range(a + 1)])
        highest = max(sum(hands, []), key=lambda tile: (tile[0] == tile[1], sum(tile), tile[0]))
        seat = next(at for at, hand in enumerate(hands) if highest in hand)
        seat = seat if self.opener is None else self.opener
        table, passes = Table(self.name == "fives"), 0
        events: list[Json] = []
        chosen: list[Json] = []
        result: Json = {"winner": None, "points": 0}
        ending = "unfinished"

        while ending == "unfinished" and max(self.scores) < self.target:
            hand = hands[seat]
            moves = table.moves(hand if table.ends or self.opener is not None else [highest])
            if not moves and stock and self.name == "fives":
                hand.append(stock.pop(0))
                events.append({"seat": seat, "draw": "{}-{}".format(*hand[-1])})
                continue
            if not moves:
                events.append({"seat": seat, "pass": True})
                passes += 1
                if passes == self.seats:
                    ending, result = "blocked", self.settle(self.lightest(hands), hands, 1)
            else:
                if len(moves) > 1:
                    chosen.append(self.decision(seat, hand, table, moves))
                tile, at = moves[chosen[-1]["move_index"] if len(moves) > 1 else 0]
                numbers = [end.number for end in table.ends]
                table, passes = table.after(tile, at), 0
                hand.remove(tile)
                events.append({"seat": seat, "play": "{}-{}".format(*tile)})
                events[-1] |= {"on": numbers[at], "end": at} if numbers else {}
                events[-1] |= {"points": table.points()} if table.points() else {}
                self.scores[seat % 2] += table.points()
                if not hand and max(self.scores) < self.target:
                    ending, result = "went_out", self.settle(seat, hands, last_tile_points(tile, numbers))
            seat = (seat + 1) % self.seats

        same(exported, {"hands": exported["hands"], "stock": exported["stock"], "events": events} | result)
        for decision in chosen:
            same((decision["round_ending"], decision["round_winner"]), (ending, result["winner"]))
        met.update([ending, "reset" if "reset" in result else f"{ending} for {result['points']}"])

    def decision(self, seat: int, hand: list[Tile], table: Table, moves: list[tuple[Tile, int]]) -> Json:
        decision = next(self.decisions)
        ours = {
            "seat": seat,
            "hand": [10 * a + b for a, b in hand],
            "ends": [end.number for end in table.ends],
            "move_tiles": [10 * a + b for (a, b), _ in moves],
            "move_ends": [at for _, at in moves],
            "move_points": [table.after(*move).points() for move in moves] if table.is_fives else None,
            "scores": self.scores,
            "is_opening_free": self.opener is not None,
        }
        same({key: decision["observation"].get(key) for key in ours}, ours)
        return decision

    def lightest(self, hands: list[list[Tile]]) -> int | None:
        """The seat that wins a blocked round for its side."""
        weigh = sum if self.name == "latin" else min
        even, odd = (weigh([pips(hand) for hand in hands[side::2]]) for side in (0, 1))
        winners = range(int(odd < even), self.seats, 2)
        return None if even == odd else min(winners, key=lambda seat: pips(hands[seat]))

    def settle(self, seat: int | None, hands: list[list[Tile]], brazilian_points: int) -> Json:
        self.opener = seat
        if seat is None:
            return {"winner": None, "points": 0}
        side = seat % 2
        if self.name == "jamaican" and self.scores[1 - side]:
            self.scores, self.opener = [0, 0], None
            return {"winner": side, "points": 0, "reset": True}
        losers = sum(map(pips, hands[1 - side :: 2]))
        points = {
            "fives": 5 * round(losers / 5),
            "latin": sum(map(pips, hands)),
            "cuban": losers,
            "brazilian": brazilian_points,
            "jamaican": 1,
        }[self.name]
        self.scores[side] += points
        return {"winner": side, "points": points}


def last_tile_points(tile: Tile, ends: list[int]) -> int:
    fits_both = sorted(ends) == sorted(tile)
    return (2 if tile[0] == tile[1] else 1) + (2 if fits_both else 0)


def main(matches_path: str, decisions_path: str, csv_path: str) -> None:
    with open(matches_path) as matches, open(decisions_path) as lines, open(csv_path) as rows:
        decisions = (json.loads(line) for line in lines)
        for game, row in zip(map(json.loads, matches), csv.DictReader(rows), strict=True):
            referee = Referee(game["rules"], decisions)
            for exported in game["rounds"]:
                referee.play(exported)
            assert referee.scores[game["winner"]] >= referee.target, f"match {game['match']} has no winner"
            theirs = [int(row[key]) for key in ("first_score", "second_score", "rounds")]
            same(theirs, [*referee.scores, len(game["rounds"])])
        same(next(decisions, None), None)
    print(json.dumps(met))


if __name__ == "__main__":
    main(*sys.argv[1:])
