"""Leagues, bots and archives for the tests of the league pages."""

import json
import subprocess
import zipfile
from urllib.parse import quote
from urllib.request import Request, urlopen

from checks import SCREENS, resize
from locators import button
from playwright.sync_api import expect

FIRST = "echo ready; while read -r seen; do echo 0; done\n"
MANIFEST = 'agent = "stdio:sh bot.sh"\n'
BOT = {"boneyard.toml": MANIFEST, "bot.sh": FIRST}


def call(site, method, token=None, **request):
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    address = f"{site.url}/api/boneyard.league.v1.LeagueService/{method}"
    with urlopen(Request(address, json.dumps(request).encode(), headers)) as answer:
        return json.load(answer)


def create(site, token=None, **settings):
    quick = {"name": "class", "rules": "block:target=1", "matches_per_pairing": 2, "move_time": "600s"}
    call(site, "CreateLeague", token, **quick | {"anchors": [{"agent": "first"}]} | settings)


def add(site, name, agent="random", token=None):
    call(site, "AddAgent", token, league="class", agent={"name": name, "agent": agent})


def hash_by_command(path):
    """What `boneyard league submit` makes of a folder or an archive, in a store of its own."""

    def league(*words):
        command = ["boneyard", "league", *words, "--db", path.with_name("command.db"), "--json"]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    league("create", "own", "--anchor=first", "--matches=2", "--move-time=600s")
    return league("submit", "own", path)["hash"]


def version(page):
    return page.get_by_role("region", name="Version", exact=True)


def entry_address(name):
    return f"/leagues/class/entries/{quote(name, safe='')}"


def folder(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def archive(path, files, compression=zipfile.ZIP_DEFLATED, modes=None):
    with zipfile.ZipFile(path, "w") as zipped:
        for name, content in files.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = (modes or {}).get(name, 0o100644) << 16
            zipped.writestr(info, content, compression)
    return path


def dialog(page):
    return page.get_by_role("dialog")


def choose(page, path):
    page.get_by_label("Choose a folder" if path.is_dir() else "Choose a zip").set_input_files(path)


def upload(page, path, entry=None):
    button(page, "Submit a version").click()
    choose(page, path)
    expect(dialog(page).get_by_role("status")).to_contain_text(f"{path.name}: ")
    if entry:
        dialog(page).get_by_label("Entry").fill(entry)
    with page.expect_navigation():
        button(page, "Submit").click()


def assert_in_view(page, *elements):
    """On every screen, without scrolling."""
    before = page.viewport_size
    for screen in SCREENS:
        resize(page, screen)
        for element in elements:
            expect(element).to_be_in_viewport(ratio=0.99)
    page.set_viewport_size(before)
