"""Labelling, closing and deleting tournaments, and who is offered that."""

import pytest
from checks import assert_accessible, assert_fits, sign_in
from locators import button
from playwright.sync_api import expect

ARENA = "/api/boneyard.arena.v1.ArenaService"


def call(page, method, **request):
    return page.request.post(f"{ARENA}/{method}", data=request).json()


def test_a_label_shows_as_text_wherever_its_tournament_is_named(page, site):
    label = f"{site.markup} {'w' * 150}"
    site.run("arena", "run", "h1", "h2", "--matches=1")
    site.run("arena", "label", "1", label)
    page.set_viewport_size({"width": 375, "height": 800})
    for path, place in [("/", "td a"), ("/tournaments/1", "h1"), ("/tournaments/1/matches/0", ".crumb a")]:
        page.goto(path)
        expect(page.locator(place)).to_have_text(f"Tournament 1 ({label})")
        assert page.locator(place).evaluate("one => one.getBoundingClientRect().right") <= 375


def test_an_admin_labels_a_tournament_and_keeps_what_was_typed_if_it_is_refused(page, site):
    site.run("arena", "run", "h1", "h2", "--matches=1")
    page.goto("/tournaments/1")
    button(page, "Label").press("Enter")
    page.keyboard.insert_text("w" * 201)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("200 bytes")
    expect(page.get_by_role("textbox")).to_have_value("w" * 201)
    assert_accessible(page)
    assert_fits(page)

    page.get_by_role("textbox").fill("week 3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Tournament 1 (week 3)")
    expect(button(page, "Label")).to_be_focused()
    for key in ("Enter", "Backspace", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", level=1)).to_have_text("Tournament 1")


def test_a_closed_tournament_shows_its_seed_and_cannot_be_resumed(page, site):
    site.run("arena", "run", "h1", "h2", "--matches=100000000", "--deadline=100ms", "--seed=77")
    page.goto("/tournaments/1")
    button(page, "Close").click()
    expect(page.locator(".overview")).not_to_contain_text("Seed")
    button(page, "Close for good").click()
    expect(page.locator(".overview")).to_contain_text("Seed 77")
    expect(page.get_by_role("group", name="Manage").get_by_role("button")).to_have_text(["Label", "Delete"])
    page.goto("/")
    expect(page.locator(".badge")).to_have_text("closed")


def test_a_tournament_is_deleted_once_that_is_confirmed_and_its_other_pages_say_so(page, site):
    site.run("arena", "run", "h1", "h2", "--matches=100000000", "--deadline=100ms")
    other = page.context.new_page()
    for tab in (other, page):
        tab.goto("/tournaments/1")
        button(tab, "Delete").wait_for()
    button(page, "Delete").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("This cannot be undone")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert "tournament" in call(page, "GetTournament", tournament_id=1)

    button(page, "Delete").click()
    button(page, "Delete for good").click()
    expect(page.get_by_text("No tournaments yet")).to_be_visible()
    expect(other.get_by_role("heading", level=1)).to_have_text("Tournament 1 was deleted")


@pytest.mark.parametrize("options", [["--users", "--public"]])
@pytest.mark.parametrize("role", [None, "viewer", "player", "admin"])
def test_only_an_admin_is_offered_to_start_and_manage_tournaments(page, site, role):
    site.run("arena", "run", "h1", "h2", "--matches=100000000", "--deadline=100ms")
    if role:
        sign_in(page, site, role)
    page.goto("/")
    link = page.get_by_role("link", name="Tournament 1")
    link.wait_for()
    expect(button(page, "Start")).to_have_count(int(role == "admin"))
    link.click()
    expect(page.locator(".tournament .badge")).to_have_text("stopped")
    offered = ["Close", "Resume", "Label", "Delete"] if role == "admin" else []
    expect(page.locator(".overview button")).to_have_text(offered)
