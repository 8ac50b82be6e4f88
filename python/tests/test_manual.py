"""The code in the manual runs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from referee import ROOT


@pytest.mark.parametrize("page", ["docs/python.md", "python/README.md"])
def test_each_code_block_runs_in_order(
    binary: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, page: str
) -> None:
    (tmp_path / "boneyard").symlink_to(binary)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path}:{Path(sys.executable).parent}:{os.environ['PATH']}")
    monkeypatch.setenv("BONEYARD_DB", str(tmp_path / "store.db"))
    install, *blocks = re.findall(
        r"^```(\w*)\n(.*?)^```$", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE
    )
    # That one has been done, or there would be nothing to test.
    assert install[1].startswith("pip install") and blocks
    names: dict[str, object] = {}
    for language, code in blocks:
        if language == "sh":
            subprocess.run(["bash", "-euo", "pipefail", "-c", code], check=True)
        elif file := re.match(r"# (\w+\.py)\n", code):
            Path(file[1]).write_text(code)
        else:
            exec(compile(code, page, "exec"), names)
