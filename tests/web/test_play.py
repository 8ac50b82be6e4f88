"""A person's game: following it, choosing in it, and the pages around it."""

import json
import re

import pytest
from checks import LONG_NAMES, SCREENS, assert_accessible, assert_fits, resize, sign_in
from felt import (
    RULE_SETS,
    assert_in_view,
    assert_score,
    boxes,
    call,
    caption,
    deal,
    hand,
    play_until,
    steps,
    tile_name,
)
from locators import button
from playwright.sync_api import expect

OFFERS = ".choices .primary, .tiles button:enabled"
ONE_END = ".tiles button:enabled:not([aria-pressed])"


def games(site):
    return json.loads(site.run("arena", "games", "--json"))


def has_two_ends(game):
    tiles = game["observation"]["move_tiles"]
    return len(set(tiles)) < len(tiles)


def show(page, game, query="step=99999"):
    """By default, at the person's choice."""
    page.goto(f"/play/{game['id']}?{query}")
    caption(page).wait_for()


def pips(tiles):
    return sum(tile // 10 + tile % 10 for tile in tiles)


@pytest.mark.parametrize(("rules", "target"), [("burrinho", "2"), ("partners", "20"), ("fives", "30")])
def test_a_person_plays_a_game_to_its_end_by_keyboard(page, site, rules, target):
    page.route("**/CreateGame", lambda to: to.continue_(post_data={**to.request.post_data_json, "seed": "1"}))
    page.goto("/play")
    page.get_by_label("Your name").fill("ann")
    page.get_by_role("radio", name="h2").press("Space")
    page.get_by_label("Rules").select_option(rules)
    page.get_by_label("Tiles dealt").fill("6")
    page.get_by_label("Score to win").fill(target)
    page.keyboard.press("Enter")
    while (focused := page.locator(OFFERS).and_(page.locator(":focus"))).inner_text() != "Play again":
        if focused.inner_text() != "Next round":
            expect(page.locator(".far .tile:not(.hidden)")).to_have_count(0)
        focused.press("Enter")

    stored = json.loads(site.run("arena", "export", "1"))
    winner = "You(r side)?" if stored["seats"][stored["winner"]] == "ann" else "h2"
    expect(caption(page)).to_contain_text(re.compile(f"{winner} won the match."))
    assert_score(page, call(page, "GetMatch", tournament_id=1, number=0)["match"]["scores"])
    expect(page.get_by_role("link", name="Replay")).to_have_attribute("href", "/tournaments/1/matches/0")
    focused.press("Enter")
    expect(page.get_by_role("radio", name="h2")).to_be_checked()
    for label, value in [("Rules", rules), ("Tiles dealt", "6"), ("Score to win", target)]:
        expect(page.get_by_label(label)).to_have_value(value)


def test_the_rules_page_has_every_rule_set_as_the_arena_plays_it(page):
    page.goto("/rules")
    for name in RULE_SETS:
        rules = deal(page, name)["rules"]
        drawing = "no" if rules["drawing"] == "DRAWING_NEVER" else "with"
        expect(page.locator(f"#{name}")).to_contain_text(
            f"{rules['seats']} players, {rules['hand_size']} tiles each, {drawing} drawing, "
            f"first to {rules['target']}"
        )
    assert_accessible(page)
    assert_fits(page)
    show(page, deal(page, "jamaican"))
    page.goto(page.get_by_role("link", name="Jamaican rules").get_attribute("href"))
    expect(page.get_by_role("heading", name="Jamaican")).to_be_in_viewport()
    page.get_by_role("link", name="Play Jamaican").click()
    expect(page.get_by_label("Rules")).to_have_value("jamaican")


def test_the_options_show_their_values_and_allow_what_the_arena_does(page, site):
    page.goto("/play")
    dealt, target = page.get_by_label("Tiles dealt"), page.get_by_label("Score to win")
    for name in reversed(RULE_SETS):
        page.get_by_label("Rules").select_option(name)
        rules = deal(page, name)["rules"]
        expect(dealt).to_have_value(str(rules["hand_size"]))
        expect(target).to_have_value(str(rules["target"]))
        for option, field in [("hand", dealt), ("target", target)]:
            request = {"opponent": {"agent": "h1"}, "rules": f"{name}:{option}=9999"}
            refusal = page.request.post("/api/boneyard.arena.v1.ArenaService/CreateGame", data=request)
            assert f"from 1 to {field.get_attribute('max')}," in refusal.text()
    dealt.fill("7")
    assert target.evaluate("one => one.validationMessage").endswith("the score to win is at most 8.")
    target.fill("8")
    button(page, "Deal").click()
    caption(page).wait_for()
    assert games(site)[0]["rules"] == "burrinho:hand=7,target=8"


def test_the_last_choice_of_opponent_counts_and_back_keeps_it(page, site):
    page.goto("/play")
    other = page.get_by_label("Or another")
    other.fill("nobody")
    expect(page.get_by_role("radio", checked=True)).to_have_count(0)
    button(page, "Deal").click()
    expect(page.get_by_role("alert")).to_contain_text("nobody")
    assert_accessible(page)
    assert_fits(page)
    for screen in SCREENS:
        resize(page, screen)
        page.evaluate("scrollTo(0, 0)")
        assert_in_view(page, ".failure, .dealing button")

    page.get_by_role("radio", name="h2").check()
    page.get_by_label("Rules").select_option("cuban")
    button(page, "Deal").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("You against h2")
    page.go_back()
    expect(page.get_by_role("radio", name="h2")).to_be_checked()
    expect(page.get_by_label("Rules")).to_have_value("cuban")
    other.fill("expert:samples=1")
    button(page, "Deal").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("You against expert:samples=1")
    page.go_back()
    expect(other).to_have_value("expert:samples=1")
    rows = page.get_by_role("table", name="Games").locator("tbody tr")
    expect(rows).to_contain_text([re.compile(f"against {name}cuban.*0–0open") for name in ("ex.*", "h2")])


def test_games_are_listed_apart_from_tournaments(page, site):
    game = play_until(page, deal(page, "burrinho:target=1", person=site.markup))
    page.goto("/")
    expect(page.get_by_text("No tournaments yet")).to_be_visible()

    for _ in range(20):
        deal(page, "block")
    page.goto("/play")
    button(page, "Show older ones").click()
    rows = page.get_by_role("table", name="Games").locator("tbody tr")
    result = "won" if game["winner"] == game["seat"] else "lost"
    expect(rows.locator("td:last-child")).to_have_text(["open"] * 20 + [result])
    page.get_by_role("link", name=f"{site.markup} against h1").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("You against h1")
    expect(button(page, "Resign")).to_have_count(0)


@pytest.mark.parametrize("options", [["--users"]])
def test_a_player_plays_under_their_user_name_and_gets_hints(page, site):
    sign_in(page, site, "player")
    page.goto("/play?rules=block&opponent=first")
    button(page, "Deal").wait_for()
    expect(page.get_by_label("Your name")).to_have_count(0)
    button(page, "Deal").click()
    caption(page).wait_for()
    page.keyboard.press("End")
    button(page, "Hint").click()
    expect(caption(page)).to_contain_text("chance of winning")
    assert games(site)[0]["person"] == "ann"


def test_forced_play_is_explained_and_can_be_paused_reloaded_and_looked_back_at(page):
    game = deal(page, "burrinho", seed=40, agent="h2")
    assert game["turn"] == 0 and len(game["rounds"]) > 3
    show(page, game, "")
    button(page, "Next round").wait_for()
    ending, said = caption(page).inner_text(), page.locator(".log li").all_inner_texts()[::-1]
    assert re.search(r"Next round \w+ will get 4 tiles, one more for losing", ending)
    assert "had to open with" in said[0]
    page.wait_for_url(f"**?step={steps(game['rounds'][:1])}")
    page.reload()
    expect(caption(page)).to_have_text(ending)

    button(page, "Pause").click()
    button(page, "Next round").click()
    for played in range(3):
        expect(page.locator(".log li")).to_have_count(played)
        button(page, "Next move").click()
    page.wait_for_url("**paused=1")
    page.keyboard.press("End")
    expect(caption(page)).to_contain_text("Your move")
    expect(page.locator(".line .end")).to_have_text([str(end) for end in game["observation"]["ends"]])

    told = []
    for count in (1, 2, 3):
        show(page, game, f"step={steps(game['rounds'][:count])}&seen=99999")
        told += page.locator(".log li").all_inner_texts()
    for words in [
        r"No \d or \d, so you drew \d-\d\.",
        r"No \d( or \d)?, so h2 drew a tile\.",
        r"You had to play \d-\d on the \d, the only move\.",
    ]:
        assert any(re.fullmatch(words, one) for one in told), words
    # Whether the agent had a choice would tell of its hand.
    assert not any(one.startswith(("You played", "h2 had to play")) for one in told)
    button(page, "Back to the game").click()
    button(page, "A round back").click()
    button(page, "A round back").click()
    expect(caption(page)).to_have_text(f"Round {len(game['rounds']) - 1} is dealt.")
    expect(page.locator(".tiles button:enabled")).to_have_count(0)


def test_a_blocked_round_turns_the_hands_up_and_shows_its_sum(page):
    game = play_until(page, deal(page, "block:hand=2", seed=3, agent="blocker"))
    count, ended = next(
        (count, each)
        for count, each in enumerate(game["rounds"], 1)
        if each["ending"] == "ENDING_BLOCKED" and "winner" in each
    )
    show(page, game, f"step={steps(game['rounds'][:count]) - 1}&paused=1")
    expect(caption(page)).to_contain_text(re.compile(r"No \d( or \d)?, so \w+ passed"))
    assert set(hand(page, "blocker")) == {None}
    button(page, "Next move").click()
    held = [each["tiles"] for each in ended["hands_left"]]
    assert hand(page, "blocker") == [tile_name(tile) for tile in held[0]]
    expect(page.locator(".hand .count")).to_contain_text([f"{pips(tiles)} pip" for tiles in held])
    winner, won, lost = ["blocker", "you"][ended["winner"]], *held[:: 1 - 2 * ended["winner"]]
    terms = " + ".join(str(pips([tile])) for tile in lost) + f" = {pips(lost)}" * (len(lost) > 1)
    expect(caption(page)).to_have_text(
        f"Nobody can play, so fewer pips win: {pips(won)} pips for {winner}, against {pips(lost)} pips. "
        f"That is {ended['points']} points to {winner}, for the loser’s {terms} pips. "
        f"Next round {winner} will open, with any tile."
    )


@pytest.mark.parametrize("person", ["ann", "zed"])
def test_the_persons_score_comes_first_whatever_their_name(page, person):
    game = play_until(page, deal(page, "block", person=person), lambda game: any(game["scores"]))
    show(page, game)
    assert_score(page, [game["scores"][game["seat"]], game["scores"][1 - game["seat"]]])
    expect(page.locator(".score span")).to_have_text(["You", "h1"])


@pytest.mark.parametrize("rules", ["fives", "cuban"])
def test_what_needs_an_answer_is_in_view_and_keeps_its_place(page, site, rules):
    dealt = deal(page, rules, name=LONG_NAMES[1], person=LONG_NAMES[0])
    game = play_until(page, dealt, lambda game: len(game["rounds"]) > 1 and has_two_ends(game))
    ending = steps(game["rounds"][:1])
    show(page, game, f"step={ending}")
    assert_accessible(page)
    assert_fits(page)
    for screen in [*SCREENS, (375, 553)]:
        resize(page, screen)
        show(page, game, f"step={ending}&paused=1")
        expect(button(page, "Next round")).to_be_visible()
        assert_in_view(page, ".stage button, .caption")
        assert caption(page).evaluate("one => one.scrollHeight <= one.clientHeight"), screen
        places = boxes(page, ".near .tiles, .stepper button")
        for key in ("Home", "ArrowRight", "End"):
            page.keyboard.press(key)
            assert boxes(page, ".near .tiles, .stepper button") == places
        page.locator(".tiles [aria-pressed]").first.click()
        expect(caption(page)).to_contain_text("Which end")
        assert_in_view(page, ".stage button")
        assert boxes(page, ".near .tiles, .stepper button") == places
    assert_accessible(page)


def test_an_end_is_chosen_or_given_up_by_key_and_by_its_mark(page):
    game = play_until(page, deal(page, "block"), has_two_ends)
    show(page, game)
    tile, ends = page.locator(".tiles [aria-pressed]").first, page.locator(".choices button")
    tile.press("Enter")
    for key, index in [("ArrowRight", 1), ("ArrowRight", 0), ("ArrowLeft", 1)]:
        page.keyboard.press(key)
        expect(ends.nth(index)).to_be_focused()
    page.keyboard.press("Escape")
    expect(ends).to_have_count(0)
    expect(tile).to_be_focused()

    tile.click()
    with page.expect_response("**/PlayMove") as answer:
        page.locator(".line .offered").last.click()
    events = answer.value.json()["game"]["rounds"][len(game["rounds"]) - 1]["events"]
    assert events[len(game["rounds"][-1]["events"])]["end"] == 1


def test_a_hint_gives_each_tile_its_chance_until_the_move_is_made(page):
    game = deal(page, "block")
    show(page, game)
    with page.expect_response("**/Advise") as answer:
        button(page, "Hint").press("Enter")
    chances = answer.value.json()["advice"][0]["win_chances"]
    best = tile_name(game["observation"]["move_tiles"][chances.index(max(chances))])
    expect(caption(page)).to_contain_text(re.compile(f"Best is {best} .*{100 * max(chances):.1f}% chance"))
    expect(page.locator(".tiles .best")).to_have_accessible_name(f"Play {best}, {100 * max(chances):.0f}%")
    expect(page.locator(".tiles .tag")).to_have_count(len(set(game["observation"]["move_tiles"])))
    assert_accessible(page)
    page.locator(ONE_END).first.click()
    expect(caption(page)).to_contain_text("Your move")
    expect(page.locator(".tiles .tag")).to_have_count(0)


@pytest.mark.parametrize("is_line_down", [False, True])
def test_a_move_whose_answer_is_lost_blames_no_other_window(page, is_line_down):
    game = deal(page, "block")
    show(page, game)
    page.route("**/PlayMove", lambda route: (route.fetch(), route.abort()), times=1)
    if is_line_down:
        page.route("**/GetGame", lambda route: route.abort(), times=1)
    laid = page.locator(ONE_END).first.get_attribute("aria-label").removeprefix("Play ")
    page.locator(ONE_END).first.click()
    if is_line_down:
        expect(page.get_by_role("alert")).to_contain_text("does not answer")
        page.locator(ONE_END).nth(1).click()
        expect(caption(page)).to_contain_text("Your earlier move had arrived after all")
    expect(page.locator(".log")).to_contain_text(f"You played {laid}")
    expect(caption(page)).not_to_contain_text("another window")
    assert call(page, "GetGame", game_id=game["id"])["game"]["turn"] == 1


def test_a_slow_double_click_and_a_held_key_make_one_move_each(page):
    moves = []
    page.on("request", lambda request: request.url.endswith("PlayMove") and moves.append(request))
    show(page, deal(page, "block"))
    tiles = page.locator(ONE_END)
    tiles.first.click()
    tiles.first.dispatch_event("click", {"detail": 2})
    tiles.first.focus()
    page.keyboard.down("Enter")
    page.locator(OFFERS).and_(page.locator(":focus")).wait_for()
    for _ in range(3):
        page.keyboard.down("Enter")
    page.reload()
    assert len(moves) == 2


def test_a_game_is_resigned_once_that_is_confirmed(page, site):
    show(page, deal(page, "block", name="<img src=x>"))
    page.once("dialog", lambda question: question.dismiss())
    button(page, "Resign").click()
    expect(caption(page)).to_contain_text("Your move")
    assert games(site)[0]["state"] == "open"

    page.once("dialog", lambda question: question.accept())
    button(page, "Resign").click()
    for _ in range(2):
        expect(caption(page)).to_contain_text("You resigned, so <img src=x> won the match.")
        expect(page.locator(f"{OFFERS}, .choices a")).to_have_text(["Play again"])
        page.reload()
    assert games(site)[0]["state"] == "resigned"


def test_a_move_in_a_game_that_was_resigned_elsewhere_shows_its_end(page, site):
    game = deal(page, "block")
    show(page, game)
    site.run("arena", "resign", game["id"])
    page.locator(ONE_END).first.click()
    expect(caption(page)).to_contain_text("moved on in another window")
    expect(caption(page)).to_contain_text("You resigned")
