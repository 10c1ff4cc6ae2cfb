"""The commands about the connection and other players, as they are in an episode, where they spend no turn.

Each takes only its exact forms. Any other line that begins with its word is the rules' to read.
"""

from typing import TYPE_CHECKING

from commands import club, daily, display, social, tables, watching
from commands.base import Command
from middleham.sentences import may_be_name
from runtime import rounds
from runtime.player import Refusal
from world.classic.parsing import first_word

# Evennia gives every command class a key and aliases, which in a mixin would hide those of the real command.
if TYPE_CHECKING:
    _Mixin = Command
else:
    _Mixin = object


class _Free(_Mixin):
    # An episode's help is part of its released text.
    auto_help = False

    def is_exact(self, words: list[str]) -> bool:
        """`words` are those after the command's own, in lower case."""
        return not words

    def check_possible(self) -> None:
        """Raises a `Refusal` that says why it can't be done here."""

    async def run(self) -> None:
        if self.is_exact(self.args.lower().split()):
            self.check_possible()
            await super().run()
        else:
            await rounds.play_line(self.player, self.raw_string.strip())


class _AmongPlayers(_Free):
    def check_possible(self) -> None:
        episode = self.player.episode
        if episode and not episode.on_stage:
            raise Refusal(
                f"You can {self.key} only to players in the open town, who can't see or hear you in an "
                "episode. No turn was spent."
            )


class Who(_Free, social.Who):
    pass


class Emote(_AmongPlayers, social.Emote):
    def is_exact(self, words: list[str]) -> bool:
        """`pose nods` is an emote, where "Pose as a merchant" and "Me too" are speech."""
        if first_word(self.raw_string)[0] in ("emote", ":"):
            return True
        return bool(words) and may_be_name(words[0]) and words[0].endswith("s")


class Whisper(_AmongPlayers, social.Whisper):
    def is_exact(self, words: list[str]) -> bool:
        hearer = words[1:] if words[:1] == ["to"] else words
        return not words or (bool(hearer) and may_be_name(hearer[0].partition("=")[0]))


class Colour(_Free, display.Colour):
    def is_exact(self, words: list[str]) -> bool:
        return words in ([], ["on"], ["off"])


class ScreenReader(_Free, display.ScreenReader):
    def is_exact(self, words: list[str]) -> bool:
        return len(words) <= 1


class Width(_Free, display.Width):
    def is_exact(self, words: list[str]) -> bool:
        return words in ([], ["auto"], ["off"]) or (len(words) == 1 and words[0].isdigit())


class Watch(_Free, watching.Watch):
    def is_exact(self, words: list[str]) -> bool:
        """An episode's code may begin with a digit."""
        return words in ([], ["off"]) or (
            len(words) == 1 and (may_be_name(words[0]) or words[0][0].isdigit())
        )

    def check_possible(self) -> None:
        if self.args.lower() not in ("", "off", "stop"):
            raise Refusal("You can't watch an episode while you are in one. No turn was spent.")


class Table(_Free, tables.TableCommand):
    def is_exact(self, words: list[str]) -> bool:
        return words in ([], ["start"], ["leave"], ["wait"]) or words[0] in ("open", "join")

    def check_possible(self) -> None:
        if self.args.lower() != "wait":
            raise Refusal("This episode is for one player. For a table, finish it or type episode leave.")


class Leaderboard(_Free, club.Leaderboard):
    pass


class Daily(_Free, daily.Daily):
    def is_exact(self, words: list[str]) -> bool:
        return words in ([], ["again"], ["board"], ["board", "yesterday"])


class Guest(_Free, Command):
    key = "guest"

    def check_possible(self) -> None:
        raise Refusal("You can't come in as a guest during an episode. Finish it, or type episode leave.")


ALL = (Who, Emote, Whisper, Colour, ScreenReader, Width, Watch, Table, Leaderboard, Guest)
