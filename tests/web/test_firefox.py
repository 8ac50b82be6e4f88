"""The main path of each page in Firefox: by itself, and through `--arena` with users and TLS."""

import contextlib
import re
import shutil
import subprocess

import pytest
import trustme
from leagues import BOT, archive
from selenium import webdriver
from selenium.common.exceptions import ElementNotInteractableException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait


class Visitor:
    """Each step waits until it can be taken."""

    def __init__(self, driver, url):
        self.driver, self.url = driver, url
        passing = [ElementNotInteractableException, StaleElementReferenceException]
        self.wait = WebDriverWait(driver, 120, 0.1, passing)

    def open(self, path):
        self.driver.get(self.url + path)

    def act(self, by, selector, action=lambda element: element.click()):
        def attempt(driver):
            shown = [each for each in driver.find_elements(by, selector) if each.is_displayed()]
            return shown and shown[-1].is_enabled() and (action(shown[-1]) or True)

        self.wait.until(attempt, selector)

    def click(self, text):
        self.act("xpath", f"//*[self::button or self::a][normalize-space()='{text}']")

    def type(self, label, text):
        def replace(field):
            field.send_keys(Keys.CONTROL, "a")
            field.send_keys(text)

        self.act("xpath", f"//label[span='{label}']//input", replace)

    def choose(self, label, value):
        self.act("xpath", f"//label[span='{label}']//select", lambda to: Select(to).select_by_value(value))

    def press(self, key):
        ActionChains(self.driver).send_keys(key).perform()

    def text(self, selector):
        return " ".join(each.text for each in self.driver.find_elements("css selector", selector))

    def see(self, text, selector="main"):
        self.wait.until(lambda _: text in self.text(selector), f"no {text!r} in {selector}")


@contextlib.contextmanager
def serving(folder, line):
    command = ["boneyard", *line.split(), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


@contextlib.contextmanager
def own_arena(folder):
    with serving(folder, "web --db store.db --submissions") as address:
        yield f"http://{address}", None


@contextlib.contextmanager
def users_and_tls(folder):
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    certificate.cert_chain_pems[0].write_to_path(folder / "cert.pem")
    certificate.private_key_pem.write_to_path(folder / "key.pem")
    add = "boneyard user add teacher --role admin --db store.db"
    token = subprocess.check_output(add.split(), cwd=folder, text=True).strip()
    secured = "--users --tls-cert cert.pem --tls-key key.pem"
    with (
        serving(folder, f"arena serve --db store.db --submissions {secured}") as arena,
        serving(folder, f"web --arena https://{arena} --tls-ca ca.pem {secured}") as address,
    ):
        yield f"https://{address}", token


@pytest.fixture(scope="module", params=[own_arena, users_and_tls])
def visitor(request, tmp_path_factory):
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = shutil.which("firefox-esr") or "firefox-esr is not on the PATH"
    options.accept_insecure_certs = True
    service = webdriver.FirefoxService(shutil.which("geckodriver") or "geckodriver is not on the PATH")
    with (
        request.param(tmp_path_factory.mktemp("site")) as (url, token),
        webdriver.Firefox(options, service) as driver,
    ):
        visitor = Visitor(driver, url)
        if token:
            visitor.open("/")
            visitor.type("Token", token)
            visitor.click("Sign in")
            visitor.see("teacher", ".account")
        yield visitor
        if token:
            visitor.open("/")
            visitor.click("Sign out")
            visitor.see("Sign in", "h1")


def test_a_tournament_is_started_followed_and_replayed_with_advice(visitor):
    visitor.open("/")
    visitor.choose("Rules", "fives")
    visitor.type("Score to win", "30")
    visitor.type("Matches a pairing", "2")
    visitor.click("Start")
    visitor.see("complete", ".tournament .badge")
    visitor.act("css selector", ".cross button[aria-label^='h1 against h2:']")
    visitor.act("css selector", ".matches a")
    visitor.see("Round 1 is dealt", ".caption")
    visitor.act("css selector", "main select", lambda view: Select(view).select_by_value("1"))
    visitor.press(Keys.RIGHT)
    visitor.wait.until(lambda driver: {"step=1", "seat=1"} <= set(re.split("[?&]", driver.current_url)))
    visitor.press(Keys.END)
    visitor.see("won the match", ".caption")
    visitor.click("Chance of winning")
    visitor.wait.until(lambda driver: driver.find_elements("css selector", ".review polyline"), "no plot")


def test_a_game_is_played_to_its_end_by_keyboard(visitor):
    visitor.open("/rules")
    visitor.click("Play Block")
    visitor.type("Score to win", "1")
    visitor.click("Deal")
    while "won the match" not in visitor.text(".caption"):
        offers = ":is(.choices .primary, .tiles button:enabled):focus"
        visitor.act("css selector", offers, lambda to: to.text == "Play again" or to.send_keys(Keys.ENTER))
    visitor.click("Replay")
    visitor.see("Round 1 is dealt", ".caption")


def test_pegs_are_jumped_solved_and_proved_impossible(visitor):
    visitor.open("/pegs?board=cross")
    visitor.see("2 of 4 jumps still win.", ".peg-status")
    for hole in ("d3", "b3"):
        visitor.act("css selector", f".hole[title={hole}]")
    visitor.click("Watch a solution")
    visitor.see("Solved in 5 jumps.", ".peg-status")
    visitor.open("/pegs?board=european-centre")
    visitor.see("Proof by position class", "#proof")


def test_a_league_is_made_and_a_zip_plays_in_it(visitor, tmp_path):
    visitor.open("/leagues")
    visitor.click("New league")
    for label, text in [("Name", "class"), ("Matches a pairing", "2"), ("Seconds a move", "600")]:
        visitor.type(label, text)
    visitor.click("Create")
    visitor.click("Submit a version")
    zipped = str(archive(tmp_path / "bot.zip", BOT))
    visitor.driver.find_element("css selector", "input[type=file]:not([webkitdirectory])").send_keys(zipped)
    visitor.see("bot.zip: ", "dialog")
    visitor.type("Entry", "ann")
    visitor.click("Submit")
    visitor.see("of 2 in the table")
    visitor.click("class")
    visitor.see("ann", "table")


def test_a_user_is_added(visitor):
    visitor.open("/users")
    visitor.click("Add a user")
    visitor.type("Name", "bea" + Keys.ENTER)
    visitor.click("Done")
    visitor.see("bea", "[aria-label=Users]")
