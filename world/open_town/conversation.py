"""Plays the acts of one line as one exchange. Courtesy, however often repeated, never costs standing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from middleham.signals import Meaning
from middleham.speech import Act
from world.intrigue import amends, gifts, speech
from world.intrigue import events as ev
from world.open_town import answers, errands, repeats
from world.open_town.background import wanted_by
from world.open_town.club import BANDLEADER
from world.open_town.details import parent_of
from world.open_town.errand_kinds import Task, open_tasks, todays_tasks
from world.open_town.events import Chose
from world.open_town.lore import ANYONE, Reply
from world.open_town.memory import Question
from world.open_town.openings import (
    choosing,
    has_news_of,
    leads_to,
    open_choices,
    pressing,
    raise_next_matter,
    sent_about,
)
from world.open_town.stay import Stay
from world.open_town.stories import Telling, tellings

MOST_ACTS = 4
# Each with the trust that it earns, once a day. In a line with business in it, only the first gets an answer.
_COURTESIES = {
    "confide": 3,
    "sympathise": 3,
    "order": 2,
    "praise": 4,
    "introduce": 1,
    "joke": 1,
    "thank": 1,
    "greet": 0,
    "remark": 0,
}
_SETTLING = ("agree", "decline", "promise", "choose")


def hear(stay: Stay, npc: str, acts: Sequence[Act], last_subject: str | None) -> None:
    game, acts = stay.game, _essentials(stay, npc, acts)
    if stay.memory.question and stay.memory.question.npc != npc:
        stay.memory.question = None
    if [act.kind for act in acts] == ["remark"] and any(
        task.key == last_subject and task.state == "done" and task.errand.giver == npc
        for task in todays_tasks(stay)
    ):
        # Whatever is said just after an errand is likely to be the news of it.
        acts = [Act("ask", last_subject)]
    stay.bring_up_remark(npc)
    is_chat = all(act.kind in _COURTESIES for act in acts)
    answered = sorted({act.kind for act in acts} & _COURTESIES.keys(), key=list(_COURTESIES).index)[
        : 1 + is_chat
    ]
    is_hello = all(act.kind in ("greet", "introduce") for act in acts)
    own_story = [telling for telling in tellings(stay) if telling.npc == npc and telling.progress.layers]
    was_shut = [telling for telling in own_story if telling.need() == "trust"]
    earlier_question = stay.memory.question
    for act in acts:
        if game.mood(npc) == "shut" and act.kind not in ("apologise", "insult"):
            game.emit(ev.MadePoint(npc, "shut"))
            stay.prompt(npc, Act("apologise"))
            return
        if act.kind in _COURTESIES:
            _courtesy(stay, npc, act, act.kind in answered, is_hello)
        elif act.kind in _SETTLING and stay.memory.question and not earlier_question:
            # The question was put in this very turn, so the line was no answer to it.
            continue
        else:
            start, is_sent = len(game.events), act.about in sent_about(stay, npc)
            _business(stay, npc, act, last_subject, alone=len(acts) == 1)
            if act.kind == "ask" and act.about not in ("errand", "again") and not is_sent:
                asked = replace(act, about=last_subject) if act.about == "more" else act
                repeats.review(stay, npc, asked, start, is_follow_up=asked.about == last_subject)
            last_subject = parent_of(stay, npc, act.about) or last_subject
    if not any(isinstance(event, ev.Said) for event in game.events):
        stay.reply(npc, "remark")
    if game.mood(npc) != "shut" and not any(act.kind in ("insult", "bribe", "accuse") for act in acts):
        game.shift_once(npc, "greeting")
    if question := stay.memory.question:
        if question is earlier_question:
            stay.show(f"{stay.called(npc)} still wants an answer about the errand.")
        stay.prompt(npc, Act("agree"), Act("decline"))
    elif was_shut and was_shut[0].need() == "nothing":
        stay.show(was_shut[0].next_step())
        stay.prompt(npc, Act("ask", was_shut[0].story.subject))


def _essentials(stay: Stay, npc: str, acts: Sequence[Act]) -> list[Act]:
    """The acts without those that only go with another, as "sorry" does with "no"."""
    kinds = {act.kind for act in acts}
    idle = {"remark"} if len(kinds) > 1 else set()
    if len(kinds) > 1 and not stay.game.affairs.grudges(npc) and not stay.is_cold(npc):
        idle.add("apologise")
    if kinds & {"introduce", "confide", "farewell"}:
        idle.add("greet")
    if "choose" in kinds:
        idle |= {"agree", "decline", "promise", "claim"}
    elif stay.memory.question and "agree" in kinds:
        idle |= {"promise", "offer"}
    elif "promise" in kinds:
        idle |= {"agree", "offer"}
    # Only a person or a place has a "where" apart from its "what".
    scenario = stay.game.scenario
    placed = {*scenario.people, *scenario.rooms}
    acts = [a for a in acts if a.kind != "locate" or a.about in placed or Act("ask", a.about) not in acts]
    # A sore subject's detail would be a second question about it.
    sore = Act("ask", stay.game.plot.roles[npc].sore)
    acts = [
        a
        for a in acts
        if a.about == sore.about or sore not in acts or parent_of(stay, npc, a.about) != sore.about
    ]
    if "offer" in kinds - idle:
        acts = [act for act in acts if act != Act("ask", "errand")]
    kept = [act for act in dict.fromkeys(acts) if act.kind not in idle] or list(acts[:1]) or [Act("greet")]
    if len(kept) > MOST_ACTS:
        kept = [act for act in kept if act.kind not in _COURTESIES][:MOST_ACTS] or kept[:MOST_ACTS]
    # To bring up what one has been sent about is to ask about it.
    leads = {act.about for act in leads_to(stay, npc)}
    kept = [Act("ask", a.about) if a.kind in ("remark", "claim") and a.about in leads else a for a in kept]
    return sorted(kept, key=lambda act: act.kind == "farewell")


def _courtesy(stay: Stay, npc: str, act: Act, is_answered: bool, is_hello: bool) -> None:
    game = stay.game
    is_first = not game.affairs.tally(npc, act.kind)
    if act.kind in ("greet", "introduce") and is_hello and npc not in stay.memory.met:
        _welcome(stay, npc, act.kind)
    elif act.kind == "greet" and is_hello and npc == BANDLEADER and not game.affairs.count(npc, "explained"):
        answers.explain_game(stay)
    elif (
        act.kind == "greet"
        and is_answered
        and is_first
        and npc not in stay.memory.met
        and not stay.last_said.get(npc)
    ):
        game.emit(ev.Reacted(npc, "greeting"))
    elif is_answered:
        stay.reply(npc, cast(Reply, act.manner or act.kind))
        if act.kind == "greet" and is_hello:
            is_untold = npc in stay.lore.stories and npc not in stay.memory.stories
            if is_untold and not game.affairs.count(npc, "said opening"):
                stay.reply(npc, "opening")
            else:
                answers.hint(stay, npc)
            stay.prompt(npc, *pressing(stay, npc), *[Act("ask", "game")] * (npc == BANDLEADER))
    if is_first:
        stay.shift_trust(npc, _COURTESIES[act.kind])
    care = game.plot.roles[npc].care
    if (
        act.about == care
        and act.kind in ("praise", "sympathise", "remark")
        and not game.affairs.count(npc, "care")
    ):
        answers.ask(stay, npc, care)


def _welcome(stay: Stay, npc: str, kind: str) -> None:
    stay.memory.met.append(npc)
    if kind == "greet":
        stay.game.emit(ev.Reacted(npc, "greeting"))
    else:
        stay.reply(npc, "introduce")
    if npc == BANDLEADER:
        answers.explain_game(stay)
    else:
        stay.reply(npc, "opening")
    story = stay.lore.stories.get(npc)
    own = [Act("ask", story.subject)] if story and npc != BANDLEADER else []
    stay.prompt(npc, *pressing(stay, npc), *own, Act("ask", "news"), Act("offer"))


def _business(stay: Stay, npc: str, act: Act, last_subject: str | None, alone: bool) -> None:
    game, choices = stay.game, open_choices(stay, npc)
    silence = next((key for key in choices if key.endswith(".silence")), None)
    own_story = next((telling for telling in tellings(stay) if telling.npc == npc), None)
    if act.kind in ("offer", "promise"):
        errands.reconsider(stay, npc, act.about)
    # Straight after "There is one other thing", a yes or a "go on" asks to hear it.
    is_offered_more = last_subject is None and not stay.memory.question and errands.has_other_work(stay, npc)
    match act.kind:
        case "agree" | "ask" if is_offered_more and (act.kind == "agree" or act.about in ("more", "errand")):
            errands.offer(stay, npc)
        case "agree" if (
            not (stay.memory.question or choices) and alone and errands.unanswered_offer(stay, npc)
        ):
            errands.offer(stay, npc)
        case "ask" if act.unanswered is not None and has_news_of(stay, npc, act.about):
            stay.reply(npc, "unknown")
            stay.prompt(npc, Act("ask", act.about))
        case "farewell":
            stay.memory.question = None
            stay.reply(npc, "farewell")
        case "ask" | "locate" if act.about == "more" and stay.memory.question:
            answers.hear_more_of_offer(stay, npc)
        case "ask" | "locate" if act.about == "more":
            answers.hear_more(stay, npc, last_subject)
        case "ask" | "locate" if act.about == last_subject and _would_repeat(stay, npc, act.about):
            answers.hear_more(stay, npc, last_subject)
        case "ask" if act.about and act.about == last_subject and act.about in stay.lore.things:
            answers.hear_more(stay, npc, last_subject)
        case "ask" if act.about == "errand" and stay.memory.question == Question(npc, "errand"):
            work = errands.work_of(stay, npc)
            if isinstance(work, Task):
                stay.say_more(npc, work.key, work.errand.more)
            errands.offer(stay, npc)
        case "ask":
            answers.ask(stay, npc, choices[act.about].subject if act.about in choices else act.about)
        case "locate":
            answers.locate(stay, npc, act.about)
        case "offer" if own_story and act.about == own_story.story.subject:
            answers.ask(stay, npc, act.about)
        case "agree" | "promise" if own_story and _takes_up_lead(stay, own_story, act.about or last_subject):
            stay.say(npc, game.scenario.people[npc].voice.promised)
            stay.show(own_story.next_step())
        case "offer":
            errands.offer(stay, npc)
        case "promise":
            errands.promise(stay, npc, act.about)
        case "delay" if stay.memory.question == Question(npc, "errand"):
            stay.say(npc, "Think it over. If you give your word, you may ask for more time then.")
        case "delay":
            errands.delay(stay, npc)
        case "choose" if act.about in choices:
            _choose(stay, npc, act.about)
        case "decline" if silence and not stay.memory.question:
            _choose(stay, npc, silence)
        case "agree" | "decline" | "choose" if choices and not stay.memory.question:
            stay.say(npc, "You will have to say which, in so many words.")
            stay.prompt(npc, *choosing(stay, npc))
        case "agree":
            if not errands.agree(stay, npc) and alone:
                stay.reply(npc, "agree")
        case "decline":
            if (alone or stay.memory.question) and not errands.decline(stay, npc):
                stay.reply(npc, "decline")
        case "choose":
            stay.reply(npc, "remark")
        case "apologise" if not game.affairs.grudges(npc) and not stay.is_cold(npc):
            stay.reply(npc, "no_wrong")
        case "apologise":
            amends.apologise(game, npc, act.about)
        case "accuse" if act.about in game.scenario.people and act.about != npc:
            stay.reply(npc, "accuse")
            stay.prompt(npc, *choosing(stay, npc))
        case "accuse" | "insult":
            stay.memory.question = None
            game.emit(ev.Reacted(npc, "affronted"))
            game.commit(npc, "insult")
        case "claim" if act.about and act.about in wanted_by(stay, npc):
            gifts.give(game, npc, act.about)
        case "claim" if task := next(
            (t for t in open_tasks(stay) if act.about in (t.key, t.errand.giver)), None
        ):
            answers.ask(stay, npc, task.key)
        case "claim" if act.about in game.carried:
            answers.ask(stay, npc, act.about)
        case "claim" | "request" | "bribe":
            _as_in_intrigue(stay, npc, act)
        case _:
            raise ValueError(f"there is no act {act.kind!r}")


def _would_repeat(stay: Stay, npc: str, subject: str | None) -> bool:
    """Whether a further question about what was last spoken of would only get the same speech again."""
    if task := next((task for task in todays_tasks(stay) if task.key == subject), None):
        if task.state == "offered":
            return stay.memory.question is not None
        if task.state != "open":
            return False
        has_business = npc in task.unheard() or task.choices(npc) or task.progress.found
        return npc == task.errand.giver and not has_business
    if topic := stay.game.scenario.topics.get(subject or ""):
        # To press a secret or a sore point has its own answer.
        return not topic.secret and subject != stay.game.plot.roles[npc].sore
    matter = stay.lore.subjects.get(subject or "")
    if not matter or matter.kind != "topic" or Act("ask", subject) in leads_to(stay, npc):
        return False
    lines = matter.answers.get(npc) or matter.answers.get(ANYONE)
    return lines is not None and stay.game.affairs.count(npc, f"told {subject}") >= len(lines)


def _choose(stay: Stay, npc: str, key: str) -> None:
    choice = open_choices(stay, npc)[key]
    stay.game.emit(Chose(key))
    choice.make()
    if not choosing(stay, npc, choice.subject):
        raise_next_matter(stay, npc)


def _takes_up_lead(stay: Stay, telling: Telling, subject: str | None) -> bool:
    """Whether a yes answers the story's own request. Only the first does."""
    is_open = telling.lead and subject == telling.story.subject and not stay.memory.question
    return bool(is_open) and not stay.game.affairs.tally(telling.npc, "took up lead")


def _as_in_intrigue(stay: Stay, npc: str, act: Act) -> None:
    """Less its count of repetitions, which would hold them against the player."""
    speech.answer(stay.game, npc, Meaning.plain(act.kind, act.about))
    tallies = stay.game.affairs.tallies[npc]
    for repetition in [key for key in tallies if key.startswith(f"{act.kind} ")]:
        del tallies[repetition]
