"""Long calls let other threads run."""

import sys
import threading
from collections.abc import Callable

import boneyard_dominoes as bd


def lets_another_thread_run(call: Callable[[], object]) -> bool:
    """Python is told never to take the GIL from a thread, so the other runs only if `call` gives it up."""
    gate, has_run, interval = threading.Lock(), threading.Event(), sys.getswitchinterval()

    def other() -> None:
        with gate:
            has_run.set()

    thread = threading.Thread(target=other)
    # Whatever a first call imports or sets up may give up the GIL too.
    call()
    sys.setswitchinterval(1000)
    try:
        with gate:
            thread.start()
        for _ in range(10_000):
            call()
            if has_run.is_set():
                return True
        return False
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_a_call_that_keeps_the_gil_is_told_apart() -> None:
    assert not lets_another_thread_run(bd.State("block", seed=1).observation)


def test_a_step_releases_the_gil() -> None:
    # So few that NumPy keeps the GIL over their arrays.
    env = bd.VectorEnv("block", 2, "expert:samples=20")
    masks = env.reset(seed=1)[1]["action_mask"].tolist()

    def step() -> None:
        masks[:] = env.step([mask.index(True) for mask in masks])[4]["action_mask"].tolist()

    assert lets_another_thread_run(step)


def test_sampling_and_rollouts_release_the_gil() -> None:
    seen = bd.State("block", seed=1).observation()
    assert lets_another_thread_run(lambda: bd.sample(seen, 100))
    assert lets_another_thread_run(lambda: bd.rollouts(seen, 100))
