import pytest
from playwright.sync_api import expect

from scoring.report.publish import report_run
from tests.scoring.made_records import save_run
from tests.scoring.report.jazz_records import perfect, silent, whole_book
from tests.scoring.report.test_page import MARKUP

COUNT_TONES = """() => {
    window.tones = 0;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { window.tones += 1; start.call(this, when); };
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    call = {"role": "player", "reply": MARKUP, "cost": 0.01}
    records = whole_book("bird", perfect) + whole_book(MARKUP, silent, turn={"calls": [call]})
    run = save_run(tmp_path_factory.mktemp("run"), records, suite="jazz")
    report_run(run)
    return (run / "report.html").as_uri()


def test_each_answer_is_drawn_against_the_soloists_notes(page):
    expect(page.locator(".bandstand h4")).to_contain_text("(model-composed)")
    expect(page.locator(".bandstand")).not_to_contain_text("Parker")
    page.get_by_label("Answer by").select_option(label="bird")
    expect(page.locator(".keyboard")).to_have_count(4)
    notes = page.locator(".keyboard .both").count()
    assert notes >= 12
    expect(page.locator(".keyboard .missed, .keyboard .extra")).to_have_count(0)
    page.get_by_label("Answer by").select_option(label=MARKUP)
    expect(page.locator(".keyboard .missed")).to_have_count(notes)
    page.get_by_text("What the player said").click()
    expect(page.locator(".reply pre").last).to_have_text(MARKUP)
    page.get_by_role("button", name="Next").press("Enter")
    expect(page.get_by_role("status")).to_have_text("Task 2 of 33")


@pytest.mark.parametrize("label", ["Play the house soloist", "Play the answer"])
def test_both_can_be_played_and_stopped(page, label):
    page.evaluate(COUNT_TONES)
    page.get_by_label("Answer by").select_option(label="bird")
    button = page.get_by_role("button", name=label)
    button.click()
    # Four chords, each with a bass note, two guide tones and at least three notes of melody.
    assert page.evaluate("window.tones") >= 4 * 6
    page.keyboard.press("Escape")
    expect(button).to_have_attribute("aria-pressed", "false")


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
