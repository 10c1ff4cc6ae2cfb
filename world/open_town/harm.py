"""Whether an act would cost or bind a player, found by playing it on a copy of their state."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, cast

from middleham.speech import Act
from world.open_town.conversation import hear
from world.open_town.events import Chose, ErrandChanged
from world.open_town.memory import Memory
from world.open_town.stay import Stay
from world.town.events import StandingChanged
from world.town.store import Place, Standing, Store


class _Rehearsal:
    """A store that keeps changes of standing to itself, and moves nothing. Speech does no more to one."""

    def __init__(self, town: Store) -> None:
        self._town = town
        self._standings: dict[str, Standing] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._town, name)

    def move_item(self, item: str, to: Place) -> None:
        """What is handed over stays in the player's hands."""

    def standing(self, npc: str, player: str) -> Standing:
        return self._standings.get(npc) or self._town.standing(npc, player)

    def set_standing(self, npc: str, player: str, standing: Standing) -> None:
        self._standings[npc] = standing


def would_harm(stay: Stay, npc: str, act: Act, last_subject: str | None, earlier: Sequence[Act]) -> bool:
    """`earlier` are the acts before it in the same line."""
    if act.kind in ("insult", "bribe", "accuse"):
        return True
    memory = Memory.from_json(stay.memory.to_json())
    # What the person was going to bring up anyway is not the act's doing.
    memory.remarks = []
    game = replace(stay.game, town=cast(Store, _Rehearsal(stay.game.town)), affairs=memory.affairs, events=[])
    rehearsed, affairs = replace(stay, game=game, memory=memory), memory.affairs
    if earlier:
        hear(rehearsed, npc, earlier, last_subject)
        game.events.clear()
    boasts, promises = copy(affairs.boasts), _states(affairs.promises)
    hear(rehearsed, npc, [act], next((one.about for one in reversed(earlier) if one.about), last_subject))
    if affairs.boasts != boasts or _states(affairs.promises) != promises:
        return True
    for event in game.events:
        match event:
            case Chose() | ErrandChanged(state="open" | "declined" | "broken"):
                return True
            case StandingChanged(_, was, now) if now.trust < was.trust or now.suspicion > was.suspicion:
                return True
    return False


def _states(promises: dict[str, Any]) -> dict[str, str]:
    return {npc: promise.state for npc, promise in promises.items()}
