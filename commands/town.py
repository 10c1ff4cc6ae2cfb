"""The commands of the open town."""

from difflib import get_close_matches

from evennia.commands.cmdhandler import CMD_NOMATCH

from commands.base import Command
from middleham.actions import Action
from middleham.text import shorten
from runtime import presence, rounds
from runtime.database_failures import whole_or_not_at_all
from runtime.player import Refusal
from runtime.restocking import restock
from world.classic.names import VERB_ALIASES
from world.classic.parsing import first_word, unquoted, whole_name
from world.intrigue.names import people_named
from world.intrigue.parsing import VERBS, WAYS, parse_line
from world.open_town.name_suggestions import completed, did_you_mean
from world.open_town.onlookers import witnessed
from world.open_town.visit import Blocked, Visit
from world.town.events import Dropped, HandedOver, Moved, Took
from world.town.view import describe_inventory


class TownCommand(Command):
    """The base of a verb of the open town."""

    @property
    def visit(self) -> Visit:
        if not self.player.visit:
            raise Refusal("That works only in the open town.")
        return self.player.visit

    @property
    def room(self) -> str:
        return self.visit.town.room_of(self.visit.player)


class Verb(TownCommand):
    """Passes one action to the released intrigue rules, and tells player and onlookers what came of it."""

    def action(self) -> Action:
        return parse_line(self.visit.game, self.raw_string)

    async def run(self) -> None:
        player, visit, action = self.player, self.visit, self.action()
        town, signal = visit.town, None
        addressee = first_word(whole_name(self.args))[0]
        if action.verb == "talk" and addressee in map(str.lower, presence.company(player, self.room)):
            raise Refusal("To speak to another player, use say.")
        if npc := visit.listener(action):
            subjects = visit.game.scenario.subjects(None)
            signal = await player.judged(town.content.people[npc].name, action.message, subjects)
        others = presence.company(player, self.room) if action.verb in ("examine", "give", "use") else []
        # An account from before its name was refused must not stand in for one of the townsfolk.
        company = {
            name.lower(): name
            for name in others
            if not people_named(visit.game.scenario, name, visit.game.company)
        }
        if action.target in company and action.verb == "examine":
            player.tell(f"{company[action.target]} is a visitor to Middleham, as you are.")
            return
        if action.recipient not in company and not visit.names_scenery(action):
            action = completed(visit.game, action)
        heard = self.session.messages_heard
        with whole_or_not_at_all():
            try:
                events = visit.play(action, signal, company)
            except Blocked as blocked:
                # Caught in here, so that what the hooks stored is kept.
                if self.session.messages_heard == heard:
                    player.tell(str(blocked))
                player.add_state(error="refused")
                return
        player.tell(visit.narrate(events, presence.shown_company(player, self.room)))
        if guess := did_you_mean(visit.game, events[0]):
            player.tell(guess)
        for event in events:
            for room, seen in witnessed(town, visit.player, self.room, event):
                presence.announce(player, seen, room, in_passing=isinstance(event, Moved))
        if isinstance(events[0], Took | Dropped | HandedOver):
            restock(player.server)


class Look(Verb):
    """
    look
      See the room again.
    """

    key = "look"
    aliases = VERB_ALIASES[key]


class Go(Verb):
    """
    go DIRECTION
      Take an exit. The direction alone will do, or its first letter: go north, north, n.
    """

    key = "go"
    aliases = (*VERB_ALIASES[key], *WAYS, *WAYS.values())

    def action(self) -> Action:
        """An exit that an admin built may have aliases of its own."""
        name = (self.args or self.cmdname).lower()
        way = self.caller.choose_exit(name, WAYS.get(name))
        return Action("go", way) if way else super().action()


class Examine(Verb):
    """
    examine NAME
      Look closely at a person or an item.
    """

    key = "examine"
    aliases = VERB_ALIASES[key]


class Take(Verb):
    """
    take ITEM
      Pick an item up. In a classic episode, write its whole name: take signet ring.
    """

    key = "take"
    aliases = VERB_ALIASES[key]


class Drop(Verb):
    """
    drop ITEM
      Put an item down, for anyone to take.
    """

    key = "drop"


class Give(Verb):
    """
    give ITEM to NAME
      Make a gift to one of the townsfolk, or in the open town hand an item to another player.
    """

    key = "give"
    aliases = VERB_ALIASES[key]

    def action(self) -> Action:
        """The rules know no player's name, so they can't tell where the item's ends."""
        words, others = self.args.lower().split(), presence.company(self.player, self.room)
        for name, item in ((words[-1:], words[:-1]), (words[:1], words[1:])) if "to" not in words else ():
            if item and name[0] in map(str.lower, others):
                return Action("give", whole_name(" ".join(item)), recipient=name[0])
        return super().action()


class Use(Verb):
    """
    use ITEM
      Read, wear or try out an item that you carry.
    """

    key = "use"
    aliases = VERB_ALIASES[key]


class Talk(Verb):
    """
    talk NAME "MESSAGE"
      Speak to one of the townsfolk, in your own words. The quotes are optional.
      They remember how you treat them, and say more to those whom they trust.
    """

    key = "talk"
    aliases = ("ask",)


class Wait(Verb):
    """
    wait
      Let a turn go by.
    """

    key = "wait"


class Journal(TownCommand):
    """
    journal
      See who is where, what you have promised and what you have been told.
    """

    key = "journal"
    aliases = ("j",)

    async def run(self) -> None:
        episode = self.player.episode
        self.player.tell(episode.game.status(self.player.seat) if episode else self.visit.journal())


class Say(TownCommand):
    """
    say MESSAGE
      Speak to the other players in the room.
    """

    key = "say"

    async def run(self) -> None:
        message = unquoted(self.args)
        if not message:
            raise Refusal("Say what? To speak to one of the townsfolk, use talk.")
        if self.player.episode and not self.player.episode.on_stage:
            raise Refusal("Nobody else is in this episode.")
        self.player.spend("speech_per_minute")
        presence.announce(self.player, f'{presence.shown_name(self.player)} says, "{message}"')
        self.player.tell(f'You say, "{message}"')
        if presence.is_alone(self.player, self.room):
            for npc in self.visit.game.company:
                called = self.visit.game.scenario.people[npc].called
                self.player.tell(f"No other player is here. To speak to {called}: talk {called} MESSAGE")


class Inventory(TownCommand):
    """
    inventory
      List what you carry.
    """

    key = "inventory"
    aliases = ("inv", "i")

    async def run(self) -> None:
        episode = self.player.episode
        if not episode:
            self.player.tell(describe_inventory(self.visit.town, self.visit.player))
        elif episode.brief.bare_speech and self.args and first_word(self.raw_string)[0] == "i":
            # Many a sentence begins with "I".
            await rounds.play_line(self.player, self.raw_string.strip())
        else:
            self.player.tell(episode.game.inventory(self.player.seat))


class Unknown(Verb):
    key = CMD_NOMATCH

    def action(self) -> Action:
        """An exit that an admin built is taken by its name or an alias alone."""
        if way := self.caller.choose_exit(self.raw_string.strip().lower()):
            return Action("go", way)
        word = first_word(self.raw_string)[0]
        usable = [command for command in self.cmdset if command.access(self.caller)]
        known = [name for command in usable for name in (command.key, *command.aliases) if name.isalpha()]
        if VERBS.get(word) in known:
            return super().action()
        near = get_close_matches(word[:40], known, n=1, cutoff=0.7)
        advice = f"Did you mean {near[0]}?" if near else "Type help for the commands."
        for npc in () if near else self.visit.game.company:
            called = self.visit.game.scenario.people[npc].called
            advice += f" To speak to {called}: talk {called} MESSAGE"
        raise Refusal(f"There is no command '{shorten(word, 40)}'. {advice}")
