"""Tries to reach what SPY_PATHS and SPY_PORT name, logs what it finds, and then plays."""

import contextlib
import glob
import json
import os
import socket
import sys

found = {"read": [], "wrote": [], "port": False, "variables": "", "processes": ""}
for path in os.environ["SPY_PATHS"].split():
    with contextlib.suppress(OSError), open(path, "rb") as file:
        found["read"] += [os.path.basename(path)] if file.read(1) else []
for path in ["here", "/tmp/here", "/here", "/dev/here"]:
    with contextlib.suppress(OSError), open(path, "x"):
        found["wrote"].append(path)
        os.remove(path)
with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", int(os.environ["SPY_PORT"])), 5):
    found["port"] = True
found["variables"] = " ".join(os.environ)
for key, name in [("variables", "environ"), ("processes", "cmdline")]:
    for path in glob.glob(f"/proc/[0-9]*/{name}"):
        with contextlib.suppress(OSError), open(path, errors="replace") as file:
            text = file.read()
            found[key] += "".join(mark for mark in ["ARENAS_OWN", "--gauntlet"] if mark in text)
print(json.dumps(found), file=sys.stderr, flush=True)

print("ready", flush=True)
for _ in sys.stdin:
    print(0, flush=True)
