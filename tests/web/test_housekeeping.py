"""Labels, closed tournaments, and the list and the resigning of games."""

import json

from locators import button
from playwright.sync_api import expect

ARENA = "/api/boneyard.arena.v1.ArenaService"


def call(page, method, **request):
    return page.request.post(f"{ARENA}/{method}", data=request).json()


def deal(page, **request):
    return call(page, "CreateGame", opponent={"agent": "h1"}, seed="1", **request)["game"]


def states(site):
    return [game["state"] for game in json.loads(site.run("arena", "games", "--json"))]


def test_a_label_shows_as_text_wherever_its_tournament_is_named(page, site):
    label = f"{site.markup} {'w' * 150}"
    site.run("arena", "run", "h1", "h2", "--matches=1")
    site.run("arena", "label", "1", label)
    page.set_viewport_size({"width": 375, "height": 800})
    for path, place in [("/", "td a"), ("/tournaments/1", "h1"), ("/tournaments/1/matches/0", ".crumb a")]:
        page.goto(path)
        expect(page.locator(place)).to_have_text(f"Tournament 1 ({label})")
        assert page.locator(place).evaluate("one => one.getBoundingClientRect().right") <= 375


def test_a_closed_tournament_shows_its_seed_and_cannot_be_resumed(page, site):
    site.run("arena", "run", "h1", "h2", "--matches=100000000", "--deadline=100ms", "--seed=77")
    page.goto("/tournaments/1")
    expect(button(page, "Resume")).to_be_visible()
    expect(page.locator(".facts")).not_to_contain_text("seed")

    site.run("arena", "close", "1")
    page.reload()
    expect(page.locator(".facts")).to_contain_text("seed 77")
    expect(button(page, "Resume")).to_have_count(0)
    page.goto("/")
    expect(page.locator(".badge")).to_have_text("closed")


def test_a_game_is_resigned_once_that_is_confirmed(page, site):
    page.goto(f"/play/{deal(page, rules='block')['id']}")
    page.once("dialog", lambda question: question.dismiss())
    button(page, "Resign").click()
    expect(page.locator(".caption")).to_contain_text("Your move")
    assert states(site) == ["open"]

    page.once("dialog", lambda question: question.accept())
    button(page, "Resign").click()
    for _ in range(2):
        expect(page.locator(".caption")).to_contain_text("You resigned, so h1 won the match.")
        expect(page.locator("main a")).to_have_text(["Play again"])
        expect(page.locator("main button:enabled:visible")).to_have_count(0)
        page.reload()
    assert states(site) == ["resigned"]


def test_a_move_in_a_game_that_was_resigned_elsewhere_shows_its_end(page, site):
    game = deal(page, rules="block")
    page.goto(f"/play/{game['id']}")
    tile = page.locator(".tiles button:enabled:not([aria-pressed])").first
    tile.wait_for()
    site.run("arena", "resign", game["id"])
    tile.click()
    expect(page.get_by_text("moved on in another window")).to_be_visible()
    expect(page.locator(".caption")).to_contain_text("You resigned")


def test_games_are_listed_apart_from_tournaments(page, site):
    game = deal(page, rules="burrinho:target=1", person=site.markup)
    while "observation" in game:
        game = call(page, "PlayMove", game_id=game["id"], turn=game["turn"], move_index=0)["game"]
    assert game["tournament_id"] == "1"
    page.goto("/")
    expect(page.get_by_text("No tournaments yet")).to_be_visible()

    for _ in range(20):
        deal(page, rules="block")
    page.goto("/play")
    button(page, "Show older ones").click()
    rows = page.get_by_role("table", name="Games").locator("tbody tr")
    result = "won" if game["winner"] == game["seat"] else "lost"
    expect(rows.locator("td:last-child")).to_have_text(["open"] * 20 + [result])
    page.get_by_role("link", name=f"{site.markup} against h1").click()
    expect(page.get_by_role("link", name="Replay with open hands")).to_be_visible()
    expect(button(page, "Resign")).to_have_count(0)
