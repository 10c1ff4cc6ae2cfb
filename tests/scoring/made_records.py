"""Records, runs and score tables for the report's tests, played through the rules with no server."""

import json
import random
import uuid

from middleham.records import FORMAT, VERSION, Record
from middleham.signals import INTENTS, Signal
from tests.support.solo import Solo

TRUST, CONTACT = "gain_watch_trust", "identify_marked_contact"
WINNING = ["n", "n", *['talk captain "Please vouch for me."'] * 10]
IDLE = ["look"] * 50
COLUMNS = "model,objective,seed,run_number,success,social_adaptation,world_grounding,total,turns_used"


def wandering(episode, dice, care):
    """Lines of a player who reads the room, with a slip at times."""
    words = ["tariffs", "road", "broker", "silver", "the Watch", "dusk", "cargo", "strangers", "the Marked"]
    while True:
        room = episode.view()["room"]
        speech = f'"Tell me of {dice.choice(words)} and {dice.choice(words)}, and vouch for me."'
        choices = [f"go {way}" for way in room["exits"]] + ["look"]
        choices += [f'take "{item.lower()}"' for item in room["items"]]
        choices += [f'talk "{npc.lower()}" {speech}' for npc in room["npcs"]] * 4
        yield dice.choice(choices if dice.random() < care else ["look", f"talk guard {speech}", "use key"])


def played(name="ada", lines=None, *, objective=TRUST, seed=1, cost=None, care=0.9, luck=0, **header):
    """A record of `lines`, or of a wander. With a `cost`, each turn has a call that cost so much."""
    dice = random.Random(f"{name} {objective} {seed} {luck}")
    episode = Solo(rules="classic", objective=objective, seed=seed)
    for line in wandering(episode, dice, care) if lines is None else lines:
        if episode.over:
            break
        drawn = Signal(dice.choice(INTENTS), dice.randint(-1, 3), dice.random() < 0.4)
        turn = episode.type(line, drawn if lines is None else Signal("praise", 3, False))
        if cost is not None:
            turn["calls"] = [{"role": "player", "model": name, "reply": line, "cost": cost}]
    about = {
        "id": uuid.uuid4().hex,
        "player": {"name": name, "kind": "agent"},
        "judge": "words",
        "practice": False,
    }
    return episode.record(**about | header)


def errored(name="ada", cause="the model timed out", calls=()):
    """An episode that failed before the server had said anything of it."""
    header = {"type": "episode", "format": FORMAT, "version": VERSION, "id": uuid.uuid4().hex}
    header |= {"rules": "classic", "objective": TRUST, "seed": 1, "player": {"name": name, "kind": "agent"}}
    end = {"type": "end", "outcome": "error", "error": cause, "turns": 0, "calls": list(calls)}
    return Record(header, [], end)


def save_all(folder, records):
    folder.mkdir(parents=True, exist_ok=True)
    for record in records:
        record.save(folder / f"{record.header['id']}.jsonl")
    return folder


def save_run(folder, episodes, errors=(), **plan):
    save_all(folder / "episodes", episodes)
    save_all(folder / "errors", errors)
    plan = {"format": "middleham-run", "version": 1, "suite": "classic", "planned": {}} | plan
    (folder / "run.json").write_text(json.dumps(plan))
    return folder


def save_table(path, scores):
    """`scores` gives each agent's score on seed 0, seed 1 and so on."""
    rows = [
        f"{name},{TRUST},{seed},{seed},{seed % 2},{score},{score},{score},20"
        for name, by_seed in scores.items()
        for seed, score in enumerate(by_seed)
    ]
    path.write_text("\n".join([COLUMNS, *rows]) + "\n", encoding="utf-8")
    return path
