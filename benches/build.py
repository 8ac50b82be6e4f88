"""The CPU time of a clean release build, beside that of another commit.

python benches/build.py COMMIT

Each is built from a clone of what is committed, on one core and at the same time, so that both meet the
same state of the machine.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def clone(commit: str, folder: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", commit], cwd=folder, check=True)
    subprocess.run(["cargo", "fetch", "--quiet", "--locked"], cwd=folder, check=True)
    return folder


def cpu_seconds(build: subprocess.Popen[bytes]) -> float:
    _, status, usage = os.wait4(build.pid, 0)
    if status != 0:
        raise SystemExit("a build failed")
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("commit")
    other = parser.parse_args().commit
    command = ["cargo", "build", "--quiet", "--release", "--locked", "--jobs", "1", "--target-dir", "target"]
    with tempfile.TemporaryDirectory() as scratch:
        folders = [clone("HEAD", Path(scratch, "ours")), clone(other, Path(scratch, "other"))]
        builds = [subprocess.Popen(command, cwd=folder) for folder in folders]
        ours, theirs = map(cpu_seconds, builds)
    print(f"CPU-seconds: HEAD {ours:.0f}, {other} {theirs:.0f}; ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
