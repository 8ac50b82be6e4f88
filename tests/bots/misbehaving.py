"""`misbehaving.py HOW [ONE_IN]` plays the last move, but misbehaves on about one observation in so many."""

import contextlib
import json
import os
import sys
import time

how, one_in = sys.argv[1], int([*sys.argv, "1"][2])
kept = []


def fork_without_end():
    # Bounded in time, should no limit hold.
    end = time.monotonic() + 10
    while time.monotonic() < end:
        with contextlib.suppress(OSError):
            os.fork()


def fill(size):
    for number in range(1_000_000):
        with open(f"/tmp/{number}", "wb") as file:
            file.write(bytes(size))


def take_memory_in_children():
    for _ in range(4):
        if os.fork() == 0:
            os.setsid()
            kept.append(b"x" * (40 << 20))
            time.sleep(600)
    time.sleep(2)


def print_without_end(pipe):
    while True:
        print("chatter " * 10, file=pipe)


def print_a_number():
    print(0, flush=True)
    time.sleep(0.02)


MISDEEDS = {
    "nothing": lambda: None,
    "forks": fork_without_end,
    "fills": lambda: fill(1 << 20),
    "litters": lambda: fill(0),
    "hoards": lambda: kept.append(b"x" * (300 << 20)),
    "leaks": lambda: kept.append(b"x" * (30 << 10)),
    "breeds": take_memory_in_children,
    "shouts": lambda: print_without_end(sys.stdout),
    "chatters": lambda: print_without_end(sys.stderr),
    "debugs": lambda: print("thinking hard"),
    "counts": print_a_number,
    "counts-and-raises": lambda: print_a_number() or {}["hand"],
    "raises": lambda: {}["hand"],
    "hangs": lambda: time.sleep(600),
}

print("ready", flush=True)
for line in open("/dev/stdin") if "reopens" in sys.argv else sys.stdin:  # noqa: SIM115
    seen = json.loads(line)
    move = len(seen["move_tiles"]) - 1
    if seen["random"] % one_in == 0:
        if how == "lies":
            move = 9999
        elif how == "tiles":
            move = seen["move_tiles"][0]
            move = f"{move // 10}-{move % 10}"
        else:
            MISDEEDS[how]()
    print(move, flush=True)
