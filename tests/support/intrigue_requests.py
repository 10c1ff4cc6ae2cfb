"""The requests of a whole intrigue episode, as a model that wanders and chats would be sent them."""

import random
from functools import cache

from scoring.episode import open_episode

from middleham.prompter import Prompter
from middleham.prompts import INTRIGUE_HISTORY_TURNS, INTRIGUE_PROMPT
from middleham.signals import Meaning
from tests.support.stub_model import move


@cache
def intrigue_requests(history=INTRIGUE_HISTORY_TURNS):
    game = open_episode({"rules": "intrigue", "objective": "gain_watch_trust", "seed": 1})
    prompter, dice = Prompter(INTRIGUE_PROMPT, history), random.Random(1)
    requests, text = [], game.opening()
    while not game.over:
        requests.append(prompter.request(text, view := game.view()))
        room = view["room"]
        reply = move("go", dice.choice(list(room["exits"])))
        if room["npcs"] and dice.random() < 0.6:
            reply = move("talk", room["npcs"][0], message=f"I walked {dice.randint(2, 99)} miles. What news?")
        action = game.read(prompter.move(reply, False).line)
        text = game.play(action, Meaning.plain("chat", None) if game.listener(action) else None)["text"]
    return requests
