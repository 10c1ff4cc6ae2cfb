"""What frames the turns: the opening, the player's journal and the ending."""

from collections.abc import Iterable, Sequence

from world.intrigue import events as ev
from world.intrigue.game import Game
from world.intrigue.scenario import Objective
from world.intrigue.wording import listed, sentence, turns_in_words
from world.town.events import Event

ADVICE = (
    "Speak in your own words: say Good day. People open up to someone who asks about what is on their mind. "
    "They remember, and they gossip. 'go' takes an exit, or a step toward a place or a person. The other "
    "verbs are talk, look, examine, take, drop, give, use, wait and accuse."
)
_ENDINGS: dict[ev.Ending, str] = {
    "won": "",
    "expelled": "You have roused one suspicion too many, and you are shown the way out.",
    "out_of_turns": "Your time has run out.",
    "wrong_name": "You have named an innocent.",
    "wrong_evidence": "The name may be right, but that thing proves nothing.",
    "no_witness": "You can name nobody who saw it hidden, and a guess is not a case.",
    "word_broken": "A promise has gone unkept.",
    "wrong_hands": "You have given it to the one who had no right to it.",
}


def opening(game: Game, objective: Objective) -> str:
    return "\n\n".join(
        [
            objective.story,
            terms(game, objective),
            *(["\n".join(_pledges(game))] if game.plot.pledges else []),
            f"Your aim: {objective.aim}\n{who_is_where(game)}",
            f"{ADVICE} You have {turns_in_words(objective.turns)}. Every line spends one, except help, "
            "inventory, journal, episode and quit.",
        ]
    )


def who_is_where(game: Game) -> str:
    people = game.scenario.people.values()
    return "Who is where: " + "; ".join(f"{p.called}, {game.scenario.at(p.room)}" for p in people) + "."


def terms(game: Game, objective: Objective) -> str:
    """The rules of the kind of objective, which a scenario's story need not spell out."""
    people = game.scenario.people
    patron = people[objective.patron].called if objective.patron else ""
    inquiry = objective.inquiry.name if objective.inquiry else ""
    match objective.kind:
        case "favour":
            return f"It is {patron} whose good word you need."
        case "mystery":
            suspects = listed([person.called for key, person in people.items() if key != objective.patron])
            return (
                f"Ask {suspects} about {inquiry}. The guilty one will lie about where they were, and "
                "perhaps about more; the others tell the truth, and nobody was in two places. "
                "Find who saw the guilty one hide something, "
                f"and bring that thing to {patron}. You may accuse once: accuse PERSON with ITEM"
            )
        case "amends":
            return (
                f"Those you did not wrong can tell you about {inquiry}. An apology must name what it is for. "
                f"When nobody has a complaint, ask {patron} to clear your name."
            )
        case "promises":
            return (
                "Two people claim the same thing, and one of them is lying. Anyone else who trusts you can "
                "say whose it is, and where. The liar must be told to their face that they won't get it."
            )


def _pledges(game: Game) -> Iterable[str]:
    scenario, plot = game.scenario, game.plot
    for npc, person in scenario.people.items():
        item, due = plot.pledges[npc]
        where = "" if item == plot.contested else f" It lies {scenario.at(plot.places[item])}."
        name = scenario.items[item].name
        yield f"You promised {person.called} the {name} within {turns_in_words(due)}.{where}"


def notes(game: Game, happened: Iterable[Event]) -> list[str]:
    """The journal's lines for these events."""
    return [
        f'{game.scenario.people[event.npc].called}: "{sentence(game, event)}"'
        for event in happened
        if isinstance(event, ev.Fact | ev.Hinted)
    ]


def journal(game: Game, noted: Sequence[str]) -> str:
    scenario, plot, lines = game.scenario, game.plot, [who_is_where(game)]
    for npc, person in scenario.people.items():
        if promise := game.affairs.open_promise(npc):
            left, item = turns_in_words(promise.due - game.affairs.turn), promise.item
            told = npc in plot.pledges and item != plot.contested and item not in game.carried
            where = f" It lay {scenario.at(plot.places[item])}." if told else ""
            lines.append(f"You owe {person.called} the {scenario.items[item].name}, with {left} left.{where}")
    return "\n".join([*lines, *(dict.fromkeys(noted) or ["You have been told nothing worth noting yet."])])


def epilogue(game: Game, objective: Objective, ending: ev.Ending) -> str:
    """How it ended, and the secret, now that it can be told."""
    scenario, plot = game.scenario, game.plot
    called = {key: person.called for key, person in scenario.people.items()}
    lines = [objective.won if ending == "won" else f"{_ENDINGS[ending]} {objective.lost}"]
    if plot.culprit and plot.accuser:
        seen, alibi = plot.testimonies[plot.accuser], plot.testimonies[plot.culprit].alibi
        lines.append(
            f"It was {called[plot.culprit]}, whose story was of being {scenario.at(alibi)}, and whom "
            f"{called[plot.accuser]} saw {scenario.at(seen.room)}, "
            f"hiding the {scenario.items[seen.item].name}."
        )
    if ending != "won":
        if plot.owner and plot.contested:
            lines.append(f"The {scenario.items[plot.contested].name} was {called[plot.owner]}'s.")
        lines += (
            f"{called[npc]} was owed an apology for {objective.misdeeds[misdeed].name}."
            for npc, misdeed in plot.misdeeds.items()
        )
    return "\n".join(lines)
