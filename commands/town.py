"""The commands of the open town."""

import re
from collections.abc import Sequence
from functools import partial

from commands.addressing import speak
from commands.base import Command
from commands.listening import held_turns
from commands.turns import play_turns
from middleham.actions import LEAD_WORDS, Action
from runtime import presence, rounds
from runtime.player import Refusal
from runtime.restocking import MOST_STRAYS_TOGETHER
from world.classic.names import VERB_ALIASES
from world.classic.parsing import first_word, unquoted, whole_name
from world.intrigue.game import Game
from world.intrigue.names import items_named, people_named, rooms_named
from world.intrigue.parsing import WAYS, parse_line
from world.intrigue.wording import listed
from world.open_town.name_suggestions import completed
from world.open_town.visit import Visit
from world.town.events import Examined, Refused
from world.town.view import describe_inventory

_THING_PRONOUN = re.compile(r"(?i)(?:(?:at|up|down|in) )?(it|them|that)(?: up| down| back)?(?=$| to )")
_PERSON_PRONOUN = re.compile(r"\b(him|her|them)$|^(him|her|them)(?= (the|my|it|this)\b)", re.IGNORECASE)
_THE_ROOM = ("room", "here", "around", "area")
_LOOKING_ABOUT = re.compile(r"(?i)(about|round|around)( (me|myself|you|here|the (room|place|area)))?[.!]?")
_EVERYTHING = ("all", "everything", "all items")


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
    """Passes one action to the town's rules, and tells player and onlookers what came of it."""

    def action(self) -> Action:
        return parse_line(self.visit.game, f"{self.key} {self.args}")

    async def run(self) -> None:
        self.args = self._without_pronouns(self.args)
        action = self.action()
        if action.verb == "talk":
            # The parser knows a few figures of speech, such as "take back".
            await speak(self.player, self.raw_string.strip())
        elif action.verb not in ("look", "wait") and action.target in ("", *LEAD_WORDS - {"up"}):
            raise Refusal(self.visit.narrate([Refused("no_name", action.verb)]))
        else:
            self.play([action])

    def play(self, actions: Sequence[Action]) -> None:
        player, visit, first = self.player, self.visit, actions[0]
        others = presence.company(player, self.room) if first.verb in ("examine", "give", "use") else []
        # An account from before its name was refused must not stand in for one of the townsfolk.
        company = {
            name.lower(): name
            for name in others
            if not people_named(visit.game.scenario, name, visit.game.company)
        }
        if first.verb == "examine" and first.target in company:
            player.tell(f"{company[first.target]} is a visitor to Middleham, as you are.")
            return
        if first.verb == "examine" and first.target in ("me", "myself", "self", visit.player.lower()):
            carried = describe_inventory(visit.town, visit.player)
            player.tell(f"You are {visit.player}, a visitor to Middleham. {carried}")
            return
        if first.recipient not in company and not visit.names_scenery(first):
            actions = [completed(visit.game, action) for action in actions]
            if first.verb == "examine" and _names_the_room(visit.game, actions[0].target):
                actions = [Action("look")]
        turns = [partial(visit.play, action, None, company) for action in actions]
        events = play_turns(player, [*held_turns(player), *turns])
        missed = (isinstance(one, Refused) or one == Examined("nothing", first.target) for one in events)
        is_way = WAYS.get(first.target, first.target) in WAYS.values()
        if first.verb != "go" and first.target and not (is_way or any(missed)):
            player.conversation.thing = actions[-1].target

    def _without_pronouns(self, text: str) -> str:
        game, conversation = self.visit.game, self.player.conversation
        if found := _THING_PRONOUN.match(text):
            if not conversation.thing:
                raise Refusal(f"What is '{found[1]}'? Name it this once.")
            text = conversation.thing + text[found.end() :]
        if _PERSON_PRONOUN.search(text):
            company = game.company
            npc = company[0] if company and conversation.partner not in company else conversation.partner
            if person := game.scenario.people.get(npc):
                text = _PERSON_PRONOUN.sub(lambda _: person.called, text)
        return text


def _names_the_room(game: Game, name: str) -> bool:
    scenario, in_reach = game.scenario, game.lying_here + game.carried
    if items_named(scenario, name, in_reach) or people_named(scenario, name, game.company):
        return False
    return name in _THE_ROOM or rooms_named(scenario, name) == [game.room]


class Look(Verb):
    """
    look [NAME]
      See the room again, or look at a person, a thing or a direction.
    """

    key = "look"
    aliases = VERB_ALIASES[key]

    def action(self) -> Action:
        return Action("look") if _LOOKING_ABOUT.fullmatch(self.args.strip()) else super().action()


class Go(Verb):
    """
    go DIRECTION
      Take an exit. The direction alone will do, or its first letter: go north, north, n.
    """

    key = "go"
    aliases = (*VERB_ALIASES[key], "walk", *WAYS, *WAYS.values())

    def action(self) -> Action:
        """An exit that an admin built may have aliases of its own."""
        is_way = self.cmdname in WAYS or self.cmdname in WAYS.values()
        name = self.cmdname if is_way else self.args.lower()
        way = self.caller.choose_exit(name, WAYS.get(name)) or (is_way and name)
        return Action("go", way) if way else super().action()


class Examine(Verb):
    """
    examine NAME
      Look closely at a person, an item, or anything that the room's text names.
    """

    key = "examine"
    aliases = VERB_ALIASES[key]


class Take(Verb):
    """
    take ITEM
      Pick an item up. In a classic episode, write its whole name: take signet ring.
      take all leaves people's own things alone.
    """

    key = "take"
    aliases = VERB_ALIASES[key]

    async def run(self) -> None:
        self.args = re.sub(r"(?i)\s+up$", "", self.args)
        if whole_name(self.args) not in _EVERYTHING:
            await super().run()
            return
        game = self.visit.game
        scenario, lying = game.scenario, game.lying_here
        loose = [item for item in lying if item not in scenario.keepsakes]
        if loose:
            self.play([Action("take", item) for item in loose[:MOST_STRAYS_TOGETHER]])
        elif not lying:
            raise Refusal("Nothing lies here to take.")
        if rest := [f"the {scenario.items[item].name}" for item in loose[MOST_STRAYS_TOGETHER:]]:
            self.player.tell(f"That is an armful. You leave {listed(rest)}.")
        for item in (item for item in lying if item not in loose):
            owner = scenario.people[scenario.keepsakes[item]].called
            self.player.tell(f"You leave the {scenario.items[item].name}, which is {owner}'s.")


class Drop(Verb):
    """
    drop ITEM
      Put an item down, for anyone to take. drop all empties your hands.
    """

    key = "drop"

    async def run(self) -> None:
        if whole_name(self.args) not in _EVERYTHING:
            await super().run()
        elif carried := self.visit.game.carried:
            self.play([Action("drop", item) for item in carried])
        else:
            raise Refusal("You carry nothing.")


class Give(Verb):
    """
    give ITEM to NAME
      Make a gift to one of the townsfolk, or in the open town hand an item to another player.
    """

    key = "give"
    aliases = (*VERB_ALIASES[key], "return")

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


class Read(Verb):
    """
    read NAME
      Read an item, or any writing in the room.
    """

    key = "read"

    def action(self) -> Action:
        game = self.visit.game
        look = Action("examine", whole_name(self.args))
        if not look.target:
            raise Refusal("Read what? Name an item, or some writing in the room.")
        use = completed(game, Action("use", look.target))
        is_item = items_named(game.scenario, use.target, game.carried + game.lying_here)
        return use if is_item and not self.visit.names_scenery(look) else look


class Wait(Verb):
    """
    wait
      Let a turn go by.
    """

    key = "wait"
    aliases = ("z",)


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


class SayInEpisode(TownCommand):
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


class Exits(TownCommand):
    """
    exits
      List the ways out, and where those that you have taken lead.
    """

    key = "exits"

    async def run(self) -> None:
        game = self.visit.game
        ways = [
            f"{way} ({game.town.scene(room).name})" if room in game.affairs.visited else way
            for way, room in game.town.scene(game.room).exits.items()
        ]
        self.player.tell(f"Exits: {', '.join(ways)}" if ways else "You see no way out.")


class Score(TownCommand):
    """
    score
      See how the townsfolk whom you have met regard you.
    """

    key = "score"

    async def run(self) -> None:
        game = self.visit.game
        seen = {game.room, *game.affairs.visited}
        met = {npc: person for npc, person in game.scenario.people.items() if person.room in seen}
        lines = [f"  {person.called} {getattr(person.moods, game.mood(npc))}" for npc, person in met.items()]
        self.player.tell(
            "\n".join(["The open town keeps no score, only opinions. To play for one, type episode.", *lines])
        )


class Again(TownCommand):
    """
    again
      Repeat your last line.
    """

    key = "again"
    aliases = ("g",)

    async def run(self) -> None:
        line = self.player.conversation.line_to_repeat()
        if not line:
            raise Refusal("There is nothing to repeat yet.")
        self.session.execute_cmd(line)
