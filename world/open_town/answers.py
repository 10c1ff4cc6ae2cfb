"""How the townsfolk answer questions. Asking never costs standing until a warning has been given."""

from middleham.speech import Act
from world.intrigue import confidences
from world.intrigue import events as ev
from world.intrigue.routes import steps_from
from world.intrigue.wording import listed
from world.open_town import errands
from world.open_town.club import BANDLEADER
from world.open_town.details import FollowUp, follow_ups
from world.open_town.errand_kinds import Task, open_tasks, todays_tasks
from world.open_town.events import ExplainedGame
from world.open_town.lore import ANYONE, scenery_name
from world.open_town.openings import choosing, has_news_of, leads_to, sent_about
from world.open_town.stay import Stay
from world.open_town.stories import tellings

_REPUTATION = {
    "wary": "I have my doubts of you, and you know why.",
    "guarded": "It is early to say. I go by what people do.",
    "friendly": "I like you well enough, so far.",
    "warm": "I count you a friend, and I have said so to others.",
}


def ask(stay: Stay, npc: str, about: str | None) -> None:
    scenario = stay.game.scenario
    about = "who" if about == npc else about
    if about is None:
        _confess_ignorance(stay, npc)
    elif detail := follow_ups(stay.lore, npc).get(about):
        _give_detail(stay, npc, detail)
    elif _follow_up(stay, npc, about):
        stay.prompt(npc, *choosing(stay, npc, about))
    elif about in stay.lore.subjects:
        _about_matter(stay, npc, about)
    elif about in scenario.people:
        _about_person(stay, npc, about)
    elif about in scenario.items:
        _about_item(stay, npc, about)
    elif about in scenario.topics:
        _about_topic(stay, npc, about)
    elif about in scenario.rooms:
        if place := stay.lore.places.get(about):
            stay.say(npc, place.said)
        if not place or about != stay.game.room:
            _give_directions(stay, npc, about)
    elif thing := stay.lore.things.get(about):
        stay.say(npc, thing.said or f"The {scenery_name(about)}? You can see as much as I could tell you.")
    else:
        _confess_ignorance(stay, npc)


def hear_more(stay: Stay, npc: str, last: str | None) -> None:
    """`last` is the subject that was last spoken of."""
    matter, story = stay.lore.subjects.get(last or ""), stay.lore.stories.get(npc)
    task = next((task for task in todays_tasks(stay) if task.key == last), None)
    thing = stay.lore.things.get(last or "")
    lines = (matter.answers.get(npc) or matter.answers.get(ANYONE, [])) if matter else []
    more = thing.more if thing else task.errand.more if task and npc == task.errand.giver else []
    if stay.say_more(npc, last or "", more):
        return
    if task and task.state == "open" and npc == task.errand.giver:
        stay.reply(npc, "no_more")
        stay.show(task.next_step())
    elif task or stay.game.affairs.count(npc, f"told {last}") < len(lines):
        ask(stay, npc, last)
    elif story and last in (None, "who", "how", "mind", story.subject):
        ask(stay, npc, story.subject)
    elif last in stay.game.scenario.people and last != npc:
        _describe(stay, npc, last)
    else:
        stay.reply(npc, "no_more")


def hear_more_of_offer(stay: Stay, npc: str) -> None:
    """While the player is still to say yes or no."""
    work, lost = errands.work_of(stay, npc), stay.game.plot.roles[npc].lost
    if work == "lost thing" and lost:
        _describe_lost_thing(stay, npc, lost)
    elif not (isinstance(work, Task) and stay.say_more(npc, work.key, work.errand.more)):
        stay.reply(npc, "no_more")


def locate(stay: Stay, npc: str, about: str | None) -> None:
    scenario, at = stay.game.scenario, (about or "").partition(".")[0]
    rooms = [room for room, place in stay.lore.places.items() if about in place.topics]
    if about is None:
        stay.say(npc, "I couldn't tell you where that is.")
        _about_neighbours(stay, npc)
    elif about == npc:
        stay.say(npc, "You have found me.")
    elif about in scenario.people:
        _give_directions(stay, npc, about)
    elif about in scenario.rooms or rooms:
        _give_directions(stay, npc, next(iter(rooms), about))
    elif about in stay.lore.things and at in scenario.rooms:
        _give_directions(stay, npc, at)
    else:
        ask(stay, npc, about)


def hint(stay: Stay, npc: str) -> None:
    if not stay.game.affairs.tally(npc, "hinted"):
        confidences.hint(stay.game, npc)


def _give_detail(stay: Stay, npc: str, detail: FollowUp) -> None:
    """What the player came to hear of its subject comes first. A sore subject has no details."""
    subject = detail.subject.detail_of
    is_sore = subject == stay.game.plot.roles[npc].sore
    has_news = has_news_of(stay, npc, subject)
    if is_sore or (subject in sent_about(stay, npc) and not has_news):
        ask(stay, npc, subject)
    if not is_sore:
        stay.say(npc, detail.answer, "answer")
    ready = [
        t for t in tellings(stay) if t.npc == npc and t.story.subject == subject and t.need() == "nothing"
    ]
    stay.prompt(npc, *[Act("ask", subject)] * bool(ready or has_news))


def _confess_ignorance(stay: Stay, npc: str) -> None:
    stay.reply(npc, "unknown")
    usual = [Act("ask", "game" if npc == BANDLEADER else "news"), Act("ask", "advice")]
    stay.prompt(npc, *(leads_to(stay, npc) or usual * (not stay.memory.question)))


def explain_game(stay: Stay) -> None:
    stay.game.affairs.tally(BANDLEADER, "explained")
    stay.game.emit(ExplainedGame(BANDLEADER))


def _follow_up(stay: Stay, npc: str, about: str) -> bool:
    """Whether the subject belongs to an errand or a story. A person stands for their errand or story."""
    said = len(stay.game.events)
    for task in todays_tasks(stay):
        giver = task.errand.giver
        if task.state == "open" and npc in task.unheard() and about in (task.key, giver):
            task.hear(npc)
            stay.show(task.next_step())
            stay.prompt(npc, *choosing(stay, npc, task.key))
            return True
        if about != task.key:
            continue
        if task.state == "open":
            task.meet(npc)
            if len(stay.game.events) == said:
                again = task.errand.asking if npc == giver else task.sources().get(npc)
                stay.say(npc, again or "I can't help you with that.", "" if again else "unknown")
                stay.show(task.next_step())
        elif task.state == "declined" and npc == giver and not errands.promised(stay, npc):
            errands.reconsider(stay, npc, task.key)
            errands.offer(stay, npc)
        elif task.state == "done":
            is_sour = any(deed.kind == "lie" for deed in stay.game.affairs.grudges(npc))
            mine = "That is over, such as it was." if is_sour else "That is settled, and I have you to thank."
            stay.say(npc, mine if npc == giver else "So that is settled. I am glad to hear it.")
        elif task.state == "broken":
            stay.say(npc, "That did not end well, and it is too late to mend.")
        elif npc == giver and errands.work_of(stay, npc) == task:
            stay.memory.question = None
            errands.offer(stay, npc)
        else:
            stay.say(
                npc, "One thing at a time." if npc == giver else f"That is {stay.called(giver)}'s affair."
            )
        return True
    for telling in tellings(stay):
        if about in (telling.story.subject, telling.npc) and telling.follow_lead(npc):
            return True
        if about == telling.story.subject and npc == telling.npc:
            telling.tell()
            return True
        if about == telling.story.subject and telling.chosen and npc in telling.chosen.remarks:
            stay.say(npc, telling.chosen.remarks[npc])
            return True
    return False


def _about_matter(stay: Stay, npc: str, key: str) -> None:
    matter, game = stay.lore.subjects[key], stay.game
    if npc == BANDLEADER and key in ("game", "here"):
        explain_game(stay)
    elif lines := matter.answers.get(npc) or matter.answers.get(ANYONE):
        times = game.affairs.tally(npc, f"told {key}")
        if matter.daily and times:
            stay.say(npc, "That is all for today. Ask me tomorrow.", "no_more")
        else:
            stay.say(npc, lines[(stay.memory.day if matter.daily else times) % len(lines)], "answer")
    elif key not in ("who", "here", "me", "errand", "neighbours", "mind", "advice", "again"):
        owner = next((telling.npc for telling in tellings(stay) if telling.story.subject == key), None)
        if owner:
            stay.say(npc, f"You would have to ask {stay.called(owner)} about that.")
        else:
            _confess_ignorance(stay, npc)
    elif key == "who":
        stay.say(npc, f"I am {game.scenario.people[npc].name}.")
    match key:
        case "here" if npc != BANDLEADER:
            place = stay.lore.places.get(game.room)
            stay.say(npc, f"You are {game.scenario.at(game.room)}. {place.said if place else ''}".strip())
        case "me":
            stay.say(npc, _REPUTATION[game.mood(npc)])
            game.emit(*(ev.Recalled(npc, deed.kind, None) for deed in game.affairs.grudges(npc)[-1:]))
        case "errand":
            if isinstance(work := errands.work_of(stay, npc), Task) and work.state == "open":
                stay.say(npc, work.errand.asking)
            errands.offer(stay, npc)
        case "again":
            stay.say(npc, stay.last_said.get(npc) or "I have not said anything yet.")
        case "neighbours":
            _about_neighbours(stay, npc)
        case "advice":
            _advise(stay, npc)
        case "mind":
            _about_topic(stay, npc, game.plot.roles[npc].care)


def _advise(stay: Stay, npc: str) -> None:
    game = stay.game
    wanting = [other for other in (npc, *game.plot.roles) if errands.work_of(stay, other)]
    if tasks := open_tasks(stay):
        task = min(tasks, key=lambda task: task.progress.due)
        stay.say(npc, f"Just now, I would see to {task.errand.name}.")
        stay.show(task.next_step())
    elif owed := next(filter(game.affairs.open_promise, game.affairs.promises), None):
        stay.say(npc, "Just now, I would keep the promise that you have made.")
        stay.show(f"{stay.called(owed)} is waiting. Type journal for what to do next.")
    elif npc in wanting:
        stay.say(npc, "I could use a hand myself.")
        stay.prompt(npc, Act("offer"))
    elif wanting:
        stay.say(npc, f"I hear that {stay.who_and_where(wanting[0])}, could use a hand.")
    else:
        stay.say(npc, "You have done all that today had in it. There will be more tomorrow.")


def _about_neighbours(stay: Stay, npc: str) -> None:
    scenario = stay.game.scenario
    others = [f"{one.called} {scenario.at(one.room)}" for key, one in scenario.people.items() if key != npc]
    stay.say(npc, f"You will find {listed(others)}.")


def _about_person(stay: Stay, npc: str, other: str) -> None:
    character = stay.lore.characters.get(npc)
    if stay.game.affairs.tally(npc, f"told {other}"):
        _describe(stay, npc, other)
    elif character and other in character.opinions:
        stay.say(npc, character.opinions[other])
        if other == stay.game.plot.reticent and stay.game.confides(npc):
            _describe(stay, npc, other)
    else:
        _give_directions(stay, npc, other)


def _describe(stay: Stay, npc: str, other: str) -> None:
    game, role = stay.game, stay.game.plot.roles[other]
    if game.confides(npc):
        game.emit(ev.Described(npc, other, role.care, role.sore))
    else:
        game.emit(ev.MadePoint(npc, "needs_amends" if stay.is_cold(npc) else "withheld"))


def _about_item(stay: Stay, npc: str, item: str) -> None:
    game = stay.game
    losers = [other for other, role in game.plot.roles.items() if role.lost == item]
    promise, looks = game.affairs.open_promise(npc), _looks(stay, item)
    if item == game.scenario.people[npc].keepsake:
        stay.say(npc, f"{looks} It is mine, but you may examine it, so long as it stays here.")
    elif promise and npc in losers and promise.item == item and item not in game.carried:
        _describe_lost_thing(stay, npc, item)
    elif promise and promise.item == item and item not in game.carried:
        errands.offer(stay, npc)
    elif npc in losers and not game.affairs.count(npc, "returned") and item in game.carried:
        stay.say(npc, "That is the very thing that I have lost.")
        stay.show(f"To hand it over: give {game.scenario.items[item].name} to {stay.called(npc).lower()}")
    elif npc in losers and errands.work_of(stay, npc) == "lost thing":
        if stay.memory.question:
            _describe_lost_thing(stay, npc, item)
        else:
            errands.offer(stay, npc)
    elif npc in losers and not game.affairs.count(npc, "returned"):
        stay.say(npc, "I have lost that, as it happens. But there is something else that comes first.")
        stay.prompt(npc, Act("offer"))
    elif item in game.carried:
        wanting = [other for other in losers if not game.affairs.count(other, "returned")]
        owner = next(iter(wanting), game.scenario.keepsakes.get(item))
        whose = f"I believe {stay.called(owner)} is missing it." if owner else "Nobody is missing it today."
        stay.say(npc, f"{looks} {whose}")
    elif stay.is_cold(npc):
        game.emit(ev.MadePoint(npc, "needs_amends"))
    elif item in game.lying_here and item not in game.scenario.keepsakes:
        stay.say(npc, "It is right here, and no property of mine. Look at it or take it, as you please.")
    elif any(game.plot.roles[other].finder == npc for other in losers) or item in game.lying_here:
        game.emit(ev.Located(npc, item, room := game.room_with(item)))
        seen = stay.lore.characters[ANYONE].seen
        is_at_home = room == game.scenario.items[item].room
        stay.say_more(npc, item, [seen[item]] if item in seen and is_at_home else [])
        if steps := steps_from(game.town, game.room).get(room or ""):
            stay.say(npc, f"Go {', then '.join(steps)}.")
    else:
        game.emit(ev.Reacted(npc, "ignorant"))
        finders = [game.plot.roles[other].finder for other in losers if item in game.affairs.wanted]
        if finders:
            stay.say(npc, f"Try {stay.who_and_where(finders[0])}.")


def _looks(stay: Stay, item: str) -> str:
    return stay.game.scenario.items[item].description.partition(". ")[0].rstrip(".") + "."


def _describe_lost_thing(stay: Stay, npc: str, item: str) -> None:
    stay.say(npc, _looks(stay, item))
    errands.tell_of_lost_thing(stay, npc, item)
    finder = stay.who_and_where(stay.game.plot.roles[npc].finder)
    stay.say(npc, f"Where it went I cannot think. Ask {finder}.")


def _about_topic(stay: Stay, npc: str, topic: str) -> None:
    game, role = stay.game, stay.game.plot.roles[npc]
    if game.scenario.topics[topic].secret:
        # Whoever has given offence already is not taken for innocent.
        if game.affairs.tally(npc, f"warned of {topic}") or game.affairs.grudges(npc):
            game.emit(ev.Reacted(npc, "alarmed"))
            game.commit(npc, "prying")
        else:
            stay.reply(npc, "secret")
    elif topic == role.sore:
        if game.affairs.tally(npc, f"warned of {topic}"):
            game.emit(ev.Reacted(npc, "stung"))
            game.shift(npc, "sore")
        else:
            stay.reply(npc, "sore")
            stay.show(f"{stay.called(npc)} is sore about {game.scenario.topics[topic].name} today.")
    elif topic in game.scenario.people[npc].topics:
        if topic == role.care and not game.affairs.count(npc, "care"):
            game.emit(ev.Reacted(npc, "delighted"))
            game.shift_once(npc, "care")
        game.emit(ev.Discussed(npc, topic))
    elif (character := stay.lore.characters.get(npc)) and topic in character.opinions:
        stay.say(npc, character.opinions[topic])
    else:
        game.emit(ev.Reacted(npc, "ignorant"))


def _give_directions(stay: Stay, npc: str, to: str) -> None:
    """`to` is a person or a room."""
    scenario, person = stay.game.scenario, stay.game.scenario.people.get(to)
    room = person.room if person else to
    steps = steps_from(stay.game.town, stay.game.room).get(room)
    if steps is None:
        stay.say(npc, "I know no way there.")
    elif not steps:
        stay.say(npc, f"{person.called} is right here." if person else "You are standing in it.")
    else:
        name = scenario.rooms[room].name.removeprefix("The ")
        where = f"{person.called} is {scenario.at(room)}:" if person else f"For the {name},"
        stay.say(npc, f"{where} go {', then '.join(steps)}.")
