"""Submitting from the browser, which must make the version that the command makes."""

import re
import shutil
import zipfile
from pathlib import Path

import pytest
from checks import assert_accessible, assert_fits
from leagues import (
    BOT,
    FIRST,
    MANIFEST,
    archive,
    assert_in_view,
    call,
    choose,
    create,
    dialog,
    entry_address,
    folder,
    hash_by_command,
    upload,
    version,
)
from locators import button
from playwright.sync_api import expect

MIB = 1 << 20
PATTERNS = [
    "# comment",
    "*.log",
    "!kept.log",
    "/target/",
    "node_modules",
    "data/**/*.bin",
    "cache/**",
    "!cache/keep",
    "**/deep/down",
    "only-folders/",
    "*.py[cod]",
    "[!a-m]?.tmp",
    "*.{bak,orig}",
    r"\#hash",
    "trailing  ",
    r"escaped\ ",
    "(a+b).txt",
    "[unclosed",
    "[z-a]",
    "!target/never",
]
NAMES = [
    *("a.log", "a.LOG", "kept.log", "src/b.log", "src/own.log", "src/a.txt", "a.txt", "src/more/a.txt"),
    *("target/x", "target/never", "src/target/x", "src/node_modules/x/y.js", "data/a.bin", "data/a/b/c.bin"),
    *(
        "src/data/a.bin",
        "cache/a",
        "cache/keep",
        "deep/down",
        "src/deep/down/x",
        "only-folders",
        "src/only-folders/x",
    ),
    *(
        "a.pyc",
        "a.pyx",
        "za.tmp",
        "aa.tmp",
        "zaa.tmp",
        "a.bak",
        "a.orig",
        "#hash",
        "# comment",
        "trailing",
        "escaped ",
    ),
    *("(a+b).txt", "aab.txt", "[unclosed", "wide/a.dat", "wide/b.dat", "naïve 名前.txt", "<b>"),
    *(
        ".git/HEAD",
        "src/.GIT/config",
        ".DS_Store",
        "src/__pycache__/a.py",
        ".venv/pyvenv.cfg",
        ".venv/lib/a.py",
    ),
]
PROJECT = dict.fromkeys(NAMES, "text") | {
    "boneyard.toml": 'agent = "stdio:./bot"\nbuild = "./build && sh ./sourced"',
    "bot": "#!/bin/sh\n" + FIRST,
    "build": "tools/helper",
    "sourced": "true",
    "tools/helper": "#!/bin/sh",
    "src/lib.rs": "#![forbid(unsafe_code)]",
    "weights": bytes(range(256)) * 200,
    "empty": "",
    ".gitignore": "\r\n".join(PATTERNS),
    "src/.gitignore": "!own.log\n/a.txt",
    "wide/.gitignore": "a.dat\r\n".encode("utf-16"),
}
PROGRAMS = ["bot", "build", "tools/helper"]


@pytest.fixture
def options(tmp_path):
    (tmp_path / "gates").mkdir()
    return ["--submissions", "--submission-share", tmp_path / "gates"]


@pytest.fixture(autouse=True)
def league(page, site):
    create(site, rules="block", matches_per_pairing=20)
    page.goto("/leagues/class")


def hash_of(site, entry):
    return call(site, "GetVersion", league="class", entry=entry)["version"]["hash"]


def test_a_folder_and_its_archives_make_the_version_that_the_command_makes(page, site, tmp_path, monkeypatch):
    project = folder(tmp_path / "my bot", PROJECT | {"tools/true": Path(shutil.which("true")).read_bytes()})
    programs = [*PROGRAMS, "tools/true"]
    for name in programs:
        (project / name).chmod(0o755)
    content = {name: (project / name).read_bytes() for name in [*PROJECT, "tools/true"]}

    upload(page, project, "browser")
    assert hash_of(site, "browser") == hash_by_command(project)
    expect(version(page)).to_contain_text("Version 1 Played")

    # More than the command would take: the limits are for what is kept.
    content |= {".venv/lib/large.so": bytes(17 * MIB), ".venv/bin/python": "/usr/bin/python3"}
    content |= {f"node_modules/{number}/index.js": "" for number in range(21_000)}
    modes = dict.fromkeys(programs, 0o100755) | {".venv/bin/python": 0o120777}

    def within(top):
        return [{top + name: value for name, value in each.items()} for each in (content, modes)]

    on_a_mac, its_modes = within("my bot/")
    zips = [
        archive(
            tmp_path / "mac.zip",
            {"__MACOSX/my bot/._bot": "", "my bot/": ""} | on_a_mac,
            zipfile.ZIP_STORED,
            its_modes,
        )
    ]
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 3)
    zips.append(archive(tmp_path / "zip64.zip", content, modes=modes))
    for path in zips:
        upload(page, path)
        expect(version(page)).to_contain_text("This version has that code already")
        expect(page).to_have_url("/leagues/class/entries/browser?version=1")


def test_an_archive_from_windows_is_read_as_the_command_reads_it(page, site, tmp_path):
    path = archive(
        tmp_path / "windows.zip", {f"bot\\{name}": text for name, text in (BOT | {"src\\caf@": "a"}).items()}
    )
    path.write_bytes(path.read_bytes().replace(b"caf@", "café".encode("cp437")))
    upload(page, path, "browser")
    assert hash_of(site, "browser") == hash_by_command(path)


def test_what_cannot_be_submitted_is_refused_in_words_and_in_view_before_it_is_sent(page, site, tmp_path):
    sent = []
    page.on("request", lambda request: request.url.endswith("/Submit") and sent.append(request))
    sound = archive(tmp_path / "sound.zip", BOT).read_bytes()
    # The first byte of the first file's compressed content.
    at = 30 + len("boneyard.toml")
    folder(
        tmp_path,
        {"cut.zip": sound[:-30], "damaged.zip": sound[:at] + b"\xff" + sound[at + 1 :], "empty.zip": ""},
    )
    modules = {f"node_modules/{number}.js": "" for number in range(1200)}
    button(page, "Submit a version").click()
    dialog(page).get_by_label("Entry").fill("ann")
    for path, words in (
        (tmp_path / "cut.zip", "“cut.zip” is not a zip archive"),
        (tmp_path / "empty.zip", "“empty.zip” is not a zip archive"),
        (tmp_path / "damaged.zip", "“boneyard.toml” is damaged"),
        (archive(tmp_path / "a.zip", BOT, zipfile.ZIP_BZIP2), "compressed in an unusual way"),
        (archive(tmp_path / "b.zip", BOT | modules), "limit is 1,000 files. “node_modules” alone has 1,200"),
        (archive(tmp_path / "c.zip", BOT | {"link": "/etc"}, modes={"link": 0o120777}), "“link” is a link"),
        (folder(tmp_path / "d", {"bot/boneyard.toml": MANIFEST}), "It has only “bot/boneyard.toml”"),
        (folder(tmp_path / "e", BOT | {".gitignore": "*.toml"}), ".gitignore leaves out boneyard.toml"),
        (
            folder(tmp_path / "f", BOT | {site.markup: bytes(20 * MIB)}),
            f"limit is 16 MiB. “{site.markup}” alone has 20 MiB",
        ),
    ):
        choose(page, path)
        expect(dialog(page).get_by_role("alert")).to_contain_text(words)
    assert_in_view(page, dialog(page).get_by_role("alert"), button(page, "Submit"))
    assert_accessible(page)
    assert_fits(page)
    button(page, "Submit").click()
    expect(dialog(page)).to_contain_text("Mend that, and choose it again")
    assert sent == []

    choose(page, folder(tmp_path / "g", BOT | {"boneyard.toml": 'agent = "python3 bot.py"'}))
    expect(dialog(page).get_by_role("status")).to_contain_text("g: 2 files")
    button(page, "Submit").click()
    expect(dialog(page).get_by_role("alert")).to_contain_text("must be a stdio: or cmd: command")


def test_the_largest_submission_is_taken(page, site, tmp_path):
    rest = 16 * MIB - sum(map(len, BOT.values()))
    upload(page, archive(tmp_path / "full.zip", BOT | {"weights": bytes(rest)}), "ann")
    expect(version(page)).to_contain_text("Version 1")


def test_a_version_is_watched_as_it_builds_and_plays_and_its_faults_are_shown(page, site, tmp_path):
    built, answer = tmp_path / "gates/built", tmp_path / "gates/answer"

    def wait_for(gate):
        return f"until test -s {gate}; do sleep 0.1; done"

    answer.write_text("0\n")
    script = (
        f"echo '{site.markup}' >&2; echo ready; while read -r seen; do {wait_for(answer)}; cat {answer}; done"
    )
    upload(page, folder(tmp_path / "rival", BOT | {"bot.sh": script}), "rival")
    expect(version(page)).to_contain_text("Version 1 Played")
    page.goto("/leagues/class")
    answer.unlink()

    bot = folder(tmp_path / "bot", BOT | {"boneyard.toml": MANIFEST + f'build = "{wait_for(built)}"'})
    button(page, "Submit a version").press("Enter")
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Space")
    chooser.value.set_files(bot)
    expect(dialog(page).get_by_role("status")).to_contain_text("bot: 2 files")
    dialog(page).get_by_label("Entry").fill("ann")
    page.keyboard.press("Enter")
    expect(version(page)).to_contain_text("It is being built and checked")
    assert_in_view(page, version(page).get_by_role("status"))
    assert_accessible(page)
    page.go_back()
    expect(page.get_by_role("region", name="Waiting").get_by_role("listitem")).to_have_text("ann v1Building")
    page.get_by_role("region", name="Waiting").get_by_role("link").click()
    built.write_text("yes")
    expect(version(page)).to_contain_text("It has passed the check, and is playing")
    expect(version(page).get_by_role("progressbar", name="Matches")).to_have_attribute("max", "40")
    answer.write_text("99\n")
    expect(version(page)).to_contain_text("Version 1 Played")

    page.goto("/leagues/class")
    expect(page.get_by_role("row", name="rival")).to_contain_text("forfeit")
    page.goto(entry_address("rival"))
    expect(page.get_by_role("region", name="The last that it printed in play")).to_contain_text(site.markup)
    assert_accessible(page)
    assert_fits(page)
    version(page).get_by_role("link", name="See the first").click()
    expect(page).to_have_url(re.compile(r"/tournaments/\d+/matches/"))
