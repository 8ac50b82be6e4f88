"""The pages of a server with users."""

import json

import pytest
from locators import button
from playwright.sync_api import expect

PRIVATE = pytest.mark.parametrize("options", [["--users"]])
PUBLIC = pytest.mark.parametrize("options", [["--users", "--public"]])


def answer_the_browser(page, password):
    """Fills in the browser's own dialog, or with None cancels it. Returns a list of each asking."""
    asked, session = [], page.context.new_cdp_session(page)

    def answer(event):
        given = {"response": "ProvideCredentials", "username": "anyone", "password": password}
        reply = given if password and not asked else {"response": "CancelAuth"}
        asked.append(event["request"]["url"])
        session.send(
            "Fetch.continueWithAuth", {"requestId": event["requestId"], "authChallengeResponse": reply}
        )

    session.on("Fetch.authRequired", answer)
    session.on(
        "Fetch.requestPaused",
        lambda event: session.send("Fetch.continueRequest", {"requestId": event["requestId"]}),
    )
    session.send("Fetch.enable", {"handleAuthRequests": True})
    return asked


def sign_in(page, site, role):
    return answer_the_browser(page, site.run("user", "add", "ann", "--role", role).strip())


@PRIVATE
@pytest.mark.parametrize("password", [None, "wrong"])
def test_without_a_valid_token_nothing_is_shown(page, password):
    answer_the_browser(page, password)
    assert page.goto("/").status == 401
    expect(page.locator("body")).to_contain_text("Give your token as the password")


@pytest.mark.parametrize("options", [["--users"], ["--users", "--public"]])
def test_a_player_gives_their_token_once_and_is_told_what_is_not_for_them(page, site):
    asked = sign_in(page, site, "player")
    page.goto("/play")
    expect(page.get_by_text("No games yet")).to_be_visible()
    button(page, "Deal").click()
    expect(button(page, "Resign")).to_be_visible()
    assert [game["person"] for game in json.loads(site.run("arena", "games", "--json"))] == ["ann"]

    page.goto("/")
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_have_text("That is for admins, and your role is player")
    assert len(asked) == 1


@PUBLIC
def test_the_public_reads_unasked_and_gets_no_fault_details(page, site, tmp_path):
    site.run("arena", "run", "h1", f"shaky=cmd:sh {tmp_path}/shaky.sh", "--matches=20", "--seed=1")
    asked = answer_the_browser(page, None)
    page.goto("/tournaments/1")
    page.get_by_role("link", name="See the first").click()
    expect(page.locator(".caption")).to_contain_text("shaky forfeited by a crash.")
    expect(page.locator("pre")).to_have_count(0)
    assert asked == []

    page.goto("/")
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text("give your token as the password")


@PRIVATE
def test_a_watch_ends_with_its_token(page, site):
    sign_in(page, site, "admin")
    page.goto("/")
    page.get_by_label("Matches a pairing").fill("1000000")
    button(page, "Start").click()
    button(page, "Cancel").wait_for()
    calls = []
    page.on("request", lambda request: request.url.endswith("WatchTournament") and calls.append(request))
    site.run("user", "remove", "ann")
    expect(page.get_by_role("alert")).to_contain_text("This needs a valid token")
    # It would have tried again by the time that a longer pause of the same clock ends.
    page.evaluate("new Promise((resolve) => setTimeout(resolve, 10_000))")
    assert calls == []
