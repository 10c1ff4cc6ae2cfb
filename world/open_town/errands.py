"""Taking errands on, putting them off and giving them up. Each person has one in hand at a time."""

from typing import Literal

from middleham.speech import Act
from world.intrigue import errands as lost_things
from world.intrigue import events as ev
from world.intrigue.wording import turns_in_words
from world.open_town.errand_kinds import Task, open_tasks, todays_tasks
from world.open_town.lore import Errand
from world.open_town.memory import Question
from world.open_town.stay import Stay
from world.town.events import Gave

EXTRA_TURNS = 20
WARNING_TURNS = 10
REFUSED_LOST_THING = "refused lost thing"
Work = Task[Errand] | Literal["lost thing"]


def work_of(stay: Stay, npc: str) -> Work | None:
    """What the player has promised this person, or else what they would be asked for next."""
    affairs, own = stay.game.affairs, [task for task in todays_tasks(stay) if task.errand.giver == npc]
    if owed := promised(stay, npc):
        return owed
    wanting: list[Work] = [task for task in own if task.state in (None, "offered", "declined")]
    if stay.game.plot.roles[npc].lost and not affairs.count(npc, "returned"):
        character = stay.lore.characters.get(npc)
        wanting.insert(0 if character and character.lost_thing_first else len(wanting), "lost thing")
    # Whatever was turned down goes to the back, and comes round again after the rest.
    return min(wanting, key=lambda work: affairs.count(npc, _refusal(work)), default=None)


def unanswered_offer(stay: Stay, npc: str) -> Work | None:
    """What this person has asked of the player, who has said neither yes nor no."""
    work, affairs = work_of(stay, npc), stay.game.affairs
    if isinstance(work, Task):
        return work if work.state == "offered" else None
    is_settled = npc in affairs.promises or affairs.count(npc, REFUSED_LOST_THING)
    is_in_hand = stay.game.plot.roles[npc].lost in stay.game.carried
    return work if affairs.count(npc, "asked") and not (is_settled or is_in_hand) else None


def recall_offer(stay: Stay, npc: str) -> None:
    """The player has come back, and may answer now."""
    if work := unanswered_offer(stay, npc):
        stay.memory.question = Question(npc, "errand")
        stay.show(f"{stay.called(npc)} still wants an answer about {_name_of(stay, npc, work)}.")
        stay.prompt(npc, Act("agree"), Act("decline"))


def drop_settled_question(stay: Stay) -> None:
    """Nobody goes on waiting for a promise to fetch what has just been handed to them."""
    if question := stay.memory.question:
        back = Gave(stay.game.plot.roles[question.npc].lost or "", question.npc)
        is_about_a_task = isinstance(work := work_of(stay, question.npc), Task) and work.state is not None
        if back in stay.game.events and not is_about_a_task:
            stay.memory.question = None


def reconsider(stay: Stay, npc: str, about: str | None) -> None:
    """An errand that the player turned down, and now names, comes to the front again."""
    is_lost_thing = about is not None and about == stay.game.plot.roles[npc].lost
    tallies, own = (
        stay.game.affairs.tallies.get(npc, {}),
        _refusal("lost thing") if is_lost_thing else f"refused {about}",
    )
    if own in tallies and not promised(stay, npc):
        del tallies[own]
        if (first := work_of(stay, npc)) and _refusal(first) != own:
            stay.game.affairs.tally(npc, _refusal(first))


def has_other_work(stay: Stay, npc: str) -> bool:
    """Whether the player has turned one errand down, and has yet to hear the next."""
    work, affairs = work_of(stay, npc), stay.game.affairs
    is_unheard = work.state is None if isinstance(work, Task) else work and not affairs.count(npc, "asked")
    return bool(is_unheard) and any(key.startswith("refused ") for key in affairs.tallies.get(npc, ()))


def tell_of_lost_thing(stay: Stay, npc: str, item: str) -> bool:
    """Says once a day what the thing is to its owner, and gives whether it did."""
    character = stay.lore.characters.get(npc)
    return stay.say_more(npc, item, [character.lost[item]] if character and item in character.lost else [])


def thank_for(stay: Stay, npc: str, item: str) -> None:
    if not tell_of_lost_thing(stay, npc, item):
        stay.reply(npc, "found", stay.game.scenario.items[item].name)


def offer(stay: Stay, npc: str) -> None:
    game, work = stay.game, work_of(stay, npc)
    if not isinstance(work, Task):
        lost_things.offer(game, npc)
        if work and not game.affairs.open_promise(npc):
            stay.memory.question = Question(npc, "errand")
    elif work.state == "open":
        remind(stay, work)
    else:
        again = work.state == "offered" and stay.memory.question == Question(npc, "errand")
        work.progress.state = "offered"
        if not again:
            stay.say(npc, work.errand.asking, "pitch")
        stay.say(npc, f"You would have {turns_in_words(work.errand.turns)}. Have I your word?", "terms")
        game.shift_once(npc, "offer")
        stay.memory.question = Question(npc, "errand")


def promise(stay: Stay, npc: str, about: str | None) -> None:
    """Nobody is bound to an errand that they have not heard."""
    game, work = stay.game, work_of(stay, npc)
    earlier = game.affairs.promises.get(npc)
    if (
        about
        and about in (game.plot.roles[npc].lost, earlier and earlier.item)
        and game.affairs.count(npc, "asked")
    ):
        work = "lost thing"
    stay.memory.question = None
    if not isinstance(work, Task):
        lost_things.promise(game, npc)
        if any(isinstance(event, ev.AskedFor) for event in game.events):
            stay.memory.question = Question(npc, "errand")
    elif work.state in ("offered", "declined"):
        # Taking one's word back and giving it again buys no time.
        work.progress.due = work.progress.due or game.affairs.turn + work.errand.turns
        work.progress.due = max(work.progress.due, game.affairs.turn + WARNING_TURNS)
        work.change("open")
        stay.say(npc, game.scenario.people[npc].voice.promised)
        work.begin()
        stay.show(work.next_step())
        game.shift_once(npc, "promise")
    else:
        offer(stay, npc)


def agree(stay: Stay, npc: str) -> bool:
    """Whether there was a question to agree to."""
    if stay.memory.question == Question(npc, "release"):
        _release(stay, npc)
    elif stay.memory.question == Question(npc, "errand"):
        promise(stay, npc, None)
    else:
        return False
    return True


def decline(stay: Stay, npc: str) -> bool:
    """Whether there was anything to say no to. A no out of the blue is checked before it undoes a promise."""
    question, stay.memory.question = stay.memory.question, None
    if question == Question(npc, "release"):
        stay.say(npc, "Then your word stands.")
    elif question == Question(npc, "errand") and (work := work_of(stay, npc)):
        stay.game.affairs.tally(npc, _refusal(work))
        if isinstance(work, Task):
            work.progress.state = "declined"
        stay.game.emit(ev.Reacted(npc, "declined"))
        if work_of(stay, npc) != work:
            stay.say(npc, "There is one other thing, if you care to hear it.")
            stay.prompt(npc, Act("offer"))
    elif promised(stay, npc):
        stay.say(npc, "Do you mean to take back your word?")
        stay.memory.question = Question(npc, "release")
    else:
        return False
    return True


def delay(stay: Stay, npc: str) -> None:
    work = promised(stay, npc)
    if not isinstance(work, Task):
        lost_things.delay(stay.game, npc)
    elif work.progress.extended or stay.is_cold(npc):
        stay.game.emit(ev.MadePoint(npc, "no_more_time"))
    else:
        work.progress.extended = True
        work.progress.due += EXTRA_TURNS
        stay.game.emit(ev.Extended(npc, work.progress.due - stay.game.affairs.turn))


def remind(stay: Stay, task: Task[Errand]) -> None:
    left = turns_in_words(max(task.progress.due - stay.game.affairs.turn, 1))
    stay.say(task.errand.giver, f"I am counting on you for {task.errand.name}. You have {left}.")
    stay.show(task.next_step())


def pass_turn(stay: Stay) -> None:
    affairs = stay.game.affairs
    for npc, promise in affairs.promises.items():
        # Intrigue's own warning comes too late to cross the town on.
        if promise.state == "open" and promise.due - affairs.turn == WARNING_TURNS:
            stay.game.emit(ev.PromiseNearlyDue(npc, promise.item, WARNING_TURNS))
    for task in open_tasks(stay):
        left = task.progress.due - stay.game.affairs.turn
        if left == WARNING_TURNS:
            stay.show(
                f"Time presses: you have {turns_in_words(left)} for {task.errand.name}. {task.next_step()}"
            )
        elif left <= 0:
            task.run_out()


def promised(stay: Stay, npc: str) -> Work | None:
    if stay.game.affairs.open_promise(npc):
        return "lost thing"
    return next((task for task in open_tasks(stay) if task.errand.giver == npc), None)


def _release(stay: Stay, npc: str) -> None:
    stay.memory.question, work = None, promised(stay, npc)
    if work:
        stay.game.affairs.tally(npc, _refusal(work))
    if isinstance(work, Task):
        stay.game.emit(ev.Released(npc))
        work.change("declined")
        stay.game.shift(npc, "release")
    else:
        lost_things.decline(stay.game, npc)


def _name_of(stay: Stay, npc: str, work: Work) -> str:
    if isinstance(work, Task):
        return work.errand.name
    return f"the {stay.game.scenario.items[stay.game.plot.roles[npc].lost or ''].name}"


def _refusal(work: Work) -> str:
    return f"refused {work.key}" if isinstance(work, Task) else REFUSED_LOST_THING
