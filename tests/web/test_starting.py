"""The form that starts a tournament."""

import json

import pytest
from checks import LONG_NAMES, SCREENS, assert_accessible, assert_fits, resize
from locators import button
from playwright.sync_api import expect


@pytest.fixture
def course(page):
    """The form offers thirty more agents, and the arena takes them for `first`."""

    def offer(route):
        listed = route.fetch().json()
        builtins = [agent for agent in listed["agents"] if agent["summary"]]
        roster = [{"name": name, "summary": ""} for name in LONG_NAMES]
        route.fulfill(json={**listed, "agents": roster + builtins})

    def create(route):
        request = route.request.post_data_json
        entries = [{"name": entry["agent"], "agent": "first"} for entry in request["entries"]]
        route.continue_(post_data={**request, "entries": entries})

    page.route("**/ListAgents", offer)
    page.route("**/CreateTournament", create)


def choose_agents(page, *names, matches=2):
    page.goto("/")
    button(page, "None: Built-in agents").click()
    for name in names:
        page.get_by_role("checkbox", name=name, exact=True).check()
    page.get_by_label("Matches a pairing").fill(str(matches))


def entrants(page):
    expect(page.locator(".tournament .badge")).to_have_text("complete")
    return sorted(page.locator(".ranking tbody th").all_text_contents())


def count(site):
    return len(json.loads(site.run("arena", "list", "--json")))


def test_a_class_is_chosen_at_once_by_keyboard(page, course):
    choose_agents(page, matches=1)
    page.get_by_label("Score to win").fill("1")
    button(page, "All: Your agents").press("Enter")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(30)
    for key in ("Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_text("29 of 30")).to_be_visible()
    assert_accessible(page)
    assert_fits(page)
    page.keyboard.press("Enter")
    assert entrants(page) == sorted(LONG_NAMES[1:])


def test_a_refusal_is_in_view_and_the_button_stays_where_it_was(page, course):
    choose_agents(page, "h1")
    expect(page.get_by_text("No tournaments yet")).to_be_visible()
    for screen in SCREENS:
        resize(page, screen)
        button(page, "Start").hover()
        place = button(page, "Start").bounding_box()
        button(page, "Start").click()
        expect(page.get_by_role("alert")).to_contain_text("needs 2 to 128 agents")
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
        assert button(page, "Start").bounding_box() == place
    assert_accessible(page)
    button(page, "Dismiss").click()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_second_click_while_the_next_page_loads_starts_nothing_more(page, site):
    choose_agents(page, "h1", "h2")
    # With no content the browser stays on the form, as it does until a slow page comes.
    page.route("**/tournaments/*", lambda route: route.fulfill(status=204))
    start = page.locator("form .primary")
    for _ in range(2):
        with page.expect_response("**/tournaments/*"):
            start.click(force=True)
    assert count(site) == 1

    page.unroute("**/tournaments/*")
    choose_agents(page, "h1", "h2")
    start.click()
    expect(page).to_have_url("/tournaments/2")


def test_trying_again_after_a_lost_answer_finds_the_tournament_that_was_started(page, site):
    choose_agents(page, "h1", "h2")
    page.route("**/CreateTournament", lambda route: (route.fetch(), route.abort()), times=1)
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    button(page, "Start").click()
    expect(page).to_have_url("/tournaments/1")
    assert count(site) == 1


def test_an_agent_is_named_as_the_refusal_advises(page):
    choose_agents(page, "h1")
    page.get_by_label("Others").fill("h1")
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text("NAME=AGENT")
    page.get_by_label("Others").fill(' twin=h1 h2:count=max  "my bot" = h1:count=max')
    button(page, "Start").click()
    assert entrants(page) == ["h1", "h2:count=max", "my bot", "twin"]


def test_an_agent_that_does_not_start_is_refused_or_else_left_out(page, site):
    choose_agents(page, "h1", "h2", "broken")
    button(page, "Start").click()
    expect(page.get_by_role("alert")).to_contain_text(site.markup)
    page.get_by_label("Go on without").check()
    button(page, "Start").click()
    expect(page.locator(".faults")).to_contain_text("broken was withdrawn")
    expect(page.locator(".faults pre")).to_contain_text(site.markup)
    expect(page.locator(".ranking .marks small")).to_have_text("out")


def test_names_stay_text(page, site):
    choose_agents(page, "h1", site.markup, matches=20)
    page.get_by_label("Seed").fill("1")
    button(page, "Start").click()
    assert entrants(page) == [site.markup, "h1"]
    page.get_by_role("button", name=f"h1 against {site.markup}").click()
    expect(page.locator(".matches h3")).to_contain_text(site.markup)
    expect(page.locator(".faults")).to_contain_text(f"{site.markup} forfeited")
    page.get_by_role("link", name="See the first").click()
    expect(page.locator("pre")).to_contain_text(site.markup)
    expect(page.locator("main img")).to_have_count(0)


@pytest.mark.parametrize("rules", ["fives", "latin", "cuban", "brazilian", "jamaican"])
def test_the_usual_agents_play_the_games_of_home_and_the_scores_are_the_stored_ones(page, site, rules):
    page.goto("/")
    page.get_by_role("combobox", name="Rules").select_option(rules)
    page.get_by_label("Matches a pairing").fill("1")
    button(page, "Start").click()
    assert len(entrants(page)) == 5
    expect(page.locator(".facts")).to_contain_text(f"{rules} ·")
    match = page.request.post(
        "/api/boneyard.arena.v1.ArenaService/GetMatch", data={"tournament_id": 1}
    ).json()["match"]
    page.get_by_role("button", name=" against ".join(match["seats"])).click()
    result = "{} {}–{}".format("Lost" if match["winner"] else "Won", *match["scores"])
    expect(page.locator(".matches a")).to_contain_text(result)
