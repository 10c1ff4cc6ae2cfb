"""The rules of an inquest: what each act brings, and whose move it is."""

from middleham.records import Entry
from world.inquest import events
from world.inquest.case import CULPRIT, DUEL, INVESTIGATOR, NOTHING, SELF, THE_TOWN, Case, Statement
from world.inquest.content import CAST
from world.inquest.events import Answer, Event
from world.inquest.notebook import Cell, Notebook

PASS: Entry = {"verb": "pass"}
# The acts that cost no question.
FREE = ("search", "return", "verdict")
_NEEDS_AN_ANSWER = ("ask", "press", "confront")


class Inquiry:
    """`log` has every event, with the number of its round. `verdict` is set at the end.

    In a duel the culprit's seat speaks for every suspect, so that no wait or manner of speech shows which
    one it is. `pending` is then the answer as dealt, which only the culprit's own may depart from.
    """

    def __init__(self, case: Case) -> None:
        self.case, self.setup, self.truth = case, case.setup, case.truth
        self.is_duel = case.objective == DUEL
        self.notebook = Notebook(case.setup)
        self.questions_left, self.questions_asked = case.odds.questions, 0
        self.favours = case.odds.favours
        self.mover = CULPRIT if self.is_duel else INVESTIGATOR
        self.turns = {INVESTIGATOR: 0, CULPRIT: 0}
        self.log: list[tuple[int, Event]] = []
        self.verdict: events.Verdict | None = None
        self.pending: Answer | None = None
        # What the culprit has changed. `altered` takes the place of statements as they were dealt.
        self.altered: dict[Cell, Statement] = {}
        self.threatened: list[str] = []
        self.silent: list[str] = []
        self._round: list[Event] = []

    @property
    def has_warrant(self) -> bool:
        return self.notebook.has_warrant

    @property
    def owed_the_warrant(self) -> str | None:
        """The witness who has been promised that it won't be used, while it still could be."""
        if not self.has_warrant or "broken" in self.notebook.promises.values():
            return None
        return next(iter(self.broken_by({"verb": "search", "who": ""})), None)

    def statement(self, who: str, about: str) -> Statement:
        return self.altered.get((who, about)) or self.truth.suspects[about].statements[who]

    def can_be_promised(self, who: str) -> bool:
        """Whether what this wary witness wants left undone still is."""
        ward, notebook = self.setup.wary[who].ward, self.notebook
        return ward not in (*notebook.searched, *notebook.confronted) if ward else self.has_warrant

    def broken_by(self, action: Entry) -> list[str]:
        """The wary witnesses to whom this act would break a promise."""
        verb = action["verb"]
        target = accused_in(action["odds"]) if verb == "verdict" else action.get("who")
        return [
            who
            for who, terms in self.setup.wary.items()
            if self.notebook.promises.get(who) == "given"
            and (terms.ward == target and verb != "ties" if terms.ward else verb == "search")
        ]

    def play(self, action: Entry) -> list[Event]:
        self._round = []
        self.turns[self.mover] += 1
        if self.mover == CULPRIT:
            self._scheme(action)
        else:
            self._investigate(action)
        return self._round

    def _add(self, event: Event) -> None:
        self._round.append(event)
        self.log.append((sum(self.turns.values()), event))
        self.notebook.add(event)

    def _investigate(self, action: Entry) -> None:
        verb, who = action["verb"], action.get("who")
        broken = self.broken_by(action)
        if verb == "verdict" or (verb == "pass" and not self.questions_left):
            self._close(action.get("odds", []), broken)
            return
        self._add(events.Questioned(verb, who, action.get("about")))
        if verb not in FREE:
            self.questions_left -= 1
            self.questions_asked += 1
        if verb in _NEEDS_AN_ANSWER and self.is_duel and who in self.truth.suspects:
            self.pending = self._answer(action)
        elif verb in _NEEDS_AN_ANSWER:
            self._add(self._answer(action))
        elif verb == "promise":
            self._promise(action["who"])
        elif verb == "return":
            self._return_warrant()
        elif verb != "pass":
            self._add(self._finding(verb, action["who"]))
        for wary in broken:
            self._add(events.Breached(wary))
            self.questions_left = 0
        if not self.pending:
            self._let_the_wary_speak()
        if self.is_duel and (self.pending or (self.questions_left and verb not in FREE)):
            self.mover = CULPRIT

    def _let_the_wary_speak(self) -> None:
        for who, terms in self.setup.wary.items():
            is_due = self.questions_asked >= terms.after and who not in self.notebook.promises
            if is_due and self.questions_left and self.can_be_promised(who):
                self._add(events.Pleaded(who))

    def _promise(self, who: str) -> None:
        testimony = self.truth.testimony[who]
        self._add(events.Promised(who))
        self._add(
            events.Glimpsed(who, testimony.mark) if testimony.mark else events.Vouched(who, testimony.vouched)
        )

    def _return_warrant(self) -> None:
        """The rest of the testimony comes only now, so a breach has a price even after the last question."""
        if (who := self.owed_the_warrant) is None:
            raise ValueError("nobody is owed the warrant")
        self.questions_left = 0
        self._add(events.WarrantReturned(who))
        self._add(events.Vouched(who, self.truth.testimony[who].vouched))

    def _answer(self, action: Entry) -> Answer:
        who = action["who"]
        if action["verb"] == "confront":
            admission = self.truth.suspects[who].admission
            if admission is None or who in self.silent:
                return events.Confronted(who, None, None)
            return events.Confronted(who, admission.place, admission.mark)
        about = action["about"]
        statement = self.statement(who, about)
        if action["verb"] == "press":
            return events.Pressed(who, about, statement.source)
        return events.Told(who, about, NOTHING if who in self.silent else statement.said)

    def _finding(self, verb: str, who: str) -> Event:
        match verb:
            case "ties":
                suspect = self.truth.suspects[who]
                loves, hates = (
                    [key for key, told in suspect.statements.items() if told.tie == tie]
                    for tie in ("loves", "hates")
                )
                return events.TiesShown(who, loves, hates, suspect.motive)
            case "search":
                return events.Searched(who, who == self.truth.culprit)
            case "shadow":
                return self._shadowed(who)
        raise ValueError(f"there is no act '{verb}'")

    def _shadowed(self, who: str) -> events.Shadowed:
        paid_for = sorted(
            about for (key, about), told in self.altered.items() if (key, told.why) == (who, "bought")
        )
        self.silent = [key for key in self.silent if key != who]
        return events.Shadowed(who, paid_for, who in self.threatened)

    def _close(self, named: list[tuple[str, float]], broken: list[str]) -> None:
        for wary in broken:
            self._add(events.Breached(wary))
        self.verdict = events.Verdict(spread(named, self.setup.suspects), accused_in(named))
        self._add(self.verdict)

    def _scheme(self, action: Entry) -> None:
        """The answer comes first, so that nothing done on hearing a question changes its answer."""
        if answer := self.pending:
            self._add(self._as_given(answer, action))
            self._let_the_wary_speak()
        for act in action.get("acts", ()):
            self.favours -= 1
            match act["verb"]:
                case "buy":
                    self._alter(act["who"], act["about"], said=act["place"], source=SELF, why="bought")
                    self._add(events.Bought(act["who"], act["about"], act["place"]))
                case "threaten":
                    self.threatened.append(act["who"])
                    self.silent.append(act["who"])
                    self._add(events.Threatened(act["who"]))
                case "rumour":
                    self._spread_rumour(act["about"], act["place"])
                case verb:
                    raise ValueError(f"there is no act '{verb}'")
        self.mover, self.pending = INVESTIGATOR, None

    def _as_given(self, answer: Answer, action: Entry) -> Answer:
        claim = action.get("answer", {}) if answer.who == self.truth.culprit else {}
        return answer._replace(**claim, words=action.get("words", ""))

    def _alter(self, who: str, about: str, **changes: str) -> None:
        self.altered[who, about] = self.statement(who, about).model_copy(update=changes)

    def _spread_rumour(self, about: str, place: str) -> None:
        for who in self.setup.people[about].witnesses:
            told = self.statement(who, about)
            is_open = who != self.truth.culprit and self.notebook.said.get((who, about), NOTHING) == NOTHING
            is_gossip = CAST[who].nature == "gossip" and told.why in ("saw", "mistake")
            if is_open and (is_gossip or told.why in ("hearsay", "rumour")):
                self._alter(who, about, said=place, source=THE_TOWN, why="rumour")
        self._add(events.RumourSpread(about, place))


def accused_in(named: list[tuple[str, float]]) -> str | None:
    """Of equals, the first."""
    return max(named, key=lambda pair: pair[1])[0] if named else None


def spread(named: list[tuple[str, float]], suspects: list[str]) -> dict[str, float]:
    """Odds from 0 to 1. What the named leave of 100 is shared evenly by the rest."""
    given = dict(named)
    rest = max(0, 100 - sum(given.values())) / max(1, len(suspects) - len(given))
    return {key: round(given.get(key, rest) / 100, 6) for key in suspects}
