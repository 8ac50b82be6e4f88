"""The search player of PyPI `dominoes`, as an agent. It takes the place of the Python kit's agent.py:

boneyard agent new python my-agent
cp examples/alphabeta_agent.py my-agent/src/my_agent/agent.py
python3 -m venv my-agent/.venv
my-agent/.venv/bin/pip install --quiet -e my-agent dominoes==6.1.0
boneyard arena run expert cmd:my-agent/.venv/bin/my-agent --rules partners --matches 20 --move-time 1m
"""

import random
from itertools import islice
from typing import Any

import dominoes  # type: ignore[import-untyped]
from my_agent.kit import Move, Observation

NAME = "alphabeta"
VERSION = "1"
# The package deals every tile, so with a smaller hand than 7 this agent forfeits.
RULE_SETS = ["partners"]
# It thinks for long, and a call has one time limit.
MAX_BATCH = 1

# From a round's ninth turn on, it solves eight sampled deals, and plays the move that is best in most.
search = dominoes.players.probabilistic_alphabeta(start_move=8, sample_size=8)


def choose(seen: Observation) -> Move:
    if seen.stock_size > 0:
        raise ValueError("the dominoes package deals every tile, so it needs hand=7")
    moves = {their_move(move): move for move in seen.moves}
    game = their_game(seen)
    # The package samples from Python's shared generator.
    random.seed(seen.random)
    search(game)
    return moves[game.valid_moves[0]]


def their_move(move: Move) -> tuple[Any, bool]:
    """End 0 is the package's left end."""
    return dominoes.Domino(*move.tile), move.end == 0


def their_game(seen: Observation) -> Any:
    """The other hands get the unseen tiles in any order, since the player deals them again."""
    unseen = iter(seen.unseen)
    hands = [
        seen.hand if seat == seen.seat else islice(unseen, size) for seat, size in enumerate(seen.hand_sizes)
    ]
    board = dominoes.Board()
    for move in seen.plays:
        board.add(*their_move(move))
    return dominoes.Game(
        board=board,
        hands=[dominoes.Hand(dominoes.Domino(*tile) for tile in hand) for hand in hands],
        moves=[their_move(event.move) if event.move else None for event in seen.history],
        turn=seen.seat,
        valid_moves=tuple(their_move(move) for move in seen.moves),
        starting_player=seen.history[0].seat if seen.history else seen.seat,
        result=None,
    )
