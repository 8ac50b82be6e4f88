"""Playing, stepping, drawing and Undo, and the address of the peg page."""

import re
from pathlib import Path

import pytest
from checks import SCREENS, assert_accessible, assert_fits, resize
from locators import button
from playwright.sync_api import expect

CROSS_IN_PLAY = "/pegs?board=cross&jumps=d3-b3+d5-d3"


def hole(page, name):
    return page.locator(f".hole[title={name}]")


def choice(page, name):
    return page.get_by_role("combobox", name=name)


def status(page):
    return page.locator(".peg-status")


def jumps(page):
    return page.get_by_role("list", name="Jumps", exact=True).get_by_role("button")


def expect_pegs(page, names):
    expect(page.locator(".is-peg")).to_have_count(len(names.split()))
    assert page.locator(".is-peg").evaluate_all("pegs => pegs.map(peg => peg.title)") == names.split()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_puzzle_is_played_by_keyboard_with_hints_and_undo(page):
    page.goto("/pegs?rows=xx.")
    choice(page, "Board").select_option("cross")
    expect(status(page)).to_contain_text("2 of 4 jumps still win.")
    expect(hole(page, "d3")).to_have_accessible_name("d3, peg, still wins")

    button(page, "Restart").focus()
    press(page, "Shift+Tab", "ArrowRight", "ArrowDown", "ArrowDown", "Enter", "Escape")
    expect(page.locator(":focus")).to_have_accessible_name("d3, peg, still wins")
    press(page, "Enter", "ArrowUp", "ArrowUp")
    expect(page.locator(":focus")).to_have_accessible_name("d1, empty, loses")
    press(page, "Enter")
    expect(status(page)).to_contain_text("There is no solution from here.")
    expect(page).to_have_url(re.compile("jumps=d3-d1"))
    page.reload()
    expect(page.locator(".is-peg")).to_have_count(5)

    press(page, "Control+z")
    button(page, "d3-b3 still wins").press("Enter")
    expect(hole(page, "b3")).to_be_focused()
    button(page, "Watch a solution").press("Enter")
    expect(status(page)).to_contain_text("Solved in 5 jumps.")
    expect(page.locator(".is-peg")).to_have_accessible_name("d4, peg, finish")


def test_one_solution_is_stepped_through_both_ways(page):
    solves = []
    page.on("request", lambda request: request.url.endswith("/Solve") and solves.append(request))
    page.goto("/pegs?board=triangle15")
    button(page, "Solve").click()
    expect(status(page)).to_have_text("14 pegs, at jump 0 of 13.A solution in 13 jumps.")
    line = jumps(page).all_inner_texts()

    for name, step in [("Next", 1), ("Next", 2), ("Back", 1), ("Undo", 2), ("Redo", 1), (line[7], 7)]:
        button(page, name).click()
        expect(status(page)).to_contain_text(f"{14 - step} pegs, at jump {step} of 13.")
    for key, step in [("End", 13), ("Home", 0), ("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1)]:
        press(page, key)
        expect(page.locator("[aria-current=step]:focus")).to_have_text(line[step])
    page.get_by_role("slider", name="Step").fill("4")
    expect(page).to_have_url(re.compile("step=4"))

    page.reload()
    expect(status(page)).to_contain_text("at jump 4 of 13.")
    for name in line[5].split()[1].split("-"):
        hole(page, name).click()
    expect(status(page)).to_contain_text("at jump 5 of 13.")
    button(page, "Undo").click()
    button(page, "Watch a solution").click()
    expect(status(page)).to_contain_text("Solved in 13 jumps.")
    expect(jumps(page)).to_have_text(line)
    assert len(solves) == 1


def test_undo_takes_back_any_change_and_redo_makes_it_again(page):
    def seen():
        return page.locator(".hole, .peg-jumps button, .peg-fields input").evaluate_all(
            "all => all.map(one => one.ariaLabel ?? one.checked ?? one.innerText)"
        )

    def draw(part, act):
        button(page, f"Draw a {part}").click()
        act()
        button(page, "Done drawing").click()

    page.goto(CROSS_IN_PLAY + "&hints=off")
    expect_pegs(page, "d2 b3 d3 e3")
    before = seen()
    for change in [
        lambda: button(page, "Restart").click(),
        lambda: button(page, "Solve").click() or expect(jumps(page)).to_have_count(6),
        lambda: button(page, "d2-d4").click(),
        lambda: choice(page, "Finish").select_option("d1"),
        lambda: choice(page, "Empty hole").select_option("c1"),
        lambda: choice(page, "Board").focus() or press(page, "ArrowDown", "ArrowDown"),
        lambda: page.get_by_label("Diagonals").check(),
        lambda: draw("board", lambda: hole(page, "a1").click()),
        lambda: draw("board", lambda: page.get_by_label("Columns").fill("3")),
        lambda: draw("finish", lambda: hole(page, "c1").click()),
    ]:
        change()
        changed = seen()
        assert changed != before
        for name, wanted in [("Undo", before), ("Redo", changed), ("Undo", before)]:
            button(page, name).click()
            assert seen() == wanted


def test_a_new_finish_keeps_the_jumps_and_drawing_changes_the_start(page):
    page.goto(CROSS_IN_PLAY)
    choice(page, "Finish").select_option("anywhere")
    expect_pegs(page, "d2 b3 d3 e3")
    button(page, "Watch a solution").click()
    expect(status(page)).to_contain_text("Solved in 5 jumps.")

    button(page, "Draw a board").click()
    expect_pegs(page, "d2 c3 d3 e3 d4 d5")
    button(page, "Done drawing").click()
    expect(status(page)).to_contain_text("Solved in 5 jumps.")
    button(page, "Draw a board").click()
    hole(page, "a1").click()
    button(page, "Done drawing").click()
    expect_pegs(page, "a1 d2 c3 d3 e3 d4 d5")
    expect(choice(page, "Board").locator(":checked")).to_have_text("your own")


def test_what_is_typed_is_chosen_and_cuts_nothing_off_on_the_way(page):
    page.goto("/pegs?hints=off")
    choice(page, "Finish").focus()
    page.keyboard.type("d4")
    expect(hole(page, "d4")).to_have_accessible_name("d4, empty, finish")
    button(page, "Undo").click()
    expect(choice(page, "Finish")).to_have_value("anywhere")

    button(page, "Draw a board").click()
    rows = page.get_by_label("Rows")
    for typed in ["12", "999"]:
        rows.select_text()
        page.keyboard.type(typed)
        press(page, "Tab")
        expect(rows).to_have_value("12")
        expect(page.locator(".hole")).to_have_count(12 * 7)
        expect(page.locator(".is-peg")).to_have_count(32)


def test_an_arrow_key_on_board_and_its_opposite_leave_the_game_as_it_was(page):
    page.goto(CROSS_IN_PLAY)
    choice(page, "Board").focus()
    press(page, "ArrowDown")
    expect(choice(page, "Board")).to_have_value("plus")
    press(page, "ArrowUp")
    expect_pegs(page, "d2 b3 d3 e3")


def test_no_control_moves_and_a_second_click_on_watch_stops_it(page):
    def places():
        return page.locator(".wood, .peg-steps > *, .peg-buttons > *, .card").evaluate_all(
            "all => all.map(one => JSON.stringify(one.getBoundingClientRect()))"
        )

    page.goto("/pegs?board=triangle15")
    expect(status(page)).to_contain_text("2 of 2 jumps still win.")
    # The pause after a jump then never ends.
    page.evaluate("() => { window.setTimeout = () => 0; }")
    for step, screen in enumerate(SCREENS, 1):
        resize(page, screen)
        before, box = places(), button(page, "Watch a solution").bounding_box()
        page.mouse.click(box["x"] + box["width"] - 3, box["y"] + 9)
        expect(status(page)).to_contain_text(f"at jump {step} of 13.")
        expect(button(page, "Stop")).to_be_in_viewport(ratio=1)
        assert places() == before
        page.mouse.click(box["x"] + box["width"] - 3, box["y"] + 9)
        expect(button(page, "Watch a solution")).to_be_focused()
        button(page, "Draw a board").click()
        assert places() == before
        button(page, "Done drawing").click()


def test_a_last_peg_in_the_wrong_hole_is_called_that(page):
    page.goto("/pegs?rows=xx.&finish=a1&jumps=a1-c1")
    expect(status(page)).to_contain_text("Last peg in the wrong hole: c1, not a1.")
    page.goto("/pegs?rows=xx.x&finish=a1,b1&jumps=a1-c1")
    expect(status(page)).to_contain_text("2 pegs are left, but in the wrong holes.")


def test_a_triangle_has_a_letter_at_the_head_of_each_column(page):
    page.goto("/pegs?board=triangle15")
    letters = page.locator(".wood .letter")
    expect(letters).to_have_text(list("abcde"))
    for letter, name in zip(letters.all(), ["a1", "b2", "c3", "d4", "e5"], strict=True):
        mark, head = letter.bounding_box(), hole(page, name).bounding_box()
        assert 0.5 < (mark["x"] - head["x"]) / head["width"] < 1
        assert -0.5 < (mark["y"] - head["y"]) / head["height"] < 0


def test_addresses_are_read_as_people_type_them(page):
    for query, name, label in [
        ("rows=xx.&finish=C1", "c1", "c1, empty, finish"),
        ("rows=xx.&jumps=&finish=&lattice=", "a1", "a1, peg, can jump"),
        ("finish=d4", "d4", "d4, empty, finish"),
        ("jumps=D2-D4,", "d4", "d4, peg"),
        ("rows=XX.x.-x&jumps=a1-c1-e1", "e1", "e1, peg"),
        ("board=Triangle15&empty=5&finish=13", "c5", "c5, peg, finish"),
        ("rows=.__-xx_-xxx&lattice=triangular&jumps=c3-a1", "a1", "a1, peg"),
    ]:
        page.goto(f"/pegs?{query}&hints=off")
        expect(hole(page, name)).to_have_accessible_name(re.compile(f"^{label}"))
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_mistake_in_the_address_is_named_and_the_rest_is_kept(page, site):
    for query, words, pegs in [
        ("rows=xx.x.&jumps=a1-c1+b1-d1", "the jump b1-d1, which is not legal", 2),
        ("rows=xx.&finish=z9", "z9, which is no hole", 2),
        ("rows=xx.&jumps=" + site.markup.replace(" ", "/"), "<img/src=x", 2),
        ("rows=xx.&lattice=constructor", "one of square, triangular, diagonal", 2),
        ("rows=xx.&step=two", "a number of jumps", 2),
        ("board=welsh", "one of english, european", 32),
        ("rows=oo.", "the signs x . _", 32),
    ]:
        page.goto(f"/pegs?{query}&hints=off")
        expect(page.get_by_role("alert")).to_contain_text(words)
        expect(page.locator(".is-peg")).to_have_count(pegs)
    button(page, "Dismiss").click()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_manuals_example_can_be_solved(page):
    manual = (Path(__file__).parents[2] / "docs/web.md").read_text()
    page.goto(re.search(r"`(/pegs\?rows=[^`]+)`", manual)[1])
    expect(status(page)).to_contain_text("still win")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("board=triangle15&jumps=a3-a1+c3-a3&step=1", "still win"),
        ("board=wiegleb&draw=board&finish=z9", "change the start"),
        ("rows=___", "The solver gave no answer."),
    ],
    ids=["playing", "drawing", "without holes"],
)
def test_the_page_is_accessible_and_fits(page, query, words):
    page.goto(f"/pegs?{query}")
    expect(status(page)).to_contain_text(words)
    assert_accessible(page)
    assert_fits(page)
