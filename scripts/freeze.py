"""Records what this version promises, for the tests and `buf breaking` to hold later ones to.

    python scripts/freeze.py tests/released/NAME [--replace]

It builds the binary, and needs buf, nats-server and bubblewrap.
Never replace a folder that has been released.
"""

import argparse
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from freezing import metrics, package, store
from freezing.commands import boneyard

ROOT = Path(__file__).resolve().parent.parent
BUILT = ROOT / "target/debug"

# What these print of the store is promised whole, as is each tournament's export.
READS = [
    "arena list --json",
    "arena export 3 --decisions",
    "arena export 8 --decisions",
    "arena replay 7 0 --json",
    "arena replay 8 0 --json",
    "arena games --json",
    "user list --json",
    "league list --json",
    "league show class --json",
    "league show mine --json",
    "league history class ann --json",
    "league history class left --json",
    "league history class liar --json",
    "league history mine bot --json",
    "league log class ann 2 --json",
]
# Only their keys are promised, since their values include times and counts of work.
# They run in order, in one folder.
ANSWERS = [
    "arena paper --matches 1 --seed 1",
    "arena review 8 0 --adviser expert:samples=2",
    "arena review 3 --agent h2 --adviser expert:samples=2",
    "arena label 2 again",
    "arena close 1",
    "arena delete 2",
    "arena resign {game}",
    "arena backup copy.db",
    "agent list",
    "agent check cmd:false",
    "agent hint --rules fives --hand '61 31 60 44 52 20' --moves '33 53 65' --adviser expert:samples=2",
    "user add cy --role player",
    "user token cy",
    "user remove cy",
    "league create new --rules block:target=1 --matches 1",
    "league fetch mine bot --out good",
    "league submit new good",
    "league fetch class ann 2 --out bad",
    "league submit new bad",
    "league add new first",
    "league retire new first",
    "league close new",
    "league report class --out grades",
    "pegs boards",
    "pegs solve --board cross --fewest-moves --levels",
    "pegs solve --board cross --diagonal --numbered",
    "pegs solve --board cross --finish d2,d3",
    "pegs solve --board european --empty d4 --finish d4",
    "pegs solve --board triangle15 --fewest-pegs",
    "pegs solve --board triangle15 --most-pegs",
    "pegs solve --pegs d2,d3 --finish d7",
    "pegs solve --algorithm bfs --max-memory 1MiB",
    "pegs hint --board cross",
    "pegs verify --moves 'd2-d4 d1-d3'",
    "pegs count winning --board cross",
    "pegs paper --max-nodes 100",
]
# Each command, and the CSV file that it writes if it does not print it.
TABLES = {
    "arena show 3 --csv": "",
    "arena export 3 --csv": "",
    "agent train --tournament 3 --out played.csv": "played.csv",
    "league report class --out grades": "grades/standings.csv",
}
# These commands inherit flags that they have no use for.
UNUSED = {
    "arena backup": {"--arena", "--tls-ca", "--token-file"},
    "arena serve": {"--arena", "--json", "--tls-ca"},
    "arena worker": {"--arena", "--db", "--json", "--tls-ca", "--token-file"},
    "pegs serve": {"--json", "--solver", "--tls-ca"},
}


def stored() -> Iterator[str]:
    exports = [f"arena export {one['id']}" for one in json.loads(boneyard("arena list --json"))]
    for line in READS + exports:
        yield json.dumps({"command": line, "prints": list(map(json.loads, boneyard(line).splitlines()))})


def keys(value: Any, path: str = "") -> set[str]:
    """The JSON pointer of each key, through the first item of each list."""
    if isinstance(value, dict):
        return {found for key, inner in value.items() for found in keys(inner, f"{path}/{key}")}
    return keys(value[0], f"{path}/0") if isinstance(value, list) and value else {path}


def answers(game: str, folder: Path) -> Iterator[str]:
    for line in (line.format(game=game) for line in ANSWERS):
        yield f"{line}\t{' '.join(sorted(keys(json.loads(boneyard(f'{line} --json', folder)))))}"


def columns(folder: Path) -> Iterator[str]:
    for line, file in TABLES.items():
        printed = boneyard(line, folder)
        yield f"{line}\t{file}\t{((folder / file).read_text() if file else printed).splitlines()[0]}"


def flags(command: str = "") -> Iterator[str]:
    text = boneyard(f"{command} -h")
    listed = dict.fromkeys(re.findall(r"(?m)^ {2,6}(?:-., )?(--[-a-z0-9]+)", text))
    if command:
        yield f"{command}\t{' '.join(flag for flag in listed if flag not in UNUSED.get(command, ()))}"
    for inner in re.findall(r"(?m)^  ([a-z]+) ", text.partition("Commands:\n")[2].partition("\n\n")[0]):
        if inner != "help":
            yield from flags(f"{command} {inner}".strip())


def record(folder: Path, scratch: Path) -> None:
    def write(name: str, lines: Iterable[str]) -> None:
        (folder / name).write_text("".join(f"{line}\n" for line in lines))

    image = folder / "contracts.binpb"
    subprocess.run(["buf", "build", ROOT / "proto", "--exclude-source-info", "-o", image], check=True)
    write("flags.tsv", flags())
    write("python.tsv", package.names(ROOT / "python/boneyard_dominoes"))

    os.environ["BONEYARD_DB"] = str(scratch / "store.db")
    game = store.fill(scratch)
    store.compact(scratch / "store.db")
    shutil.copyfile(scratch / "store.db", folder / "store.db")
    write("game.json", [json.dumps(game)])
    write("stored.jsonl", stored())

    (elsewhere := scratch / "elsewhere").mkdir()
    write("columns.tsv", columns(elsewhere))
    write("keys.tsv", answers(game["id"], elsewhere))
    write("metrics.tsv", metrics.names(elsewhere))


def refuse_what_is_private(folder: Path, scratch: Path) -> None:
    """The files are published, so they must not tell of this machine or hold a token."""
    tokens = [file.read_text() for file in scratch.glob("*.token")]
    texts = [str(ROOT), str(scratch), f"{Path.home()}/", *tokens]
    # A host's name may be short enough to be a part of any word.
    private = "|".join([*map(re.escape, texts), rf"\b{re.escape(socket.gethostname())}\b"]).encode()
    for file in folder.iterdir():
        if found := re.search(private, file.read_bytes()):
            sys.exit(f"{file.name} holds {found[0]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--replace", action="store_true", help="write a folder again, before its release")
    args = parser.parse_args()
    if args.folder.exists() and not args.replace:
        parser.error(f"{args.folder} exists")
    subprocess.run(["cargo", "build", "--locked", "--bins", "--examples"], cwd=ROOT, check=True)
    os.environ["PATH"] = f"{BUILT}:{BUILT}/examples:{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as made:
        record(Path(made), Path(scratch))
        refuse_what_is_private(Path(made), Path(scratch))
        args.folder.mkdir(parents=True, exist_ok=True)
        for file in Path(made).iterdir():
            shutil.copyfile(file, args.folder / file.name)


if __name__ == "__main__":
    main()
