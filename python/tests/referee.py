"""Tournaments of the real arena, which the package must agree with."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]


class Tournament:
    def __init__(
        self, binary: Path, folder: Path, rules: str, matches: int, agents: tuple[str, ...] = ("random", "h2")
    ) -> None:
        self._arena = [str(binary), "arena", "--db", str(folder / "store.db")]
        options = ["--rules", rules, "--matches", str(matches), "--seed", "1", "--move-time", "60s"]
        subprocess.run([*self._arena, "run", *agents, *options], check=True)

    def lines(self, *options: str) -> Iterator[str]:
        """Streams its export, which can be far larger than a test should hold."""
        command = [*self._arena, "export", "1", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as export:
            assert export.stdout
            yield from export.stdout
        assert export.returncode == 0

    def matches(self) -> Iterator[dict[str, Any]]:
        return map(json.loads, self.lines())

    def decisions(self) -> Iterator[dict[str, Any]]:
        return map(json.loads, self.lines("--decisions"))
