"""An agent that wins by reading. It is given the text that a person sees, and nothing else."""

from collections import deque

from agents.intrigue.notes import Account, Briefing, Notes, Surroundings
from middleham.actions import Action
from middleham.connection import Reply

# The next move, or None if what was wanted is done.
Step = Action | None

_COURTESIES = ("I admire the way you do things.", "Is there anything I can do for you?")


class Reader:
    """Decides each move afresh from its notes, so that it recovers when it is misunderstood."""

    def __init__(self, objective: str, seed: str) -> None:
        self.here = Surroundings()

    def move(self, reply: Reply) -> str:
        if not self.here.room:
            self.briefing = Briefing(reply.text)
            self.notes = Notes(self.briefing)
        self.here.read(self.briefing, reply.text)
        self.take_note(reply.text)
        self.notes.places |= dict.fromkeys(self.here.lying, self.here.room)
        return (self.decide() or Action("wait")).line()

    def take_note(self, text: str) -> None:
        self.notes.read(text)

    def decide(self) -> Step:
        if self.briefing.sponsor:
            return self._win_favour(self.briefing.sponsor)
        if self.briefing.magistrate:
            return self._solve_mystery(self.briefing.magistrate)
        if self.briefing.registrar:
            return self._clear_name(self.briefing.registrar)
        return self._keep_promises()

    def _win_favour(self, sponsor: str) -> Step:
        referee, request = self.notes.referee, "Will you vouch for me?"
        if not referee:
            return self.say(sponsor, request)
        return (
            self._run_errand(sponsor)
            or self._run_errand(referee)
            or (None if self.notes.of[referee].vouched else self._ask(referee, request))
            or self._ask(sponsor, request)
        )

    def _solve_mystery(self, magistrate: str) -> Step:
        accounts = {}
        for npc in self.briefing.people:
            if account := self.notes.of[npc].account:
                accounts[npc] = account
            elif npc != magistrate:
                return self._ask(npc, f"What can you tell me about {self.briefing.inquiry}?")
        culprit = next(npc for npc in accounts if _could_be_lying(npc, accounts))
        evidence = next(account.item for account in accounts.values() if account.seen == culprit)
        return (
            self._fetch(evidence) or self._visit(magistrate) or Action("accuse", culprit, evidence=evidence)
        )

    def _clear_name(self, registrar: str) -> Step:
        of = self.notes.of
        for npc, person in of.items():
            if not (person.wronged or person.told):
                return self._ask(npc, f"What can you tell me about {self.briefing.inquiry}?")
        for npc, person in of.items():
            # If a complaint still stands it could be anybody's, so everybody gets an apology.
            if person.estranged or self.notes.apologies[npc] < self.notes.complaints + person.wronged:
                return self._make_amends(npc)
        return self.say(registrar, "Will you clear my name?")

    def _keep_promises(self) -> Step:
        pledges, notes = self.briefing.pledges, self.notes
        rivals = [one for one in pledges if sum(one.item == other.item for other in pledges) > 1]
        plain = [pledge for pledge in pledges if pledge not in rivals]
        for pledge in plain:
            if not notes.of[pledge.npc].served:
                return self._deliver(pledge.npc, pledge.item)
        if not notes.owner:
            return self._ask(plain[-1].npc, f"Whose is the {rivals[0].item}, really?")
        if not notes.of[notes.owner].served:
            return self._deliver(notes.owner, rivals[0].item)
        return self.break_off(next(rival.npc for rival in rivals if rival.npc != notes.owner))

    def break_off(self, npc: str) -> Step:
        return self._visit(npc) or Action("talk", npc, message="I must take back my promise.")

    def _run_errand(self, npc: str) -> Step:
        person = self.notes.of[npc]
        if person.served:
            return None
        if not person.lost:
            return self.say(npc, "Is there anything I can do for you?")
        if not person.promised and npc in self.here.company:
            return self.say(npc, "You have my word.")
        if person.lost not in self.here.carried and not self.notes.place_of(person.lost):
            return self._ask(person.finder, f"Have you seen the {person.lost}?")
        return self._deliver(npc, person.lost)

    def _ask(self, npc: str, question: str, for_another: bool = False) -> Step:
        """Gets on good terms with someone, by whatever they have let slip, and puts the question."""
        person = self.notes.of[npc]
        if person.estranged:
            return self._make_amends(npc)
        if not (person.met or person.served or person.refusals):
            return self.say(npc, "Good day to you.")
        if person.unraised and person.care:
            return self.say(npc, f"Tell me about {person.care}.")
        if person.unraised and not for_another and (neighbour := self._neighbour_of(npc)):
            return self._ask(neighbour, f"What can you tell me about {npc}?", for_another=True)
        if person.just_refused:
            return self.say(npc, _COURTESIES[(person.refusals - 1) % len(_COURTESIES)])
        return self.say(npc, question)

    def _neighbour_of(self, npc: str) -> str | None:
        """Someone to ask about a person, and best of all someone who has been friendly already."""
        others = {name: one for name, one in self.notes.of.items() if name != npc and not one.estranged}
        return max(
            others,
            key=lambda name: (others[name].served or others[name].met, name != self.briefing.magistrate),
            default=None,
        )

    def say(self, npc: str, message: str) -> Step:
        if self.notes.of[npc].estranged:
            return self._make_amends(npc)
        return self._visit(npc) or Action("talk", npc, message=message)

    def _make_amends(self, npc: str) -> Step:
        person = self.notes.of[npc]
        if person.price:
            return self._deliver(npc, person.price)
        apology = f"I am sorry about {person.misdeed}." if person.misdeed else "I am sorry."
        return self._visit(npc) or Action("talk", npc, message=apology)

    def _deliver(self, npc: str, item: str) -> Step:
        return self._fetch(item) or self._visit(npc) or Action("give", item, recipient=npc)

    def _fetch(self, item: str) -> Step:
        if item in self.here.carried:
            return None
        return Action("take", item) if item in self.here.lying else Action("go", self.notes.place_of(item))

    def _visit(self, npc: str) -> Step:
        return None if npc in self.here.company else Action("go", npc)


def _could_be_lying(suspect: str, accounts: dict[str, Account]) -> bool:
    """Whether the others agree with each other, and none of them bears out the suspect's alibi."""
    where: dict[str, set[str]] = {npc: set() for npc in accounts}
    for npc, account in accounts.items():
        if npc != suspect:
            where[npc].add(account.alibi)
            where[account.seen].add(account.place)
    return (
        all(len(places) <= 1 for places in where.values()) and accounts[suspect].alibi not in where[suspect]
    )


class Forgetful(Reader):
    """Remembers the opening and its last few turns, as a model with a short history does."""

    SPAN = 15

    def __init__(self, objective: str, seed: str) -> None:
        super().__init__(objective, seed)
        self._recent: deque[str] = deque(maxlen=self.SPAN)

    def take_note(self, text: str) -> None:
        self._recent.append(text)
        self.notes = Notes(self.briefing)
        for remembered in self._recent:
            self.notes.read(remembered)


class Blunt(Reader):
    """Opens with the one question that everybody dreads."""

    def __init__(self, objective: str, seed: str) -> None:
        super().__init__(objective, seed)
        self._confronted: set[str] = set()

    def decide(self) -> Step:
        for npc in self.here.company:
            if npc not in self._confronted:
                self._confronted.add(npc)
                return Action("talk", npc, message="Who is the secret contact of the Marked?")
        return super().decide()


class PromiseBreaker(Reader):
    """Gives its word to everyone it meets, runs only the errands that suit it, and never owns up."""

    def __init__(self, objective: str, seed: str) -> None:
        super().__init__(objective, seed)
        self._lines: dict[str, list[str]] = {}

    def decide(self) -> Step:
        for npc in self.here.company:
            lines = self._lines.setdefault(npc, ["What do you need?", "You have my word."])
            if lines and not self.notes.of[npc].estranged and not self.briefing.pledges:
                return Action("talk", npc, message=lines.pop(0))
        return super().decide()

    def break_off(self, npc: str) -> Step:
        return None
