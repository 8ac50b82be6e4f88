"""Prints positions.jsonl: observations, and what every kit's functions must say of each.

    python3 make_positions.py > positions.jsonl    # with `boneyard` on PATH

The facts do not come from the observation, as a kit's do. They come from the exported match, in which
nothing is hidden: the table is laid out as a line, and the unseen tiles are the other hands and the stock.
Only `random` is copied. `reporters/` prints the same facts through each kit.
"""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any

Json = dict[str, Any]
Tile = tuple[int, int]

# Name, highest number, seats, first hand, target and drawing, as docs/arena.md gives them.
RULES = {
    "burrinho": "burrinho 6 2 3 11 until_playable",
    "block": "block 6 2 7 100 never",
    "block:hand=5,target=30": "block 6 2 5 30 never",
    "draw": "draw 6 2 7 100 until_playable",
    "partners": "partners 6 4 7 100 never",
}
MOVE_TIME_MS = 60000


def others(seen: Json, action: str) -> int:
    events = zip(seen["history_seats"], seen["history_actions"], strict=True)
    return sum(seat != seen["seat"] and done == action for seat, done in events)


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
]


def read(text: str) -> Tile:
    return int(text[0]), int(text[2])


def words(items: Iterable[object]) -> str:
    return " ".join(map(str, items))


def tiles(some: Iterable[Tile]) -> str:
    return words(f"{high}-{low}" for high, low in some)


def ends(line: list[int]) -> str:
    """`line` is the halves on the table, from end 0 to end 1."""
    return f"{line[0]},{line[-1]}" if line else ""


def lay(line: list[int], tile: Tile, end: int) -> tuple[list[int], str]:
    """The longer line, and the move as `TILE/END/ON/EXPOSED`."""
    if not line:
        return list(tile), f"{tiles([tile])}/0/_/_"
    near, far = tile if tile[0] == line[-end] else reversed(tile)
    assert near == line[-end]
    return [*line, near, far] if end else [far, near, *line], f"{tiles([tile])}/{end}/{near}/{far}"


def legal(line: list[int], hand: list[Tile]) -> list[tuple[list[int], str]]:
    if not line:
        return [lay(line, tile, 0) for tile in hand]
    # By the number that they show, and end 0 alone if that is the same.
    sides = [end for _, end in sorted({line[-1]: 1, line[0]: 0}.items())]
    return [lay(line, tile, end) for tile in hand for end in sides if line[-end] in tile]


def facts(match: Json, rules: str, decision: Json) -> Json:
    *before, played = match["rounds"][: decision["round"] + 1]
    moment = len(decision["observation"]["history_actions"])
    seat = played["events"][moment]["seat"]
    hands = [list(map(read, hand)) for hand in played["hands"]]
    stock = list(map(read, played["stock"]))
    whole_set = sorted(sum(hands, stock))
    line: list[int] = []
    table, plays, drawn, history = [], [], [], []
    for event in played["events"][:moment]:
        shown, action, shown_tile, move = ends(line), "pass", "_", "_"
        if "play" in event:
            tile = read(event["play"])
            hands[event["seat"]].remove(tile)
            line, move = lay(line, tile, event.get("end", 0))
            action, shown_tile = "play", event["play"]
            table.append(tile)
            plays.append(move)
        elif "draw" in event:
            action, tile = "draw", stock.pop(0)
            hands[event["seat"]].append(tile)
            if event["seat"] == seat:
                shown_tile = event["draw"]
                drawn.append(tile)
        history.append(f"{event['seat']}:{action}:{shown}:{shown_tile}:{move}")

    hand, moves = hands[seat], legal(line, hands[seat])
    is_opening_free = rules != "burrinho" and bool(before) and before[-1]["winner"] is not None
    return {
        "rules": RULES[rules],
        "set": tiles(whole_set),
        "seat": str(seat),
        "side": "0" if seat in (0, 2) else "1",
        "hand": tiles(hand),
        "flipped": tiles(hand),
        "weights": words(map(sum, hand)),
        "doubles": tiles(tile for tile in hand if len(set(tile)) == 1),
        "counts": words(tiles(hand).count(number) for number in "0123456"),
        "ends": ends(line),
        "moves": words(move for _, move in moves),
        "ends_after": words(ends(after) for after, _ in moves),
        "table": tiles(table),
        "plays": words(plays),
        "history": words(history),
        "drawn": tiles(drawn),
        "unseen": tiles(sorted(sum(hands[:seat] + hands[seat + 1 :], stock))),
        "hand_sizes": words(map(len, hands)),
        "stock_size": str(len(stock)),
        "is_opening_free": str(int(is_opening_free)),
        "scores": words(sum(it["points"] for it in before if it["winner"] == side) for side in (0, 1)),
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
