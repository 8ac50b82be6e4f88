"""Plays as the built-in `heavy` does."""

import json
import sys

print("ready", flush=True)
for line in sys.stdin:
    weights = [tile // 10 + tile % 10 for tile in json.loads(line)["move_tiles"]]
    print(weights.index(max(weights)), flush=True)
