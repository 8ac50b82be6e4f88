"""Trains the network of policy_bot.py by self-play, with REINFORCE in NumPy.

python examples/train_policy.py policy.npz

docs/training.md explains it.
"""

import argparse
import os
from typing import NamedTuple

# NumPy reads this as it loads. With matrices so small, its threads only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import boneyard_dominoes as bd
import numpy as np
from gymnasium.vector import AutoresetMode
from policy_bot import RULES, Array, Weights, features, score

MATCHES = 1024
STEPS_PER_UPDATE = 32
HIDDEN_UNITS = 32
LEARNING_RATE = 0.03


class Choices(NamedTuple):
    """One step of all the matches. Each array but `actions` has a row for each legal move."""

    actions: Array
    rows: Array
    """The match that the move belongs to."""
    moves: Array
    hidden: Array
    slopes: Array
    """The derivative of the chosen move's log probability by this move's score."""


def act(weights: Weights, observations: Array, masks: Array, random: np.random.Generator) -> Choices:
    """Draws a move in each match, by the softmax of its legal moves' scores."""
    rows, legal = np.nonzero(masks)
    moves = features(observations, rows, legal)
    scores, hidden = score(weights, moves)
    # The highest score after Gumbel noise is such a draw.
    noisy = np.full(masks.shape, -np.inf)
    noisy[rows, legal] = scores + random.gumbel(size=len(rows))
    actions = noisy.argmax(axis=1)
    odds = np.exp(scores - noisy[rows, actions[rows]])
    chances = odds / np.bincount(rows, odds)[rows]
    return Choices(actions, rows, moves, hidden, (legal == actions[rows]) - chances)


def gradient(weights: Weights, steps: list[tuple[Choices, Array, Array]]) -> Weights:
    """Points to where the moves of a round's winner get likelier, and those of its loser less likely."""
    total = {name: np.zeros_like(array) for name, array in weights.items()}
    # Who wins each match's current round: 1 for seat 0, -1 for seat 1, and 0 if the steps end too soon.
    winners = np.zeros(MATCHES)
    for choices, sides, rewards in reversed(steps):
        winners = np.where(rewards != 0, sides * np.sign(rewards), winners)
        by_score = (choices.slopes * (sides * winners)[choices.rows]).astype(np.float32)
        total["output"] += by_score @ choices.hidden
        total["hidden"] += (choices.moves.T * by_score) @ (choices.hidden > 0) * weights["output"]
    return total


def train(updates: int, seed: int) -> Weights:
    random = np.random.default_rng(seed)
    env = bd.VectorEnv(RULES, MATCHES, reward="points", autoreset_mode=AutoresetMode.SAME_STEP)
    observations, info = env.reset(seed=seed)
    inputs = features(observations, *np.nonzero(info["action_mask"])).shape[1]
    weights = {
        "hidden": random.normal(0, 0.5, (inputs, HIDDEN_UNITS)).astype(np.float32),
        "output": random.normal(0, 0.01, HIDDEN_UNITS).astype(np.float32),
    }
    means, squares = ({name: np.zeros_like(array) for name, array in weights.items()} for _ in range(2))
    for update in range(updates):
        if update % 100 == 0:
            print(f"{update:5} updates: wins {win_rate(weights):.0%} against h2", flush=True)
        steps = []
        for _ in range(STEPS_PER_UPDATE):
            choices, sides = act(weights, observations, info["action_mask"], random), 1 - 2 * info["seat"]
            observations, rewards, _, _, info = env.step(choices.actions)
            steps.append((choices, sides, rewards))
        # Adam, at a rate that falls to 0.
        for name, slope in gradient(weights, steps).items():
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.01 * (slope**2 - squares[name])
            rate = LEARNING_RATE * (1 - update / updates)
            weights[name] += rate * means[name] / (np.sqrt(squares[name]) + 1e-8)
    return weights


def win_rate(weights: Weights) -> float:
    """Plays one match against h2 in each environment. This only shows progress; nothing learns from it."""
    env = bd.VectorEnv(RULES, MATCHES, opponent="h2", autoreset_mode=AutoresetMode.SAME_STEP)
    observations, info = env.reset(seed=0)
    results = np.zeros(MATCHES)
    while not results.all():
        rows, legal = np.nonzero(info["action_mask"])
        scores = np.full(info["action_mask"].shape, -np.inf)
        scores[rows, legal], _ = score(weights, features(observations, rows, legal))
        observations, rewards, _, _, info = env.step(scores.argmax(axis=1))
        results = np.where(results == 0, rewards, results)
    return float(np.mean(results > 0))


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a policy for burrinho by self-play.")
    parser.add_argument("model", help="the file to write, such as policy.npz")
    parser.add_argument("--updates", type=int, default=500, help="(default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="(default: %(default)s)")
    options = parser.parse_args()
    if os.path.isdir(options.model) or not os.access(os.path.dirname(options.model) or ".", os.W_OK):
        parser.error(f"cannot write {options.model}")
    weights = train(options.updates, options.seed)
    with open(options.model, "wb") as file:
        np.savez(file, allow_pickle=False, observation_version=bd.OBSERVATION_VERSION, **weights)
    print(f"{options.updates:5} updates: wins {win_rate(weights):.0%} against h2; wrote {options.model}")


if __name__ == "__main__":
    main()
