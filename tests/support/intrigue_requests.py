"""The requests of a whole intrigue episode, as a model that wanders and chats would be sent them."""

import random
from functools import cache

from middleham.prompter import Prompter
from middleham.prompts import INTRIGUE_HISTORY_TURNS, INTRIGUE_PROMPT
from middleham.records import SOLO
from middleham.signals import Meaning
from tests.support.stub_model import move
from world.contract import Move
from world.registry import open_episode


@cache
def intrigue_requests(history=INTRIGUE_HISTORY_TURNS):
    game = open_episode({"rules": "intrigue", "objective": "gain_watch_trust", "seed": 1})
    prompter, dice = Prompter(INTRIGUE_PROMPT, history), random.Random(1)
    requests, text = [], game.opening(SOLO)
    while game.to_move():
        requests.append(prompter.request(text, view := game.view(SOLO)))
        room = view["room"]
        reply = move("go", dice.choice(list(room["exits"])))
        if room["npcs"] and dice.random() < 0.6:
            reply = move("talk", room["npcs"][0], message=f"I walked {dice.randint(2, 99)} miles. What news?")
        made = game.read(SOLO, prompter.move(reply, False).line)
        signal = Meaning.plain("chat", None) if game.speech(SOLO, made) else None
        text = game.step({SOLO: Move(made.action, signal)}).texts[SOLO]
    return requests
