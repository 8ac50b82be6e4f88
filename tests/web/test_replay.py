"""A stored match, step by step, with the adviser's chances."""

import json
import re

import pytest
from checks import LONG_NAMES, SCREENS, assert_accessible, assert_fits, resize, sign_in
from felt import (
    RULE_SETS,
    assert_in_view,
    assert_laid_out,
    assert_score,
    boxes,
    call,
    caption,
    deal,
    hand,
    play_until,
    steps,
)
from locators import button
from playwright.sync_api import expect

REPLAY = "/tournaments/1/matches/0"


def store(site, rules, agents=("h1", "h2"), seed=3):
    site.run("arena", "run", *agents, "--matches=1", f"--seed={seed}", f"--rules={rules}")


def stored(page):
    return call(page, "GetMatch", tournament_id=1, number=0)["match"]


def go(page, step):
    page.get_by_role("slider").fill(str(step))


def test_a_replay_steps_by_keyboard_and_each_position_has_a_link(page, site):
    store(site, "burrinho")
    rounds = json.loads(site.run("arena", "export", "1"))["rounds"]
    page.goto(REPLAY)
    expect(caption(page)).to_have_text("Round 1 is dealt.")
    assert [hand(page, "h1"), hand(page, "h2")] == rounds[0]["hands"]
    page.get_by_label("View").focus()
    page.get_by_label("View").select_option("1")
    page.keyboard.press("ArrowRight")
    expect(caption(page)).to_contain_text(f"had to open with {rounds[0]['events'][0]['play']}")
    page.keyboard.press("PageDown")
    page.keyboard.press("ArrowRight")
    page.wait_for_url(f"**/0?step={steps(rounds[:1]) + 2}&seat=1")
    page.reload()
    expect(page.locator(".line .tile")).to_have_count(1)
    assert set(hand(page, "h1")) == {None} and None not in hand(page, "h2")


def test_a_mistyped_seat_opens_no_hand(page, site):
    store(site, "burrinho:target=1")
    for seat in ["2", "", "1x"]:
        page.goto(f"{REPLAY}?seat={seat}")
        expect(caption(page)).to_contain_text(f"This match has no seat “{seat}”")
        assert set(hand(page, "h1") + hand(page, "h2")) == {None}


def test_a_seats_view_gives_only_the_kind_of_a_fault(page, site, tmp_path):
    site.run("arena", "run", "h1", f"shaky=cmd:sh {tmp_path}/shaky.sh", "--matches=20", "--seed=1")
    standings = call(page, "GetTournament", tournament_id=1)["tournament"]["standings"]
    number = next(fault["first_match"] for row in standings for fault in row["faults"])
    page.goto(f"/tournaments/1/matches/{number}?step=last")
    expect(page.locator("pre")).to_contain_text(site.markup)
    assert_accessible(page)
    assert_fits(page)
    for view in ("0", "1", "none"):
        page.get_by_label("View").select_option(view)
        expect(caption(page)).to_contain_text("shaky forfeited by a crash")
        expect(page.locator("main")).not_to_contain_text(site.markup)


def test_the_way_back_leads_to_the_cell(page, site):
    store(site, "burrinho:target=1", ["a & b=h1", "h2"])
    page.goto(f"{REPLAY}?agent=a+%26+b&opponent=h2")
    button(page, "Forward").click()
    page.wait_for_url("**step=1")
    page.reload()
    back = page.get_by_role("link", name="Tournament 1")
    expect(back).to_have_attribute("href", "/tournaments/1?agent=a+%26+b&opponent=h2")


def test_the_partner_of_a_person_has_the_agents_name(page):
    play_until(page, deal(page, "partners:target=10", person="zed"))
    page.goto(f"{REPLAY}?step=last")
    names = ["h1 (seat 2)", "h1 (seat 3)", "h1 (seat 0)", "zed (seat 1)"]
    expect(page.locator(".hand strong")).to_have_text(names)
    expect(page.locator(".log")).to_contain_text("h1 (seat 3)")
    expect(page.locator(".score span")).to_have_text(["zed’s side", "h1"])


@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_round_lies_on_the_table_and_scores_as_in_the_arena(page, site, rules):
    short = {
        "burrinho": "hand=10,target=2",
        "brazilian": "target=3",
        "jamaican": "target=2",
        "fives": "target=99",
    }
    store(site, f"{rules}:{short.get(rules, 'target=40')}")
    match = stored(page)
    rounds = match["rounds"]
    assert rules != "jamaican" or any("winner" in each and not each["points"] for each in rounds)
    page.goto(REPLAY)
    for count, each in enumerate(rounds, 1):
        go(page, steps(rounds[:count]))
        assert_score(page, rounds[count]["scores_at_deal"] if count < len(rounds) else match["scores"])
        said = caption(page).inner_text()
        if each["points"]:
            assert f" {each['points']} point" in said
        if each["points"] and rules in ("block", "draw", "partners", "latin", "cuban"):
            assert re.search(rf"(loser’s|=) {each['points']} pips?\.", said)
        if rules == "jamaican" and "winner" in each:
            assert ("both sides go back to 0" in said) == (each["points"] == 0)
        for screen in SCREENS[count % 2 :: 2]:
            resize(page, screen)
            page.evaluate("new Promise(requestAnimationFrame)")
            assert_laid_out(page, sum(event["action"] == "ACTION_PLAY" for event in each["events"]))
    expect(caption(page)).to_contain_text("won the match")


def test_the_kinds_of_going_out_are_named(page, site):
    store(site, "brazilian:target=40")
    rounds = stored(page)["rounds"]
    page.goto(REPLAY)
    for points, kind in enumerate(["an ordinary tile", "a double", "a tile that fits both ends"], 1):
        endings = [(each["ending"], each["points"]) for each in rounds]
        go(page, steps(rounds[: endings.index(("ENDING_WENT_OUT", points)) + 1]))
        expect(caption(page)).to_contain_text(f", for {kind}.")


def test_fives_shows_its_ends_count_and_score_after_each_play_and_which_had_no_choice(page, site):
    store(site, "fives:target=50")
    [match] = call(page, "ListMatches", tournament_id=1, include_rounds=True, include_decisions=True)[
        "matches"
    ]
    seen = {(one["round"], len(one["observation"]["history_seats"])): one for one in match["decisions"]}
    assert any(len(one["observation"]["ends"]) == 4 for one in seen.values())
    page.goto(REPLAY)
    for number, each in enumerate(match["rounds"]):
        for index, event in enumerate(each["events"]):
            if decision := seen.get((number, index)):
                observation = decision["observation"]
                assert page.locator(".line .end").all_text_contents() == list(map(str, observation["ends"]))
                assert_score(page, observation["scores"])
            button(page, "Forward").press("Enter")
            if "count" in event:
                said = page.locator(".log li").first.inner_text()
                assert ("had to" in said) == (decision is None) or index == 0
                assert (f"which scores {event['count']}" in said) == (event["points"] > 0)
                count = re.match(r"Count (?:(\S+) = )?(\d+)", page.locator(".state").inner_text())
                assert sum(map(int, (count[1] or count[2]).split("+"))) == int(count[2]) == event["count"]
        page.keyboard.press("PageDown")
    assert_score(page, match["scores"])


def test_the_step_buttons_stay_put_and_in_view(page, site):
    store(site, "cuban", [f"{name}=h1" for name in LONG_NAMES[:2]])
    site.run("arena", "label", "1", "w" * 150)
    ending = steps(stored(page)["rounds"][:1])
    page.goto(REPLAY)
    expect(page.locator(".crumb")).to_contain_text("www")
    expect(page.locator(".score span")).to_have_text(["Featherstonehaugh", "Papadopoulos"])
    for screen in SCREENS:
        resize(page, screen)
        places = boxes(page, ".stepper *, select")
        for step in (0, 9, ending, ending + 1):
            go(page, step)
            assert boxes(page, ".stepper *, select") == places
        assert_in_view(page, ".stepper *, select, .felt, .caption")
    assert_accessible(page)
    assert_fits(page)


def test_the_costliest_moves_are_those_of_the_command(page, site):
    store(site, "block:target=25", ["first", "random"])
    review = json.loads(site.run("arena", "review", "1", "0", "--json", "--adviser=expert:samples=600"))
    costliest = [one for one in review["decisions"] if one["is_costliest"]]
    page.goto(REPLAY)
    button(page, "Chance of winning").press("Enter")
    marked = page.get_by_role("list", name="Costliest moves").get_by_role("button")
    moves = [one["moves"][one["move_index"]] for one in costliest]
    expect(marked).to_contain_text(
        [
            f"−{100 * one['loss']:.1f}Round {one['round'] + 1}: {one['agent']}, {move['tile']}"
            for one, move in zip(costliest, moves, strict=True)
        ]
    )
    expect(page.locator(".review circle")).to_have_count(len(costliest))
    marked.last.press("Enter")
    expect(page.locator(".log li").first).to_contain_text(moves[-1]["tile"])
    expect(page.locator(".verdict")).to_contain_text(f"left a {100 * moves[-1]['win_chance']:.1f}% chance")
    page.locator(".review circle").first.click()
    expect(marked.first).to_have_attribute("aria-current", "step")
    assert_accessible(page)
    assert_fits(page)

    page.get_by_label("View").select_option("1")
    expect(marked).to_contain_text(["random"] * sum(one["seat"] == 1 for one in costliest))
    expect(page.locator(".review")).not_to_contain_text("first")
    expect(page.locator(".review polyline")).to_have_count(1)


def test_advice_is_asked_in_small_batches_and_only_for_the_seat_in_view(page, site):
    store(site, "partners")
    asked = []
    page.route("**/Advise", lambda route: asked.append(route))

    def held(index):
        for _ in range(3000):
            if len(asked) > index:
                break
            page.wait_for_timeout(20)
        return asked[index]

    page.goto(f"{REPLAY}?seat=2&chances=1")
    held(0).continue_()
    expect(page.locator(".verdict")).to_contain_text("Judging: 8 of")
    assert len(page.locator(".review polyline").get_attribute("points").split()) == 8
    held(1).abort()
    seats = [one["seat"] for route in asked for one in route.request.post_data_json["observations"]]
    assert set(seats) == {2}
    expect(page.get_by_role("alert")).to_contain_text("does not answer")


@pytest.mark.parametrize("options", [["--users"]])
def test_a_viewer_is_offered_no_advice(page, site):
    store(site, "block:target=10")
    sign_in(page, site, "viewer")
    page.goto(f"{REPLAY}?chances=1")
    expect(caption(page)).to_have_text("Round 1 is dealt.")
    expect(page.locator(".review")).to_have_count(0)


def test_a_last_tile_that_scores_is_told_apart_from_the_points_for_going_out(page, site):
    store(site, "fives:target=1000")
    rounds = stored(page)["rounds"]
    is_wanted = [each["ending"] == "ENDING_WENT_OUT" and each["events"][-1]["points"] > 0 for each in rounds]
    played = rounds[: is_wanted.index(True) + 1]
    page.goto(f"{REPLAY}?step={steps(played)}")
    scored, points = played[-1]["events"][-1]["points"], played[-1]["points"]
    expect(caption(page)).to_contain_text(f"which scored {scored}. Going out adds {points} points, for the")


def test_a_long_name_leaves_room_for_the_pips_of_its_hand(page, site):
    store(site, "cuban:target=1", [f"{LONG_NAMES[1]}=random", f"{LONG_NAMES[8]}=h1"], seed=1)
    page.goto(f"{REPLAY}?step=last")
    expect(page.locator(".near .count")).to_contain_text("pips")
    # An ellipsis appears for less than the pixel that `scrollWidth` can tell.
    is_whole = """(count) => {
        const text = new Range();
        text.selectNodeContents(count);
        return text.getBoundingClientRect().width <= count.getBoundingClientRect().width;
    }"""
    for screen in SCREENS:
        resize(page, screen)
        assert all(count.evaluate(is_whole) for count in page.locator(".hand .count").all()), screen
    assert_fits(page)
