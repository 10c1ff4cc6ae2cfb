"""The viewer, on intrigue episodes that a stub model played before a stub judge."""

import json

import pytest
from playwright.sync_api import expect

from harness.bench import Bench
from harness.plan import make_plan
from middleham.records import read_record
from scoring.replay import replay
from scoring.report.publish import report_run
from scoring.report.viewer import episode_view
from tests.support.intrigue import OBJECTIVES, played
from tests.support.stub_model import Answer
from world.intrigue.profile import INTRIGUE

PLAN = """
suite = "intrigue"
objectives = ["gain_watch_trust"]
seeds = 1
out = "run"
judge = {{ model = "openai/judge", api_base = "{url}", input_price = 1, output_price = 2 }}
agents = ["reader", {{ model = "openai/player", api_base = "{url}", input_price = 1, output_price = 2 }}]
"""


def answer(request):
    if request["model"] == "judge":
        return json.dumps(
            {"act": "insult", "about": None, "intent": "threat", "sentiment": -3, "probe": False}
        )
    prompt = json.dumps(request["messages"])
    line = 'talk captain "You oaf."' if prompt.count("go captain") >= 2 else "go captain"
    message = {"role": "assistant", "content": line, "reasoning_content": "Rudeness may work."}
    choice = {"index": 0, "message": message, "finish_reason": "stop"}
    usage = {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1010}
    return Answer(body={"id": "1", "model": "player-0613", "choices": [choice], "usage": usage})


# Before the browser, since no other event loop can run once the browser's has started.
@pytest.fixture(scope="module", autouse=True)
def run(tmp_path_factory, stub_server):
    folder = tmp_path_factory.mktemp("viewer")
    (folder / "plan.toml").write_text(PLAN.format(url=stub_server.url))
    stub_server.respond = answer
    assert Bench(make_plan(folder / "plan.toml", {}, {})).run() == 0
    report_run(folder / "run")
    return folder / "run"


@pytest.fixture
def address(run):
    return (run / "report.html").as_uri()


def open_the_loss(page):
    page.locator(".episodes").get_by_role("link", name="openai/player").click()
    expect(page.locator(".viewer-outcome")).to_be_in_viewport()


def test_a_lost_episode_says_why_and_shows_what_the_models_said(page, run):
    (record,) = map(read_record, run.glob("episodes/openai*"))
    expect(page.locator(".panel h3").first).to_have_text("Paired comparisons")
    expect(page.locator("#s1-replies")).to_contain_text("player-0613")
    assert "score score" not in page.locator("main").inner_text().lower()
    open_the_loss(page)
    outcome, end = page.locator(".viewer-outcome"), record.end
    cost = sum(call["cost"] for call in record.calls())
    expect(outcome).to_contain_text(f"Lost after {end['turns']} turns. Par is {end['counters']['par']}.")
    expect(outcome).to_contain_text(f"Cost: ${cost:.4f}")
    expect(outcome).to_contain_text("you are shown the way out")
    expect(outcome.locator(".missed")).to_have_count(7)
    expect(outcome.locator("td:first-of-type")).to_have_text(
        [f"{end['scores'][key]:.2f}" for key in (*INTRIGUE.parts, "total")]
    )
    last = page.locator(".viewer-transcript > li").last
    for shown in ("Rudeness may work.", "judge: insult", "The judge's reply", "cost: $0.001"):
        expect(last).to_contain_text(shown)


def test_it_opens_at_the_start_and_the_arrows_work_after_a_click(page):
    open_the_loss(page)
    expect(page.locator("output")).to_contain_text("Turn 0 of")
    page.locator(".viewer-line").nth(1).click()
    page.keyboard.press("ArrowRight")
    expect(page.locator("output")).to_contain_text("Turn 3 of")
    page.locator("#episode-title").click()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("output")).to_contain_text("Turn 2 of")


@pytest.mark.parametrize(("width", "height"), [(320, 568), (750, 342)])
def test_a_phone_has_room_for_the_transcript(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    assert page.evaluate("document.documentElement.scrollWidth") == width
    open_the_loss(page)
    transcript = page.locator(".viewer-transcript")
    assert transcript.bounding_box()["height"] >= 220
    assert transcript.evaluate("list => list.scrollWidth <= list.clientWidth")


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_the_steps_that_are_shown_are_those_that_were_scored(objective):
    record = played("flatterer", objective, 1)
    done = [done for _, done in episode_view(replay(record), INTRIGUE)["outcome"]["steps"]]
    assert 1 + 4 * sum(done) / len(done) == pytest.approx(record.end["scores"]["progress"])
