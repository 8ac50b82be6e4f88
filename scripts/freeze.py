"""Records what this version promises, for tests/released.rs and `buf breaking` to hold later ones to.

    cargo build --bins --examples && python scripts/freeze.py tests/released/NAME

It needs buf and nats-server. A folder that has been released is never written again.
"""

import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILT = ROOT / "target/debug"

# Between them, these fill every table of the store. The first is left for the test to resume.
TOURNAMENTS = [
    "run h1 'bob=cmd:boneyard agent serve h2' --matches 4 --deadline 1ms --start-time 20s --replicas 2",
    "run h1 'é \"5\"=knn:k=5' random --matches 2 --rules burrinho:target=2 --request-id first",
    "run h1 h2 heavy --gauntlet h2 --matches 1 --rules block:hand=5,target=20 --max-batch 8 --concurrency 2",
    "compare blocker first --elo1 400 --rules draw:target=10",
    "run h1 'a=cmd:faulty_agent lie 1' 'b=cmd:faulty_agent err 1' 'c=cmd:faulty_agent hang 1' d=cmd:false"
    " --gauntlet h1 --keep-going --matches 1 --move-time 500ms --withdraw-after 1s",
    "run h1 'cmd:faulty_agent exit 1' --matches 12",
    "run h1 h2 --matches 2 --rules partners:target=20 --nats NATS",
]
# Only their keys are promised, since their values include times and counts of work.
ANSWERS = [
    "arena paper --matches 1 --seed 1",
    "agent list",
    "agent check cmd:false",
    "pegs boards",
    "pegs solve --board cross --fewest-moves --levels",
    "pegs solve --pegs d2,d3 --finish d7",
    "pegs solve --algorithm bfs --max-memory 1MiB",
    "pegs hint --board cross",
    "pegs verify --moves 'd2-d4 d1-d3'",
    "pegs count winning --board cross",
    "pegs paper --max-nodes 100",
]
# These commands inherit flags that they have no use for.
UNUSED = {
    "arena serve": {"--arena", "--json", "--tls-ca"},
    "arena worker": {"--arena", "--db", "--json", "--tls-ca", "--token-file"},
    "pegs serve": {"--json", "--solver", "--tls-ca"},
}


def boneyard(line: str) -> str:
    # In the root folder, so that no stored command names a folder of this machine.
    done = subprocess.run(["boneyard", *shlex.split(line)], cwd="/", capture_output=True, text=True)
    if done.returncode == 2:
        sys.exit(f"{line}: {done.stderr}")
    return done.stdout


@contextmanager
def started(line: str) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(shlex.split(line), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def play_tournaments(scratch: Path) -> None:
    with started(f"nats-server -js -a 127.0.0.1 -p -1 -l /dev/null -sd {scratch} --ports_file_dir {scratch}"):
        time.sleep(2)
        broker = json.loads(next(scratch.glob("*.ports")).read_text())["nats"][0]
        with started(f"boneyard arena worker --name north --nats {broker}"):
            for line in TOURNAMENTS:
                boneyard(f"arena {line.replace('NATS', broker)} --seed 1")


def play_games() -> Any:
    """Finishes one game, and returns another that is under way."""
    with started("boneyard web --listen 127.0.0.1:0") as server:
        assert server.stdout
        api = f"http://{server.stdout.readline().split()[-1]}/api/boneyard.arena.v1.ArenaService"

        def call(method: str, **request: Any) -> Any:
            with urllib.request.urlopen(f"{api}/{method}", json.dumps(request).encode()) as answer:
                return json.load(answer)["game"]

        for rules, turns in [("burrinho:target=2", sys.maxsize), ("draw", 2)]:
            game = call("CreateGame", opponent={"agent": "h2"}, rules=rules, seed="1")
            while "winner" not in game and game["turn"] < turns:
                game = call("PlayMove", game_id=game["id"], turn=game["turn"], move_index=0)
        return game


def printed(line: str) -> str:
    return json.dumps({"command": line, "prints": list(map(json.loads, boneyard(line).splitlines()))})


def keys(value: Any, path: str = "") -> set[str]:
    """The JSON pointer of each key, through the first item of each list."""
    if isinstance(value, dict):
        return {found for key, inner in value.items() for found in keys(inner, f"{path}/{key}")}
    return keys(value[0], f"{path}/0") if isinstance(value, list) and value else {path}


def flags(command: str = "") -> Iterator[str]:
    text = boneyard(f"{command} -h")
    listed = re.findall(r"(?m)^ {2,6}(?:-., )?(--[-a-z0-9]+)", text)
    yield f"{command}\t{' '.join(flag for flag in listed if flag not in UNUSED.get(command, ()))}".strip()
    for inner in re.findall(r"(?m)^  ([a-z]+) ", text):
        if inner != "help":
            yield from flags(f"{command} {inner}".strip())


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True)
    image = folder / "contracts.binpb"
    subprocess.run(["buf", "build", ROOT / "proto", "--exclude-source-info", "-o", image], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        store = os.environ["BONEYARD_DB"] = f"{scratch}/store.db"
        os.environ["PATH"] = f"{BUILT}:{BUILT}/examples:{os.environ['PATH']}"
        play_tournaments(Path(scratch))
        game = play_games()
        with closing(sqlite3.connect(store)) as connection:
            connection.execute("VACUUM")
        shutil.copyfile(store, folder / "store.db")

        exports = [f"arena export {one['id']}" for one in json.loads(boneyard("arena list --json"))]
        reads = ["arena list --json", *exports, "arena export 3 --decisions", "arena replay 7 0 --json"]
        stored = list(map(printed, reads))
        answers = {line: sorted(keys(json.loads(boneyard(f"{line} --json")))) for line in ANSWERS}
        for name, lines in {
            "stored.jsonl": stored,
            "game.json": [json.dumps(game)],
            "keys.tsv": [f"{line}\t{' '.join(found)}" for line, found in answers.items()],
            "flags.tsv": list(flags())[1:],
        }.items():
            (folder / name).write_text("".join(f"{line}\n" for line in lines))


if __name__ == "__main__":
    main()
