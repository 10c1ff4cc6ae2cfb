"""The open town's commands for speech, and the one that takes every line that is no other command."""

import re
import time
from typing import Any

from evennia.commands.cmdhandler import CMD_NOMATCH

from commands import fours, habits, town
from commands.addressing import listener_here, say_to_townsfolk, speak
from commands.sentences import command_meant, is_sentence, is_written_as_prose, reads_as_speech
from middleham.actions import Action
from middleham.errors import MiddlehamError
from middleham.sentences import may_be_name
from middleham.text import folded_words, shorten
from runtime import presence
from runtime.player import Refusal
from world.classic.parsing import first_word, unquoted, whole_name
from world.intrigue.names import people_named
from world.speech.forms import FIRST_WORDS
from world.speech.questions import is_number

_FORM_VERBS = {"greet", "thank", "praise", "comfort", "promise", "apologise", "insult", "bribe", "accuse"}
# Another game's command, or a name and a password typed at the wrong prompt, which must reach no judge.
_CODE = re.compile(r"[@/+\\]|.*=|(?!.{200})(\S+ )?(?=\S{6})\S*([\d@#$%^&+~|\\<>]|[a-z][A-Z])(?=\S*$)")
_SPEECH_WORDS = ("hi", "hello", "hey", "bye", "goodbye", "thanks", "sorry", "ok", "okay", "never", "neither")


class Talk(town.TownCommand):
    """
    talk NAME MESSAGE
      Speak to one of the townsfolk in your own words. Where one is alone, just type the sentence.
      They remember how you treat them. If they are unsure what you mean they ask, and that costs nothing.
      The exact forms below are never misheard, and NAME may be left out where one person is there.
    ask NAME about SUBJECT; ask NAME where SUBJECT is; ask NAME to go on
    offer NAME help; yes; no; promise NAME [the ITEM]; tell NAME CHOICE
    ask NAME for more time; ask NAME for a good word; apologise to NAME [for SUBJECT]
    greet, thank, praise, comfort, insult, bribe or accuse NAME
      Also: bid NAME farewell; introduce myself to NAME; confide in NAME; joke with NAME; chat with NAME;
      order SUBJECT from NAME; tell NAME that PERSON sent me; tell NAME that I have ITEM.
    """

    key = "talk"
    aliases = ("ask", "tell", "speak")
    help_words = FIRST_WORDS | {"talking", "speech", "conversation"}

    async def run(self) -> None:
        player, scenario = self.player, self.visit.game.scenario
        name = first_word(whole_name(self.args))[0].rstrip(",:")
        may_be_player = may_be_name(name) and not people_named(scenario, name, scenario.people)
        visitors = player.server.visitors if may_be_player else {}
        other = next((one for one in visitors if one.lower() == name), None)
        is_here = other in presence.company(player, self.room) if other else False
        if not (is_here or (other and self.cmdname == "tell" and " " in self.args)):
            await speak(player, self.raw_string.strip())
        elif not is_here:
            raise Refusal(f"{other} is not in earshot. Type who to see where the players are.")
        elif self.cmdname == "tell":
            self.session.execute_cmd(f"whisper {self.args}")
        else:
            raise Refusal("To speak to another player, use say.")


class Topics(town.TownCommand):
    """
    topics [NAME]
      See what you know of that you could say to one of the townsfolk. It spends no turn.
    """

    key = "topics"

    async def run(self) -> None:
        self.player.tell(listener_here(self.player, self.args).topics())


class Say(town.TownCommand):
    """
    say MESSAGE
      Speak aloud, to the players and the townsfolk here. Among other players, name whom you mean, as in
      say Hale, any news? What is not said to one of the townsfolk by name then costs you nothing.
    """

    key = "say"

    async def run(self) -> None:
        player, message = self.player, unquoted(self.args)
        if not message:
            raise Refusal("Say what? For example: say Good day.")
        player.spend("speech_per_minute")
        player.tell(f'You say, "{message}"')
        try:
            is_answered = await say_to_townsfolk(player, message)
        except MiddlehamError:
            player.take_told()
            raise
        # Only now, since a line that can't be judged or stored is not said at all.
        presence.announce(player, f'{presence.shown_name(player)} says, "{message}"')
        if not is_answered:
            player.conversation.chatted_at = time.monotonic()


class Unknown(town.Verb):
    key = CMD_NOMATCH

    def takes_over(self, line: str, caller: Any) -> bool:
        word, rest = first_word(line)
        # To the band, d, e and g are notes.
        if word in ("d", "e", "g") and any(
            fours.is_answer(one.player, line) for one in caller.sessions.all()
        ):
            return True
        return is_sentence(line) and not caller.choose_exit(rest.lower())

    async def run(self) -> None:
        line = self.raw_string.strip()
        # An exit that an admin built is taken by its name or an alias alone.
        if way := self.caller.choose_exit(line.lower()):
            self.play([Action("go", way)])
        elif fours.is_answer(self.player, line):
            await fours.play_bars(self.player, line)
        elif is_number(line):
            await speak(self.player, line)
        elif not self._is_habit(line):
            self._check_is_speech(line)
            await speak(self.player, line)

    def _is_habit(self, line: str) -> bool:
        usual = habits.usual_line(line)
        is_prose = " " in line and (is_written_as_prose(line) or reads_as_speech(line))
        if is_prose and self.visit.game.company and not (usual or "").startswith(("say ", "emote ")):
            return False
        if usual and not is_sentence(usual):
            self.session.execute_cmd(usual)
            return True
        if text := habits.hint(line):
            raise Refusal(text)
        return False

    def _check_is_speech(self, line: str) -> None:
        """Refuses what is more likely a command, mistyped or unknown."""
        word, has_listener = first_word(line)[0], bool(self.visit.game.company)
        scenario = self.visit.game.scenario
        usable = [command for command in self.cmdset if command.access(self.caller)]
        known = {name for command in usable for name in (command.key, *command.aliases) if name.isalpha()}
        if word in known or word in FIRST_WORDS or word in _SPEECH_WORDS:
            return
        if people_named(scenario, word, scenario.people):
            return
        is_prose = is_written_as_prose(line) or reads_as_speech(line) or len(line.split()) > 3
        near = command_meant(line, known | _FORM_VERBS, may_be_speech=has_listener or is_prose)
        if near or _CODE.match(line) or not folded_words(line) or not (has_listener or is_prose):
            advice = f"Did you mean {near}?" if near else "Type help for the commands."
            raise Refusal(f"There is no command '{shorten(word, 40)}'. {advice}")
