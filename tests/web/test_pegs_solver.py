"""What the peg page asks of the solver: hints, goals, proofs and the six searches."""

import re

import pytest
from checks import SCREENS, assert_accessible, assert_fits, resize
from locators import button
from playwright.sync_api import expect
from test_pegs import choice, expect_pegs, hole, jumps, status


def limit_positions(page, method, most):
    """Calls then end after so many positions, however slow the machine is."""
    limits = {"deadline": "100s", "max_nodes": most}
    page.route(
        f"**/{method}",
        lambda route: route.continue_(post_data=route.request.post_data_json | {"limits": limits}),
    )


def hold_hints(page):
    """Gives a function that waits for the next call of Hint, which is not answered until the test says so."""
    held = []
    page.route("**/Hint", lambda route: held.append(route))

    def next_call():
        while not held:
            page.wait_for_timeout(20)
        return held.pop(0)

    return next_call


def test_each_verdict_is_shown_as_it_comes(page):
    next_call = hold_hints(page)
    page.goto("/pegs?board=cross")
    chips = page.get_by_role("list", name="Legal jumps").get_by_role("button")
    next_call().continue_()
    expect(status(page)).to_contain_text("1 of 4 jumps still wins, 3 to go…")
    place = button(page, "d3-d1 undecided").bounding_box()

    call = next_call()
    answer = call.fetch().json()
    answer["unknown"].append(answer["losing"].pop())
    call.fulfill(json=answer)
    expect(status(page)).to_contain_text("2 of 4 jumps still win, 1 to go…")
    expect(chips).to_have_text(["✕ d3-d1", "✓ d3-b3", "✓ d3-f3", "? d4-d6"])
    assert button(page, "d3-d1 loses").bounding_box() == place

    next_call().fulfill(status=429, json={"error": {"code": 8, "message": "no thread was free"}})
    next_call().continue_()
    expect(status(page)).to_contain_text("2 of 4 jumps still win.")


def test_a_winner_on_a_large_board_is_shown_while_the_rest_are_open_and_can_be_called_off(page):
    next_call = hold_hints(page)
    page.goto("/pegs?board=diamond41")
    call = next_call()
    call.continue_(post_data=call.request.post_data_json | {"limits": {"deadline": "100s"}})
    expect(status(page)).to_contain_text(re.compile(r"still wins?, \d to go…"))

    call = next_call()
    with page.expect_event("requestfailed", lambda request: request == call.request):
        page.get_by_label("Hints").uncheck()
    call.abort()


def test_a_hint_that_arrives_during_a_click_does_not_swallow_it(page):
    next_call = hold_hints(page)
    page.goto("/pegs?rows=xx.")
    hole(page, "a1").hover()
    page.mouse.down()
    next_call().continue_()
    expect(status(page)).to_contain_text("1 of 1 jump still wins.")
    page.mouse.up()
    expect(hole(page, "a1")).to_have_accessible_name("a1, peg, chosen")


def test_no_solution_is_said_in_view_on_every_screen(page):
    page.goto("/pegs?board=cross")
    for screen in SCREENS:
        resize(page, screen)
        for place in [hole(page, "d4"), choice(page, "Finish"), button(page, "Compare")]:
            choice(page, "Finish").select_option("c1")
            place.evaluate("place => place.scrollIntoView({block: 'center'})")
            expect(page.get_by_text("There is no solution from here.")).to_be_in_viewport(ratio=1)
        page.get_by_role("link", name="Why?").press("Enter")
        expect(page.get_by_role("heading", name="Proof by position class")).to_be_in_viewport()


def test_the_european_centre_has_its_colourings_drawn(page):
    page.goto("/pegs?hints=off")
    choice(page, "Board").select_option("european")
    choice(page, "Empty hole").select_option("d4")
    expect(choice(page, "Board")).to_have_value("european-centre")
    button(page, "Solve").click()
    for number in (1, 2):
        picture = page.get_by_role("img", name=f"Colouring {number}")
        expect(picture.locator("text")).to_have_count(37)
        for colour in "ABC":
            expect(picture.locator(".filled text", has_text=colour)).to_have_count(12)
        rows = page.get_by_role("table", name=f"Colouring {number}, counts").locator("tbody tr")
        expect(rows).to_have_text(
            ["Start121212all alike", "End on A100A unlike", "End on B010B unlike", "End on C001C unlike"]
        )
    expect(page.locator("figcaption").first).to_have_text("This rules out every hole.")
    assert_accessible(page)
    assert_fits(page)

    choice(page, "Finish").select_option("d4")
    page.get_by_label("Hints").check()
    expect(rows).to_have_text(["Start121212all alike", "Finish100A unlike"])


def test_a_board_of_unusual_shape_has_a_colouring_of_one_colour(page):
    page.goto("/pegs?rows=xx.-___-___-...&finish=c4")
    expect(page.locator("#proof")).to_contain_text("stays odd, or stays even")
    rows = page.locator("#proof table").last.locator("tbody tr")
    expect(rows).to_have_text([re.compile(r"Start\d(odd|even)"), re.compile(r"Finish\d(odd|even)")])


def test_a_pagoda_is_drawn_on_its_board_and_adds_up(page):
    page.goto("/pegs?rows=__...__-__.x.__-...x...-.......-.......-__...__-__...__&finish=d7")
    picture = page.get_by_role("img", name="Weights")
    expect(picture.locator("text")).to_have_count(33)
    start, finish = (
        sum(map(int, picture.locator(f"{part} text").all_text_contents()))
        for part in (".filled", "g:has(.ring)")
    )
    assert start < finish
    expect(page.locator("figcaption")).to_have_text(
        f"The pegs weigh {start}. A last peg on d7 weighs {finish}, which is more."
    )
    assert_accessible(page)


def test_diagonal_jumps_are_played_and_solved(page):
    page.goto("/pegs?rows=..x-.x.-...")
    expect(status(page)).to_contain_text("No jump is left, with 2 pegs.")
    page.get_by_label("Diagonals").check()
    expect(status(page)).to_contain_text("1 of 1 jump still wins.")
    hole(page, "c1").click()
    hole(page, "a3").click()
    expect(page).to_have_url(re.compile("lattice=diagonal.*jumps=c1-a3"))
    page.reload()
    expect(status(page)).to_contain_text("Solved in 1 jump.")
    page.get_by_label("Diagonals").uncheck()
    expect_pegs(page, "c1 b2")
    choice(page, "Board").select_option("triangle15")
    expect(page.get_by_label("Diagonals")).to_be_disabled()


def test_a_pattern_is_drawn_and_reached(page):
    page.goto("/pegs?board=cross")
    button(page, "Draw a finish").click()
    for name in ["d4", "e3", "b3", "d2", "d3"]:
        hole(page, name).click()
    button(page, "Done drawing").click()
    expect(page).to_have_url(re.compile(r"\?rows=[^&]+&finish=d2\+b3\+d3\+e3$"))
    page.reload()
    expect(choice(page, "Finish").locator(":checked")).to_have_text("a pattern")
    expect(status(page)).to_contain_text("1 of 4 jumps still wins.")
    button(page, "Watch a solution").click()
    expect(status(page)).to_contain_text("Solved in 2 jumps.")
    expect_pegs(page, "d2 b3 d3 e3")


@pytest.mark.parametrize(
    ("query", "goal", "claim", "end"),
    [
        ("board=european-centre&finish=d4", "Fewest pegs", "2", "No jump is left, with 2 pegs."),
        ("board=triangle15&empty=b3", "Most pegs", "10", "No jump is left, with 10 pegs."),
        ("board=triangle15&finish=a1", "Fewest moves", "10", "Solved in 13 jumps."),
    ],
)
def test_a_goal_gives_a_line_that_is_proved_best(page, query, goal, claim, end):
    page.goto(f"/pegs?{query}&time=60s")
    choice(page, "Goal").select_option(label=goal)
    button(page, "Solve").click()
    expect(status(page)).to_contain_text(f"{goal}: {claim}, proved.")
    button(page, "Last jump").click()
    expect(status(page)).to_have_text(f"{end}{goal}: {claim}, proved.")


def test_a_line_that_a_limit_cut_short_is_not_called_proved(page):
    limit_positions(page, "Solve", 20_000)
    page.goto("/pegs?goal=fewest-moves&hints=off&jumps=d2-d4")
    button(page, "Solve").click()
    expect(status(page)).to_contain_text(re.compile(r"Fewest moves after jump 1: \d+, not proved\."))
    expect(page.locator("#solver")).to_contain_text("The search ran out of")
    expect(jumps(page)).to_have_count(32)


def test_a_solver_that_knows_no_patterns_is_not_asked_about_one(page):
    def forget_the_pattern(route):
        request = route.request.post_data_json
        del request["problem"]["pattern"]
        route.continue_(post_data=request)

    page.route("**/Verify", forget_the_pattern)
    page.goto("/pegs?rows=xx.x&finish=c1,d1")
    expect(page.get_by_role("alert")).to_contain_text("too old for patterns")
    expect(status(page)).to_contain_text("The solver gave no answer.")


def test_the_six_searches_are_compared_under_the_switches_shown(page):
    limit_positions(page, "Solve", 2000)
    resize(page, SCREENS[0])
    page.goto("/pegs?hints=off")
    button(page, "Compare").click()
    table = page.get_by_role("table", name="The six searches")
    rows = table.locator("tbody tr")
    expect(rows.last).to_contain_text("MiB")
    expect(rows.first).to_contain_text("solved1,066")
    expect(rows.nth(1)).to_contain_text("stopped")
    rows.first.scroll_into_view_if_needed()
    expect(rows.first.get_by_role("cell")).to_have_count(4)
    for cell in rows.first.get_by_role("cell").all():
        expect(cell).to_be_in_viewport(ratio=0.99)
    assert_accessible(page)
    assert_fits(page)

    page.get_by_label("Hints").check()
    expect(rows.first).to_contain_text("solved1,066")
    for switch in ["Fold symmetries", "Compact score"]:
        page.get_by_label(switch).check()
        expect(table.get_by_text("not run")).to_have_count(6)
        page.get_by_label(switch).uncheck()
        expect(rows.first).to_contain_text("solved1,066")
