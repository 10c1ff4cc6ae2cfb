"""The townsfolk's stories. Layers open with trust, leads and days, up to a choice and its ending."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from middleham.speech import Act
from world.intrigue import confidences
from world.open_town.events import LayerOpened, ToldOfDays
from world.open_town.lore import Lead, Story, StoryChoice
from world.open_town.memory import StoryProgress
from world.open_town.stay import Stay

Need = Literal["nothing", "lead", "amends", "trust", "days", "choice", "over"]
_TRUST_FOR_NEWS = 8
HOW_DAYS_PASS = (
    "Days here are not real ones. A day is about a hundred of your turns, and ends on a walk or a wait "
    "once no errand is open."
)


@dataclass
class Telling:
    """One person's story, as far as one player has it."""

    stay: Stay
    npc: str
    story: Story

    @property
    def progress(self) -> StoryProgress:
        return self.stay.memory.stories.get(self.npc) or StoryProgress()

    @property
    def name(self) -> str:
        return self.stay.lore.subjects[self.story.subject].name

    @property
    def chosen(self) -> StoryChoice | None:
        return self.story.choices.get(self.progress.choice)

    @property
    def lead(self) -> Lead | None:
        """The one that is still to be followed."""
        told = self.story.layers[: self.progress.layers]
        return told[-1].lead if told and not self.progress.followed_lead else None

    @property
    def has_news(self) -> bool:
        """Whether the player has followed a lead, and has yet to say what they found."""
        return self.progress.followed_lead and not self.progress.reported

    @property
    def days_to_wait(self) -> int:
        layer = next(iter(self.story.layers[self.progress.layers :]), None)
        return self.progress.day + (layer.days if layer else self.story.ending_days) - self.stay.memory.day

    def need(self) -> Need:
        """What stands between the player and the next part."""
        layer = next(iter(self.story.layers[self.progress.layers :]), None)
        if self.progress.ended and self.chosen:
            return "over"
        if self.lead:
            return "lead"
        if self.progress.layers and self.stay.is_cold(self.npc):
            return "amends"
        if layer and self.stay.trust(self.npc) < layer.trust:
            return "trust"
        if not layer and not self.chosen:
            return "choice"
        return "days" if self.days_to_wait > 0 else "nothing"

    def next_step(self) -> str:
        called, days = self.stay.called(self.npc), self.days_to_wait
        if self.has_news:
            return f"Take what you have learned to {self.stay.who_and_where(self.npc)}."
        lead = self.stay.how_to_consult(self.lead.source, self.name) if self.lead else ""
        return {
            "nothing": f"{called} has more to tell of {self.name}.",
            "lead": f"Next, {lead}.",
            "amends": f"{called} will say no more until you have made amends.",
            "trust": f"{called} would say more to a friend. An errand would help.",
            "days": "There will be more to hear " + ("tomorrow." if days == 1 else f"in {days} days."),
            "choice": f"{called} is waiting for your advice about {self.name}.",
            "over": "",
        }[self.need()]

    def tell(self) -> None:
        """The next part, or why it has to wait."""
        stay, npc = self.stay, self.npc
        told = self.story.layers[: self.progress.layers]
        reaction = told[-1].reaction if self.has_news else None
        if reaction:
            self.progress.reported = True
            stay.say(npc, reaction)
            stay.shift_trust(npc, _TRUST_FOR_NEWS)
        need = self.need()
        if need == "nothing":
            self._go_on()
        elif need == "over" and self.chosen:
            stay.say(npc, self.chosen.ending)
        elif need == "choice":
            stay.say(npc, told[-1].text)
        elif not reaction:
            self._put_off(need)
        if self.need() != "choice":
            self._show_step()
        if need == "amends":
            stay.prompt(npc, Act("apologise"))
        elif self.need() == "nothing":
            stay.prompt(npc, Act("ask", self.story.subject))

    def _put_off(self, need: Need) -> None:
        stay, npc, part = self.stay, self.npc, self.progress.layers
        more = self.story.layers[part - 1].more if part and need != "amends" else []
        if stay.say_more(npc, f"part {part}", more):
            return
        if need in ("trust", "amends"):
            stay.say(npc, stay.game.scenario.people[npc].voice.withheld)
            if need == "trust" and not stay.game.affairs.tally(npc, "hinted"):
                confidences.hint(stay.game, npc)
        else:
            stay.reply(npc, "later")

    def _show_step(self, before: str = "") -> None:
        stay = self.stay
        stay.show(before + self.next_step())
        if not stay.memory.knows_of_days and self.need() == "days":
            stay.memory.knows_of_days = True
            stay.show(HOW_DAYS_PASS)
            stay.game.emit(ToldOfDays())

    def follow_lead(self, source: str) -> bool:
        """Whether this person or scenery had something to add."""
        if not (lead := self.lead) or lead.source != source:
            return False
        self.progress.followed_lead, self.progress.reported = True, False
        if source in self.stay.game.scenario.people:
            self.stay.say(source, lead.text)
        else:
            self.stay.show(lead.text)
        self.stay.show(self.next_step())
        return True

    def choices(self, npc: str) -> Mapping[str, StoryChoice]:
        return self.story.choices if npc == self.npc and self.need() == "choice" else {}

    def choose(self, npc: str, choice: str) -> None:
        stay, chosen = self.stay, self.story.choices[choice]
        self.progress.choice, self.progress.day = choice, stay.memory.day
        stay.say(npc, chosen.reply)
        for other, change in chosen.trust.items():
            stay.shift_trust(other, change)
        for other, remark in chosen.remarks.items():
            stay.remark_later(other, remark)
        self._show_step("The town will remember this. ")

    def _go_on(self) -> None:
        stay = self.stay
        # A layer may end in a question of its own, and a yes to that must not take on an errand.
        stay.memory.question = None
        progress = stay.memory.stories.setdefault(self.npc, StoryProgress())
        if self.chosen and progress.layers >= len(self.story.layers):
            stay.say(self.npc, self.chosen.ending)
            progress.ended = True
        else:
            stay.say(self.npc, self.story.layers[progress.layers].text)
            progress.layers, progress.day, progress.followed_lead = (
                progress.layers + 1,
                stay.memory.day,
                False,
            )
        stay.game.emit(LayerOpened(self.npc, progress.layers + progress.ended))


def tellings(stay: Stay) -> list[Telling]:
    return [Telling(stay, npc, story) for npc, story in stay.lore.stories.items()]
