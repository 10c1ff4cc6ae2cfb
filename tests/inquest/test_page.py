"""The daily case on the play page, in Chromium: the grid by touch and by keyboard, and a verdict in odds."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.play_page import DESKTOP, PHONE, press, send, shows


@pytest.fixture
def daily(browser, town):
    pages, trouble = [], []

    def open_case(device):
        pages.append(
            page := browser.new_context(
                **device, permissions=["clipboard-read", "clipboard-write"]
            ).new_page()
        )
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(f"http://{town.web}")
        press(page, "Come in as a guest")
        press(page, "daily case")
        expect(page.get_by_role("grid")).to_be_visible()
        return page

    yield open_case
    for page in pages:
        page.locator("#line").focus()
        send(page, "quit")
        shows(page, "Farewell")
        page.context.close()
    assert trouble == []


def test_a_case_is_played_on_a_phone_without_typing(daily):
    page = daily(PHONE)
    assert page.evaluate(
        "[document.documentElement, side].every((one) => one.scrollWidth <= one.clientWidth)"
    )
    key, panel = page.get_by_text("Green backs the oath"), page.locator("#side").bounding_box()
    expect(key).to_be_hidden()
    page.get_by_text("What the marks mean").tap()
    assert key.bounding_box()["y"] + key.bounding_box()["height"] < panel["y"] + panel["height"]
    page.get_by_text("What the marks mean").tap()
    cell = page.locator("#grid td button").first
    expect(cell).to_have_text("?")
    assert min(cell.bounding_box()[side] for side in ("width", "height")) >= 24
    cell.tap()
    ask = page.locator(".grid-acts button")
    who, about = re.fullmatch(r"ask (\w+) about (\w+)", ask.inner_text()).groups()
    ask.tap()
    shows(page, f"Noted: {who} ")
    expect(cell).not_to_have_text("?")
    expect(page.locator(".grid-cell p")).to_contain_text(f"Of {about}, who swears")

    page.get_by_text("Give your verdict", exact=True).tap()
    first, second = page.locator(".odds-row span").all_inner_texts()[:2]
    page.get_by_role("slider", name=first).fill("80")
    page.get_by_role("spinbutton", name=second).fill("30")
    press(page, f"Send: verdict {first} 70 {second} 30")
    shows(page, "Your result, to share")
    expect(page.get_by_role("grid")).to_be_hidden()
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    shared = page.evaluate("navigator.clipboard.readText()")
    assert re.fullmatch(
        r"Middleham daily [\d-]+: (not )?solved in 1 question, score -?\d+ \(as a guest\)", shared
    )


def test_the_grid_is_worked_by_keyboard(daily):
    page = daily(DESKTOP)
    left = int(re.match(r"(\d+) left", page.locator("#grid th").first.inner_text())[1])
    for key in ("Escape", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#grid td button").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".grid-acts button")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#prompt")).to_contain_text(f"{left - 1} left>")
    for key in ("Escape", "ArrowLeft", "Enter", "Enter"):
        page.keyboard.press(key)
    shows(page, "You ask round the town about")
    send(page, f"Where was {page.locator('.odds-row span').last.text_content()}?")
    expect(page.locator("[data-part='Did you mean'] button").first).to_be_in_viewport()
    send(page, "2")
    shows(page, "(Taken as: ask ")
    send(page, "episode leave")
    shows(page, "given up")
