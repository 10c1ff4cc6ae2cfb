"""Conversations with a server: each line, its reply, and the episode's record."""

import json
import random
from itertools import product
from typing import get_args

import jazz
from tests.golden.bot import Bot, converse
from tests.golden.make.saving import save
from tests.golden.make.wandering import REMARKS, covering_games
from tests.support.intrigue import LIGHTHOUSE, OBJECTIVES, played
from tests.support.processes import middleham, serving
from world.classic.episode import AIMS
from world.intrigue.events import Ending
from world.intrigue.game import EFFECTS
from world.intrigue.loading import load_scenario

# Words that are verbs or commands elsewhere, or could become so.
WORDS = """\
read; read old map; who; say hello; say; table; table open market; table join one; offer; offer old map
pass; score; whisper hale hello; emote waves; daily; accept; reject; bid 3; buy ale; sell map; trade; vote
search; open gate; close gate; show map to hale; ask; ask hale about ale; tell hale hello; think; note this
notes; hint; undo; listen; watch; sit in; play C E G; horn Bb; chart; leaderboard; guest; colour on; width 40
connect a b; create a b; build; @dig cellar; home; pose nods; nick a b; drop old map; wait; z; accuse hale
up; down; u; leave; stand; ready; done; next; yes; no; status; lines; inquest; market; time; put map in well
wear scarf; eat; drink; follow hale; give; get; take all; look/here; 'hello; :nods; "Good day"; ¿qué tal?
|rred|n; i am new here; go tavern; walk north; return map; greet hale; x me; l; journal; j; map; inv"""
FREE = ("episode status", "inventory", "journal", "map", "episode", "i")
HELP = ("help", "help intrigue", "help talk", "help go", "help give", "help accuse", "help play", "help who")
CLASSIC_FREE = ("episode status", "inventory", "episode", "i")
JAZZ_FREE = ("episode status", "inventory", "chart", "look", "horn")
REFUSED = """\
episode status; episode leave; episode key; episode nonesuch; episode resume 0; episode start
episode start seed=1; episode start gain_watch_trust repair_name; episode start nonesuch
episode start gain_watch_trust rules=nonesuch; episode start repair_name rules=classic
episode start nothing rules=intrigue; episode start nothing rules=jazz; episode start next_notes rules=classic
episode start gain_watch_trust seed=x; episode start gain_watch_trust seed=1234567890123456789
episode start gain_watch_trust colour=red; episode start repair_name key=1; episode start next_notes key=C
episode start identify_marked_contact contact=captain; episode start repair_name contact=keeper
episode start identify_marked_contact rules=intrigue contact=captain; episode start next_notes contact=keeper
episode start next_notes task=1; episode start repair_name seed="""


def make(scratch):
    witnesses = {}
    with serving(scratch / "town") as town:
        scripts = dict([*_classic(scratch, town), *_intrigue(witnesses), *_jazz()])
        made = {name: _talk(town, *script) for name, script in scripts.items()}
        made["refusals"] = {"exchanges": converse(town.address, _split(REFUSED))[0], "record": None}
        on_stage = _sit_in(town)
    with serving(scratch / "lighthouse", "--scenario", LIGHTHOUSE) as town:
        made |= {name: _talk(town, *script) for name, script in _lighthouse()}
    ends = [json.loads(one["record"].splitlines()[-1]) for one in made.values() if one["record"]]
    assert {end.get("ending") for end in ends} == {None, *get_args(Ending)}
    assert witnesses.keys() == EFFECTS.keys(), EFFECTS.keys() - witnesses.keys()
    save("episodes", made)
    save("on-stage", on_stage)
    save("effects", {name: {"shift": shift, "record": witnesses[name]} for name, shift in EFFECTS.items()})


def _split(text):
    return text.replace("\n", "; ").split("; ")


def _talk(town, start, lines, free):
    """Free commands are typed at the start and now and then. An episode that outlasts its lines is left."""
    with Bot(town.address) as bot:
        exchanges = [bot.exchange(line) for line in (f"episode start {start}", *free)]
        assert "error" not in exchanges[0]["state"], exchanges[0]
        for number, line in enumerate((*lines, "episode leave"), 1):
            exchanges += map(bot.exchange, (*free[:4], line) if number % 9 == 0 else (line,))
            if "record" in bot.state:
                return {"exchanges": exchanges, "record": bot.state["record"]}
    raise AssertionError(f"no record came for {start}")


def _words(name, start, first, size, free):
    words = _split(WORDS)
    for at in range(0, len(words), size):
        yield f"{name}-{at // size + 1}", (start, [*first, *words[at : at + size]], free)


def _classic(scratch, town):
    for objective, (agent, seed) in product(AIMS, (("blind", 1), ("blind", 20260302), ("random", 3))):
        path = scratch / f"{objective}-{seed}.jsonl"
        options = ("--objective", objective, "--seed", seed, "--connect", town.address, "--out", path)
        middleham("agent", "--agent", agent, *options)
        *turns, end = map(json.loads, path.read_text().splitlines()[1:])
        start, lines = f"{objective} seed={seed}", [turn["line"] for turn in turns]
        yield f"classic-{objective}-{seed}-{end['outcome']}", (start, lines, CLASSIC_FREE)
    for objective, contact in zip(AIMS, ("merchant", "peasant"), strict=True):
        start = f"{objective} rules=classic seed=-4 contact={contact}"
        lines = [
            "",
            "take old map",
            "n",
            "w",
            "episode start repair_name",
            "episode resume 0",
            "talk hale hi",
        ]
        yield f"classic-{objective}-left", (start, [*lines, "quit"][: 7 + (contact == "peasant")], HELP)
    for seed in range(10, 22):
        yield f"classic-tour-{seed}", (f"{[*AIMS][seed % 2]} seed={seed}", _classic_tour(seed), ())
    yield from _words("classic-words", "gain_watch_trust seed=5", ("n", "w"), 45, ())


def _classic_tour(seed):
    """Handles what it finds, and says all kinds of things to whom it meets."""
    from scoring.episode import open_episode

    from agents.word_judge import label

    dice, game = (
        random.Random(seed),
        open_episode({"rules": "classic", "objective": "gain_watch_trust", "seed": seed}),
    )
    remarks = (*REMARKS, "Tell me or I will kill you.", "You stole it, thief!", "Take this as a gift.")
    while not game.over:
        room, carried = game.view()["room"], game.view()["inventory"]
        lines = [f"go {way}" for way in room["exits"]]
        lines += [f"{verb} {item}" for item in room["items"] for verb in ("take", "take", "examine")]
        lines += [f"use {item}" for item in carried[-1:]]
        for npc in room["npcs"]:
            lines += [f'talk {npc} "{remark}"' for remark in dice.sample(remarks, 10)]
            lines += [f"examine {npc}", *(f"give {item} to {npc}" for item in carried)]
        yield (line := dice.choice(lines))
        action = game.read(line)
        game.play(action, label(npc, action.message) if (npc := game.listener(action)) else None)


def _lines(agent, objective, seed, scenario=None):
    return [turn["line"] for turn in played(agent, objective, seed, scenario).turns]


def _intrigue(witnesses):
    for objective, seed in product(OBJECTIVES, (1, 20260302, 123456789012345678)):
        start = f"{objective} rules=intrigue seed={seed}"
        yield f"intrigue-{objective}-{seed}", (start, _lines("reader", objective, seed), FREE)
    for objective, seed, lines, met in covering_games():
        name = f"intrigue-{objective}-{seed}"
        witnesses |= {first[1]: name for first in met if first[0] == "effect"}
        yield name, (f"{objective} rules=intrigue seed={seed}", lines, FREE)
    start = "identify_marked_contact rules=intrigue seed=2 contact=peasant"
    yield "intrigue-left", (start, ["", "go hale", "go hale", "Good day.", "episode start repair_name"], HELP)
    start = "gain_watch_trust rules=intrigue seed=5"
    yield from _words("intrigue-words-alone", start, (), 60, ())
    # Each is said to Hale, whatever the last one did.
    words = _split(WORDS)
    for at in range(0, len(words), 20):
        lines = [line for word in words[at : at + 20] for line in ("go hale", word)]
        yield f"intrigue-words-heard-{at // 20 + 1}", (start, ["n", *lines], ())


def _lighthouse():
    scenario = load_scenario(LIGHTHOUSE)
    for objective, (agent, seed) in product(scenario.objectives, (("reader", 1), ("random", 2))):
        lines = _lines(agent, objective, seed, scenario)
        yield f"lighthouse-{objective}-{seed}", (f"{objective} seed={seed}", lines, (*FREE, "help"))


def _jazz():
    yield "jazz-at-once", ("next_notes seed=1", ["play C E G | F A C | G B D | C E G"], (*JAZZ_FREE, *HELP))
    slips = ["Cm7", "play", "H", "C | C | C | C | C", "up", "sit in", "horn F"]
    answers = ["bb,d,f,ab", "chart", "play A#4 B♭5 | rest", "episode status", "0 4 7"]
    yield "jazz-chord-by-chord", ("next_notes rules=jazz seed=2 key=3", [*slips, *answers], JAZZ_FREE)
    yield "jazz-horns", ("next_notes seed=3", ["horn Bb", "D F# A", "horn Eb", "A C# E | rest | 1 2"], ())
    yield "jazz-left", ("next_notes seed=4", ["C E G"], ())
    # The leaderboard is the town's own.
    words = [word for word in _split(WORDS) if word != "leaderboard"]
    yield "jazz-words", ("next_notes seed=5", [*words, "rest | rest | rest"], ())
    for seed in range(6, 14):
        dice = random.Random(seed)
        task = dice.choice(jazz.house_book().tasks).in_key(dice.randrange(12))
        yield f"jazz-near-miss-{seed}", (f"next_notes seed={seed}", [_near_miss(task)], ())


def _near_miss(task):
    """The soloist's own notes, but for the last chord."""
    return " | ".join([*(" ".join(map(str, sorted(one))) or "rest" for one in task.target_sets[:3]), "C D"])


def _sit_in(town):
    """The deal is random, so this can't be typed again."""
    with Bot(town.address) as bot:
        for line in ("create Sonny tenor-madness", "n", "w", "down", "horn Bb"):
            bot.type(line)
        exchanges = [bot.exchange(line) for line in ("sit in", "D F# A", "play E G | rest | 0 4 7")]
        return {"exchanges": exchanges, "record": bot.state["record"]}
