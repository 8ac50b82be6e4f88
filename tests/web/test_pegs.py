from locators import button
from playwright.sync_api import expect


def hole(page, name):
    return page.locator(f".hole[title={name}]")


def test_a_puzzle_is_played_by_keyboard_with_hints_and_undo(page):
    page.goto("/pegs")
    page.get_by_role("combobox", name="Board").select_option("cross")
    expect(page.get_by_text("2 of 4 jumps still win.")).to_be_visible()
    expect(hole(page, "d3")).to_have_accessible_name("d3, peg, still wins")

    hole(page, "d2").focus()
    for key in ["ArrowDown", "Enter", "ArrowUp", "ArrowUp"]:
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_accessible_name("d1, empty, loses")
    page.keyboard.press("Enter")
    expect(page.get_by_text("There is no solution from here.")).to_be_visible()
    page.reload()
    expect(page.locator(".is-peg")).to_have_count(5)

    button(page, "Undo").click()
    button(page, "d3-b3 still wins").press("Enter")
    expect(hole(page, "b3")).to_be_focused()
    button(page, "Watch a solution").click()
    expect(page.locator(".caption")).to_have_text("Solved in 5 jumps.")
    expect(page.locator(".is-peg")).to_have_accessible_name("d4, peg, finish")


def test_a_drawn_board_is_explained(page):
    page.goto("/pegs?rows=xx.")
    button(page, "Draw a board").click()
    page.get_by_label("Columns").select_option("4")
    hole(page, "d1").click()
    button(page, "Done drawing").click()
    expect(page.get_by_text("1 of 1 jump still wins.")).to_be_visible()
    page.get_by_role("combobox", name="Finish").select_option("a1")
    expect(page.get_by_text("Position class: A jump flips three holes")).to_be_visible()

    page.goto("/pegs?rows=__...__-__.x.__-...x...-.......-.......-__...__-__...__&finish=d7")
    expect(page.get_by_role("table", name="Weights")).to_be_visible()
    page.goto("/pegs?rows=xx.&jumps=b1-d1")
    expect(page.get_by_role("alert")).to_contain_text("b1-d1, which is not legal")


def test_the_six_searches_are_compared(page):
    def count_positions_instead_of_time(route):
        limits = {"deadline": "100s", "max_nodes": 2000}
        route.continue_(post_data=route.request.post_data_json | {"limits": limits})

    page.route("**/Solve", count_positions_instead_of_time)
    page.goto("/pegs")
    button(page, "Compare").click()
    rows = page.get_by_role("table", name="The six searches").locator("tbody tr")
    expect(rows).to_have_count(6)
    expect(rows.first).to_contain_text("solved1,066")
    expect(rows.nth(1)).to_contain_text("stopped")


def test_a_hint_that_arrives_during_a_click_does_not_swallow_it(page):
    held = []
    page.route("**/Hint", lambda route: held.append(route))
    page.goto("/pegs?rows=xx.")
    button(page, "Draw a board").hover()
    page.mouse.down()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.get_by_text("1 of 1 jump still wins.")).to_be_visible()
    page.mouse.up()
    expect(button(page, "Done drawing")).to_be_visible()
