"""The league pages: the table, an entry, and what each role is offered."""

import re

import pytest
from checks import LONG_NAMES, SCREENS, assert_accessible, assert_fits, resize, sign_in
from leagues import (
    BOT,
    MANIFEST,
    add,
    assert_in_view,
    call,
    create,
    dialog,
    entry_address,
    folder,
    upload,
    version,
)
from locators import button
from playwright.sync_api import expect

# The number of words in these elements that are broken over two lines.
BROKEN_WORDS = r"""(links) => links.flatMap(({firstChild: text}) =>
    [...text.data.matchAll(/\p{L}+/gu)].filter((word) => {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length > 1;
    })).length"""


def entries(page, table="Table"):
    return page.get_by_role("table", name=table, exact=True).get_by_role("link")


def offered(page):
    return page.locator(".league-title").get_by_role("button")


def sign_out(page):
    button(page, "Sign out").click()
    page.get_by_role("link", name="Sign in", exact=True).wait_for()


def test_a_class_fills_the_table_live_and_its_long_names_are_told_apart_on_a_phone(page, site):
    create(site)
    page.goto("/leagues/class")
    expect(entries(page)).to_have_text(["first"])
    for name in LONG_NAMES:
        add(site, name)
    expect(entries(page)).to_have_count(31, timeout=300_000)
    expect(page.get_by_role("region", name="Waiting")).to_contain_text("Nothing is waiting")

    ranked = [row["entry"] for row in call(site, "GetLeague", league="class")["league"]["standings"]]
    expect(entries(page)).to_have_text([name.replace("CS4100 Autumn 2026 - ", "…") for name in ranked])
    resize(page, SCREENS[0])
    assert entries(page).evaluate_all(BROKEN_WORDS) == 0
    assert_accessible(page)
    assert_fits(page)

    page.get_by_role("link", name=LONG_NAMES[1], exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(LONG_NAMES[1])
    expect(page.get_by_role("table", name="Opponents").get_by_role("rowheader")).to_have_count(30)
    assert_accessible(page)
    assert_fits(page)


def test_rows_keep_their_places_under_the_pointer_and_are_sorted_once_it_leaves(page, site):
    create(site, rules="block", matches_per_pairing=200)
    page.goto("/leagues/class")
    first = entries(page).first
    first.hover()
    place = first.bounding_box()
    add(site, "strong", "h2")
    expect(entries(page)).to_have_text(["first", "strong"])
    expect(page.get_by_role("row", name="strong").get_by_role("cell").first).to_contain_text("1")
    assert first.bounding_box() == place

    page.mouse.move(0, 0)
    expect(entries(page)).to_have_text(["strong", "first"])


def test_versions_are_plotted_by_time_and_rating_and_lead_to_their_tournaments(page, site):
    create(site, rules="block", matches_per_pairing=200)
    add(site, site.markup, "h2")
    page.goto(entry_address(site.markup))
    expect(version(page)).to_contain_text("It is number 1 of 2 in the table")
    add(site, site.markup, "random")
    expect(version(page)).to_contain_text(re.compile("Version 2 Played"))
    expect(page.locator("main")).to_contain_text("v1 is rated highest")
    points = page.get_by_role("img", name="Ratings over time").locator("circle")
    earlier, later = (points.nth(at).bounding_box() for at in (0, 1))
    assert earlier["x"] < later["x"] and earlier["y"] < later["y"]
    assert_accessible(page)
    assert_fits(page)

    points.first.click()
    expect(version(page)).to_contain_text("Version 1")
    page.reload()
    expect(button(page, "v1")).to_have_attribute("aria-pressed", "true")
    button(page, "v2").press("Enter")
    expect(version(page)).to_contain_text("Version 2")
    expect(button(page, "v2")).to_be_focused()
    version(page).get_by_role("link", name="Tournament").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"class: {site.markup} v2")


def test_an_admin_takes_a_league_from_its_making_to_its_final_by_keyboard(page, site):
    name = f"a/b?#% {site.markup}"
    page.goto("/leagues")
    button(page, "New league").press("Enter")
    page.keyboard.type(name)
    page.get_by_label("Matches a pairing").fill("4")
    page.get_by_label("Seconds a move").fill("90.5")
    page.get_by_label("Deadline").fill("2001-01-01T12:00")
    page.keyboard.press("Enter")
    expect(dialog(page).get_by_role("alert")).to_contain_text("That deadline has passed")
    page.get_by_label("Deadline").fill("2999-01-01T12:00")
    button(page, "Another anchor").press("Enter")
    page.keyboard.type("nobody")
    page.keyboard.press("Enter")
    expect(dialog(page).get_by_role("alert")).to_contain_text("nobody")
    assert_in_view(page, dialog(page).get_by_role("alert"), button(page, "Create"))
    assert_accessible(page)
    page.get_by_label("Anchor 2").fill("first")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    expect(entries(page)).to_have_text(["h2", "first"])
    expect(page.locator("main")).to_contain_text(
        re.compile(r"Deadline 1 Jan 2999, 12:00.*4 matches.*90\.5 s")
    )

    for agent, entry in (("h1", ".."), ("broken", "")):
        button(page, "Add an agent").press("Enter")
        page.keyboard.type(agent)
        dialog(page).get_by_label("Entry").fill(entry)
        page.keyboard.press("Enter")
        expect(button(page, "Add an agent")).to_be_focused()
    expect(page.locator("main")).to_contain_text(re.compile("Not in the table.*broken"))
    page.get_by_role("table").get_by_role("link", name="..").press("Enter")
    button(page, "Retire").press("Enter")
    button(page, "Retire it").press("Enter")
    expect(page.locator("main")).to_contain_text("Retired")
    page.get_by_role("link", name=name).press("Enter")

    button(page, "Close the league").press("Enter")
    expect(dialog(page)).to_contain_text("cannot be undone")
    page.keyboard.press("Enter")
    expect(button(page, "Close the league")).to_be_focused()
    assert call(site, "GetLeague", league=name)["league"]["state"] == "LEAGUE_STATE_OPEN"
    page.keyboard.press("Enter")
    button(page, "Close it").press("Enter")
    expect(entries(page, "Final table")).to_have_count(2)
    expect(page.get_by_role("region", name="The final").get_by_role("link")).to_have_count(1)
    expect(offered(page)).to_have_count(0)
    page.goto("/leagues")
    expect(page.get_by_role("row", name=name)).to_contain_text("Closed")
    assert_accessible(page)
    assert_fits(page)


@pytest.mark.parametrize("options", [["--users", "--public", "--submissions"]])
def test_a_player_reads_why_a_build_failed_and_others_are_offered_only_what_they_may_do(page, site, tmp_path):
    create(site, site.run("user", "add", "teacher", "--role", "admin").strip())
    sign_in(page, site, "player", "Ann")
    page.goto("/leagues/class")
    expect(offered(page)).to_have_text(["Submit a version"])
    build = f"build = \"seq 200; echo '{site.markup}'; exit 1\""
    upload(page, folder(tmp_path / "bot", BOT | {"boneyard.toml": MANIFEST + build}))
    expect(version(page).get_by_role("alert")).to_contain_text("build")
    expect(page.get_by_role("region", name="Its build and check")).to_contain_text(f"200\n{site.markup}")
    expect(offered(page)).to_have_text(["Submit a version", "Retire"])
    assert_accessible(page)
    assert_fits(page)

    upload(page, folder(tmp_path / "bot", BOT))
    expect(version(page)).to_contain_text("Version 2 Played")
    page.get_by_role("link", name="class").click()
    expect(page.get_by_role("row", name="Ann")).to_contain_text("v2 · yours")
    expect(page.get_by_role("link", name="Your entry")).to_have_attribute("href", entry_address("Ann"))

    for role, on_the_list, on_the_league, on_the_entry in (
        ("player", [], ["Submit a version"], []),
        ("viewer", [], [], []),
        (
            "admin",
            ["New league"],
            ["Submit a version", "Add an agent", "Close the league"],
            ["Submit a version", "Retire"],
        ),
    ):
        sign_out(page)
        sign_in(page, site, role, role)
        for address, title, buttons in (
            ("/leagues", "Leagues", on_the_list),
            ("/leagues/class", "class", on_the_league),
            (entry_address("ann") + "?version=1", "Ann", on_the_entry),
        ):
            page.goto(address)
            expect(page.get_by_role("heading", level=1)).to_have_text(title)
            expect(offered(page)).to_have_text(buttons)
        expect(version(page)).to_contain_text(site.markup if role == "admin" else "Only its owner and admins")

    sign_out(page)
    page.goto("/leagues/class")
    expect(page.get_by_role("link", name="Sign in to submit")).to_be_visible()


@pytest.mark.parametrize("options", [["--submissions"]])
def test_past_the_deadline_no_upload_is_offered(page, site):
    create(site, due_time="2001-01-01T00:00:00Z")
    page.goto("/leagues/class")
    expect(page.locator("main")).to_contain_text("Past its deadline")
    expect(offered(page)).to_have_text(["Add an agent", "Close the league"])


def test_what_the_server_lacks_is_said_plainly(page, site):
    create(site)
    for address in ("/leagues", "/leagues/class"):
        page.goto(address)
        expect(page.locator("main")).to_contain_text("started without --submissions")
        expect(button(page, "Submit a version")).to_have_count(0)
    for address in ("/leagues/other", entry_address("nobody")):
        page.goto(address)
        expect(page.get_by_role("heading", level=1)).to_have_text("There is no such league or entry")

    unimplemented = {"error": {"code": 12, "message": ""}}
    page.route(
        re.compile("LeagueService|UserService"), lambda route: route.fulfill(status=404, json=unimplemented)
    )
    for subject in ("leagues", "users"):
        page.goto(f"/{subject}")
        expect(page.get_by_role("heading", level=1)).to_have_text(f"This arena has no {subject}")


def test_a_lost_connection_is_shown_in_view_and_the_table_goes_on_after_it(page, site):
    create(site)
    page.goto("/leagues/class")
    expect(entries(page)).to_have_count(1)
    page.route("**/GetLeague", lambda route: route.abort())
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    assert_in_view(page, page.get_by_role("alert"))
    add(site, "late")
    page.unroute("**/GetLeague")
    expect(entries(page)).to_have_count(2)
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("options", [["--users"]])
def test_a_page_stops_asking_with_a_void_token_and_goes_on_with_another(page, site):
    create(site, sign_in(page, site, "admin"))
    page.goto("/leagues/class")
    expect(entries(page)).to_have_count(1)
    site.run("user", "remove", "ann")
    expect(page.get_by_role("alert")).to_contain_text("This needs a valid token")
    calls = []
    page.on("request", lambda request: request.url.endswith("GetLeague") and calls.append(request))
    # It would have tried again by the time that a longer pause of the same clock ends.
    page.evaluate("new Promise((resolve) => setTimeout(resolve, 10_000))")
    assert calls == []

    token = site.run("user", "add", "bob", "--role", "admin").strip()
    page.evaluate("(token) => localStorage.setItem('token', token)", token)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_leagues_tournament_leads_back_to_it_and_cannot_be_deleted(page, site):
    create(site)
    add(site, "ann")
    page.goto(entry_address("ann"))
    expect(version(page)).to_contain_text("Played")
    version(page).get_by_role("link", name="Tournament").click()
    expect(page.get_by_role("group", name="Manage").get_by_role("button")).to_have_text(["Label"])
    page.get_by_role("link", name="League class").click()
    expect(entries(page)).to_have_count(2)
