"""The bot that the players of leagues.py submit: `student.py SKILL [FLAW]`.

It lays its heaviest tile in SKILL of 1,000 turns, and its lightest in the others.
"""

import json
import sys

skill, flaws = int(sys.argv[1]), sys.argv[2:]
if "no-ready" not in flaws:
    print("ready", flush=True)
for turn, line in enumerate(sys.stdin):
    if "crash" in flaws and turn == 3:
        raise RuntimeError("the bot has crashed")
    seen = json.loads(line)
    pips = [sum(divmod(tile, 10)) for tile in seen["move_tiles"]]
    wanted = max(pips) if seen["random"] % 1000 < skill else min(pips)
    print(len(pips) if "illegal" in flaws else pips.index(wanted), flush=True)
