"""A tournament's page and the list: a class's tables, and following them live."""

import contextlib
import json
import re
import shutil
import sqlite3
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlparse

import pytest
from checks import LONG_NAMES, SCREENS, assert_accessible, assert_fits, resize
from locators import button
from playwright.sync_api import expect

SHARED = "CS4100 Autumn 2026 - "
STUDENTS = [name.removeprefix(SHARED) for name in LONG_NAMES]


def faulty(fault, one_in):
    return f"cmd:{Path(shutil.which('boneyard')).with_name('examples')}/faulty_agent {fault} {one_in}"


def call(page, method, **request):
    return page.request.post(f"/api/boneyard.arena.v1.ArenaService/{method}", data=request).json()


def start(page, names, matches=100_000_000):
    """Equals, whose order keeps changing. With one observation a call, they leave the browser a core."""
    entries = [{"name": name, "agent": "random"} for name in names]
    options = {"concurrency": 1, "max_batch": 1}
    request = {"entries": entries, "matches_per_pairing": matches, "options": options, "seed": "1"}
    return call(page, "CreateTournament", rules="burrinho:target=1", **request)["tournament"]


@contextlib.contextmanager
def command(tmp_path, *words):
    """Runs `boneyard arena` on the site's store until the block ends."""
    line = ["boneyard", "arena", *words, "--db", tmp_path / "store.db"]
    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


def cell(page, agent, opponent):
    return page.locator(f".cross button[aria-label^={json.dumps(f'{agent} against {opponent}:')}]")


def headers(page, table):
    return page.locator(f"table[aria-label='{table}'] tbody th")


def is_uncovered(locator):
    """Whether a click in its middle would reach it, without scrolling."""
    return locator.evaluate("""(one) => {
        const { x, y, width, height } = one.getBoundingClientRect();
        return one.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


def broken_words(locator):
    return locator.evaluate_all("""(all) => all.flatMap((one) => {
        const text = one.lastChild, range = new Range();
        return [...text.data.matchAll(/\\S+/g)].filter(({ 0: word, index }) => {
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            return range.getClientRects().length > 1;
        }).map(([word]) => word);
    })""")


class Script:
    """Plays the part of a tournament's watch, so that a test decides what changes, and when."""

    def __init__(self, page, tournament):
        self.page, self.tournament = page, {**tournament, "state": "TOURNAMENT_STATE_RUNNING"}
        for method in ("GetTournament", "WatchTournament"):
            page.route(f"**/{method}", self.answer)

    def answer(self, route):
        route.fulfill(body=json.dumps({"tournament": self.tournament}) + "\n")

    def reverse_the_standings(self):
        self.tournament["standings"].reverse()
        self.tournament["pairings"][0]["wins_a"] += 1
        played = sum(pairing["wins_a"] + pairing["wins_b"] for pairing in self.tournament["pairings"])
        expect(self.page.locator(".progress")).to_contain_text(f"{played:,} of")
        return [standing["agent"] for standing in self.tournament["standings"]]


@pytest.fixture
def course(site):
    """Tournament 1: thirty long names, of which the last makes faults."""
    agents = [*["random", "first", "h1"] * 10][:29] + [faulty("lie", 10)]
    entries = [f"{name}={agent}" for name, agent in zip(LONG_NAMES, agents, strict=True)]
    site.run("arena", "run", *entries, "--matches=4", "--seed=1", "--rules=burrinho:target=2")


def test_the_figures_are_the_commands_and_a_cell_leads_to_its_matches(page, site):
    site.run("arena", "run", "h1", "blocker", "random", "--matches=400", "--seed=1")
    stored = json.loads(site.run("arena", "show", "1", "--json"))
    page.goto("/tournaments/1")
    expect(headers(page, "Standings")).to_have_text(["blocker", "h1", "random"])
    shown = re.search(r"\+\d+", page.locator(".ranking tbody tr").first.inner_text())[0]
    assert abs(int(shown) - stored["standings"][0]["elo"]) < 0.6
    rate = float(cell(page, "h1", "random").inner_text())
    assert abs(rate - 100 * stored["pairings"][2]["win_rate_a"]) < 0.051

    cell(page, "h1", "random").click()
    button(page, "Show more").click()
    expect(page.locator(".matches li")).to_have_count(48)
    expect(page.get_by_role("link", name="Match 824")).to_be_focused()
    page.get_by_role("link", name="Match 801").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("random against h1")


def test_thirty_long_names_can_be_told_apart_on_every_screen(page, course):
    page.goto("/tournaments/1")
    rows, columns = page.locator(".cross tbody th span"), page.locator(".cross thead th span")
    expect(rows).to_have_count(30)
    assert sorted(rows.all_inner_texts()) == sorted(columns.all_inner_texts()) == sorted(STUDENTS)
    assert sorted(headers(page, "Standings").all_text_contents()) == sorted(LONG_NAMES)
    mark = page.get_by_role("link", name=f"{LONG_NAMES[-1]} forfeited")

    for screen in SCREENS:
        resize(page, screen)
        assert broken_words(headers(page, "Standings")) == broken_words(rows) == broken_words(columns) == []
        assert page.locator(".ranking tbody").bounding_box()["height"] < 30 * 56
        mark.scroll_into_view_if_needed()
        assert is_uncovered(mark) and is_uncovered(page.locator(".ranking thead th").nth(1))
        page.locator(".cross .scrolls").evaluate("(one) => (one.scrollIntoView(), one.scrollTo(9999, 9999))")
        assert is_uncovered(rows.last) and is_uncovered(columns.last)
        assert is_uncovered(page.locator(".cross button").last)
    assert_fits(page)


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["Catherine Featherstonehaugh", "Catherine Ng", "knn:k=5", "knn:k=7"], None),
        ([*LONG_NAMES[2:7:4], "h1"], [*STUDENTS[2:7:4], "h1"]),
        (
            [*LONG_NAMES[:7:6], STUDENTS[0]],
            ["CS4100 Aut…atherine Papadopoulos", "CS4100 Aut…tholomew Papadopoulos", STUDENTS[0]],
        ),
        ([f"{'a' * 40}{n}{'z' * 40}" for n in "xy"], [f"#{n} {'a' * 10}…{'z' * 21}" for n in (1, 2)]),
    ],
)
def test_short_names_are_never_alike(page, names, short):
    page.goto("/")
    script = "async (names) => [...(await import('/static/tournaments/names.js')).shortNames(names).values()]"
    assert page.evaluate(script, names) == (short or names)


def test_a_cell_is_in_the_address_and_in_view_after_a_replay(page, course):
    resize(page, SCREENS[0])
    agent, opponent = LONG_NAMES[-1], LONG_NAMES[0]
    wanted = {"agent": [agent], "opponent": [opponent]}
    page.goto("/tournaments/1")
    cell(page, agent, opponent).click()
    link = page.locator(".matches a").first
    assert (
        parse_qs(urlparse(link.get_attribute("href")).query) == parse_qs(urlparse(page.url).query) == wanted
    )
    assert is_uncovered(link)
    link.click()
    page.wait_for_url("**/matches/**")

    for come_back in (page.go_back, lambda: page.goto(f"/tournaments/1?{urlencode(wanted, True)}&x")):
        come_back()
        expect(page.locator(".matches li")).to_have_count(4)
        expect(cell(page, agent, opponent)).to_have_attribute("aria-pressed", "true")
        assert is_uncovered(cell(page, agent, opponent)) and is_uncovered(link)
    expect(page.locator(".cross thead td")).to_be_in_viewport(ratio=0.9)

    page.goto("/tournaments/1?agent=nobody&opponent=")
    expect(page.get_by_text("Choose a cell")).to_be_visible()


def test_the_cross_table_is_one_stop_for_tab_and_the_arrows_move_in_it(page, site):
    site.run("arena", "run", *(f"{name}=first" for name in LONG_NAMES[:3]), "--matches=2", "--seed=1")
    page.goto("/tournaments/1")
    button(page, "Delete").focus()
    first, second, third = headers(page, "Standings").all_text_contents()
    for key, (agent, opponent) in [
        ("Tab", (first, second)),
        ("ArrowDown", (third, second)),
        ("ArrowLeft", (third, first)),
        ("ArrowLeft", (third, first)),
        ("ArrowUp", (second, first)),
        ("Enter", (second, first)),
    ]:
        page.keyboard.press(key)
        expect(cell(page, agent, opponent)).to_be_focused()
    expect(page.locator(".matches li")).to_have_count(2)
    assert_accessible(page)
    assert_fits(page)
    for _ in range(2):
        page.keyboard.press("Tab")
    expect(page.locator(".matches a").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(cell(page, second, first)).to_be_focused()
    expect(page).to_have_url("/tournaments/1")


def test_a_running_class_keeps_its_scrolling_its_clicks_and_selected_text(page):
    start(page, LONG_NAMES)
    page.goto("/tournaments/1")
    progress, frame = page.locator(".progress"), page.locator(".cross .scrolls")
    frame.evaluate("(one) => (one.scrollIntoView(), one.scrollTo(9999, 9999))")
    scrolled = frame.evaluate("(one) => [one.scrollLeft, one.scrollTop]")
    targets = [page.locator(".cross button").nth(at) for at in (-1, -2, -3)]
    for target, box in [(target.element_handle(), target.bounding_box()) for target in targets]:
        page.mouse.move(box["x"] + 9, box["y"] + 9)
        page.mouse.down()
        expect(progress).not_to_have_text(progress.inner_text())
        page.mouse.up()
        assert (target.get_attribute("aria-pressed"), target.bounding_box()) == ("true", box)
    assert frame.evaluate("(one) => [one.scrollLeft, one.scrollTop]") == scrolled and min(scrolled) > 0

    for text in (page.locator(".facts"), headers(page, "Standings").nth(9)):
        text.select_text()
        selected = page.evaluate("String(getSelection())")
        expect(progress).not_to_have_text(progress.inner_text())
        assert page.evaluate("String(getSelection())") == selected != ""


def test_rows_wait_for_the_pointer_to_leave_and_the_cross_table_for_the_end(page, site):
    site.run("arena", "run", "h1", "blocker", "random", "--matches=400", "--seed=1")
    script = Script(page, call(page, "GetTournament", tournament_id=1)["tournament"])
    page.goto("/tournaments/1")
    ranks, cross = headers(page, "Standings"), headers(page, "Cross table")
    ranks.first.hover()
    before, box = ranks.all_inner_texts(), page.locator(".cross").bounding_box()
    after = script.reverse_the_standings()
    assert ranks.all_inner_texts() == before
    expect(page.locator(".ranking td.rank")).to_contain_text(["3", "2", "1"])

    page.mouse.move(0, 0)
    expect(ranks).to_have_text(after)
    assert cross.all_inner_texts() == before
    button(page, "Sort again").dispatch_event("click")
    expect(cross).to_have_text(after)

    script.reverse_the_standings()
    script.tournament["state"] = "TOURNAMENT_STATE_COMPLETE"
    expect(cross).to_have_text(before)
    assert page.locator(".cross").bounding_box() == box


def test_a_page_follows_a_stop_and_a_resume_from_elsewhere_and_a_restart(page, site, tmp_path):
    start(page, ["ann", "bob"])
    page.goto("/tournaments/1")
    badge, progress = page.locator(".badge"), page.locator(".progress")
    place = button(page, "Cancel").bounding_box()
    button(page, "Cancel").dblclick()
    expect(page.get_by_text("Stopped: it was cancelled.")).to_be_visible()
    assert button(page, "Resume").bounding_box() == place
    for method, state in [("ResumeTournament", "running"), ("CancelTournament", "stopped")]:
        call(page, method, tournament_id=1)
        expect(badge).to_have_text(state)

    site.server.kill()
    site.server.wait()
    expect(page.get_by_role("alert")).to_contain_text("The connection was lost")
    again = ["boneyard", "web", "--db", tmp_path / "store.db", "--listen", urlparse(site.url).netloc]
    with subprocess.Popen(again, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout.readline()
            expect(page.get_by_role("alert")).to_have_count(0)
            button(page, "Resume").click()
            expect(badge).to_have_text("running")
            expect(progress).not_to_have_text(progress.inner_text())
        finally:
            server.terminate()


def test_an_open_cell_gets_the_matches_that_a_command_plays_later(page, tmp_path):
    (tmp_path / "gate.py").write_text(
        "import os, sys, time\n"
        "print('ready', flush=True)\n"
        "for line in sys.stdin:\n"
        "    while not os.path.exists('open'): time.sleep(0.05)\n"
        "    print(0, flush=True)\n"
    )
    page.goto("/")
    with command(tmp_path, "run", "h1", "gate=stdio:python3 gate.py", "--matches=30", "--move-time=1h"):
        page.get_by_role("link", name="Tournament 1").click()
        cell(page, "h1", "gate").click()
        expect(page.get_by_text("None has been played yet.")).to_be_visible()
        (tmp_path / "open").touch()
        expect(page.locator(".matches li")).to_have_count(24)
        button(page, "Show more").click()
        expect(page.locator(".matches li")).to_have_count(30)


def test_the_list_follows_the_store_but_adds_no_row_above_the_pointer(page, site):
    page.goto("/")
    page.get_by_label("Seed").fill("12")
    start(page, LONG_NAMES[:7])
    expect(page.locator(".badge")).to_have_text("running")
    call(page, "CancelTournament", tournament_id=1)
    expect(page.locator(".badge")).to_have_text("stopped")
    expect(page.locator(".stored")).to_contain_text(f"7 agents: {STUDENTS[0]}, ")

    links = page.locator(".stored a")
    links.hover()
    start(page, ["ann", "bob"], matches=1)
    expect(links).to_have_text(["Tournament 1", "Tournament 2"])
    page.mouse.move(0, 0)
    expect(links).to_have_text(["Tournament 2", "Tournament 1"])
    site.run("arena", "delete", "1")
    expect(links).to_have_text(["Tournament 2"])
    expect(page.get_by_label("Seed")).to_have_value("12")
    expect(page.get_by_label("Seed")).to_be_focused()


def test_older_tournaments_stay_listed_as_the_list_changes(page, site):
    for _ in range(21):
        site.run("arena", "run", "first", "random", "--matches=1")
    page.goto("/")
    expect(page.locator(".stored a")).to_have_count(20)
    button(page, "Show older ones").click()
    site.run("arena", "label", "1", "oldest")
    expect(page.locator(".stored a").nth(20)).to_have_text("Tournament 1 (oldest)")


def test_a_changed_version_is_warned_of(page, site, tmp_path):
    (tmp_path / "version").write_text("1.0")
    page.goto("/")
    with command(tmp_path, "run", "h1", f"bot={faulty('slow', 50)}", "--matches=100000000"):
        page.get_by_role("link", name="Tournament 1").click()
    expect(page.locator(".tournament .badge")).to_have_text("stopped")
    (tmp_path / "version").write_text(site.markup)
    with command(tmp_path, "resume", "1"):
        page.locator(".changed").wait_for()

    said = re.search(r"bot has changed.*?both\.", " ".join(site.run("arena", "show", "1").split()))[0]
    expect(page.locator(".changed li")).to_have_text(re.sub(r'"(.*?)"', r"“\1”", said))
    expect(page.locator(".changed li")).to_contain_text(site.markup)
    expect(page.locator(".changed")).to_be_in_viewport()
    expect(page.locator(".ranking .marks small")).to_have_text("changed")
    assert_accessible(page)


def test_a_forfeit_says_whose_fault_it_was(page, site):
    site.run("arena", "run", "h1", f"liar={faulty('lie', 1)}", "--matches=1", "--seed=1")
    page.goto("/tournaments/1")
    cell(page, "h1", "liar").click()
    expect(page.locator(".matches a")).to_have_text(
        re.compile("Won by forfeit.*The opponent answered illegally")
    )
    cell(page, "liar", "h1").click()
    expect(page.locator(".matches a")).to_have_text(re.compile("Lost by forfeit.*It answered illegally"))
    assert_accessible(page)


def test_what_is_missing_is_said(page):
    for path, words in [
        ("/tournaments/9", "no tournament 9"),
        ("/play/0", "no such game"),
        ("/y", "no such page"),
    ]:
        page.goto(path)
        expect(page.locator("main")).to_contain_text(words)


@pytest.mark.parametrize("bounds", [(0, 60), (20, 80), (-60, 0), (-80, -20)])
def test_a_comparison_is_worded_as_by_the_command(page, site, bounds):
    test = ["--seed=1", f"--elo0={bounds[0]}", f"--elo1={bounds[1]}"]
    comparisons = [["blocker", "first"], ["first", "blocker"], ["h1", "h2", "--matches=1"]]
    for number, arguments in enumerate(comparisons, 1):
        said = re.findall(r"(.*), after \d+ matches", site.run("arena", "compare", *arguments, *test))
        page.goto(f"/tournaments/{number}")
        expect(page.get_by_text(f"{said[0]}.", exact=True)).to_be_visible()


def test_damage_is_named_and_hides_nothing_else(page, site, tmp_path):
    for _ in range(2):
        site.run("arena", "run", "h1", "h2", "--matches=3")
    with contextlib.closing(sqlite3.connect(tmp_path / "store.db")) as store:
        store.executescript("DELETE FROM matches WHERE number = 1; DELETE FROM pairings WHERE tournament = 2")
    page.goto("/")
    expect(page.get_by_text("Damaged in the store: tournament 2.")).to_be_visible()
    page.get_by_role("link", name="Tournament 1").click()
    page.get_by_role("button", name="h1 against h2").click()
    expect(page.locator(".matches li")).to_contain_text(["Match 0", "Match 2", "Match 1 is damaged."])
