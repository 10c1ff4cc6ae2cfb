"""The play page's log, box and Up key, in Chromium on a real server."""

import pytest
from playwright.sync_api import expect

from tests.support.logins import AT_THE_GATE, LOGINS, SPEECH

# Notes all that the log ever holds, however briefly.
WATCH_THE_LOG = """() => {
  const log = document.getElementById("log");
  window.everShown = "";
  const observer = new MutationObserver(() => (window.everShown += log.textContent));
  observer.observe(log, { childList: true, subtree: true });
}"""
# The rest need an account.
TYPED = {line: masked for line, masked in LOGINS.items() if "tamsin" not in line.lower()}


@pytest.fixture
def page(browser, town):
    page = browser.new_page()
    page.set_default_timeout(60_000)
    page.goto(f"http://{town.web}/")
    page.evaluate(WATCH_THE_LOG)
    yield page
    page.close()


def send(page, *lines):
    """Gives the last of the log's typed lines, once all have their replies."""
    typed = page.locator("#log .typed")
    count = typed.count()
    for line in lines:
        page.locator("#line").fill(line)
        page.keyboard.press("Enter")
    expect(typed.filter(has_not_text="…")).to_have_count(count + len(lines), timeout=60_000)
    return [text.partition("> ")[2] for text in typed.all_text_contents()[count:]]


def recalled(page, count):
    lines = []
    for _ in range(count):
        page.keyboard.press("ArrowUp")
        lines.append(page.locator("#line").input_value())
    return lines


def test_logins_are_never_shown_or_recalled_and_speech_is(page):
    start = "episode start gain_watch_trust rules=intrigue seed=5"
    assert send(page, *AT_THE_GATE) == ["••••••••"] * len(AT_THE_GATE)
    assert send(page, start, "n", "w", *SPEECH[:3], *TYPED) == [start, "n", "w", *SPEECH[:3], *TYPED.values()]
    assert recalled(page, 7) == [*SPEECH[2::-1], "w", "n", start, start]
    stored = page.evaluate(
        "window.everShown + JSON.stringify([{ ...localStorage }, { ...sessionStorage }])"
    ).lower()
    assert [word for word in ("hunter2", "swordfish", "battery") if word in stored] == []


def test_a_name_alone_turns_the_box_into_a_password_field(page):
    send(page, "create Unseen")
    expect(page.locator("#line")).to_have_attribute("type", "password")
    assert send(page, "look at all this", "look at all this") == ["••••••••"] * 2
    expect(page.get_by_role("log")).to_contain_text("Welcome to Middleham, Unseen")
    expect(page.locator("#line")).to_have_attribute("type", "text")
    assert recalled(page, 2) == ["create Unseen"] * 2


def test_the_form_refuses_a_name_with_a_space(page):
    name = page.get_by_label("Name", exact=True)
    page.get_by_label("Password").fill("for ever and ever")
    for typed in ("Peggy Sue", "peggy "):
        name.fill(typed)
        assert name.evaluate("(field) => field.validity.valid") == (typed == "peggy ")
        page.get_by_role("button", name="Make an account").click()
    expect(page.get_by_role("log")).to_contain_text("Welcome to Middleham, peggy")
    assert page.locator("#log .typed").all_text_contents() == ['> create "peggy" ••••••••']
