"""The pages in Chromium, on a real server."""

import pytest
from playwright.sync_api import expect

from middleham.wire import HELLO
from tests.support.play_page import DESKTOP, PHONE, press, send, shows
from tests.support.processes import serving

MARKUP = "<img src=x onerror=window.ran=1>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site")) as served:
        yield served
        assert "Traceback" not in served.logs()


@pytest.fixture
def visit(browser, site):
    """No page may reach another host, raise an error, run a player's text, or be wider than its screen."""
    pages, trouble, home = [], [], f"http://{site.web}"

    def open_page(path="/", device=DESKTOP):
        pages.append(page := browser.new_page(**device))
        page.on("request", lambda request: request.url.startswith(home) or trouble.append(request.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.goto(home + path)
        return page

    yield open_page
    for page in pages:
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        page.close()
    assert trouble == []


def test_a_classic_episode_by_keyboard_alone_and_then_its_replay(visit):
    page = visit()
    send(
        page,
        "create Ann password-one",
        "episode start gain_watch_trust",
        "n",
        "w",
        f"talk hale {MARKUP}",
        "look",
    )
    for _ in range(46):
        page.keyboard.press("ArrowUp")
        page.keyboard.press("Enter")
    shows(page, "Objective failed")
    assert "password-one" not in page.content()

    replay = visit(page.get_by_role("link", name="Step through").get_attribute("href"), PHONE)
    for _ in range(3):
        replay.keyboard.press("ArrowRight")
    expect(replay.get_by_role("slider")).to_have_value("3")
    expect(replay.locator("#viewer")).to_contain_text(MARKUP)
    for path in ("/leaderboards", "/replays"):
        expect(visit(path, PHONE).get_by_role("link", name="Ann")).to_be_visible()


def test_an_intrigue_by_clicking_outlives_a_reload_and_is_played_to_its_end(visit):
    page = visit()
    press(page, "Come in as a guest")
    press(page, "old map")
    shows(page, "You take the old map")
    press(page, "keep promises")
    expect(page.locator("#prompt")).to_have_text("turn 1/50>")
    press(page, "north")
    expect(page.locator("#map .here")).to_contain_text("Square")
    page.locator("#map .near").click()
    expect(page.locator("#prompt")).to_have_text("turn 3/50>")
    page.reload()
    shows(page, "You are back in your episode")
    while (prompt := page.locator("#prompt").text_content()) != ">":
        send(page, "wait")
        expect(page.locator("#prompt")).not_to_have_text(prompt)
    shows(page, "Objective failed")
    replay = visit(page.get_by_role("link", name="Step through").get_attribute("href"))
    expect(replay.locator("#viewer")).to_contain_text("You promised")
    expect(replay.locator(".viewer-outcome")).to_contain_text("A promise has gone unkept")
    expect(visit("/leaderboards").get_by_role("heading", name="intrigue")).to_be_visible()


def test_a_jazz_task_on_a_phones_keyboard(visit, site):
    page = visit(device=PHONE)
    page.get_by_label("Name").fill("Bird")
    page.get_by_label("Password").fill("password-one")
    for name in ("Make an account", "north", "west", "down", "sit in"):
        press(page, name)
    for chord in range(1, 5):
        expect(page.locator("#prompt")).to_have_text(f"chord {chord}/4>")
        for name in ("B♭", "D", "Play these notes") if chord < 4 else ("Rest",):
            page.get_by_role("button", name=name, exact=True).tap(
                position={"x": 12, "y": 20} if name != "D" else {"x": 20, "y": 70}
            )
    shows(page, "Overlap")
    expect(page.get_by_role("group", name="Keyboard")).to_be_hidden()
    assert '"answer":[[2,10],[2,10],[2,10],[]]' in max((site.data / "records").iterdir()).read_text().replace(
        " ", ""
    )


def test_an_agents_episode_is_watched_live(visit, site):
    agent = site.enter()
    agent.gmcp(HELLO, {"agent": MARKUP})
    agent.reply()
    for line in ("episode watch on", "episode start repair_name"):
        agent.type(line)
    page = visit("/live", PHONE)
    page.get_by_role("button", name=f"{MARKUP} (unverified agent): repair name").click()
    shows(page, "You are watching")
    agent.type("n")
    shows(page, "Middleham Main Square")
    agent.quit()
    shows(page, "left before the end")
