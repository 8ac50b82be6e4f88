"""Reading the domino table, which a game and a replay share."""

import itertools

from playwright.sync_api import expect

RULE_SETS = ["burrinho", "block", "draw", "partners", "fives", "latin", "cuban", "brazilian", "jamaican"]
ARENA = "/api/boneyard.arena.v1.ArenaService"


def call(page, method, **request):
    answer = page.request.post(f"{ARENA}/{method}", data=request)
    assert answer.ok, answer.text()
    return answer.json()


def deal(page, rules, seed=1, agent="h1", name="", person=""):
    opponent = {"agent": agent, "name": name}
    return call(page, "CreateGame", opponent=opponent, rules=rules, seed=str(seed), person=person)["game"]


def play_until(page, game, is_wanted=lambda game: "winner" in game):
    """Makes first moves, without the pages."""
    while not is_wanted(game):
        game = call(page, "PlayMove", game_id=game["id"], turn=game["turn"], move_index=0)["game"]
    return game


def steps(rounds):
    """The step at which these rounds have all been played."""
    return sum(len(each["events"]) + 1 for each in rounds) - 1


def tile_name(tile):
    return f"{tile // 10}-{tile % 10}"


def caption(page):
    return page.locator(".caption")


def hand(page, name):
    """A tile that lies face down is None."""
    tiles = page.get_by_role("group", name=name, exact=True).locator("svg")
    return tiles.evaluate_all("all => all.map(one => one.ariaLabel)")


def assert_score(page, scores):
    expect(page.locator(".score b")).to_have_text([str(score) for score in scores])


def boxes(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map(one => one.getBoundingClientRect())")


def assert_in_view(page, selector):
    found, screen = boxes(page, selector), page.viewport_size
    assert found
    for box in found:
        assert 0 <= box["top"] < box["bottom"] <= screen["height"], (selector, screen)
        assert 0 <= box["left"] < box["right"] <= screen["width"], (selector, screen)


def gap(a, b):
    return max(a["left"] - b["right"], b["left"] - a["right"], a["top"] - b["bottom"], b["top"] - a["bottom"])


def assert_laid_out(page, count):
    """The tiles lie on the table, and touch without covering each other or an end's mark."""
    tiles, marks, [table] = (boxes(page, part) for part in (".line .face", ".line .end circle", ".line"))
    assert len(tiles) == count
    for box in tiles + marks:
        assert table["left"] <= box["left"] and box["right"] <= table["right"]
        assert table["top"] <= box["top"] and box["bottom"] <= table["bottom"]
    slack = min(tiles[0]["width"], tiles[0]["height"]) / 6
    assert all(gap(a, b) > -slack for a, b in itertools.combinations(tiles + marks, 2))
    assert count == 1 or all(any(gap(a, b) < slack for b in tiles if b is not a) for a in tiles)
