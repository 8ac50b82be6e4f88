"""Prints positions.jsonl: observations, and what every kit's functions must say of each.

    python3 make_positions.py > positions.jsonl    # with `boneyard` on PATH

The facts do not come from the observation, as a kit's do. They come from the exported match, in which
nothing is hidden: the table is laid out tile by tile, and the unseen tiles are the other hands and the
stock. Only `random` is copied. `reporters/` prints the same facts through each kit.
"""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

Json = dict[str, Any]
Tile = tuple[int, int]

# Name, highest number, seats, first hand, target and drawing, as docs/rules.md gives them.
RULES = {
    "burrinho": "burrinho 6 2 3 11 until_playable",
    "block": "block 6 2 7 100 never",
    "block:hand=5,target=30": "block 6 2 5 30 never",
    "draw": "draw 6 2 7 100 until_playable",
    "partners": "partners 6 4 7 100 never",
    "fives": "fives 6 2 7 150 until_playable",
    "latin": "latin 6 4 7 200 never",
    "cuban": "cuban 9 4 10 100 never",
    "brazilian": "brazilian 6 4 6 6 never",
    "jamaican:target=3": "jamaican 6 4 7 3 never",
}
MOVE_TIME_MS = 60000


def others(seen: Json, action: str) -> int:
    events = zip(seen["history_seats"], seen["history_actions"], strict=True)
    return sum(seat != seen["seat"] and done == action for seat, done in events)


def doubles(seen: Json) -> list[int]:
    """Their places among the tiles laid."""
    return [place for place, tile in enumerate(seen["table_tiles"]) if tile % 11 == 0]


def open_ends(seen: Json, count: int) -> bool:
    """Whether there are this many, and a move on each of the first two."""
    return len(seen["ends"]) == count and {0, 1} <= set(seen["move_ends"])


def twins(seen: Json, count: int) -> bool:
    """Whether there are this many ends, and a tile has two moves on one number."""
    moves = zip(seen["move_tiles"], seen["move_ends"], strict=True)
    joints = [(tile, seen["ends"][end]) for tile, end in moves if seen["ends"]]
    return len(seen["ends"]) == count and len(set(joints)) < len(joints)


def later_spinner(seen: Json, end: int) -> bool:
    return any(place > 0 and seen["table_ends"][place] == end for place in doubles(seen)[:1])


# Of the positions that fit a kind, the first with the shortest history is taken.
KINDS: list[tuple[str, str, Callable[[Json], bool]]] = [
    ("burrinho", "both seats drew", lambda it: len(it["drawn"]) > 1 and others(it, "ACTION_DRAW") > 1),
    ("burrinho", "one tile that fits both ends", lambda it: len(it["hand"]) == 1),
    ("burrinho", "0-0 was drawn", lambda it: 0 in it["drawn"] and 0 in it["move_tiles"]),
    ("burrinho", "an opening that is no double", lambda it: it["table_tiles"][0] % 11 != 0),
    ("block", "an empty table", lambda it: not it["ends"] and 0 in it["hand"]),
    ("block", "0-0 opened", lambda it: it["table_tiles"][:1] == [0]),
    ("block", "a pass", lambda it: others(it, "ACTION_PASS") > 0),
    ("block:hand=5,target=30", "options", lambda it: all(it["scores"])),
    ("draw", "equal ends", lambda it: len(it["table_tiles"]) > 1 and len(set(it["ends"])) == 1),
    ("draw", "an empty stock and a pass", lambda it: others(it, "ACTION_PASS") > 0),
    ("draw", "a large hand", lambda it: len(it["hand"]) > 15),
    ("partners", "the last seat opens", lambda it: it["seat"] == 3 and not it["ends"]),
    ("partners", "only doubles", lambda it: it["seat"] == 2 and not any(t % 11 for t in it["move_tiles"])),
    ("partners", "many passes", lambda it: others(it, "ACTION_PASS") > 3),
    ("partners", "a long table", lambda it: len(it["table_tiles"]) > 22),
    ("fives", "an opening that may score", lambda it: not it["ends"] and 55 in it["hand"]),
    ("fives", "the spinner alone", lambda it: it["table_tiles"] == [55]),
    ("fives", "the spinner first, with a bare side", lambda it: doubles(it) == [0] and open_ends(it, 2)),
    ("fives", "a second double, and a bare side", lambda it: doubles(it) == [0, 2] and open_ends(it, 2)),
    ("fives", "0-0 is the spinner", lambda it: it["table_tiles"][:1] == [0] and open_ends(it, 2)),
    ("fives", "no spinner yet", lambda it: not doubles(it) and open_ends(it, 2) and 44 in it["move_tiles"]),
    ("fives", "a later spinner at end 0", lambda it: later_spinner(it, 0) and open_ends(it, 2)),
    ("fives", "a later spinner at end 1", lambda it: later_spinner(it, 1) and open_ends(it, 2)),
    ("fives", "a later spinner, covered", lambda it: later_spinner(it, 1) and open_ends(it, 4)),
    ("fives", "two ends with one number give two moves", lambda it: twins(it, 2)),
    ("fives", "so do two of four", lambda it: twins(it, 4) and any(it["move_points"])),
    ("fives", "a move on end 3", lambda it: 3 in it["move_ends"] and len(set(it["move_points"])) > 2),
    ("fives", "tiles on all four ends", lambda it: 3 in it["table_ends"] and len(it["drawn"]) > 1),
    ("latin", "a score past 100", lambda it: max(it["scores"]) > 100 and len(doubles(it)) > 2),
    ("cuban", "9-9 may open", lambda it: not it["ends"] and 99 in it["hand"]),
    ("cuban", "9-9 opened", lambda it: it["table_tiles"][:1] == [99]),
    ("cuban", "a table of more than 28 tiles", lambda it: len(it["table_tiles"]) > 28),
    ("brazilian", "a pass beside unused tiles", lambda it: others(it, "ACTION_PASS") > 0),
    ("jamaican:target=3", "one round from the end", lambda it: 2 in it["scores"]),
]


def read(text: str) -> Tile:
    return int(text[0]), int(text[2])


def words(items: Iterable[object]) -> str:
    return " ".join(map(str, items))


def tiles(some: Iterable[Tile]) -> str:
    return words(f"{high}-{low}" for high, low in some)


@dataclass(frozen=True)
class Table:
    """The tiles as they lie, each turned the way that it points."""

    is_fives: bool
    line: tuple[Tile, ...] = ()
    """From end 0 to end 1."""
    arms: tuple[tuple[Tile, ...], ...] = ((), ())
    """From the spinner to ends 2 and 3."""
    spinner: Tile | None = None

    def tips(self) -> list[Tile]:
        """The last tile towards each open end, with its free half second."""
        tips = [(self.line[0][1], self.line[0][0]), self.line[-1]] if self.line else []
        if self.spinner and self.spinner in self.line[1:-1]:
            tips += [arm[-1] if arm else self.spinner for arm in self.arms]
        return tips

    def ends(self) -> str:
        return ",".join(str(free) for _, free in self.tips())

    def worth(self, end: int) -> int:
        near, free = self.tips()[end]
        return 0 if end > 1 and not self.arms[end - 2] else 2 * free if near == free else free

    def points(self) -> int:
        count = sum(self.line[0]) if len(self.line) == 1 else sum(map(self.worth, range(len(self.tips()))))
        return count if self.is_fives and count % 5 == 0 else 0

    def lay(self, tile: Tile, end: int) -> tuple["Table", str]:
        """The larger table, and the move as `TILE/END/ON/EXPOSED`."""
        spinner = self.spinner or (tile if self.is_fives and tile[0] == tile[1] else None)
        if not self.line:
            return replace(self, line=(tile,), spinner=spinner), f"{tiles([tile])}/0/_/_"
        near, far = tile if tile[0] == self.tips()[end][1] else reversed(tile)
        assert near == self.tips()[end][1]
        line = {0: ((far, near), *self.line), 1: (*self.line, (near, far))}.get(end, self.line)
        arms = tuple((*arm, (near, far)) if end == at else arm for at, arm in enumerate(self.arms, start=2))
        return Table(self.is_fives, line, arms, spinner), f"{tiles([tile])}/{end}/{near}/{far}"

    def legal(self, hand: list[Tile]) -> list[tuple["Table", str]]:
        if not self.line:
            return [self.lay(tile, 0) for tile in hand]
        kinds: dict[object, tuple[int, int]] = {}
        for end, tip in enumerate(self.tips()):
            kind = (tip[1], self.worth(end), end < 2 and tip == self.spinner) if self.is_fives else tip[1]
            kinds.setdefault(kind, (tip[1], end))
        return [self.lay(tile, end) for tile in hand for on, end in sorted(kinds.values()) if on in tile]


def standing(rules: str, before: list[Json], events: list[Json]) -> tuple[list[int], bool]:
    """The scores after these rounds and the next one's events, and whether any tile could open that one."""
    scores, is_opening_free = [0, 0], False

    def add_plays(events: list[Json]) -> None:
        table = Table(rules == "fives")
        for event in events:
            if "play" in event:
                table, _ = table.lay(read(event["play"]), event.get("end", 0))
                scores[event["seat"] % 2] += table.points()

    for played in before:
        add_plays(played["events"])
        winner = played["winner"]
        is_opening_free = rules != "burrinho" and winner is not None
        if winner is not None and rules == "jamaican" and scores[1 - winner]:
            scores[1 - winner], is_opening_free = 0, False
        elif winner is not None:
            scores[winner] += played["points"]
    add_plays(events)
    return scores, is_opening_free


def facts(match: Json, rules: str, decision: Json) -> Json:
    *before, played = match["rounds"][: decision["round"] + 1]
    moment = len(decision["observation"]["history_actions"])
    seat = played["events"][moment]["seat"]
    hands = [list(map(read, hand)) for hand in played["hands"]]
    stock = list(map(read, played["stock"]))
    whole_set = sorted(sum(hands, stock))
    table = Table(rules == "fives")
    laid, plays, drawn, history = [], [], [], []
    for event in played["events"][:moment]:
        shown, action, shown_tile, move = table.ends(), "pass", "_", "_"
        if "play" in event:
            tile = read(event["play"])
            hands[event["seat"]].remove(tile)
            table, move = table.lay(tile, event.get("end", 0))
            action, shown_tile = "play", event["play"]
            laid.append(tile)
            plays.append(move)
        elif "draw" in event:
            action, tile = "draw", stock.pop(0)
            hands[event["seat"]].append(tile)
            if event["seat"] == seat:
                shown_tile = event["draw"]
                drawn.append(tile)
        history.append(f"{event['seat']}:{action}:{shown}:{shown_tile}:{move}")

    hand, moves = hands[seat], table.legal(hands[seat])
    scores, is_opening_free = standing(rules.partition(":")[0], before, played["events"][:moment])
    return {
        "rules": RULES[rules],
        "set": tiles(whole_set),
        "seat": str(seat),
        "side": "0" if seat in (0, 2) else "1",
        "hand": tiles(hand),
        "flipped": tiles(hand),
        "weights": words(map(sum, hand)),
        "doubles": tiles(tile for tile in hand if len(set(tile)) == 1),
        "counts": words(tiles(hand).count(str(number)) for number in range(whole_set[-1][0] + 1)),
        "ends": table.ends(),
        "moves": words(move for _, move in moves),
        "ends_after": words(after.ends() for after, _ in moves),
        "points": words(after.points() for after, _ in moves),
        "table": tiles(laid),
        "plays": words(plays),
        "history": words(history),
        "drawn": tiles(drawn),
        "unseen": tiles(sorted(sum(hands[:seat] + hands[seat + 1 :], stock))),
        "hand_sizes": words(map(len, hands)),
        "stock_size": str(len(stock)),
        "is_opening_free": str(int(is_opening_free)),
        "scores": words(scores),
        "move_time_ms": str(MOVE_TIME_MS),
        "random": str(decision["observation"]["random"]),
    }


def positions(rules: str) -> Iterator[Json]:
    with tempfile.TemporaryDirectory() as folder:

        def arena(line: str) -> list[str]:
            command = ["boneyard", "arena", "--db", f"{folder}/store.db", *line.split()]
            return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()

        arena(f"run random first --rules {rules} --matches 60 --seed 1 --move-time {MOVE_TIME_MS}ms")
        matches = list(map(json.loads, arena("export 1")))
        decisions = list(map(json.loads, arena("export 1 --decisions")))
    decisions.sort(key=lambda decision: len(decision["observation"]["history_actions"]))
    for kind, fits in [(kind, fits) for wanted, kind, fits in KINDS if wanted == rules]:
        decision = next(it for it in decisions if fits(it["observation"]))
        known = facts(matches[decision["match"]], rules, decision)
        yield {"kind": f"{rules}: {kind}", "observation": decision["observation"], "facts": known}


if __name__ == "__main__":
    for rules in RULES:
        for position in positions(rules):
            print(json.dumps(position, separators=(",", ":"), sort_keys=True))
