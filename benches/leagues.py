"""Benchmarks of leagues, through the release binary.

cargo build --release
pip install -r benches/requirements.txt
python benches/leagues.py {course,table}

`course` needs Linux, bubblewrap and nats-server. It fails unless the league has come through whole.
"""

import contextlib
import itertools
import json
import os
import random
import secrets
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from audit import check_rows, count_wins, entrant, require
from harness import BINARY, ROOT, main, serving
from workers import cluster

LEAGUE, ANCHOR = "class", "h2"
WAVES = 3
# The ways in which a version is broken, and words that its owner must be told.
FLAWS = {"build": "SyntaxError", "illegal": "index", "crash": "RuntimeError", "no-ready": "ready"}
# A bot that never prints `ready` costs half a minute of waiting, so there is one.
BROKEN = ["no-ready", *5 * ["build", "illegal", "crash"]]
PATIENCE_SECONDS = 900


def boneyard(*arguments: str | Path, token: str | None = None) -> str:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("BONEYARD_")}
    environment |= {"BONEYARD_TOKEN": token} if token else {}
    ended = subprocess.run([BINARY, *arguments], env=environment, capture_output=True, text=True)
    require(ended.returncode == 0, f"{arguments} ended with status {ended.returncode}: {ended.stderr}")
    return ended.stdout


class Server(contextlib.ExitStack):
    """`arena serve --users`, which can be killed and started again."""

    def __init__(self, store: Path, *options: str) -> None:
        super().__init__()
        self.store, self.admin, token_file = store, secrets.token_hex(), store.with_name("token")
        token_file.write_text(self.admin)
        self.command = ["arena", "serve", "--users", "--token-file", str(token_file), *options]
        self.start()

    def start(self) -> None:
        self.process, place = self.enter_context(serving(self.command, self.store))
        self.url = f"http://{place}"

    def text(self, *arguments: str | Path, token: str | None = None) -> str:
        return boneyard(*arguments, "--arena", self.url, token=token or self.admin)

    def ask(self, *arguments: str | Path, token: str | None = None) -> Any:
        return json.loads(self.text(*arguments, "--json", token=token))

    def create_league(self, rules: str, matches: int) -> None:
        self.ask("league", "create", LEAGUE, "--rules", rules, "--matches", str(matches), "--anchor", ANCHOR)

    def export(self, tournament: int) -> list[Any]:
        return [json.loads(line) for line in self.text("arena", "export", str(tournament)).splitlines()]

    def pending_states(self) -> set[str]:
        return {version["state"] for version in self.ask("league", "show", LEAGUE)["pending"]}

    def is_idle(self) -> bool:
        return not self.pending_states()

    def kill_and_restart(self) -> None:
        self.process.kill()
        self.close()
        pending = json.loads(boneyard("league", "show", LEAGUE, "--db", self.store, "--json"))["pending"]
        states = Counter(version["state"] for version in pending)
        require(states["checking"] or states["playing"], "the server was killed with nothing in hand")
        begun = partly_played(json.loads(boneyard("arena", "list", "--db", self.store, "--json")))
        print(f"killed with versions {listed(states)}; gauntlets partly played: {len(begun)}", flush=True)
        self.start()


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {what}" for what, count in counts.most_common())


def wait_until(condition: Callable[[], object], what: str, pause: float = 1) -> None:
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        require(time.monotonic() < give_up, f"gave up waiting for {what}")
        time.sleep(pause)


def partly_played(tournaments: list[Any]) -> list[Any]:
    return [
        one for one in tournaments if not one["complete"] and any(row["wins"] for row in one["standings"])
    ]


@dataclass
class Submission:
    player: str
    flaw: str | None
    # The server's answer.
    receipt: Any
    is_replaced: bool = False

    def final_state(self) -> str:
        return "replaced" if self.is_replaced else "failed" if self.flaw else "played"


def write_bot(folder: Path, skill: int, flaw: str | None) -> Path:
    folder.mkdir()
    code = (ROOT / "benches/student.py").read_text()
    (folder / "bot.py").write_text(code + ("def unfinished(\n" if flaw == "build" else ""))
    (folder / "boneyard.toml").write_text(
        f'agent = "stdio:python3 -S bot.py {skill} {flaw or ""}"\nbuild = "python3 -S -m py_compile bot.py"\n'
    )
    return folder


def submit_in_waves(server: Server, folder: Path, tokens: dict[str, str], versions: int) -> list[Submission]:
    """Every player submits once in each wave. The further versions come hard on the heels of another."""
    chance, submissions = random.Random(1), list[Submission]()
    turns = list(itertools.product(range(WAVES), tokens))
    hasty = Counter(chance.sample(turns, versions - len(turns)))
    skills = chance.sample(range(1000), versions)
    flaws = dict(zip(chance.sample(range(versions), versions // 6), BROKEN, strict=False))
    for wave in range(WAVES):
        for player in chance.sample(list(tokens), len(tokens)):
            for _ in range(1 + hasty[wave, player]):
                number = len(submissions)
                bot = write_bot(folder / f"bot{number}", skills[number], flaws.get(number))
                receipt = server.ask("league", "submit", LEAGUE, bot, token=tokens[player])
                submissions.append(Submission(player, flaws.get(number), receipt))
            if hasty[wave, player]:
                # Whether it had begun to play is a race, which the later submission has settled.
                earlier = server.ask("league", "history", LEAGUE, player)["versions"][-2]
                submissions[-2].is_replaced = earlier["state"] == "replaced"
        if wave == 1:
            wait_until(lambda: "checking" in server.pending_states(), "a check to begin", 0.05)
            server.kill_and_restart()
        if wave == 2:
            wait_until(lambda: partly_played(server.ask("arena", "list")), "a gauntlet to begin", 0.05)
            server.kill_and_restart()
        wait_until(server.is_idle, f"wave {wave + 1} to be played")
    return submissions


def check_versions(server: Server, tokens: dict[str, str], submissions: list[Submission]) -> list[Any]:
    """Returns the rows of the players' histories."""
    rows = []
    for player, token in tokens.items():
        history = server.ask("league", "history", LEAGUE, player, token=token)["versions"]
        own = [one for one in submissions if one.player == player]
        found = [(row["version"], row["hash"], row["state"]) for row in history]
        wanted = [(one.receipt["version"], one.receipt["hash"], one.final_state()) for one in own]
        require(found == wanted, f"{player} has {found}, and not {wanted}")
        for one in own:
            if one.flaw and not one.is_replaced:
                log = server.text("league", "log", LEAGUE, player, str(one.receipt["version"]), token=token)
                require(FLAWS[one.flaw] in log, f"the flaw {one.flaw} is told as: {log}")
        rows += history
    return rows


def check_table(table: Any, submissions: list[Submission], matches: int, exports: list[list[Any]]) -> None:
    """It must list each player's last good version, strongest first, and every two of those have met."""
    last_good = {one.player: entrant(one.receipt) for one in submissions if one.final_state() == "played"}
    wanted, rows = sorted([f"{ANCHOR} v1", *last_good.values()]), table["standings"]
    require(sorted(map(entrant, rows)) == wanted, f"the table has {rows}, and not {wanted}")
    require(all(a["elo"] >= b["elo"] for a, b in itertools.pairwise(rows)), "the table is out of order")
    require(table["unplayed"] == 0, f"the table has {table['unplayed']} matches unplayed")
    wins = count_wins(exports, matches)
    for a, b in itertools.combinations(wanted, 2):
        require(wins[a, b] + wins[b, a] == matches, f"{a} and {b} have not met")


def check_open_league(server: Server, submissions: list[Submission], rows: list[Any], matches: int) -> None:
    tournaments, table = server.ask("arena", "list"), server.ask("league", "show", LEAGUE)
    runners = sorted((number, entrant(row)) for row in rows for number in row["tournaments"])
    stored = sorted((one["id"], one["gauntlet"]) for one in tournaments)
    require(stored == runners, "the store's tournaments are not the versions' gauntlets")
    require(all(one["complete"] for one in tournaments), "a gauntlet is unfinished")
    played = [row for row in rows if row["state"] == "played"]
    require({name for _, name in runners} == set(map(entrant, played)), "the wrong versions have gauntlets")
    exports = [server.export(one["id"]) for one in tournaments]
    check_table(table, submissions, matches, exports)
    agreement = check_rows(played + table["standings"], count_wins(exports, matches), f"{ANCHOR} v1")
    workers = {worker["name"] for one in tournaments for worker in one["workers"] if worker["matches"]}
    require(len(workers) == 2, f"the matches were played by {workers}")
    print(f"{len(rows)} versions: {listed(Counter(row['state'] for row in rows))}")
    print(f"failed: {listed(Counter(one.flaw for one in submissions if one.flaw and not one.is_replaced))}")
    # Of two versions that play at the same time, the later to finish has still to meet the other.
    print(f"{len(played)} first gauntlets, and {len(runners) - len(played)} against versions new since")
    print(f"{sum(map(len, exports)):,} matches, no pairing twice; {agreement}", flush=True)


def course(folder: Path, players: int = 30, versions: int = 100, matches: int = 10) -> None:
    started = time.monotonic()
    with (
        cluster(2, "--submissions", "--builds", "builds") as (nats, _, _),
        Server(folder / "store.db", "--submissions", "--nats", nats) as server,
    ):
        names = [
            f"María José Fernández-O'Connell de la Santísima Trinidad, 王小明 (s{2027000 + number})"
            for number in range(players)
        ]
        tokens = {name: server.text("user", "add", name, "--role", "player").strip() for name in names}
        server.create_league("block:target=30", matches)
        submissions = submit_in_waves(server, folder, tokens, versions)
        print(f"{players} players' versions were played in {time.monotonic() - started:.0f} s", flush=True)
        require(any(one.is_replaced for one in submissions), "no version was replaced")
        check_open_league(server, submissions, check_versions(server, tokens, submissions), matches)

        closing = time.monotonic()
        final = server.ask("league", "close", LEAGUE)
        seconds = time.monotonic() - closing
        require(final["state"] == "closed", f"the league is {final['state']}")
        exports = [server.export(number) for number in final["final_tournaments"]]
        check_table(final, submissions, matches, exports)
        agreement = check_rows(final["standings"], count_wins(exports, matches), f"{ANCHOR} v1")
        print(f"the final took {seconds:.0f} s for {sum(map(len, exports)):,} matches; {agreement}")
    print(f"{time.monotonic() - started:.0f} s in all")


def time_table(how: str, show: Callable[[], str], entries: int) -> None:
    times = []
    for _ in range(20):
        started = time.monotonic()
        printed = show()
        times.append(time.monotonic() - started)
        require(printed.count("entry-") >= entries - 1, f"the table lacks rows: {printed}")
    print(f"{how}: median {median(times):.3f} s, worst {max(times):.3f} s")


def table(folder: Path, entries: int = 200, matches: int = 2) -> None:
    """To be made quickly, its matches are of one round, and its entries share five agents' addresses."""
    store, started = folder / "store.db", time.monotonic()
    with Server(store, "--allow-addresses") as server:
        agents = ["h1", "h2", "blocker", "heavy", "random"]
        places = [server.enter_context(serving(["agent", "serve", agent]))[1] for agent in agents]
        server.create_league("block:target=1", matches)
        for number, place in zip(range(1, entries), itertools.cycle(places)):
            server.ask("league", "add", LEAGUE, f"entry-{number}=http://{place}")
        wait_until(server.is_idle, "the entries to be played")
        played = [row["wins"] + row["losses"] for row in server.ask("league", "show", LEAGUE)["standings"]]
        require(played == entries * [(entries - 1) * matches], f"the entries have played {played} matches")
    print(f"{entries} entries played {sum(played) // 2:,} matches in {time.monotonic() - started:.0f} s")
    time_table("from the store", lambda: boneyard("league", "show", LEAGUE, "--db", store), entries)
    # A server keeps its ratings until a result comes, so only its first answer has to fit them.
    with server:
        server.start()
        time_table("from a new server", lambda: server.text("league", "show", LEAGUE), entries)


if __name__ == "__main__":
    main(__doc__, course, table)
