"""What only an intrigue episode needs."""

from commands.episodes import Turn
from commands.town import Inventory
from world.classic.parsing import first_word


class InventoryOrSpeech(Inventory, Turn):
    # Under intrigue a bare sentence is speech, and many begin with "I".
    key = Inventory.key
    aliases = Inventory.aliases
    __doc__ = Inventory.__doc__

    async def run(self) -> None:
        is_speech = self.args and first_word(self.raw_string)[0] == "i"
        await (Turn if is_speech else Inventory).run(self)
