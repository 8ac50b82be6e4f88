"""How fast the Python package is, and how well what is built on it plays. Seed 2026 was not used in tuning.

cargo build --release
pip install ./python -r benches/requirements-package.txt
python benches/python_package.py {speed,search,policy,library}
"""

import importlib
import random
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import boneyard_dominoes as bd
import numpy as np
from harness import ROOT, children_cpu_seconds, main
from scipy.stats import binomtest  # type: ignore[import-untyped]

from agents import Rate, duel

NUM_ENVS = 1024
TURNS = 7


def rate(work: Callable[[], int], seconds: float = 1.0) -> float:
    """Repeats `work`, which returns how much it did, and returns how much that is a CPU-second."""
    started, done = time.process_time(), 0
    while (spent := time.process_time() - started) < seconds:
        done += work()
    return done / spent


def our_steps(rules: str, num_envs: int = NUM_ENVS) -> Callable[[], int]:
    """A step is a choice between moves. Deals, forced moves and restarts take time, but do not count."""
    env = bd.VectorEnv(rules, num_envs)
    env.reset(seed=2026)
    restarts = 0

    def work() -> int:
        nonlocal restarts
        steps = 0
        for _ in range(20):
            steps += num_envs - restarts
            _, _, terminated, _, _ = env.step(env.sample_actions())
            restarts = int(np.count_nonzero(terminated))
        return steps

    return work


def open_spiel_steps(is_direct: bool) -> Callable[[], int]:
    """A step is any move of a player, forced or not. Deals take time, but do not count.

    The usual way to the tensor is `observation_tensor`, through C++. The direct way calls the observer.
    """
    # Imported here, since only this benchmark needs it. The import registers the game.
    importlib.import_module("open_spiel.python.games.block_dominoes")
    game = importlib.import_module("pyspiel").load_game("python_block_dominoes")
    observer, choice = game.make_py_observer(), random.Random(2026).choice

    def work() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(choice(state.chance_outcomes())[0])
            else:
                if is_direct:
                    observer.set_from(state, state.current_player())
                else:
                    state.observation_tensor()
                state.apply_action(choice(state.legal_actions()))
                steps += 1
        return steps

    return work


def rollouts(policy: str) -> Callable[[], int]:
    """From the first choice of a round of `block` to its end. Each row samples the hidden tiles."""
    states = (bd.State("block", seed=seed) for seed in range(100))
    positions = [state.observation() for state in states if not state.is_over]
    return lambda: sum(bd.rollouts(seen, 200, policy=policy, seed=2026).results.size for seen in positions)


def speed(_: Path) -> None:
    """Random legal play on one thread. Each step comes with its observation tensor and its legal actions."""
    sides = {
        f"VectorEnv, {NUM_ENVS} of block": our_steps("block"),
        "python_block_dominoes, with observation_tensor": open_spiel_steps(is_direct=False),
        "python_block_dominoes, with its observer": open_spiel_steps(is_direct=True),
    }
    turns = np.array([[rate(work) for work in sides.values()] for _ in range(TURNS)])
    print("A step is a choice in VectorEnv, and any move of a player, forced or not, in OpenSpiel.")
    print(f"Steps a CPU-second, and VectorEnv's ratio to that turn by turn, as medians of {TURNS} turns:")
    for name, rates in zip(sides, turns.T, strict=True):
        low, middle, high = np.percentile(turns[:, 0] / rates, [0, 50, 100])
        print(f"{name}: {np.median(rates):,.0f}, ratio {middle:,.0f} ({low:,.0f} to {high:,.0f})")
    for rules in bd.RULE_SETS:
        print(f"{NUM_ENVS} of {rules}: {rate(our_steps(rules)):,.0f}", flush=True)
    for num_envs in (1, 16, 256, 4096):
        print(f"{num_envs} of block: {rate(our_steps('block', num_envs)):,.0f}", flush=True)
    for policy in ("random", "blocker"):
        print(f"roll-outs of block by {policy}: {rate(rollouts(policy)):,.0f} a CPU-second", flush=True)


def report(bot: str, *arguments: str, opponents: dict[str, int]) -> None:
    """Plays an example in `burrinho`. The time is its mean for a decision, by the arena's clock."""
    agent = "stdio:" + shlex.join([sys.executable, str(ROOT / "examples" / bot), *arguments])
    for opponent, matches in opponents.items():
        result = duel(agent, opponent, "--matches", str(matches))
        milliseconds = result.standings["a"]["mean_think_ms"]
        print(f"{matches} matches: {bot} v {opponent} {result.rate}, {milliseconds:.2f} ms", flush=True)


def search(_: Path) -> None:
    """The bot's roll-outs model `blocker` exactly, so it also meets an agent that they do not."""
    report("search_bot.py", opponents={"blocker": 1000, "h2": 400})


def policy(folder: Path) -> None:
    model = str(folder / "policy.npz")
    started, cpu_before = time.monotonic(), children_cpu_seconds()
    subprocess.run([sys.executable, ROOT / "examples/train_policy.py", model], check=True)
    seconds, cpu_seconds = time.monotonic() - started, children_cpu_seconds() - cpu_before
    print(f"trained in {seconds:.0f} s, and {cpu_seconds:.0f} CPU-seconds", flush=True)
    report("policy_bot.py", model, opponents={"h2": 1000, "blocker": 1000})


def library(_: Path) -> None:
    """sb3-contrib's MaskablePPO trains on `Env`, with only the library's own `make_vec_env` around it."""
    # Imported here, since only this benchmark needs PyTorch.
    importlib.import_module("torch").set_num_threads(1)
    ppo = importlib.import_module("sb3_contrib").MaskablePPO
    make_vec_env = importlib.import_module("stable_baselines3.common.env_util").make_vec_env

    envs = make_vec_env(lambda: bd.Env("burrinho", opponent="random", reward="points"), n_envs=64)
    model = ppo(
        "MlpPolicy", envs, n_steps=64, batch_size=512, n_epochs=4, learning_rate=2e-3, gamma=0.9, seed=1
    )
    print(f"untrained v random {against_random(model)}", flush=True)
    started = time.process_time()
    model.learn(500_000)
    seconds = time.process_time() - started
    print(f"after {model.num_timesteps:,} steps in {seconds:.0f} CPU-seconds {against_random(model)}")


def against_random(model: Any, matches: int = 2000) -> Rate:
    """Counts the first match of each environment, since the first to end would be the short ones."""
    env = bd.VectorEnv("burrinho", matches, opponent="random")
    observations, info = env.reset(seed=2026)
    results = np.zeros(matches)
    while not results.all():
        actions, _ = model.predict(observations, action_masks=info["action_mask"], deterministic=True)
        observations, rewards, _, _, info = env.step(actions)
        results = np.where(results == 0, rewards, results)
    wins = binomtest(int(np.sum(results > 0)), matches)
    return Rate(*(100 * share for share in (wins.statistic, *wins.proportion_ci(method="wilson"))))


if __name__ == "__main__":
    main(__doc__, speed, search, policy, library)
