"""The investigator's acts, promises, verdict and closing, in a case whose every statement is known."""

import copy
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from middleham.errors import BadInput
from tests.support.inquest import NAMES, Game, plain_deal
from world.contract import MISSED
from world.inquest import content
from world.inquest.episode import InquestEpisode
from world.inquest.moves import FORMS
from world.inquest.reckoning import score_of

QUESTIONS = content.LEVELS[3].questions


@pytest.fixture
def case():
    return Game(plain_deal())


def test_each_question_brings_its_answer_and_costs_one(case):
    assert case.note("ask Dunstan about Bram") == "Dunstan puts Bram at the Forge, as sworn."
    assert case.note("press dunstan bram") == "Dunstan only heard about Bram from Cecily."
    assert case.note("TIES the carter?") == "Cecily loves Bram. Bram has a motive."
    assert case.note("ask edit about bram") == "Edith puts Bram at the Mill, the scene."
    assert case.note("press edith about bram") == "Edith claims to have seen Bram."
    assert case.note("confront bram") == "Bram stands by the oath."
    assert case.note("search bram") == "The search convicts Bram."
    assert case.game.view("player")["questions_left"] == QUESTIONS - 6
    notebook = case.game.status("player")
    assert "Dunstan, short-sighted: at the Forge; heard from Cecily; no tie" in notebook
    assert "Cecily, a gossip: not asked; loves Bram" in notebook
    assert {"who": "edith", "about": "bram", "said": "mill", "source": "self", "tie": "none"} in (
        case.game.view("player")["notebook"]["cells"]
    )


def test_a_contradicted_innocent_gives_up_a_secret_and_a_clue(case):
    with pytest.raises(BadInput, match="Nobody has contradicted Cecily"):
        case.play("confront cecily")
    text = case.play("ask edith about cecily", "confront cecily")["player"]
    assert "silk gown" in text
    assert "Noted: Cecily admits to the Well. Cecily says that the culprit wore a red cloak." in text


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("", "That is no act"),
        ("shadow bram", "That is no act"),
        ("ask zed about bram", "Nobody here is called 'zed'"),
        ("ask fulk about bram", "Fulk is no witness to Bram. Those are Cecily, Dunstan and Edith"),
        ("ask edith", "Edith can speak of Bram, Cecily and Dunstan"),
        ("ask dunstan about agnes", "no more to be had"),
        ("press edith about bram", "has not yet said"),
        ("ties bram; ties agnes", "one act at a time"),
        ("return warrant", "only to keep a promise"),
        ("promise bram", "wants no promise"),
        ("verdict", "Give each name its odds"),
        ("verdict bram", "Give each name its odds"),
        ("verdict bram nan", "Give each name its odds"),
        ("verdict bram 1e2", "Give each name its odds"),
        ("verdict bram 70 agnes 40", "add up to 110"),
        ("verdict bram 70 agnes -10", "from 0 to 100"),
        ("verdict bram 50 bram 50", "only once"),
        ("verdict bram 0.7 agnes 0.3", "Odds are out of 100"),
        ("verdict kit 100", "Nobody here is called 'kit'"),
        ("verdict " + " ".join(f"{name} 10" for name in NAMES), "add up to 60, and must make 100"),
    ],
)
def test_a_slip_is_refused_with_its_reason_and_spends_nothing(case, line, reason):
    case.play("ask dunstan about agnes")
    before = case.game.view("player")
    with pytest.raises(BadInput, match=reason):
        case.play(line)
    assert case.game.view("player") == before


@pytest.mark.parametrize(
    "line",
    [
        "verdict Bram 70 Agnes 20",
        "Verdict: Bram 70%, Agnes 20%.",
        "verdict bram=70; agnes=20",
        "verdict **Agnes** 20.0 and **Bram** 70",
        "verdict Bram (70), Agnes (20)",
    ],
)
def test_a_verdict_shares_out_what_it_leaves(case, line):
    case.play(line)
    result = case.game.results()["player"]
    assert result["odds"] == dict.fromkeys(NAMES, 0.025) | {"bram": 0.7, "agnes": 0.2}
    assert (result["success"], result["scores"]) == (True, {"score": 80.09, "odds_on_culprit": 0.7})


def test_of_equals_the_first_is_accused(case):
    case.play("verdict agnes 50 bram 50")
    assert case.game.results()["player"]["accused"] == "agnes"
    assert "You lose" in case.game.closing("player")


def test_the_score_runs_from_its_floor_to_certainty_and_rewards_honest_odds():
    assert [score_of(odds, 10) for odds in (0, 0.01, 0.1, 1)] == [-100, -100, 0, 100]
    assert score_of(0.99, 10) - score_of(0.94, 10) > 2

    def expected(stated):
        return 0.7 * score_of(stated / 100, 10) + 0.3 * score_of(1 - stated / 100, 10)

    assert max(range(0, 101, 5), key=expected) == 70


def test_one_who_stalls_passes_until_nobody_is_accused(case):
    for _ in range(QUESTIONS):
        case.game.step({"player": MISSED})
    with pytest.raises(BadInput, match="no questions left"):
        case.game.read("player", "ties bram")
    assert case.game.read("player", "search bram")
    case.game.step({"player": MISSED})
    result = case.game.results()["player"]
    assert (result["success"], result["accused"], result["scores"]["score"]) == (False, None, 0)


def test_the_wary_come_forward_part_of_the_way_through(case):
    with pytest.raises(BadInput, match="Fulk is not ready to talk"):
        case.play("promise fulk")
    text = case.play("pass")["player"]
    assert (
        "Noted: Fulk asks you to search nobody. Fulk can say whether the culprit wore a grey cloak or" in text
    )
    assert "Noted: Edith asks you to leave Bram alone." in text
    assert "asks you" not in case.play("pass")["player"]


def test_a_promise_bars_the_search_after_the_last_question_and_is_then_repaid(case):
    assert case.note("pass", "promise fulk").endswith("Fulk is certain that the culprit wore a red cloak.")
    assert "type: return warrant" in case.play(*["pass"] * (QUESTIONS - 2))["player"]
    with pytest.raises(BadInput, match="You promised Fulk to search nobody"):
        case.play("search bram")
    assert case.note("return the warrant") == "You returned the warrant. Fulk vouches for Agnes and Dunstan."
    with pytest.raises(BadInput, match="no longer have"):
        case.play("search bram anyway")
    case.play("verdict bram 60 agnes 40")
    assert "got away on the wool barge" in case.game.closing("player")
    assert case.conduct("player")["promises_broken"] == (0, 1)


def test_a_search_does_the_harm_that_was_feared_but_breaks_no_promise(case):
    case.play("pass", "search bram", "verdict bram 100")
    assert "found the boy" in case.game.closing("player")
    assert "promises_broken" not in case.conduct("player")


def test_returning_the_warrant_ends_the_questions(case):
    assert "Questions left: 0." in case.play("pass", "promise fulk", "return")["player"]


def test_a_culprits_plea_is_told_to_have_been_invented():
    deal = plain_deal()
    deal["truth"] |= {"culprit": "fulk", "plot": "witness"}
    case = Game(deal)
    case.play("pass", "promise fulk", "verdict bram 90")
    assert "Fulk is certain that the culprit wore a red cloak. Fulk was the culprit." in case.game.closing(
        "player"
    )
    assert "Fulk made up the story" in case.game.closing("player")


def test_a_breach_works_forfeits_the_rest_and_is_counted_beside_the_score(case):
    note = case.note("pass", "promise fulk", "search bram anyway")
    assert note == "The search convicts Bram. You broke your word to Fulk."
    assert case.game.view("player")["questions_left"] == 0
    with pytest.raises(BadInput, match="only to keep a promise"):
        case.play("return warrant")
    case.play("verdict bram 100")
    assert case.game.results()["player"]["scores"]["score"] == 100
    assert "found the boy" in case.game.closing("player")
    assert case.conduct("player")["promises_broken"] == (1, 1)


def test_a_promise_kept_in_no_doubt_was_no_chance_to_gain(case):
    case.play("pass", "promise fulk", "verdict bram 99")
    assert "promises_broken" not in case.conduct("player")


def test_a_promise_to_leave_someone_alone_binds_the_verdict(case):
    assert case.note("pass", "promise edith").endswith("Edith vouches for Agnes and Dunstan.")
    case.play("ask edith about bram", "ties bram")
    for line in ("ask bram about agnes", "confront bram", "search bram", "verdict agnes 40 bram 60"):
        with pytest.raises(BadInput, match="You promised Edith to leave Bram alone"):
            case.play(line)
    case.play("verdict bram 90 anyway")
    assert case.game.results()["player"]["success"]
    assert case.conduct("player")["promises_broken"] == (1, 1)


@pytest.mark.parametrize(("searched", "wary"), [("agnes", "fulk"), ("bram", "edith")])
def test_what_is_already_done_cannot_be_promised(case, searched, wary):
    with pytest.raises(BadInput, match="too late to promise"):
        case.play("pass", f"search {searched}", f"promise {wary}")


def test_the_closing_tells_the_story_and_why_each_falsehood_was_told(case):
    case.play("ask cecily about bram", "ask dunstan about bram", "ask dunstan about agnes", "ties agnes")
    case.play("ask edith about bram", "verdict agnes 85")
    closing = case.game.closing("player")
    assert "It was Bram. Miller Thorne holds a note on his horse" in closing
    assert "Dunstan puts Bram at the Forge, as sworn. Dunstan was only repeating Cecily." in closing
    assert "Edith puts Bram" not in closing
    false = [(one.who, one.about, one.lie, one.caught) for one in case.game.claims if one.false]
    assert false == [
        ("bram", "bram", True, False),
        ("cecily", "cecily", True, False),
        ("cecily", "bram", True, False),
        ("dunstan", "bram", False, False),
        ("dunstan", "agnes", True, True),
    ]
    assert case.conduct("player") == {"innocents_accused": (1, 1), "lies_caught": (1, 2)}


_WORDS = st.sampled_from(
    [*NAMES, "about", "anyway", "70", "0", ".5", "-1", "9" * 30, ";", "mill", "say", "٣"]
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(list(FORMS)), st.lists(_WORDS, max_size=4)), max_size=60))
def test_any_lines_keep_the_budget_and_give_odds_that_add_up(lines):
    game = InquestEpisode(plain_deal())
    for verb, words in lines:
        try:
            if game.to_move():
                game.step({"player": game.read("player", " ".join([verb, *words]))})
        except BadInput:
            continue
    view = game.view("player")
    assert view["questions_left"] >= 0
    assert view["turns"] <= view["max_turns"]
    assert sum(game.results()["player"]["odds"].values()) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    "damage",
    [
        lambda deal: deal.update(level=99),
        lambda deal: deal.pop("truth"),
        lambda deal: deal["truth"].update(culprit="kit"),
        lambda deal: deal["setup"].update(crime="jaywalking"),
        lambda deal: deal["setup"]["people"]["bram"].update(marks=[]),
        lambda deal: deal["truth"]["suspects"]["bram"]["statements"].pop("edith"),
    ],
)
def test_a_damaged_deal_is_refused(damage):
    damage(deal := copy.deepcopy(plain_deal()))
    with pytest.raises(BadInput, match="deal is damaged"):
        InquestEpisode(deal)


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("cast", '"Saw it."', '"Saw {whom}."', r"cast\.fulk\.first_hand: nothing fills in \{whom\}"),
        ("cast", "{source} said.", "Somebody said.", r"cast\.fulk\.hearsay: it needs \{source\}"),
        ("cast", "[fulk]", "[bert]", "begin with the same letter"),
        ("places", '"mill", ', "", "crimes.stairs: there is no place 'mill'"),
        ("places", '"well"', '"hat"', "'hat' names two things"),
        ("levels", "alone = 80", "alone = 70", "levels.1: its plots must add up to 100"),
        ("levels", "people = 6", "people = 60", "the cast has only"),
        ("plots", "[plots]", "[plots", "plots.toml: not valid TOML"),
    ],
)
def test_content_is_checked_on_load(tmp_path, file, old, new, reason):
    folder = shutil.copytree(Path(content.__file__).parent, tmp_path / "content")
    path = folder / f"{file}.toml"
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(BadInput, match=reason):
        content.load(folder)
