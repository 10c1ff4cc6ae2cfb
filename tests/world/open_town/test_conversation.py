"""The townsfolk answer every act, and only what `would_harm` foretells does any harm."""

import random

import pytest

from middleham.speech import ACTS, Act
from tests.support.open_town import Visitor
from world.intrigue.events import Said
from world.open_town.loading import open_town
from world.open_town.lore_loading import town_lore
from world.speech.forms import read_exact
from world.town.events import StandingChanged

PEOPLE = list(open_town().people)
FRIENDLY = (
    "greet",
    "introduce",
    "thank",
    "praise",
    "sympathise",
    "confide",
    "joke",
    "order",
    "remark",
    "farewell",
)


def is_hurt(events):
    changes = [event for event in events if isinstance(event, StandingChanged)]
    return any(e.after.trust < e.before.trust or e.after.suspicion > e.before.suspicion for e in changes)


@pytest.mark.parametrize("kind", FRIENDLY)
def test_courtesy_has_an_answer_in_each_voice_and_never_cloys(kind):
    visitor, voices = Visitor(), set()
    for npc in PEOPLE:
        said = set()
        for _ in range(6):
            visitor.say(npc, kind)
            assert not is_hurt(visitor.events)
            said.add(visitor.visit.context(npc).said)
        assert len(said) > 1
        assert voices.isdisjoint(said)
        voices |= said


@pytest.mark.parametrize("npc", PEOPLE)
def test_no_first_question_costs_anything_and_each_has_a_short_answer(npc):
    visitor = Visitor()
    visitor.walk(npc)
    for key, subject in visitor.visit.context(npc).subjects.items():
        for kind in ("ask",) if subject.detail_of else ("ask", "locate"):
            visitor = Visitor()
            text = visitor.say(npc, Act(kind, key))
            assert not is_hurt(visitor.events), key
            assert any(isinstance(event, Said) for event in visitor.events), key
            assert len(text) < (900 if npc == "bandleader" else 500), key
            assert subject.kind != "question" or not any(
                line in text for line in town_lore().replies(npc, "unknown")
            ), key


def test_a_sore_or_dangerous_subject_warns_before_it_stings():
    visitor = Visitor()
    for topic in (visitor.visit.game.plot.roles["keeper"].sore, "marked"):
        visitor.walk("keeper")
        assert not visitor.visit.would_harm("keeper", Act("ask", topic))
        visitor.say("keeper", f"ask {topic}")
        assert visitor.visit.would_harm("keeper", Act("ask", topic))
        visitor.say("keeper", f"ask {topic}")
        assert is_hurt(visitor.events)


def test_several_acts_are_one_turn_and_one_speech():
    visitor = Visitor()
    visitor.say("captain", "offer")
    turn = visitor.visit.game.affairs.turn
    text = visitor.say("captain", "decline", "apologise", "thank", "locate tavern")
    assert (text.count("says"), visitor.visit.game.affairs.turn) == (1, turn + 1)
    assert "A plain no." in text
    assert "For the Tarnished Lantern Tavern, go south, then west." in text
    assert "no charge against you" not in text


def test_the_context_follows_the_talk_and_suggestions_only_what_was_heard():
    visitor, visit = (visitor := Visitor()), visitor.visit
    visitor.walk("keeper")
    assert Act("ask", "lad") not in visit.suggestions("keeper")
    visitor.say("keeper", "greet")
    assert Act("ask", "lad") in visit.suggestions("keeper")
    assert visit.context("keeper").mentioned == ("lad", "tavern.beam")
    visitor.say("keeper", "offer")
    context = visit.context("keeper")
    assert (context.asked, context.last) == (True, Act("offer"))
    assert context.mentioned[0] == visit.game.plot.roles["keeper"].lost
    assert visit.suggestions("keeper")[:2] == [Act("agree"), Act("decline")]


@pytest.mark.parametrize("seed", range(3))
def test_any_play_is_answered_harms_only_as_foretold_and_stores_little(seed):
    dice, visitor = random.Random(seed), Visitor(secret=str(seed))
    visit, kinds = (
        visitor.visit,
        [kind for kind in ACTS if seed == 0 or kind not in ("insult", "bribe", "accuse")],
    )
    for _ in range(80):
        visitor.walk(npc := dice.choice(PEOPLE))
        for _ in range(4):
            subjects, offered = visit.context(npc).subjects, visit.suggestions(npc)
            assert all(act.about in (None, *subjects) for act in offered)
            wild = Act(dice.choice(kinds), dice.choice([None, dice.choice(list(subjects))]))
            act = dice.choice([wild, dice.choice(offered[:4])])
            stored, is_owed_a_lie = (
                visit.stay.memory.to_json(),
                any(r.of_a_lie for r in visit.stay.memory.remarks),
            )
            is_harmful = visit.would_harm(npc, act)
            assert visit.stay.memory.to_json() == stored
            text = visitor.say(npc, act)
            assert " says, " in text
            is_late = any(words in text for words in ("time is up", "in time.", "knows that you lied"))
            assert is_harmful or is_late or is_owed_a_lie or not is_hurt(visitor.events), (act, text)
        assert visit.journal()
        assert len(visitor.town.memory("Ann")) < 20_000


def test_asking_somebody_to_go_on_hears_more_of_the_last_subject():
    visitor = Visitor()
    visitor.say("keeper", "ask who")
    reading = read_exact("ask hale to go on", visitor.visit.context("keeper"))
    assert "Born upstairs" in visitor.say("keeper", *reading.likely)
