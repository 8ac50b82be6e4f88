"""The arena's binary, and tournaments that it has played."""

import os
from pathlib import Path

import pytest
from referee import ROOT, Tournament


@pytest.fixture(scope="session")
def binary() -> Path:
    path = Path(os.environ.get("BONEYARD_BINARY", ROOT / "target/debug/boneyard")).absolute()
    assert path.is_file(), f"there is no {path}; run `cargo build`, or set BONEYARD_BINARY"
    return path


@pytest.fixture(scope="session")
def fives(binary: Path, tmp_path_factory: pytest.TempPathFactory) -> Tournament:
    """A small tournament of the rule set whose observations have every field."""
    return Tournament(binary, tmp_path_factory.mktemp("fives"), "fives", 4)
