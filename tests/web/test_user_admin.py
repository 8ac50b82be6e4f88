"""An admin's page of users."""

import pytest
from checks import LONG_NAMES, assert_accessible, assert_fits, sign_in
from leagues import assert_in_view, dialog
from locators import button
from playwright.sync_api import expect

WITH_USERS = pytest.mark.parametrize("options", [["--users"]])


def role_of(page, token):
    """Or `None` if the token is void."""
    headers = {"Authorization": f"Bearer {token}"}
    answer = page.request.post("/api/boneyard.user.v1.UserService/GetCaller", data={}, headers=headers)
    return None if answer.status == 401 else answer.json()["user"]["role"]


def take_token(page):
    token = dialog(page).locator("code").inner_text()
    button(page, "Done").press("Enter")
    expect(page.locator("body")).not_to_contain_text(token)
    return token


def listed(page):
    return page.get_by_role("list", name="Users").get_by_role("listitem")


@WITH_USERS
def test_a_user_is_added_given_another_token_and_removed_by_keyboard(page, site):
    name = site.markup + LONG_NAMES[1]
    sign_in(page, site, "admin")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/users")
    button(page, "Add a user").press("Enter")
    page.keyboard.type("ANN\n")
    expect(dialog(page).get_by_role("alert")).to_contain_text("ANN")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Role").select_option("ROLE_VIEWER")
    page.get_by_label("Name").press("Enter")
    expect(button(page, "Copy")).to_be_focused()
    page.keyboard.press("Enter")
    expect(dialog(page).get_by_role("status")).to_have_text("Copied.")
    assert_in_view(page, dialog(page).locator("code"), button(page, "Done"))
    assert_accessible(page)
    first = take_token(page)
    assert page.evaluate("navigator.clipboard.readText()") == first
    assert role_of(page, first) == "ROLE_VIEWER"
    expect(button(page, "Add a user")).to_be_focused()

    button(page, f"Replace token of {name}").press("Enter")
    button(page, "Replace it").press("Enter")
    second = take_token(page)
    assert [role_of(page, token) for token in (first, second)] == [None, "ROLE_VIEWER"]

    button(page, f"Remove {name}").press("Enter")
    expect(button(page, "Back")).to_be_focused()
    page.keyboard.press("Escape")
    assert role_of(page, second) == "ROLE_VIEWER"
    button(page, f"Remove {name}").press("Enter")
    button(page, "Remove").press("Enter")
    expect(listed(page)).to_have_count(1)
    assert role_of(page, second) is None


@WITH_USERS
def test_an_admin_keeps_their_sign_in_with_a_new_token_and_is_warned_before_removing_themselves(page, site):
    old = sign_in(page, site, "admin")
    page.goto("/users")
    button(page, "Replace token of ann").click()
    button(page, "Replace it").click()
    take_token(page)
    assert role_of(page, old) is None
    site.run("user", "add", "bob", "--role", "player")
    expect(listed(page)).to_have_count(2)

    button(page, "Remove ann").click()
    expect(dialog(page)).to_contain_text("This is you")
    # As if it had come up under the pointer, between the halves of a double click.
    button(page, "Remove").dispatch_event("click", {"detail": 2})
    expect(button(page, "Back")).to_be_enabled()
    assert "ann" in site.run("user", "list")
    button(page, "Remove").click()
    expect(page.get_by_label("Token", exact=True)).to_be_visible()


def test_a_class_fits_every_screen_and_a_server_without_users_says_so(page, site):
    page.goto("/users")
    expect(page.locator("main")).to_contain_text("once the server is started with --users")
    for name in LONG_NAMES:
        page.request.post(
            "/api/boneyard.user.v1.UserService/AddUser", data={"name": name, "role": "ROLE_PLAYER"}
        )
    expect(listed(page)).to_have_count(30)
    assert_in_view(page, button(page, "Add a user"))
    assert_accessible(page)
    assert_fits(page)
