"""A real `boneyard web`, and a real Chromium. tests/web.rs puts the binary on the PATH."""

import json
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

MARKUP = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=60_000)


@pytest.fixture
def options():
    """More options of `boneyard web`. A test gives its own by parametrizing this name."""
    return []


@pytest.fixture
def site(tmp_path, options):
    faulty = Path(shutil.which("boneyard")).with_name("examples") / "faulty_agent"
    (tmp_path / "shaky.sh").write_text(f"echo '{MARKUP}' >&2; exec '{faulty}' exit 400")
    (tmp_path / "broken.sh").write_text(f"echo '{MARKUP}' >&2; exit 1")
    roster = {MARKUP: "cmd:sh shaky.sh", "broken": "cmd:sh broken.sh"}
    entries = [
        f"[[agents]]\nname = {json.dumps(name)}\nagent = '{agent}'\n" for name, agent in roster.items()
    ]
    (tmp_path / "roster.toml").write_text("".join(entries))
    store = ["--db", tmp_path / "store.db"]
    command = ["boneyard", "web", *store, "--listen", "127.0.0.1:0", "--roster", tmp_path / "roster.toml"]

    def run(*words):
        return subprocess.run(["boneyard", *words, *store], stdout=subprocess.PIPE, text=True).stdout

    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as server:
        yield SimpleNamespace(
            url="http://" + server.stdout.readline().split()[-1],
            markup=MARKUP,
            server=server,
            run=run,
        )
        server.terminate()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium") or "chromium is not on the PATH"
        )


@pytest.fixture
def page(browser, site):
    """It fails the test on a script's error, on markup made from text, and on a request to anywhere else."""
    context = browser.new_context(base_url=site.url, reduced_motion="reduce")
    page, problems = context.new_page(), []
    # The pauses between moves are for people.
    page.add_init_script(
        "{ const wait = setTimeout; window.setTimeout = (act, time) => wait(act, time / 20); }"
    )
    page.set_default_timeout(60_000)
    page.on("pageerror", problems.append)
    page.on("console", lambda message: "Content Security" in message.text and problems.append(message.text))
    is_expected = lambda url: url.startswith(site.url) and not url.endswith("/x")  # noqa: E731
    page.on("request", lambda request: is_expected(request.url) or problems.append(request.url))
    yield page
    context.close()
    assert problems == []
