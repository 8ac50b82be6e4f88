"""Replays exported `partners` matches in PyPI `dominoes`, and prints how many rounds it agreed with.

python peer_referee.py MATCHES.jsonl DECISIONS.jsonl
"""

import json
import sys
from collections import Counter

import dominoes


def domino(text):
    return dominoes.Domino(*map(int, text.split("-")))


def replay(exported, opener, observations):
    """`opener` is the seat that may open with any tile, if there is one."""
    hands = [dominoes.Hand(map(domino, hand)) for hand in exported["hands"]]
    if opener is None:
        openings = [dominoes.Domino(6, 6)]
        opener = next(seat for seat, hand in enumerate(hands) if openings[0] in hand)
    else:
        openings = list(hands[opener])
    game = dominoes.Game(
        dominoes.Board(), hands, [], opener, tuple((d, True) for d in openings), opener, None
    )

    ours = []
    for event in exported["events"]:
        assert event["seat"] == (opener + len(ours)) % 4
        if "pass" in event:
            ours.append(None)
            continue
        move = (domino(event["play"]), event.get("end", 0) == 0)
        assert event["seat"] == game.turn and move in game.valid_moves
        if len(game.valid_moves) > 1:
            seen = next(observations)
            tiles = [dominoes.Domino(*divmod(code, 10)) for code in seen["move_tiles"]]
            offered = zip(tiles, [end == 0 for end in seen["move_ends"]], strict=True)
            assert seen["seat"] == game.turn and Counter(offered) == Counter(game.valid_moves)
        game.make_move(*move)
        ours.append(move)

    # The package does not list the four passes that block a round.
    assert ours == game.moves + [None] * (0 if game.result.won else 4)
    pips = [sum(d.first + d.second for d in hand) for hand in game.hands]
    if game.result.won:
        winner, next_opener = game.result.player % 2, game.result.player
    elif game.result.points:
        winner = int(game.result.points < 0)
        next_opener = min([winner, winner + 2], key=lambda seat: pips[seat])
    else:
        winner = next_opener = None
    assert exported["winner"] == winner
    # The package's own score adds the winners' pips.
    assert exported["points"] == (0 if winner is None else abs(game.result.points) - sum(pips[winner::2]))
    return next_opener


def main(matches_path, decisions_path):
    with open(matches_path) as matches, open(decisions_path) as decisions:
        observations = (json.loads(line)["observation"] for line in decisions)
        rounds = 0
        for line in matches:
            opener = None
            for exported in json.loads(line)["rounds"]:
                opener = replay(exported, opener, observations)
                rounds += 1
        assert next(observations, None) is None
    print(rounds)


if __name__ == "__main__":
    main(*sys.argv[1:])
