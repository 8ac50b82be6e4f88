"""Signing in and out, on a server with users."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from checks import LONG_NAMES, assert_accessible, assert_fits, sign_in
from locators import button
from playwright.sync_api import expect

PRIVATE = pytest.mark.parametrize("options", [["--users"]])
PUBLIC = pytest.mark.parametrize("options", [["--users", "--public"]])


def links(page):
    return page.get_by_role("navigation", name="Pages").get_by_role("link")


@PRIVATE
def test_without_a_valid_token_nothing_is_shown_and_with_one_the_page_that_was_asked_for(page, site):
    site.run("arena", "run", "secret=h1", "h2", "--matches=2")
    page.goto("/tournaments/1")
    for wrong in ("wrong", "wröng token"):
        page.get_by_label("Token").fill(wrong)
        button(page, "Sign in").click()
        expect(page.get_by_role("alert")).to_contain_text("That is not a valid token")
    expect(page.locator("body")).not_to_contain_text("secret")
    expect(links(page)).to_have_count(0)
    assert_accessible(page)
    assert_fits(page)

    page.get_by_label("Token").fill(site.run("user", "add", "ann", "--role", "viewer"))
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("secret")


@PRIVATE
@pytest.mark.parametrize(
    ("role", "offered"),
    [
        ("viewer", ["Tournaments", "Leagues", "Rules"]),
        ("player", ["Tournaments", "Leagues", "Play", "Rules", "Pegs"]),
        ("admin", ["Tournaments", "Leagues", "Play", "Rules", "Pegs", "Users"]),
    ],
)
def test_each_role_is_offered_its_pages_and_signs_out_of_every_tab(page, site, role, offered):
    name = site.markup + LONG_NAMES[0]
    sign_in(page, site, role, name)
    expect(links(page)).to_have_text(offered)
    expect(page.get_by_role("banner")).to_contain_text(name)
    assert_accessible(page)
    assert_fits(page)
    other = page.context.new_page()
    other.goto("/users")
    expect(other.get_by_role("heading", level=1)).to_have_text(
        "Users" if role == "admin" else "This page is for admins"
    )

    button(page, "Sign out").click()
    for tab in (page, other):
        expect(tab.get_by_label("Token")).to_be_visible()


@PUBLIC
@pytest.mark.parametrize(("then", "path"), [("/rules?x=1", "/rules?x=1"), ("//other.test/", "/")])
def test_signing_in_leads_back_but_never_to_another_site(page, site, then, path):
    page.goto(f"/sign-in?then={then}")
    page.get_by_label("Token").fill(site.run("user", "add", "ann", "--role", "player"))
    page.keyboard.press("Enter")
    expect(page).to_have_url(path)


@PUBLIC
def test_the_public_reads_unasked_and_gets_no_fault_details(page, site, tmp_path):
    site.run("arena", "run", "h1", f"shaky=cmd:sh {tmp_path}/shaky.sh", "--matches=20", "--seed=1")
    page.goto("/tournaments/1")
    page.get_by_role("link", name="See the first").click()
    expect(page.locator("main")).to_contain_text("a crash")
    expect(page.locator("pre")).to_have_count(0)
    expect(page.get_by_role("link", name="Sign in", exact=True)).to_be_visible()

    page.goto("/play")
    expect(page.get_by_label("Token")).to_be_visible()


@PRIVATE
def test_a_sign_in_is_of_no_use_to_another_origin_on_the_same_host(page, site):
    token, seen = sign_in(page, site, "admin"), []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(str(self.headers))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        other = page.context.new_page()
        other.goto(f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    other.evaluate(
        "([url, body]) => fetch(url, {method: 'POST', mode: 'no-cors', credentials: 'include', body})",
        [f"{site.url}/api/boneyard.user.v1.UserService/AddUser", '{"name": "eve", "role": "ROLE_ADMIN"}'],
    )
    assert seen and not any(token in headers for headers in seen)
    assert other.evaluate("localStorage.length") == 0
    assert "eve" not in site.run("user", "list")


@PRIVATE
def test_a_watch_ends_with_its_token(page, site):
    sign_in(page, site, "admin")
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
