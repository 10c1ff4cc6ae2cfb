"""What is acted on, what is asked back, and what becomes of the rest of the line."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from middleham.errors import BadInput
from middleham.speech import ACTS, Act, Context, Reading
from tests.support.open_town import Visitor
from world.speech.decisions import Decision, as_plain, decide
from world.speech.questions import Answer, answer_to

GRAVE = {"insult", "bribe", "claim", "promise", "accuse", "choose"}
ACT = st.builds(Act, st.sampled_from(list(ACTS)), st.sampled_from([None, "road", "sore"]))
READING = st.builds(
    Reading, st.lists(ACT, min_size=1, max_size=3).map(tuple), st.sampled_from(["plain", "likely", "unsure"])
)


def acts(text):
    return tuple(Act(*one.split()) for one in text.split(", ") if one)


def decided(*parts, asked=False):
    """A part is its certainty and its acts: "unsure: ask road, offer"."""
    readings = [Reading(acts(likely), certainty) for certainty, likely in (p.split(": ") for p in parts)]
    return decide(readings, Context("hale", {}, asked=asked), is_sore)


def is_sore(act, earlier):
    return act.about == "sore"


@given(st.lists(READING, min_size=1, max_size=4), st.booleans())
def test_nothing_that_costs_is_acted_on_from_a_guess_and_the_questions_end(readings, asked):
    context = Context("hale", {}, asked=asked)
    said = {reading.likely[0] for reading in readings if reading.certainty == "plain"}
    decision = decide(readings, context, is_sore)
    assert decision.acts or decision.offered
    assert {act for act in said if act.kind != "agree" or asked} <= set(decision.acts)
    for act in set(decision.acts) - said:
        assert act.kind not in GRAVE | ({"agree"} if asked else set())
        assert act.about != "sore"
    for _ in readings:
        if decision.offered:
            decision = decide(decision.answered(decision.offered[-1]), context, is_sore)
    assert not decision.offered


@pytest.mark.parametrize(
    ("parts", "played", "offered"),
    [
        (["plain: insult"], "insult", ""),
        (["likely: ask road, offer"], "ask road", ""),
        (["likely: agree"], "agree", ""),
        (["likely: insult, praise"], "", "insult, praise"),
        (["likely: ask sore, ask road"], "", "ask sore, ask road"),
        (["unsure: ask road, offer"], "", "ask road, offer"),
        (["unsure: joke, remark"], "joke", ""),
        (["unsure: remark, insult", "plain: ask road"], "ask road", ""),
        (["likely: praise sore", "plain: offer"], "offer", ""),
        (["plain: greet", "unsure: ask road, remark"], "greet", "ask road, remark"),
        (["likely: promise", "plain: ask road"], "ask road", "promise"),
        (["plain: offer", "plain: agree"], "offer", ""),
    ],
)
def test_a_line_is_acted_on_or_asked_back(parts, played, offered):
    decision = decided(*parts)
    assert (decision.acts, decision.offered) == (acts(played), acts(offered))


def test_a_yes_answers_the_question_that_was_open_and_is_never_guessed():
    assert decided("plain: ask road", "plain: agree", asked=True).acts == acts("agree, ask road")
    assert decided("likely: agree", asked=True).offered == acts("agree")


def test_the_rest_of_the_line_is_kept_in_its_order():
    decision = decided("plain: decline", "unsure: ask road, offer", "plain: farewell", asked=True)
    assert decision.answered(Act("offer")) == list(map(as_plain, acts("decline, offer, farewell")))
    assert decision.answered(None) == list(map(as_plain, acts("decline, farewell")))
    assert decision.followed_by([as_plain(Act("joke"))]) == list(
        map(as_plain, acts("decline, farewell, joke"))
    )
    assert decision.followed_by([as_plain(Act("agree"))]) == list(map(as_plain, acts("farewell, agree")))


def test_an_act_is_weighed_as_it_would_be_after_the_earlier_ones():
    ann = Visitor()
    ann.walk("keeper")
    assert not ann.visit.would_harm("keeper", Act("agree"))
    assert ann.visit.would_harm("keeper", Act("agree"), [Act("offer")])
    assert not ann.visit.would_harm("keeper", Act("greet"), [Act("insult")])


@pytest.mark.parametrize(
    ("offered", "line", "answer"),
    [
        ("insult, joke", "2", Answer(Act("joke"))),
        ("insult, joke", "The first one.", Answer(Act("insult"))),
        ("insult, joke", "no", Answer(None)),
        ("insult, joke", "0", Answer(None)),
        ("insult", "Yes", Answer(Act("insult"))),
        ("decline", "no", Answer(None)),
        ("joke, agree", "yes", Answer(Act("agree"))),
        ("insult", "yes, and how is the road?", None),
    ],
)
def test_a_short_answer_settles_the_question(offered, line, answer):
    assert answer_to(Decision((), acts(offered)), line) == answer


@pytest.mark.parametrize("line", ["3", "yes"])
def test_an_answer_that_picks_no_reading_is_refused(line):
    with pytest.raises(BadInput, match="from 1 to 2"):
        answer_to(Decision((), acts("insult, joke")), line)
