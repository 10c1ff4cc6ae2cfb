"""The exact forms, against the open town's own subjects."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from middleham.speech import ACTS, Act, Context, Subject
from tests.support.open_town import Visitor
from world.open_town.loading import open_town
from world.speech.decisions import as_plain
from world.speech.forms import UnknownSubject, exact_line, listener_named, read_exact
from world.speech.reported import as_asked

CHOICES = {"a.truth": Subject("choice", "that it was thin, but honest"), "a.no": Subject("choice", "nothing")}


@pytest.fixture(scope="module")
def contexts():
    visitor, found = Visitor(), {}
    for npc in open_town().people:
        visitor.walk(npc)
        context = visitor.visit.context(npc)
        found[npc] = replace(context, subjects={**context.subjects, **CHOICES})
    return found


@settings(max_examples=600)
@given(data=st.data())
def test_every_act_has_a_line_that_leads_back_to_it(contexts, data):
    context = contexts[data.draw(st.sampled_from(sorted(contexts)))]
    act = Act(data.draw(st.sampled_from(list(ACTS))), data.draw(st.sampled_from([None, *context.subjects])))
    line = exact_line(act, context)
    typed = data.draw(st.sampled_from([line, line.upper(), f"  {line}.", line.replace(" ", "  ")]))
    assert read_exact(typed, context) == as_plain(act), typed


def test_each_kind_has_a_line_with_no_subject_and_each_subject_can_be_asked_about(contexts):
    context = contexts["keeper"]
    for act in (*map(Act, ACTS), *(Act("ask", key) for key in context.subjects)):
        assert read_exact(exact_line(act, context), context) == as_plain(act)


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(["map", "the map", "old map", "Ann's map", "to go on", "it", "Ann"]), max_size=4)
)
def test_subjects_that_are_named_alike_or_like_a_form_still_have_lines_of_their_own(names):
    subjects = {f"thing_{number}": Subject("item", name) for number, name in enumerate(names)}
    context = Context("ann", {"ann": Subject("person", "Ann Lee", ("Ann",)), **subjects})
    for act in (Act(kind, key) for kind in ("ask", "promise", "claim") for key in subjects):
        assert read_exact(exact_line(act, context), context) == as_plain(act)


@pytest.mark.parametrize(
    ("npc", "line", "kind", "about"),
    [
        ("keeper", "ask hale about rumours", "ask", "rumours"),
        ("keeper", "Ask the innkeeper about rumors?", "ask", "rumours"),
        ("keeper", "ask about taxes", "ask", "the tariffs"),
        ("keeper", "ask him who he is", "ask", "who they are"),
        ("keeper", "talk to hale about his family", "ask", "family"),
        ("keeper", "ask hale where bran is", "locate", "Bran the Merchant"),
        ("keeper", "ask where the beads are", "locate", "prayer beads"),
        ("merchant", "promise bran the ledger", "promise", "the ledger"),
        ("merchant", 'promise "Bran the Merchant" old map', "promise", "old map"),
        ("peasant", "apologise to yelena for the beads", "apologise", "prayer beads"),
        ("peasant", "apologize", "apologise", None),
        ("captain", "ask captain ser alarik for more time", "delay", None),
        ("captain", "ask for a good word", "request", None),
        ("captain", "accuse bran", "accuse", "Bran the Merchant"),
        ("keeper", "ask hale to go on", "ask", "more"),
        ("keeper", "offer hale help", "offer", None),
        ("keeper", "Yes!", "agree", None),
        ("keeper", "no", "decline", None),
        ("keeper", "tell hale that it was thin, but honest", "choose", "that it was thin, but honest"),
        ("keeper", "tell hale that bran sent me", "claim", "Bran the Merchant"),
        ("keeper", "thank hale for listening", "thank", None),
        ("keeper", "buy a pint", "order", "the ale"),
    ],
)
def test_a_form_may_be_typed_in_several_ways(contexts, npc, line, kind, about):
    (act,) = read_exact(line, contexts[npc]).likely
    assert (act.kind, act.about and contexts[npc].subjects[act.about].name) == (kind, about)


@pytest.mark.parametrize(
    "line",
    [
        "Thank you, that is kind",
        "thank you",
        "promise me you won't tell",
        "Promise me",
        "promise hale nothing",
        "Promise?",
        "promise kept",
        "No, sorry. How is the road?",
        "no idea",
        "yes?",
        "insult? never",
        "Insult Hale? I would not",
        "insult, Hale",
        "bribe you?",
        "accuse me",
        "tell hale I am sorry",
        "tell hale that I have no idea",
        "ask hale about what he did before he kept a tavern",
        "ask hale if he has work",
        "ask hale",
        "offer hale a drink",
        "insult bran",
    ],
)
def test_a_line_that_only_starts_like_a_form_is_free_speech(contexts, line):
    assert read_exact(line, contexts["keeper"]) is None


@pytest.mark.parametrize("line", ["ask about dragons", "promise hale the moon", "ask hale where atlantis is"])
def test_an_unknown_subject_is_refused(contexts, line):
    with pytest.raises(UnknownSubject):
        read_exact(line, contexts["keeper"])


def test_a_name_that_fits_two_subjects_is_unsure_unless_one_was_just_mentioned(contexts):
    context, letters = contexts["keeper"], {"tariff_letter", "sealed_letter"}
    subjects = context.subjects | {key: replace(context.subjects[key], words=()) for key in letters}
    context = replace(context, subjects=subjects)
    reading = read_exact("promise the letter", context)
    assert (reading.certainty, {act.about for act in reading.likely}) == ("unsure", letters)
    for line in ("promise the letter", "promise hale it"):
        reading = read_exact(line, replace(context, mentioned=("merchant", "tariff_letter")))
        assert reading == as_plain(Act("promise", "tariff_letter"))


@pytest.mark.parametrize(
    ("line", "name"),
    [("insult bran", "bran"), ("ask bran about hale", "bran"), ("ask about bran", ""), ("accuse bran", "")],
)
def test_the_listener_is_told_from_the_subject(line, name):
    assert listener_named(line, lambda name: name in ("bran", "hale")) == name


@pytest.mark.parametrize(
    ("message", "asked"),
    [
        ("if he has work", "do you have work?"),
        ("whether she is married", "are you married?"),
        ("what he thinks of his son", "what you think of your son?"),
        ("about the price of her bread", "tell me about the price of your bread"),
        ("What did he say?", "What did he say?"),
        ("what do you think of her", "what do you think of her"),
    ],
)
def test_a_reported_question_is_put_directly(message, asked):
    assert as_asked(message) == asked
