"""One player's state in the open town: what every rule reads, and the few ways in which rules change it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from middleham.speech import Act
from world.intrigue.game import Game
from world.open_town.events import Noticed, Prompted, Spoke
from world.open_town.lore import Lore, Reply, scenery_name
from world.open_town.memory import Memory, Remark
from world.town.events import Event, StandingChanged

_REMARKS_KEPT = 16


@dataclass(slots=True)
class Stay:
    """`first_deal` is where in each kind's list of errands this player's first day begins.

    `heard` has the speeches that they have heard today, since they came in, and `last_said` each
    person's last.
    """

    game: Game
    memory: Memory
    lore: Lore
    first_deal: int
    heard: Set[Event] = frozenset()
    last_said: Mapping[str, str] = field(default_factory=dict)

    def called(self, npc: str) -> str:
        return self.game.scenario.people[npc].called

    def who_and_where(self, npc: str) -> str:
        return f"{self.called(npc)}, {self.game.scenario.at(self.game.scenario.people[npc].room)}"

    def how_to_consult(self, source: str, subject: str) -> str:
        """The step that gets a person's or some scenery's part in a matter, in lower case."""
        scenario, at = self.game.scenario, source.partition(".")[0]
        if source in scenario.people:
            return f"ask {self.called(at)} about {subject}, {scenario.at(scenario.people[at].room)}"
        room = scenario.people[at].room if at in scenario.people else at
        return f"examine the {scenery_name(source)}, {scenario.at(room)}"

    def trust(self, npc: str) -> int:
        return self.game.town.standing(npc, self.game.player).trust

    def is_cold(self, npc: str) -> bool:
        return self.game.mood(npc) in ("wary", "shut")

    def say(self, npc: str, text: str, occasion: str = "") -> None:
        self.game.emit(Spoke(npc, text, occasion))

    def reply(self, npc: str, reply: Reply, name: str = "") -> None:
        """`name` stands for NAME in the line."""
        lines = self.lore.replies(npc, reply)
        line = lines[(self.memory.day + self.game.affairs.tally(npc, f"said {reply}")) % len(lines)]
        self.say(npc, line.replace("NAME", name), reply)

    def say_more(self, npc: str, subject: str, lines: Sequence[str]) -> bool:
        """Says the next of these lines, and gives whether one was left today."""
        if self.game.affairs.count(npc, f"more of {subject}") >= len(lines):
            return False
        self.say(npc, lines[self.game.affairs.tally(npc, f"more of {subject}")], "answer")
        return True

    def show(self, text: str) -> None:
        self.game.emit(Noticed(text))

    def prompt(self, npc: str, *acts: Act) -> None:
        self.game.emit(Prompted(npc, acts))

    def shift_trust(self, npc: str, change: int) -> None:
        game = self.game
        before = game.town.standing(npc, game.player)
        if (after := before.shifted(change, 0)) != before:
            game.town.set_standing(npc, game.player, after)
            game.emit(StandingChanged(npc, before, after))

    def remark_later(self, npc: str, text: str, of_a_lie: bool = False) -> None:
        self.memory.remarks = [*self.memory.remarks[1 - _REMARKS_KEPT :], Remark(npc, text, of_a_lie)]

    def bring_up_remark(self, npc: str) -> None:
        """One at a meeting, so that no welcome is a speech."""
        remark = next((remark for remark in self.memory.remarks if remark.npc == npc), None)
        if remark and self.game.mood(npc) != "shut":
            self.memory.remarks.remove(remark)
            self.say(npc, remark.text, "charge" if remark.of_a_lie else "aside")
            if remark.of_a_lie:
                self.game.commit(npc, "lie")
                self.game.affairs.deeds[-1].aired.append(npc)
