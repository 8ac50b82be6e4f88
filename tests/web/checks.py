"""What every page must pass, and signing in."""

from pathlib import Path

from locators import button

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
SCREENS = [(320, 568), (390, 720), (844, 390), (1366, 600)]
LONG_NAMES = [
    f"CS4100 Autumn 2026 - {first} {last}"
    for first in ("Catherine", "Bartholomew", "Maximilian", "Oluwaseun", "Anastasia")
    for last in ("Papadopoulos", "Featherstonehaugh", "Wojciechowski", "Ng", "Subramanian", "O'Shaughnessy")
]


def resize(page, screen):
    page.set_viewport_size({"width": screen[0], "height": screen[1]})


def assert_accessible(page):
    """In the light and in the dark, axe-core finds nothing serious."""
    page.evaluate(AXE.read_text())
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []


def assert_fits(page):
    """The page as a whole does not scroll sideways on any screen."""
    before = page.viewport_size
    for screen in SCREENS:
        resize(page, screen)
        assert page.evaluate("document.documentElement.scrollWidth") <= screen[0], screen
    page.set_viewport_size(before)


def sign_in(page, site, role, name="ann"):
    """Makes a user, and signs them in. The server has `--users`."""
    token = site.run("user", "add", name, "--role", role).strip()
    page.goto("/sign-in")
    page.get_by_label("Token").fill(token)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    button(page, "Sign out").wait_for()
    return token
