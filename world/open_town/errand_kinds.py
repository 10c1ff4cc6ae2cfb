"""How each kind of errand plays, once it has been taken on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from middleham.speech import Act
from world.intrigue.affairs import DeedKind
from world.open_town import lore
from world.open_town.events import ErrandChanged, WorkedTogether
from world.open_town.memory import ErrandProgress, ErrandState
from world.open_town.stay import Stay

ErrandT = TypeVar("ErrandT", bound=lore.Errand, covariant=True)
# What each of these does to somebody's trust.
_PLEASED, _SLIGHTED, _LET_IN, _LET_DOWN, _TEAMWORK = 8, -8, 14, -3, 6


@dataclass
class Task(Generic[ErrandT]):
    """One of today's errands, for one player. `key` is also its subject's."""

    stay: Stay
    key: str
    errand: ErrandT

    @property
    def state(self) -> ErrandState | None:
        progress = self.stay.memory.errands.get(self.key)
        return progress.state if progress else None

    @property
    def progress(self) -> ErrandProgress:
        return self.stay.memory.errands.setdefault(self.key, ErrandProgress())

    def change(self, state: ErrandState, outcome: str = "", deed: DeedKind | None = None) -> None:
        game, giver = self.stay.game, self.errand.giver
        self.progress.state, self.progress.outcome = state, outcome
        game.emit(ErrandChanged(self.key, state))
        if deed:
            game.commit(giver, deed)
            if deed != "broken":
                # The errand has its own words for the giver to bring it up in.
                game.affairs.deeds[-1].aired.append(giver)
        if outcome:
            self.stay.show(f"{state.capitalize()}: {outcome}")

    def begin(self) -> None:
        """Follows the giver's taking the player's word."""

    def next_step(self) -> str:
        raise NotImplementedError

    def sources(self) -> Mapping[str, str]:
        """Each person or piece of scenery that has something to tell, and what."""
        return {}

    def unheard(self) -> Mapping[str, str]:
        return {source: text for source, text in self.sources().items() if source not in self.progress.found}

    def hear(self, source: str) -> None:
        text = self.unheard()[source]
        self.progress.found.append(source)
        if source in self.stay.game.scenario.people:
            self.stay.say(source, text)
        else:
            self.stay.show(text)

    def meet(self, npc: str) -> None:
        """The player has walked in on somebody, or has raised the errand with them."""

    def choices(self, npc: str) -> Mapping[str, lore.Named]:
        return {}

    def choose(self, npc: str, choice: str) -> None:
        raise NotImplementedError

    def work_at(self, spot: str, helpers: Sequence[str]) -> bool:
        """Whether using this scenery is part of the errand."""
        return False

    def run_out(self) -> None:
        called = self.stay.called(self.errand.giver)
        self.change("broken", f"You did not see to {self.errand.name} for {called} in time.", "broken")


class Message(Task[lore.Message]):
    """Is carried as it was sent, or not. The sender hears which."""

    def next_step(self) -> str:
        return f"Take it to {self.stay.who_and_where(self.errand.to)}, and choose how to put it."

    def meet(self, npc: str) -> None:
        if npc == self.errand.to:
            giver = self.stay.called(self.errand.giver)
            self.stay.say(npc, "You look as if you have been sent.")
            self.stay.show(f"You have {giver}'s message to give. How you put it is up to you.")

    def choices(self, npc: str) -> Mapping[str, lore.Named]:
        return self.errand.choices if npc == self.errand.to else {}

    def choose(self, npc: str, choice: str) -> None:
        stay, told = self.stay, self.errand.choices[choice]
        stay.say(npc, told.reply)
        stay.shift_trust(npc, _LET_IN if told.betrays else _PLEASED * told.pleases)
        stay.remark_later(self.errand.giver, told.after, of_a_lie=told.betrays)
        outcome = (
            f"You took {stay.called(self.errand.giver)}'s message, and told {stay.called(npc)} {told.name}."
        )
        self.change("done", outcome, None if told.betrays else "kept")


class Inquiry(Task[lore.Inquiry]):
    """No one clue settles it, and the answer is given once."""

    def next_step(self) -> str:
        # The thing to examine would give the answer away, so it is named only when nobody is left to ask.
        stay, scenario, unheard = self.stay, self.stay.game.scenario, self.unheard()
        people = [source for source in unheard if source in scenario.people]
        steps = [stay.how_to_consult(source, self.errand.name) for source in people or unheard]
        rooms = [at for source in unheard if (at := source.partition(".")[0]) in scenario.rooms]
        steps += [f"examine things {scenario.at(room)}" for room in rooms if people]
        report = f"your answer to {self.stay.who_and_where(self.errand.giver)}."
        return f"You could {'; or '.join(steps)}. Then take {report}" if steps else f"Take {report}"

    def sources(self) -> Mapping[str, str]:
        return self.errand.clues

    def meet(self, npc: str) -> None:
        if self.choices(npc):
            self.stay.say(npc, f"Have you got to the bottom of {self.errand.name}? Be sure before you say.")

    def choices(self, npc: str) -> Mapping[str, lore.Named]:
        return self.errand.choices if npc == self.errand.giver and self.progress.found else {}

    def choose(self, npc: str, choice: str) -> None:
        stay, finding = self.stay, self.errand.choices[choice]
        stay.say(npc, finding.reply)
        if finding.right:
            self.change(
                "done", f"You got to the bottom of {self.errand.name} for {stay.called(npc)}.", "kept"
            )
        else:
            stay.shift_trust(npc, _LET_DOWN)
            self.change("broken", f"You gave {stay.called(npc)} the wrong answer about {self.errand.name}.")


class Quarrel(Task[lore.Quarrel]):
    """Taking sides is open at once. The remedy takes a third party's insight, and a walk back."""

    def next_step(self) -> str:
        stay, errand = self.stay, self.errand
        if "remedy" in self.progress.found:
            return f"Take the good news to {stay.who_and_where(errand.giver)}."
        if source := next(iter(self.unheard()), None):
            step = stay.how_to_consult(source, errand.name)
            if source == errand.other:
                return f"Hear the other side: {step}."
            return f"There is more to it: {step}. To take sides now would leave the quarrel standing."
        return f"Put what you have learned to {stay.who_and_where(errand.other)}."

    def sources(self) -> Mapping[str, str]:
        errand = self.errand
        return {errand.other: errand.other_side, errand.insight.source: errand.insight.text}

    def meet(self, npc: str) -> None:
        stay, errand = self.stay, self.errand
        if npc == errand.giver and "remedy" in self.progress.found:
            stay.say(npc, errand.thanks)
            outcome = f"You made peace between {stay.called(npc)} and {stay.called(errand.other)}."
            self.change("done", outcome, "kept")
        elif self.choices(npc):
            stay.say(npc, f"Is this about {errand.name} again?", "later")
            if self.unheard():
                stay.show(self.next_step())

    def choices(self, npc: str) -> Mapping[str, lore.Named]:
        errand, found = self.errand, self.progress.found
        if npc != errand.other or npc not in found or "remedy" in found:
            return {}
        return {"blame": errand.blame} | ({"remedy": errand.remedy} if errand.insight.source in found else {})

    def choose(self, npc: str, choice: str) -> None:
        stay, errand = self.stay, self.errand
        if choice == "remedy":
            stay.say(npc, errand.remedy.reply)
            self.progress.found.append(choice)
            stay.shift_trust(npc, _PLEASED)
            stay.show(self.next_step())
        else:
            stay.say(npc, errand.blame.reply)
            stay.shift_trust(npc, _SLIGHTED)
            stay.shift_trust(errand.giver, _PLEASED)
            giver = stay.called(errand.giver)
            self.change(
                "broken", f"You took {giver}'s side against {stay.called(npc)}, and the quarrel stands."
            )


class Secret(Task[lore.Secret]):
    """Is kept by outlasting every plea, or the time. To give it away wins the pleader's trust."""

    def begin(self) -> None:
        self.stay.say(self.errand.giver, self.errand.secret)

    def next_step(self) -> str:
        curious = [self.stay.who_and_where(npc) for npc in self.errand.pleas if self._plea(npc)]
        return f"Show your face to {', and to '.join(curious)}. Give nothing away."

    def meet(self, npc: str) -> None:
        if plea := self._plea(npc):
            self.stay.say(npc, plea)

    def choices(self, npc: str) -> Mapping[str, lore.Named]:
        silence = self.stay.lore.errands.silence
        return {"silence": silence, "spill": self.errand.spill} if self._plea(npc) else {}

    def choose(self, npc: str, choice: str) -> None:
        stay, errand = self.stay, self.errand
        if choice == "spill":
            stay.say(npc, errand.spill.reply)
            stay.shift_trust(npc, _LET_IN)
            stay.remark_later(errand.giver, errand.betrayed, of_a_lie=True)
            self.change(
                "broken", f"You gave {stay.called(errand.giver)}'s secret away to {stay.called(npc)}."
            )
            return
        self.progress.found.append(npc)
        if plea := self._plea(npc):
            stay.say(npc, plea)
            stay.prompt(npc, *(Act("choose", f"{self.key}.{key}") for key in self.choices(npc)))
            return
        stay.reply(npc, "rebuffed")
        if any(map(self._plea, errand.pleas)):
            stay.show(self.next_step())
        else:
            self.run_out()

    def run_out(self) -> None:
        giver = self.errand.giver
        self.stay.remark_later(giver, self.errand.thanks)
        self.change("done", f"You kept {self.stay.called(giver)}'s secret.", "kept")

    def _plea(self, npc: str) -> str | None:
        return next(iter(self.errand.pleas.get(npc, [])[self.progress.found.count(npc) :]), None)


class Job(Task[lore.Job]):
    """Is done at once with another player standing by, who is thanked for it too."""

    def next_step(self) -> str:
        stay, errand = self.stay, self.errand
        work = stay.how_to_consult(errand.spot, "").replace("examine", "use", 1)
        if self.progress.found:
            return f"You have what you need: {work}."
        borrow = stay.how_to_consult(errand.tool.source, errand.name)
        return f"With another player beside you, {work}. Alone, first {borrow}."

    def sources(self) -> Mapping[str, str]:
        return {self.errand.tool.source: self.errand.tool.text}

    def work_at(self, spot: str, helpers: Sequence[str]) -> bool:
        stay, errand = self.stay, self.errand
        if spot != errand.spot:
            return False
        if not (helpers or self.progress.found):
            stay.show(f"{errand.too_much} {self.next_step()}")
            return True
        stay.show(f"{helpers[0]} lends a hand. {errand.together}" if helpers else errand.alone)
        if helpers:
            stay.shift_trust(errand.giver, _TEAMWORK)
            town = stay.game.town
            town.set_standing(
                errand.giver, helpers[0], town.standing(errand.giver, helpers[0]).shifted(_TEAMWORK, 0)
            )
            stay.game.emit(WorkedTogether(helpers[0], errand.giver, spot))
        stay.remark_later(errand.giver, errand.thanks)
        self.change("done", f"You saw to {errand.name} for {stay.called(errand.giver)}.", "kept")
        return True


_KINDS: Mapping[str, type] = {
    "message": Message,
    "inquiry": Inquiry,
    "quarrel": Quarrel,
    "secret": Secret,
    "job": Job,
}


def todays_tasks(stay: Stay) -> list[Task[lore.Errand]]:
    """One of each kind. Each kind's errands come round in their file's order."""
    tasks = []
    for kind, errands in stay.lore.errands.by_kind().items():
        if keys := list(errands):
            key = keys[(stay.first_deal + stay.memory.day) % len(keys)]
            tasks.append(_KINDS[kind](stay, f"{kind}.{key}", errands[key]))
    return tasks


def open_tasks(stay: Stay) -> list[Task[lore.Errand]]:
    return [task for task in todays_tasks(stay) if task.state == "open"] if stay.memory.errands else []
