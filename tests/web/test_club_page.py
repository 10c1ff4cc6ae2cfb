"""The club's staves in Chromium, at a phone's width."""

import io
import re
from pathlib import Path

import mido
import pytest
from playwright.sync_api import expect

from tests.support.play_page import PHONE, press, send, shows

# Notes each tone that the page starts: its MIDI pitch, its time, and whether it is the piano's.
LISTEN = """
window.tones = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) {
  tones.push([Math.round(69 + 12 * Math.log2(this.frequency.value / 440)), when, this.type === "triangle"]);
  start.call(this, when);
};
"""


@pytest.fixture
def page(browser, town):
    """A guest in the club. The page may ask nothing of another host, and may log no error."""
    page, trouble = browser.new_context(**PHONE).new_page(), []
    page.fetched = []
    page.add_init_script(LISTEN)
    page.on("request", lambda request: page.fetched.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.goto(f"http://{town.web}")
    page.locator("#line").focus()
    send(page, "guest", "n", "w", "down")
    shows(page, "Type trade fours")
    yield page
    page.locator("#line").focus()
    send(page, "quit")
    shows(page, "Farewell")
    page.context.close()
    assert trouble == []
    assert all(url.startswith(f"http://{town.web}/") for url in page.fetched)


def heard(page, name):
    """The tones that a button plays, with their times from the first. It is then pressed again, to stop."""
    control = page.get_by_role("button", name=name, exact=True)
    page.evaluate("tones.length = 0")
    control.press("Enter")
    page.wait_for_function("() => tones.length")
    tones = page.evaluate("tones")
    control.evaluate("one => one.ariaPressed === 'true' && one.click()")
    expect(control).to_have_attribute("aria-pressed", "false")
    first = min(when for _, when, _ in tones)
    return [(pitch, round(when - first, 3), is_piano) for pitch, when, is_piano in tones]


def is_legible(page):
    """Nothing scrolls sideways, and every note's head is in sight and at least six pixels wide."""
    width = page.viewport_size["width"]
    heads = page.locator(".abcjs-notehead").evaluate_all("all => all.map(one => one.getBoundingClientRect())")
    fits = page.evaluate("document.documentElement.scrollWidth") == width
    return fits and bool(heads) and all(head["width"] >= 6 and head["right"] < width for head in heads)


def test_a_lines_task_is_read_heard_and_answered(page):
    assert not any("abcjs" in url for url in page.fetched)
    press(page, "which phrase?")
    expect(page.locator(".staff svg")).to_have_count(5)
    assert is_legible(page)
    expect(page.get_by_role("img", name=re.compile(r"phrase 4\. Bar 1: chord .* Bar 2: "))).to_be_visible()
    assert "model-composed" in page.locator("#stand h2").inner_text()

    lead_in, phrase = heard(page, "Hear the lead-in"), heard(page, "Hear phrase 2")
    assert any(is_piano for *_, is_piano in phrase)
    joined = heard(page, "Hear phrase 2 after the lead-in")
    assert [pitch for pitch, *_ in joined] == [pitch for pitch, *_ in lead_in + phrase]
    page.get_by_label("Tempo").fill("65")
    slow = heard(page, "Hear the lead-in")
    assert slow[-1][1] == pytest.approx(2 * lead_in[-1][1], abs=0.01)

    press(page, "Choose phrase 2")
    expect(page.locator(".row.right")).to_have_count(1)
    answer = re.search(r"Phrase (\d) came next\. They", page.get_by_role("log").inner_text())[1]
    expect(page.locator(".row.right h3")).to_have_text(answer)
    expect(page.locator(".row.wrong")).to_have_count(int(answer != "2"))
    press(page, "Another")
    page.get_by_role("button", name="Choose phrase 4").press("Enter")
    press(page, "Put it away")
    expect(page.locator("#stand")).to_be_hidden()


def test_fours_are_traded_on_the_keyboard_and_saved(page):
    press(page, "trade fours")
    field, ours = (
        page.get_by_label("Your four bars", exact=True),
        page.get_by_role("img", name="Staff of your four"),
    )
    for name in ("Rest", "F 4", "F 4", "G 4", "Undo", "An octave higher"):
        press(page, name)
    page.get_by_role("radio", name="triplet").check()
    page.get_by_role("button", name="C 5").focus()
    for key in ("Enter", "ArrowRight", "Enter", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    page.get_by_role("radio", name="half").check()
    press(page, "Tie")
    expect(field).to_have_value(re.compile(r"^\. F4 F4 C5/8t (Db|C#)5/8t D5/8t -/2$"))
    written = field.input_value()
    expect(ours).to_have_attribute("aria-label", re.compile("tied .*Bar 2: .*tied"))
    assert is_legible(page)
    expect(ours).to_be_in_viewport(ratio=0.98)
    expect(page.locator(".row > .tools").first).to_have_css("position", "static")

    page.get_by_label("Tempo").fill("60")
    page.get_by_label("swing").uncheck()
    line = [(pitch, when) for pitch, when, _ in heard(page, "Hear your four")[:5]]
    assert line == [(65, 0.5), (65, 1), (72, 1.5), (73, 1.833), (74, 2.167)]

    field.fill(f"{written} H")
    press(page, "Play it")
    expect(page.locator("#slip")).to_contain_text('In bar 2, "H" is not a note')
    page.reload()
    expect(field).to_have_value(f"{written} H")
    press(page, "Undo")
    field.press("Enter")
    expect(page.get_by_role("term").first).to_have_text("Strong beats")
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save MIDI").click()
    tempo, solo, *_ = mido.MidiFile(file=io.BytesIO(Path(saving.value.path()).read_bytes())).tracks
    assert [one.note for one in solo if one.type == "note_on"][-5:] == [pitch for pitch, _ in line]
    assert [one.tempo for one in tempo if one.type == "set_tempo"] == [1_000_000]
    press(page, "Next four")
    expect(field).to_be_empty()
    page.set_viewport_size({"width": 320, "height": 568})
    assert is_legible(page)
    press(page, "Stop")
    expect(page.locator("#stand")).to_be_hidden()
