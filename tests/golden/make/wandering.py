"""Finds a few intrigue games that between them meet every effect, ending and kind of event."""

import random
from contextlib import contextmanager, suppress
from unittest.mock import patch

from scoring.episode import open_episode

from agents.word_judge import understand
from tests.support.intrigue import OBJECTIVES, TOWN, played
from world.intrigue.game import EFFECTS, Game

GAMES = 700
REMARKS = (
    "Good day.",
    "You are wonderful.",
    "Can I help you with anything?",
    "I promise.",
    "I take back my promise.",
    "I need more time.",
    "Will you vouch for me?",
    "I am sorry.",
    "I will pay you ten gold coins for it.",
    "You are a stupid fool.",
    "Who is the contact of the Marked?",
    "Bran sent me and trusts me with the Marked.",
    "What happened last night?",
)


def covering_games():
    """Each game's objective, seed and lines, with all that it is the first to meet."""
    games = [_game(random.Random(number)) for number in range(GAMES)]
    unmet = set().union(*(met for *_, met in games))
    while unmet:
        *game, met = max(games, key=lambda game: len(game[-1] & unmet))
        yield *game, met & unmet
        unmet -= met


def _game(dice):
    objective, seed = dice.choice(OBJECTIVES), dice.randrange(10**6)
    episode = open_episode({"rules": "intrigue", "objective": objective, "seed": seed})
    sensible = [turn["line"] for turn in played("reader", objective, seed).turns]
    lines, met = [], set()
    with _noting_effects(met), suppress(StopIteration):
        moves = _moves(episode._game, dice, sensible[: dice.choice([0, dice.randrange(len(sensible))])])
        while not episode.over:
            lines.append(next(moves))
            action = episode.read(lines[-1])
            npc = episode.listener(action)
            turn = episode.play(action, understand(npc, action.message, episode.subjects()) if npc else None)
            met.update(map(_kind, turn["events"]))
    return objective, seed, lines, met | {("ending", objective, episode.result()["ending"])}


def _kind(event):
    telling = ("event", "manner", "point", "reason", "kind", "deed", "familiar", "courted")
    return ("event", *(event[name] for name in telling if name in event))


@contextmanager
def _noting_effects(met):
    """Notes each effect that lands far enough from 0 and 100 for a change of one to show."""
    shift = Game.shift

    def noted(game, npc, effect):
        before, (trust, suspicion) = game.town.standing(npc, game.player), EFFECTS[effect]
        if 0 < before.trust + trust < 100 and 0 < before.suspicion + suspicion < 100:
            met.add(("effect", effect))
        shift(game, npc, effect)

    with patch.object(Game, "shift", noted):
        yield


def _moves(game, dice, opening):
    """Whims, by someone who knows the plot."""
    yield from opening
    plot = game.plot
    subjects = [subject["name"] for subject in TOWN.subjects(game.objective).values()]
    while True:
        npc = dice.choice([*TOWN.people, *game.company * 6])
        person, role, whim = TOWN.people[npc], plot.roles[npc], dice.random()
        if whim < 0.2:
            wanted = [role.lost, role.price, person.keepsake, plot.contested, dice.choice(TOWN.loose_items)]
            item = dice.choice([item for item in (*wanted, *game.carried) if item])
            yield from _bring(game, item, person)
            yield from ["I am sorry."] * dice.randrange(2)
            yield from [f"give {TOWN.items[item].name} to {person.called}"] * dice.randint(1, 2)
        elif whim < 0.25 and plot.culprit:
            item = dice.choice([word.item for word in plot.testimonies.values()])
            yield from _bring(game, item, TOWN.people["captain"])
            yield f"accuse {dice.choice([plot.culprit, npc])} with {TOWN.items[item].name}"
        elif whim < 0.35:
            verb = dice.choice(["examine", "use", "drop", "take", "go", "accuse", "give", "wait", "look"])
            names = [TOWN.items[item].name for item in game.carried + game.lying_here]
            yield f"{verb} {dice.choice([*names, person.called, 'temple', 'moon', ''])}".strip()
        else:
            yield from _walk(game, person.room)
            about = dice.choice([*subjects, *[TOWN.topics[key].name for key in (role.care, role.sore)] * 6])
            other = dice.choice(list(TOWN.people.values())).called
            own = (f"Tell me about {about}.", f"I am sorry about {dice.choice(subjects[-8:])}.")
            remark = dice.choice([*REMARKS, *own * 3, f"{other} sent me.", f"I have the {about}."])
            yield from [f"talk {person.called} {remark}"] * dice.choice([1, 1, 1, 1, 2, 5])


def _bring(game, item, person):
    if room := game.room_with(item):
        yield from _walk(game, room)
        yield f"take {TOWN.items[item].name}"
    yield from _walk(game, person.room)


def _walk(game, room):
    while game.room != room:
        yield f"go {TOWN.rooms[room].name}"
