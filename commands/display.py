"""The map, and each player's choice of how text is shown."""

from commands.base import Command
from runtime import presence
from runtime.explored_rooms import explored
from runtime.player import Refusal

_WIDTHS = range(20, 501)


class Map(Command):
    """
    map
      See the places where you have been.
    """

    key = "map"

    async def run(self) -> None:
        rooms = explored(self.player)
        reported = self.session.protocol_flags.get("SCREENREADER")
        read_aloud = self.player.display.get("screenreader", reported)
        self.player.tell(rooms.in_words() if read_aloud else rooms.drawn())


class _Switch(Command):
    async def run(self) -> None:
        choice = self.args.lower()
        if choice not in ("on", "off"):
            raise Refusal(f"Type {self.key} on or {self.key} off.")
        presence.choose_display(self.player, {self.key: choice == "on"})
        self.player.tell(f"{self.key.capitalize()} is {choice}.")


class Colour(_Switch):
    """
    colour on|off
      Colour starts on if your client says that it is a terminal. An account remembers your choice.
    """

    key = "colour"
    aliases = ("color",)


class ScreenReader(_Switch):
    """
    screenreader on|off
      No colour, no breaks inside a paragraph, and the map in words.
    """

    key = "screenreader"


class Width(Command):
    """
    width COLUMNS|auto|off
      Wrap text at this width, at the width that your client reports, or not at all.
    """

    key = "width"

    async def run(self) -> None:
        choice = self.args.lower()
        widths: dict[str, int | None] = {"auto": None, "off": 0} | {str(width): width for width in _WIDTHS}
        if choice not in widths:
            raise Refusal(f"Give a width from {_WIDTHS[0]} to {_WIDTHS[-1]}, or auto, or off.")
        presence.choose_display(self.player, {"width": widths[choice]})
        self.player.tell(f"Width is {choice}.")
