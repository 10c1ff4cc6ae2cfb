"""Intrigue episodes for tests, played with no server."""

from agents import word_judge
from agents.built_in import built_in_player
from middleham.actions import Action
from middleham.connection import Reply
from middleham.signals import Meaning
from tests.shared_data import CHECKOUT
from tests.support.solo import Solo
from world.intrigue.loading import middleham_scenario
from world.intrigue.playthrough import PLAYER, Playthrough
from world.intrigue.proof import generate
from world.intrigue.prose import narrate
from world.registry import rule_set
from world.town.store import Place

TOWN = middleham_scenario()
FAVOUR, MYSTERY, PROMISES, AMENDS = OBJECTIVES = tuple(TOWN.objectives)
LIGHTHOUSE = CHECKOUT / "examples" / "lighthouse"


class Stage:
    """An episode in which the test may put the player and the items where it likes."""

    def __init__(self, objective=FAVOUR, seed=1, plot=None):
        self.plot = plot or generate(TOWN, objective, seed).plot
        self.episode = Playthrough(TOWN, TOWN.objectives[objective], self.plot)
        self.game = self.episode.game

    def do(self, *parts, signal=None, **named):
        self.events = self.episode.play(Action(*parts, **named), signal)
        return narrate(self.game, self.events)

    def say(self, npc, act="chat", about=None):
        self.game.town.move_player(PLAYER, TOWN.people[npc].room)
        return self.do("talk", npc, signal=Meaning.plain(act, about))

    def hold(self, item):
        self.game.town.move_item(item, Place("player", PLAYER))

    def give(self, item, npc):
        self.hold(item)
        self.game.town.move_player(PLAYER, TOWN.people[npc].room)
        return self.do("give", item, npc)

    def walk_in(self, npc):
        """Arrives from next door, which is when people bring things up."""
        home = TOWN.people[npc].room
        self.game.town.move_player(PLAYER, next(k for k, r in TOWN.rooms.items() if home in r.exits.values()))
        return self.do("go", npc)

    def wait(self, turns):
        return "\n".join(self.do("wait") for _ in range(turns))

    def befriend(self, npc):
        self.say(npc, "chat", self.plot.roles[npc].care)
        self.say(npc, "praise")

    def standing(self, npc):
        return self.game.town.standing(npc, PLAYER)


def played(agent, objective, seed, scenario=None):
    """A built-in agent's record. The readers are given the text and no state."""
    own = scenario and scenario.model_dump(mode="json")
    game = Solo(rules="intrigue", objective=objective, seed=seed, scenario=own)
    player, text = built_in_player(rule_set("intrigue"), agent, objective, str(seed)), game.opening()
    reads = type(player).__module__.endswith("reader")
    while not game.over:
        text = game.type(player.move(Reply(text, {} if reads else {"episode": game.view()})))["text"]
    return game.record(judge=word_judge.NAME, player={"name": agent, "kind": "agent"})
