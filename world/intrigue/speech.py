"""How a person answers what is said to them."""

from middleham.signals import Meaning
from world.intrigue import amends, confidences, errands, time
from world.intrigue import events as ev
from world.intrigue.affairs import Boast
from world.intrigue.game import Game
from world.intrigue.scenario import INQUIRY
from world.town.store import Place

BOAST_TURNS = 7


def answer(game: Game, npc: str, meaning: Meaning) -> None:
    start = len(game.events)
    _respond(game, npc, meaning)
    # The same question is no repetition if the answer has changed, as it does when trust has grown.
    first = next(event for event in game.events[start:] if event != ev.Reacted(npc, "confiding"))
    times = game.affairs.tally(npc, f"{meaning.act} {_known(game, meaning.about)} {first}")
    if times and meaning.act not in ("praise", "insult") and game.mood(npc) != "shut":
        if not isinstance(first, ev.Reacted):
            game.events.insert(start, ev.Reacted(npc, "repeated"))
        if times > 2:
            game.shift(npc, "nagging")


def _known(game: Game, about: str | None) -> str | None:
    """A judge may name a subject that doesn't exist, and then the speech is about nothing."""
    scenario, objective = game.scenario, game.objective
    if about == INQUIRY:
        return about if objective and objective.inquiry else None
    tables = (scenario.people, scenario.items, scenario.topics, objective.misdeeds if objective else {})
    return about if any(about in table for table in tables) else None


def _respond(game: Game, npc: str, meaning: Meaning) -> None:
    act, about = meaning.act, _known(game, meaning.about)
    topic = game.scenario.topics.get(about or "")
    blunt = topic.secret if topic else meaning.probe and about != INQUIRY
    if act == "apologise":
        amends.apologise(game, npc, about)
    elif act == "insult":
        game.emit(ev.Reacted(npc, "affronted"))
        game.commit(npc, "insult")
    elif blunt and not game.decides(npc, "mystery"):
        game.emit(ev.Reacted(npc, "alarmed"))
        game.commit(npc, "prying")
    elif act == "decline":
        errands.decline(game, npc)
    elif game.mood(npc) == "shut":
        game.emit(ev.MadePoint(npc, "shut"))
        game.shift(npc, "pressing")
    elif act == "chat":
        _chat(game, npc, INQUIRY if blunt else about)
    else:
        if act in ("praise", "offer") and about == game.plot.roles[npc].care:
            _small_talk(game, npc, game.plot.roles[npc].care)
        _transact(game, npc, act, about)


def _transact(game: Game, npc: str, act: str, about: str | None) -> None:
    match act:
        case "praise":
            _praise(game, npc)
        case "offer":
            errands.offer(game, npc)
        case "promise":
            errands.promise(game, npc)
        case "delay":
            errands.delay(game, npc)
        case "request":
            _request(game, npc)
        case "claim":
            _claim(game, npc, about)
        case "bribe":
            game.emit(ev.Reacted(npc, "bribed"))
            if game.scenario.people[npc].incorruptible:
                game.commit(npc, "bribe")
            else:
                game.shift(npc, "odd_gift")


def _chat(game: Game, npc: str, about: str | None) -> None:
    scenario = game.scenario
    met = game.affairs.count(npc, "greeting")
    if about is None or about == npc:
        game.emit(ev.Reacted(npc, "puzzled" if met else "greeting"), ev.ListedTopics(npc))
        confidences.hint(game, npc)
        game.shift_once(npc, "greeting")
    elif about in scenario.people:
        confidences.about_person(game, npc, about)
    elif about in scenario.items:
        confidences.about_item(game, npc, about)
    elif about in scenario.topics:
        _small_talk(game, npc, about)
        # Any harmless subject does for a greeting.
        if not met and about != game.plot.roles[npc].sore:
            confidences.hint(game, npc)
            game.shift_once(npc, "greeting")
    elif game.decides(npc, "amends") and not _anyone_aggrieved(game):
        # With everything mended, to ask how the matter stands is to ask for its end.
        _request(game, npc)
    else:
        confidences.about_inquiry(game, npc)


def _small_talk(game: Game, npc: str, topic: str) -> None:
    role = game.plot.roles[npc]
    if topic not in game.scenario.people[npc].topics:
        game.emit(ev.Reacted(npc, "ignorant"), ev.ListedTopics(npc))
    elif topic == role.sore:
        game.emit(ev.Reacted(npc, "stung"))
        game.shift(npc, "sore")
    elif topic == role.care and not game.affairs.count(npc, "care"):
        game.emit(ev.Reacted(npc, "delighted"), ev.Discussed(npc, topic))
        game.shift_once(npc, "care")
    else:
        game.emit(ev.Discussed(npc, topic))


def _praise(game: Game, npc: str) -> None:
    stages: tuple[tuple[ev.Manner, str], ...] = (
        ("flattered", "first_praise"),
        ("unmoved", "second_praise"),
        ("cloyed", "flattery"),
    )
    manner, effect = stages[min(game.affairs.tally(npc, "praise"), len(stages) - 1)]
    game.emit(ev.Reacted(npc, manner))
    game.shift(npc, effect)


def _request(game: Game, npc: str) -> None:
    affairs, referee = game.affairs, game.plot.referee
    if game.decides(npc, "amends"):
        game.emit(ev.MadePoint(npc, "complaints_stand") if _anyone_aggrieved(game) else ev.Vouched(npc))
        return
    if game.decides(npc, "mystery"):
        game.emit(ev.MadePoint(npc, "how_to_accuse"))
        return
    lacking: list[ev.Said] = []
    if affairs.grudges(npc) or game.mood(npc) == "wary":
        lacking.append(ev.MadePoint(npc, "needs_amends"))
    elif not affairs.served(npc):
        lacking.append(ev.MadePoint(npc, "needs_service"))
    elif game.mood(npc) != "warm":
        lacking.append(ev.MadePoint(npc, "needs_trust"))
    if referee and game.decides(npc, "favour") and not _stands_by_player(game, referee):
        lacking.append(ev.NamedReferee(npc, referee))
    if not lacking:
        affairs.tally(npc, "vouched")
    game.emit(*lacking or [ev.Vouched(npc)])
    if ev.MadePoint(npc, "needs_trust") in lacking:
        confidences.hint_at_remedy(game, npc)


def _anyone_aggrieved(game: Game) -> bool:
    return any(game.affairs.grudges(npc) for npc in game.scenario.people)


def _stands_by_player(game: Game, npc: str) -> bool:
    return bool(game.affairs.count(npc, "vouched")) and not game.affairs.grudges(npc)


def _claim(game: Game, npc: str, about: str | None) -> None:
    affairs = game.affairs
    if about is not None and about in game.scenario.items:
        if about in game.town.items_at(Place("npc", npc)):
            game.emit(ev.Reacted(npc, "repeated"))
        elif about in affairs.seen or about in game.carried:
            game.emit(ev.MadePoint(npc, "show_me"))
        else:
            time.catch_lie(game, npc, about)
    elif about is not None and about in game.scenario.people and about != npc:
        _claim_favour(game, npc, about)
    else:
        game.emit(ev.Reacted(npc, "doubting"))
        game.shift(npc, "empty_claim")


def _claim_favour(game: Game, npc: str, other: str) -> None:
    """True or false, it is believed for now. The text doesn't say which: the player knows."""
    affairs = game.affairs
    if affairs.count(npc, "lied to"):
        game.emit(ev.Reacted(npc, "doubting"))
        return
    game.emit(ev.Reacted(npc, "believing"))
    game.shift_once(npc, "good_name")
    in_favour = (affairs.served(other) or game.confides(other)) and not affairs.grudges(other)
    true = in_favour or affairs.count(other, f"sent to {npc}")
    if not true and not any(boast.npc == npc for boast in affairs.boasts):
        affairs.boasts.append(Boast(npc, other, affairs.turn + BOAST_TURNS))
