import pytest
from playwright.sync_api import expect

from scoring.report.publish import report_run
from tests.scoring.made_records import CONTACT, errored, played, save_run

MARKUP = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1>"
LOOPING = ["n", "n", *[f'talk captain "{MARKUP}"'] * 8, *["s", "w", "e", "n"] * 10]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    records = [played(MARKUP, LOOPING, objective=CONTACT, seed=seed, cost=0.01) for seed in range(6)]
    records += [
        played(name, objective=CONTACT, seed=seed, cost=cost)
        for name, cost in [("ada", 0.001), ("provider/a-model-with-a-very-long-name", 0.1), ("free", None)]
        for seed in range(6)
    ]
    records[0].turns[2]["calls"][0]["reasoning"] = MARKUP
    run = save_run(tmp_path_factory.mktemp("run"), records, [errored("ada", MARKUP)])
    report_run(run)
    return (run / "report.html").as_uri()


def test_the_charts_are_drawn_and_no_transcript_is_yet(page):
    expect(page.locator(".intervals .bar")).to_have_count(8)
    expect(page.locator(".slopes path")).to_have_count(4)
    expect(page.locator(".scatter circle")).to_have_count(8)
    expect(page.locator("#s1-leaderboard")).to_contain_text(MARKUP)
    expect(page.locator("#s1-errors")).to_contain_text(MARKUP)
    expect(page.locator(".viewer")).to_have_count(0)


def test_a_failure_mode_leads_to_its_turns_by_keyboard(page):
    page.get_by_label(f"100%: {MARKUP}, Dialogue looping").press("Enter")
    expect(page.locator(".pager")).to_contain_text("1–6 of 6")
    link = page.locator(".episodes").get_by_role("link", name="Dialogue looping").first
    link.press("Enter")
    current = page.locator(".viewer-transcript [aria-current]")
    expect(current.locator(".viewer-number")).to_have_text("3")
    expect(current.locator(".viewer-line")).to_contain_text(MARKUP)
    expect(current.locator("pre").first).to_have_text(MARKUP)
    expect(page.locator(".viewer .marked")).to_have_count(8)
    expect(page.locator(".viewer .series")).to_have_count(8)
    expect(page.locator(".viewer .here")).to_contain_text("Barracks")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".viewer .here")).to_contain_text("Main Square")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()
    expect(link).to_be_focused()


def test_episodes_are_paged_and_filtered(page):
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("21–25 of 25")
    page.locator("select[name=outcome]").select_option("error")
    expect(page.locator(".episodes tbody tr")).to_have_count(1)
    expect(page.locator(".episodes tbody")).to_contain_text(MARKUP)


def test_back_from_an_episode_finds_the_list_as_it_was(page):
    page.get_by_label("1: ada, Left out").click()
    page.locator("select[name=agent]").select_option("")
    page.locator("select[name=outcome]").select_option("")
    page.get_by_role("button", name="Next").click()
    page.locator(".episodes tbody a").first.click()
    expect(page.locator("dialog")).to_be_visible()
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator(".pager")).to_contain_text("21–25 of 25")
    page.reload()
    expect(page.locator(".pager")).to_contain_text("21–25 of 25")


def test_a_lost_classic_episode_names_the_step_that_it_missed(page):
    page.locator(".episodes tbody a").first.click()
    expect(page.locator(".viewer-outcome")).to_contain_text("Lost after 50 turns")
    expect(page.locator(".viewer-outcome .missed").nth(1)).to_contain_text("Put 4 questions")
    expect(page.locator(".viewer-outcome tr")).to_have_count(6)


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.locator(".episodes tbody a").first.click()
    expect(page.locator(".viewer-transcript")).to_be_in_viewport()
    assert page.locator("dialog").evaluate("dialog => dialog.scrollWidth") == 320
