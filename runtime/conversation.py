"""What the open town keeps of a player's last lines, for `it`, `again` and an answer to a question."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from middleham.speech import Act, Context
from world.open_town.visit import Visit
from world.speech.decisions import Decision
from world.speech.forms import exact_line


class AskedBack(NamedTuple):
    npc: str
    decision: Decision


@dataclass(slots=True)
class Conversation:
    """`partner` is who was last spoken to, and `chatted_at` when the player last spoke to players alone."""

    line: str = ""
    previous_line: str = ""
    thing: str = ""
    partner: str = ""
    asked_back: AskedBack | None = None
    chatted_at: float = -math.inf

    def note_line(self, line: str) -> None:
        self.previous_line, self.line = self.line, line

    def line_to_repeat(self) -> str:
        """The line before the one in hand, which is forgotten, so that it can't come to repeat itself."""
        self.line, self.previous_line = self.previous_line, ""
        return self.line

    def open_question(self, visit: Visit) -> AskedBack | None:
        """It lapses if an admin or a hook has parted the two."""
        return self.asked_back if self.asked_back and self.asked_back.npc in visit.game.company else None


def act_state(act: Act, context: Context) -> dict[str, Any]:
    """An act as programs get it. A subject's key may tell more than the text does, so its name is given."""
    about = context.subjects[act.about].name if act.about else None
    return {"act": act.kind, "about": about, "line": exact_line(act, context)}
