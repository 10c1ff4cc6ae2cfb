"""The play page in Chromium, on a real server: slips cost nothing, and progress stays."""

import json
import os
import re
import shutil
import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from runtime.credentials import Admins
from tests.support.play_page import DESKTOP, PHONE, press, send, shows
from tests.support.processes import Served, wait_until
from tests.support.toy import PLUGINS
from tests.support.web_socket import WebSocketClient

TO_THE_CLUB = ("n", "w", "down")


class Site:
    def __init__(self, data):
        (data / "settings.toml").write_text("[limits]\naway_players = 2\n")
        self.data = data
        self.start()

    def start(self, *options):
        path = os.pathsep.join(filter(None, [PLUGINS, os.environ.get("PYTHONPATH")]))
        self.served = Served(self.data, *options, env=os.environ | {"PYTHONPATH": path})
        self.home = f"http://{self.served.web}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"))
    yield site
    site.served.stop()
    assert "Traceback" not in site.served.logs()


@pytest.fixture
def play(browser, site):
    """Opens the page in a browser of its own, and types some lines. Its player quits after the test."""
    pages, trouble = [], []

    def open_page(*lines, device=DESKTOP):
        pages.append(page := browser.new_context(**device).new_page())
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(site.home)
        answered(page, *lines)
        return page

    yield open_page
    for page in pages:
        if page.locator("#side").is_visible():
            page.locator("#line").fill("")
            send(page, "quit")
            shows(page, "Farewell")
        page.context.close()
    assert trouble == []


def answered(page, *lines):
    """Types each line and waits for its reply. Gives the last."""
    reply = page.locator("#log > :not(.notice)").last
    for line in lines:
        page.locator("#line").fill(line)
        page.keyboard.press("Enter")
        page.wait_for_selector("#log > .typed ~ :not(.notice, .typed):not(:has(~ .typed))")
    return reply.inner_text() if lines else None


def typed(page):
    return [text.partition("> ")[2] for text in page.locator("#log .typed").all_inner_texts()]


def part(page, title):
    return page.locator(f'#actions [data-part="{title}"]')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def centre(control):
    """Once the control takes clicks."""
    control.click(trial=True)
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def token_of(page):
    return json.loads(page.evaluate("localStorage.game"))["token"]


def name_in(text):
    return re.search(r"Welcome to Middleham, (\w+)", text)[1]


def test_one_gesture_is_one_move_and_typing_goes_to_the_box(play):
    page = play()
    button(page, "Come in as a guest").dblclick()
    answered(page, "episode start keep_promises rules=intrigue")
    button(page, "north").dblclick(delay=60)
    expect(page.locator("#prompt")).to_have_text("turn 2/50>")
    page.locator("#map .near").dblclick(delay=60)
    # Two single clicks, with the reply drawn between them. The page's clock has them 300 ms apart.
    north = centre(button(page, "north"))
    page.clock.pause_at(time.time() + 600)
    page.mouse.click(*north)
    expect(page.locator("#prompt")).to_have_text("turn 4/50>")
    page.clock.run_for(300)
    page.mouse.click(*north)
    page.clock.resume()
    page.keyboard.type(" journal")
    expect(page.locator("#line")).to_have_value(" journal")
    page.keyboard.press("Enter")

    page.locator("#log").click()
    page.keyboard.type("i")
    expect(page.locator("#line")).to_have_value("i")
    page.keyboard.press("Backspace")
    for _ in range(2):
        page.keyboard.press("Tab")
    expect(part(page, "Exits").get_by_role("button").first).to_be_focused()
    way = page.locator(":focus").inner_text()
    for _ in range(5):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(page.locator("#line")).to_be_focused()
    answered(page, "episode status")
    moves = ["go north", "go south", "go north", " journal", f"go {way}", "episode status"]
    assert typed(page)[2:] == moves
    assert page.locator("#prompt").text_content() == "turn 5/50>"


@pytest.mark.parametrize(("width", "height"), [(320, 568), (390, 664)])
def test_a_chart_and_its_piano_on_a_phone(play, width, height):
    page = play("guest", *TO_THE_CLUB, device=PHONE | {"viewport": {"width": width, "height": height}})
    assert page.evaluate("document.documentElement.scrollWidth") == width
    button(page, "sit in").tap()
    expect(page.locator("#question")).to_have_text(re.compile(r"Which notes over \S+\?"))
    expect(page.locator("#line")).not_to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    tables = page.locator("#log > :last-child .aligned")
    assert tables.evaluate_all("tables => tables.every(one => one.scrollWidth == one.clientWidth)")
    for row in (tables.first.locator("p").last, *tables.nth(1).locator("p").all(), page.locator("#question")):
        expect(row).to_be_in_viewport(ratio=0.95)
    assert tables.nth(1).locator("p").first.inner_text().split()[-2] in page.locator("#question").inner_text()
    if width == 390:
        return

    button(page, "Play these notes").tap()
    shows(page, "No key is down")
    button(page, "Rest").dblclick(delay=60)
    button(page, "B♭").dblclick()
    expect(button(page, "B♭")).to_have_attribute("aria-pressed", "true")
    answered(page, "episode leave", "sit in")
    expect(button(page, "B♭")).to_have_attribute("aria-pressed", "false")
    assert typed(page).count("play rest") == 1


def test_topics_and_readings_are_buttons_on_a_phone(play):
    page = play("guest", "n", "w", device=PHONE | {"viewport": {"width": 320, "height": 568}})
    part(page, "Say to Hale").get_by_role("button", name="the news").dblclick(delay=60)
    shows(page, "Hale says")
    assert "How do you mean" in answered(page, "ask hale about the court")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    reading = part(page, "Did you mean").get_by_role("button").first
    expect(reading).to_be_in_viewport()
    line = reading.inner_text()
    reading.tap()
    expect(part(page, "Did you mean")).to_have_count(0)
    assert typed(page)[3:] == ["ask Hale about the news", "ask hale about the court", line]
    assert page.evaluate("document.activeElement.tagName") != "BUTTON"


def test_a_guest_is_where_they_were_after_any_way_of_leaving(play, site):
    page = play()
    name = name_in(answered(page, "guest"))
    answered(page, "n", "w", "talk hale Is there anything I can do?", "talk hale I promise.")
    # Only now, since the map may be what Hale has lost, and he would ask no promise for it.
    answered(page, "e", "s", "take map", "n", "w")
    journal = answered(page, "horn Bb", "colour off", "journal")
    assert "Hale" in journal

    page.get_by_role("link", name="Leaderboards").click()
    other = site.served.enter("guest")
    assert name_in(other.last) != name
    assert "old map" not in other.last
    other.quit()
    page.go_back()
    shows(page, f"Welcome back, {name}")
    shows(page, "You take the old map")
    assert answered(page, "journal") == journal
    expect(part(page, "Carried")).to_contain_text("old map")
    expect(page.locator("body")).to_have_class("play plain")

    answered(page, "down", "sit in", "play C")
    page.reload()
    shows(page, "You are back in your episode")
    expect(page.locator("#prompt")).to_have_text("chord 2/4>")
    assert "in Bb" in answered(page, "horn")

    token = token_of(page)
    send(page, "quit")
    shows(page, "Farewell")
    expect(page.locator("#side")).to_be_hidden()
    assert "Tavern" not in page.locator("main").inner_text()
    assert page.evaluate("localStorage.game ?? sessionStorage.game") is None
    with closing(WebSocketClient(site.served.web)) as client:
        assert client.hello(token)["state"]["error"] == "unknown_token"
    press(page, "Come in as a guest")
    expect(part(page, "Items")).to_contain_text("old map")
    assert not any(token.encode() in path.read_bytes() for path in site.data.rglob("*") if path.is_file())


def test_no_button_becomes_a_password_and_a_reload_asks_again(play):
    page = play("guest")
    north = centre(button(page, "north"))
    answered(page, "create Nina")
    page.mouse.click(*north)
    page.reload()
    expect(page.locator("#line")).to_have_attribute("type", "password")
    assert "You are now Nina" in answered(page, "pear and mango", "pear and mango")
    assert "mango" not in page.content()


def test_an_episode_is_not_lost_to_one_click_or_to_logging_out(play):
    page = play("create Wary password-one", "episode start gain_watch_trust rules=intrigue", "n", "w")
    for control in (button(page, "Hale the Keeper"), page.get_by_text("give up", exact=True)):
        control.click()
        page.keyboard.press("Enter")
    page.locator("#line").fill("")
    send(page, "quit")
    shows(page, "Your episode waits for you")
    answered(page, "connect Wary password-one")
    expect(page.locator("#prompt")).to_have_text("turn 3/70>")
    page.get_by_text("give up", exact=True).click()
    button(page, "Yes, end it as a loss").click()
    expect(page.locator("#prompt")).to_have_text(">")


def test_a_page_from_the_back_buttons_cache_plays_on(browser, site):
    caching = browser.browser_type.launch(
        executable_path=shutil.which("chromium") or shutil.which("chromium-browser"),
        ignore_default_args=["--disable-back-forward-cache"],
    )
    with closing(caching):
        page = caching.new_page()
        page.add_init_script("addEventListener('pageshow', (shown) => shown.persisted && (name = 'cached'))")
        page.goto(site.home)
        name = name_in(answered(page, "guest"))
        page.goto(f"{site.home}/leaderboards")
        with page.expect_event("load", timeout=60_000):
            page.evaluate("history.back()")
        shows(page, f"Welcome back, {name}")
        assert page.evaluate("name") == "cached"
        assert "Main Square" in answered(page, "n")
        send(page, "quit")
        shows(page, "Farewell")


def test_a_dropped_connection_and_a_second_tab(play, site):
    page, links = play(), []
    page.route_web_socket("**/ws", lambda link: links.append((link, link.connect_to_server())))
    page.reload()
    answered(page, "episode start keep_promises", "n")
    # The server is not told, as when a network drops.
    links[0][0].on_close(lambda *how: None)
    links[0][0].close(code=4001)
    shows(page, "You are back in your episode")

    second = page.context.new_page()
    second.goto(site.home)
    shows(second, "You are playing in another tab")
    answered(page, "s")
    press(second, "Carry on here")
    expect(second.locator("#prompt")).to_have_text("turn 3/50>")
    shows(page, "Press Enter to connect again")
    answered(second, "n")
    page.keyboard.press("Enter")
    expect(page.locator("#prompt")).to_have_text("turn 4/50>")
    shows(second, "You are playing in another tab now")


def test_a_guest_makes_an_account_with_the_form_and_keeps_everything(play, site):
    page = play("guest", "take map", "n", "w", "talk hale Is there anything I can do?")
    hale = answered(page, "talk hale I promise.", "horn Eb", "colour off", "examine hale")
    journal, drawn = answered(page, "journal"), answered(page, "map")
    page.get_by_text("Keep your progress").click()
    page.get_by_label("Name").fill("Kit")
    page.get_by_label("Password").fill("password-one")
    page.keyboard.press("Enter")
    shows(page, "You are now Kit")
    expect(page.locator("#keep")).to_be_hidden()
    page.reload()
    shows(page, "Welcome back, Kit")
    assert [answered(page, line) for line in ("journal", "map", "examine hale")] == [journal, drawn, hale]
    assert "in Eb" in answered(page, "horn")
    expect(page.locator("body")).to_have_class("play plain")
    assert "password-one" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert "You put down the old map" in answered(page, "e", "s", "drop map")

    Admins(site.data / "admins.json").add("Kit", "password-two")
    page.reload()
    shows(page, "Your password has been changed")
    expect(page.locator("#gate")).to_be_visible()


def test_the_panel_follows_other_players_and_takes_no_click_or_focus(play, site):
    page = play()
    name = name_in(answered(page, "guest"))
    page.keyboard.type("say hel")
    other = site.served.enter("guest")
    expect(part(page, "Players").get_by_role("button")).to_have_text([name_in(other.last)])
    other.type("take map")
    expect(page.locator("#actions")).not_to_contain_text("old map")
    other.type(f"give map to {name}")
    expect(part(page, "Carried")).to_contain_text("old map")
    expect(page.locator("#line")).to_be_focused()
    expect(page.locator("#line")).to_have_value("say hel")

    page.mouse.move(*centre(button(page, "journal")))
    page.mouse.down()
    other.type("n")
    page.wait_for_timeout(500)
    page.mouse.up()
    expect(part(page, "Players")).to_have_count(0)
    assert typed(page)[-1] == "journal"

    button(page, "who").focus()
    other.type("s")
    expect(part(page, "Players")).to_have_count(1)
    expect(button(page, "who")).to_be_focused()
    page.get_by_text("Keep your progress").click()
    other.quit()


def test_a_seat_at_a_table_outlasts_reloads_and_shows_the_clock(play, site):
    page = play("guest", "table open bids seat=north seconds=600")
    page.reload()
    shows(page, "You are back at table")
    rival = site.served.enter("guest", re.search(r"table join \w+", page.locator("#log").inner_text())[0])
    page.reload()
    press(page, "table start")
    clock = page.get_by_role("timer")
    expect(clock).to_have_text(re.compile(r"^5\d\d s left"))
    press(page, "bid 40")
    expect(page.locator("#actions")).to_contain_text("Waiting for the others")
    page.reload()
    shows(page, "You are back in your episode")
    rival.type("bid 1")
    expect(page.locator("#prompt")).to_have_text("turn 2/3>")
    rival.quit()


def test_only_so_many_guests_are_kept_and_a_bad_hello_is_refused(site):
    watcher, tokens = site.served.enter("guest"), []
    for number in range(3):
        with closing(WebSocketClient(site.served.web)) as client:
            client.hello()
            tokens.append(client.type("guest")["state"]["token"])
            assert number or "old map" in client.type("take map")["state"]["inventory"]
        watcher.until("leaves town")
    assert "old map" in watcher.type("look")
    watcher.quit()
    with closing(WebSocketClient(site.served.web)) as client:
        for token in (7, "", "\ud800", "x" * 65):
            assert client.hello(token)["state"]["error"] == "not_a_line"
        assert client.hello(tokens[0])["state"]["error"] == "unknown_token"
        assert client.hello(tokens[1])["state"]["place"] == "town"
        assert client.hello(tokens[2])["state"]["error"] == "refused"
        client.type("quit")


def test_a_guest_outlasts_a_restart_but_not_the_time_limit(play, site):
    page = play("guest", "take map", "episode start keep_promises", "n")
    with closing(WebSocketClient(site.served.web)) as client:
        client.hello()
        token = client.type("guest")["state"]["token"]
    site.served.stop()
    kept = {path: json.loads(path.read_text()) for path in (site.data / "tokens").iterdir()}
    for path, bookmark in kept.items():
        if not bookmark["episode"]:
            path.write_text(json.dumps(bookmark | {"away_since": 1}))
    site.start("--web-port", site.served.web.port)
    shows(page, "You are back in your episode")
    assert answered(page, "episode leave")
    assert "old map" in answered(page, "i")
    wait_until(lambda: len(list((site.data / "tokens").iterdir())) == 1)
    with closing(WebSocketClient(site.served.web)) as client:
        assert client.hello(token)["state"]["error"] == "unknown_token"
