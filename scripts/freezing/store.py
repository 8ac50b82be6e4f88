"""A small store with a row in every table, for later releases to open and go on with."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from .commands import boneyard, broker, call, served, started

# The first is left for the test to resume.
TOURNAMENTS = [
    "run h1 'bob=cmd:boneyard agent serve h2' --matches 4 --deadline 1ms --start-time 20s --replicas 2",
    "run h1 'é \"5\"=knn:k=5' random --matches 2 --rules burrinho:target=2 --request-id first",
    "run h1 h2 heavy --gauntlet h2 --matches 1 --rules block:hand=5,target=20 --max-batch 8 --concurrency 2",
    "compare blocker first --elo1 400 --rules draw:target=10",
    "run h1 'a=cmd:faulty_agent lie 1' 'b=cmd:faulty_agent err 1' 'c=cmd:faulty_agent hang 1' d=cmd:false"
    " --gauntlet h1 --keep-going --matches 1 --move-time 500ms --withdraw-after 1s",
    "run h1 'cmd:faulty_agent exit 1' --matches 12",
    "run h1 h2 --matches 2 --rules partners:target=20 --nats {nats}",
    "run heavy random --matches 2 --rules fives:target=40",
    "run heavy random --matches 1 --rules latin:target=60",
    "run heavy random --matches 1 --rules cuban:target=60",
    "run heavy random --matches 1 --rules brazilian:target=3",
    "run heavy random --matches 2 --rules jamaican:target=2",
    "run h1 h2 heavy first --gauntlet h1 --gauntlet heavy --matches 1 --rules block:target=1",
    "run h1 h2 --deadline 1ms",
]
# Its id is then missing for good.
DELETED = "run h1 h2 --matches 1"
LEAGUE = "--rules block:target=1 --matches 2"
# It is built, so that going on takes a build too. It needs only `sh`.
BOT = {
    "boneyard.toml": 'agent = "stdio:sh bot.sh"\nbuild = "cp source/bot.sh ."\n',
    "source/bot.sh": "echo ready\nwhile read -r seen; do echo {answer}; done\n",
}
# An anchor is not checked, so it can forfeit every match.
ROSTER = """[[agents]]
name = "liar"
agent = "stdio:sh -c 'echo ready; while read -r seen; do echo 99; done'"
"""


def fill(scratch: Path) -> Any:
    """Returns the game that is under way. The users' tokens are never kept."""
    play_tournaments(scratch)
    users = {"ann": "player", "teacher": "admin", "zoë": "viewer"}
    tokens = {name: boneyard(f"user add {name} --role {role}").strip() for name, role in users.items()}
    hold_a_closed_league(scratch, tokens)
    hold_an_open_league(scratch)
    return play_games(tokens["ann"])


def play_tournaments(scratch: Path) -> None:
    with broker(scratch) as nats, started(f"boneyard arena worker --name north --nats {nats}"):
        for line in TOURNAMENTS:
            boneyard(f"arena {line.format(nats=nats)} --seed 1")
    boneyard(f"arena close {len(TOURNAMENTS)}")
    boneyard("arena label 2 'Week 1: é \"5\"'")
    boneyard(f"arena {DELETED}")
    boneyard(f"arena delete {len(TOURNAMENTS) + 1}")
    with served("arena serve") as arena:
        (scratch / "odds.toml").write_text('[[agents]]\nagent = "h1"\nmove_time = "2s"\n')
        boneyard(f"arena run h2 --file odds.toml --matches 1 --rules block:target=1 --arena {arena}", scratch)


def write_bot(folder: Path, answer: str) -> Path:
    for name, text in BOT.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text.format(answer=answer))
    return folder


def hold_a_closed_league(scratch: Path, tokens: dict[str, str]) -> None:
    """A server's, with a player's versions, one that failed, forfeits, a retired entry and a final."""
    for name, token in tokens.items():
        (scratch / f"{name}.token").write_text(token)
    (scratch / "roster.toml").write_text(ROSTER)
    with served(f"arena serve --users --submissions --roster {scratch}/roster.toml") as arena:
        for user, line in [
            ("teacher", f"create class {LEAGUE} --anchor h2 --anchor liar --closes 2999-01-01T00:00Z"),
            ("ann", f"submit class {write_bot(scratch / 'good', '0')} --wait"),
            ("ann", f"submit class {write_bot(scratch / 'bad', 'pass')} --wait"),
            ("teacher", "add class left=random --wait"),
            ("teacher", "retire class left"),
            ("teacher", "close class"),
        ]:
            boneyard(f"league {line} --json --arena {arena} --token-file {scratch}/{user}.token")


def hold_an_open_league(scratch: Path) -> None:
    """One person's own, which the test goes on with. Its code needs no sandbox."""
    boneyard(f"league create mine {LEAGUE} --move-time 20s --agent-memory 256MiB")
    for answer in ["'0'", '"0"']:
        boneyard(f"league submit mine {write_bot(scratch / 'bot', answer)}")
    boneyard("league add mine blocker")


def play_games(token: str) -> Any:
    """A user resigns one. Then one is finished, and one left under way."""
    with served("web --users") as pages:
        game = call(pages, "CreateGame", token, opponent={"agent": "heavy"}, rules="fives", seed="1")["game"]
        call(pages, "ResignGame", token, game_id=game["id"])
    with served("web") as pages:
        for rules, turns in [("burrinho:target=2", sys.maxsize), ("draw", 2)]:
            game = call(pages, "CreateGame", opponent={"agent": "h2"}, rules=rules, seed="1")["game"]
            while "winner" not in game and game["turn"] < turns:
                game = call(pages, "PlayMove", game_id=game["id"], turn=game["turn"], move_index=0)["game"]
    return game


def compact(store: Path) -> None:
    """Leaves it one small file. A table that a new format adds must be filled above."""
    with closing(sqlite3.connect(store)) as connection:
        for (table,) in connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
            if not connection.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall():
                sys.exit(f"nothing has filled the table {table}")
        # A roster's agents are stored with its folder, which is the store's.
        with connection:
            connection.execute("UPDATE entrants SET recipe = replace(recipe, ?, '/srv')", [str(store.parent)])
        connection.execute("VACUUM")
