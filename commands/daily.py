"""The daily case."""

from commands.base import Command
from middleham.text import shorten
from runtime import daily_days, daily_play, daily_results, presence, seating
from runtime.player import Refusal


class Daily(Command):
    """
    daily
      Solve today's case: a new mystery of about fifteen minutes, the same for everyone in this town. An
      account's first try goes on the board, even if it is given up. Afterwards, this shows your result.
    daily board [yesterday]
      See how everyone did.
    daily again
      Play today's case once more, as practice.
    """

    key = "daily"

    async def run(self) -> None:
        player, words, day = self.player, " ".join(self.args.lower().split()), daily_days.today()
        if words in ("board", "board yesterday"):
            shown = day if words == "board" else daily_days.day_before(day)
            player.tell(
                daily_results.board_text(player.server, shown, presence.lasting_account(player) or "")
            )
            return
        if words not in ("", "again"):
            raise Refusal(f"There is no 'daily {shorten(words, 40)}'. Use daily, daily board or daily again.")
        seating.check_unseated(player)
        character = daily_results.character_of(player)
        tried = character and daily_results.settled_try(player.server, character, day)
        if tried and not tried.outcome:
            raise Refusal("Your try at today's case is not finished. Go back to it with episode resume KEY.")
        if tried and not words:
            daily_results.tell_result(player, day, tried)
            player.tell("To play it once more, as practice: daily again")
        elif character and not tried and words:
            raise Refusal("You have not played today's case yet. Type daily.")
        else:
            await daily_play.start(player, day)
            player.tell(f"\nThis is the daily case for {day}. {self._standing(bool(tried))}")

    def _standing(self, has_tried: bool) -> str:
        if has_tried:
            return "Only your first try counts."
        if presence.lasting_account(self.player):
            return "This try counts, and waits for you if your connection drops."
        return "You have no account, so this try won't go on the board."
