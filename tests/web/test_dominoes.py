import contextlib
import itertools
import json
import re
import sqlite3
from pathlib import Path
from typing import Any

import pytest
from locators import button
from playwright.sync_api import Page, expect


def choose_agents(page, *names):
    page.goto("/")
    button(page, "Start").wait_for()
    for box in page.get_by_role("checkbox").all():
        box.set_checked(box.get_attribute("value") in names)


def test_a_tournament_is_started_followed_cancelled_and_looked_into(page, site):
    choose_agents(page, "h1")
    expect(page.get_by_text("No tournaments yet")).to_be_visible()
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text("needs 2 to 128 agents")

    choose_agents(page, "h1", "blocker", "random")
    page.get_by_label("Seed").fill("1")
    page.get_by_label("Matches a pairing").fill("1000000")
    page.keyboard.press("Enter")
    progress = page.locator(".progress")
    expect(progress).to_have_text(re.compile(r"^\d+(,\d{3})+ of 3,000,000 matches"))
    expect(progress).not_to_have_text(progress.inner_text())
    button(page, "Cancel").click()
    expect(page.get_by_text("Stopped: it was cancelled.")).to_be_visible()

    stored = json.loads(site.run("arena", "show", "1", "--json"))
    rows = page.get_by_role("table", name="Standings").locator("tbody tr")
    expect(rows.locator("th")).to_have_text(["blocker", "h1", "random"])
    shown = re.search(r"\+\d+", rows.first.inner_text())[0]
    assert abs(int(shown) - stored["standings"][0]["elo"]) < 0.6
    cell = page.get_by_role("button", name="h1 against random")
    assert abs(float(cell.inner_text()) - 100 * stored["pairings"][2]["win_rate_a"]) < 0.051
    cell.press("Enter")
    button(page, "Show more").click()
    expect(page.locator(".matches li")).to_have_count(48)
    page.get_by_role("link", name="Match 2000001").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("random against h1")

    page.goto("/tournaments/1")
    button(page, "Resume").click()
    expect(button(page, "Cancel")).to_be_visible()
    site.server.kill()
    expect(page.get_by_role("alert")).to_contain_text("The connection was lost")


def test_names_and_error_texts_stay_text(page, site):
    choose_agents(page, "h1", "broken")
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text(site.markup)

    choose_agents(page, "h1", site.markup)
    page.get_by_label("Matches a pairing").fill("20")
    page.get_by_label("Seed").fill("1")
    button(page, "Start").click()
    expect(page.locator(".badge")).to_have_text("complete")
    expect(page.locator(".faults")).to_contain_text(f"{site.markup} forfeited")
    page.get_by_role("link", name="See the first").click()
    expect(page.locator("pre")).to_contain_text(site.markup)
    expect(page.locator("main img")).to_have_count(0)


def test_what_is_missing_is_said(page):
    for path, words in [
        ("/tournaments/9", "no tournament 9"),
        ("/play/0", "no such game"),
        ("/y", "no such page"),
    ]:
        page.goto(path)
        expect(page.locator("main")).to_contain_text(words)


@pytest.mark.parametrize("width", [375, 1280])
def test_a_replay_steps_by_keyboard_and_each_position_has_a_link(page, site, width):
    site.run("arena", "run", "h1", "h2", "--matches", "1", "--seed", "3")
    rounds = json.loads(site.run("arena", "export", "1"))["rounds"]
    page.set_viewport_size({"width": width, "height": 800})
    page.goto("/tournaments/1/matches/0")

    def hand(name):
        tiles = page.get_by_role("group", name=name).locator("svg")
        return [tile.get_attribute("aria-label") for tile in tiles.all()]

    expect(page.locator(".caption")).to_have_text("Round 1 is dealt.")
    assert [hand("h1"), hand("h2")] == rounds[0]["hands"]
    page.keyboard.press("PageDown")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".caption")).to_contain_text(f"opened with {rounds[1]['events'][0]['play']}")
    page.get_by_label("View").select_option("1")
    page.wait_for_url(f"**/0?step={len(rounds[0]['events']) + 2}&seat=1")
    page.reload()
    expect(page.locator(".line .tile")).to_have_count(1)
    assert set(hand("h1")) == {None} and None not in hand("h2")

    step = -1
    for exported in rounds:
        step += len(exported["events"]) + 1
        page.get_by_role("slider").fill(str(step))
        boxes = page.eval_on_selector_all(".line .face", "all => all.map(one => one.getBoundingClientRect())")
        table = page.locator(".line").bounding_box()
        assert len(boxes) == sum("play" in event for event in exported["events"])
        for box in boxes:
            assert table["x"] <= box["left"] and box["right"] <= table["x"] + table["width"]
            assert table["y"] <= box["top"] and box["bottom"] <= table["y"] + table["height"]
        assert all(gap(a, b) > -3 for a, b in itertools.combinations(boxes, 2))
        assert len(boxes) == 1 or all(any(gap(a, b) < 4 for b in boxes if b is not a) for a in boxes)
    expect(page.locator(".caption")).to_contain_text("won the match")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def gap(a, b):
    return max(a["left"] - b["right"], b["left"] - a["right"], a["top"] - b["bottom"], b["top"] - a["bottom"])


@pytest.mark.parametrize(("rules", "target"), [("burrinho", "3"), ("partners", "40")])
def test_a_person_plays_a_game_to_its_end(page, site, rules, target):
    def with_a_seed(route):
        route.continue_(post_data={**route.request.post_data_json, "seed": "1"})

    page.route("**/CreateGame", with_a_seed)
    page.goto("/play")
    page.get_by_label("Your name").fill("ann")
    page.get_by_label("Rules").select_option(rules)
    page.get_by_label("First hand").fill("7")
    page.get_by_label("Score to win").fill(target)
    button(page, "Deal").click()
    offered = page.locator(".actions .primary, .tiles button:enabled")

    # One move with the mouse, and the rest with the key that presses whatever has the focus.
    while offered.last.inner_text() == "Next round":
        offered.last.click()
    offered.first.dblclick()
    while offered.last.inner_text().startswith(("Next round", "On the")):
        offered.last.click()
    offered.last.wait_for()
    before = page.locator(".line").get_attribute("aria-label")
    page.reload()
    expect(page.locator(".line")).to_have_attribute("aria-label", before)
    while (focused := offered.and_(page.locator(":focus"))).inner_text() != "Play again":
        expect(page.locator(".far .tile:not(.hidden)")).to_have_count(0)
        focused.press("Enter")

    stored = json.loads(site.run("arena", "export", "1"))
    winner = "You" if stored["seats"][stored["winner"]] == "ann" else "blocker"
    expect(page.locator(".caption")).to_contain_text(f"{winner} won the match.")
    assert len(site.run("agent", "train", "--games", "--rules", rules).splitlines()) > 10
    page.get_by_role("link", name="Replay with open hands").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("ann against blocker")


def test_a_slow_double_click_and_a_held_key_make_one_move_each(page, site):
    request = {"opponent": {"agent": "h1"}, "rules": "block", "seed": "1"}
    game = page.request.post("/api/boneyard.arena.v1.ArenaService/CreateGame", data=request).json()["game"]
    moves = []
    page.on("request", lambda request: request.url.endswith("PlayMove") and moves.append(request))
    page.goto(f"/play/{game['id']}")
    tiles = page.locator(".tiles button:enabled:not([aria-pressed])")
    tiles.first.click()
    tiles.first.dispatch_event("click", {"detail": 2})
    tiles.first.focus()
    page.keyboard.down("Enter")
    page.locator(".tiles :enabled:focus, .actions :focus").wait_for()
    for _ in range(3):
        page.keyboard.down("Enter")
    page.reload()
    assert len(moves) == 2


def test_a_game_of_another_store_is_not_offered(page):
    page.add_init_script("localStorage.setItem('game', 'gone')")
    page.goto("/play")
    expect(page.get_by_role("heading", name="Play an agent")).to_be_visible()
    expect(page.get_by_role("link", name="unfinished game")).to_have_count(0)


@pytest.mark.parametrize("bounds", [(0, 60), (20, 80), (-60, 0), (-80, -20)])
def test_a_comparison_is_worded_as_by_the_command(page: Page, site: Any, bounds: tuple[int, int]) -> None:
    test = ["--seed=1", f"--elo0={bounds[0]}", f"--elo1={bounds[1]}"]
    comparisons = [["blocker", "first"], ["first", "blocker"], ["h1", "h2", "--matches=1"]]
    for number, arguments in enumerate(comparisons, 1):
        said = re.findall(r"(.*), after \d+ matches", site.run("arena", "compare", *arguments, *test))
        page.goto(f"/tournaments/{number}")
        expect(page.get_by_text(f"{said[0]}.", exact=True)).to_be_visible()


def test_damage_is_named_and_hides_nothing_else(page: Page, site: Any, tmp_path: Path) -> None:
    for _ in range(2):
        site.run("arena", "run", "h1", "h2", "--matches=3")
    with contextlib.closing(sqlite3.connect(tmp_path / "store.db")) as store:
        store.executescript("DELETE FROM matches WHERE number = 1; DELETE FROM pairings WHERE tournament = 2")
    page.goto("/")
    expect(page.get_by_text("Damaged in the store: tournament 2.")).to_be_visible()
    page.get_by_role("link", name="Tournament 1").click()
    page.get_by_role("button", name="h1 against h2").click()
    expect(page.locator(".matches li")).to_contain_text(["Match 0", "Match 2", "Match 1 is damaged."])
