"""An inquest as the contract's `Episode`."""

from collections.abc import Mapping, Sequence

from middleham.records import SOLO, Entry, Seat
from middleham.speech import Reading
from world.contract import Deal, Episode, Hearing, Meant, Move, PanelRow, Round
from world.inquest import board, brief, culprit_board, free_speech, notebook_grid, prose, reckoning
from world.inquest.case import CULPRIT, INVESTIGATOR, case_of
from world.inquest.events import Questioned, entry_of
from world.inquest.inquiry import PASS, Inquiry
from world.inquest.moves import read_move
from world.inquest.schemes import read_scheme
from world.page_parts import Grid, OddsForm


class InquestEpisode(Episode):
    """`claims` is filled at the end, with all that the investigator was told."""

    setting = "a case"

    def __init__(self, deal: Deal) -> None:
        self.deal, self.inquiry = deal, Inquiry(case_of(deal))
        self.seats = (
            {INVESTIGATOR: INVESTIGATOR, CULPRIT: CULPRIT} if self.inquiry.is_duel else {INVESTIGATOR: SOLO}
        )
        self.claims: list[reckoning.Claim] = []
        self._story = ""

    def to_move(self) -> frozenset[Seat]:
        return frozenset(() if self.inquiry.verdict else [self.seats[self.inquiry.mover]])

    def read(self, seat: Seat, line: str) -> Move:
        return Move((read_scheme if seat == CULPRIT else read_move)(self.inquiry, line))

    def step(self, moves: Mapping[Seat, Move]) -> Round:
        inquiry, setup, [move] = self.inquiry, self.inquiry.setup, moves.values()
        events = inquiry.play(move.action or PASS)
        entries = list(map(entry_of, events))
        if inquiry.verdict:
            self.claims = reckoning.claims_heard(inquiry)
            self._story = reckoning.story(inquiry, self.claims)
            entries.append(entry_of(reckoning.revealed(inquiry, self.claims)))
            return Round(dict.fromkeys(self.seats.values(), "The verdict is given."), entries, self._story)
        lines = [line for event in events for line in prose.narrated(setup, event)]
        texts = {self.seats[INVESTIGATOR]: "\n".join(lines + [board.questions_left(inquiry)] * bool(lines))}
        if inquiry.is_duel:
            lines = [line for event in events for line in culprit_board.heard(setup, event)]
            texts[CULPRIT] = "\n".join(lines + culprit_board.prompt(inquiry))
        public = "".join(culprit_board.doing(event) for event in events if isinstance(event, Questioned))
        return Round(texts, entries, public)

    def view(self, seat: Seat) -> Entry:
        case = self.inquiry.case
        return {
            "rules": "inquest",
            "objective": case.objective,
            "level": case.level,
            "questions_left": self.inquiry.questions_left,
            **(culprit_board if seat == CULPRIT else board).view(self.inquiry),
        }

    def panel(self, seat: Seat) -> Mapping[str, Sequence[PanelRow]]:
        return (culprit_board.panel if seat == CULPRIT else board.panel)(self.inquiry)

    def grid(self, seat: Seat) -> Grid | None:
        return None if seat == CULPRIT else notebook_grid.grid(self.inquiry)

    def odds_form(self, seat: Seat) -> OddsForm | None:
        return None if seat == CULPRIT else notebook_grid.odds_form(self.inquiry)

    def hearing(self, seat: Seat, line: str) -> Hearing | None:
        return None if seat == CULPRIT else free_speech.hearing(self.inquiry, line)

    def meant(self, seat: Seat, line: str, readings: Sequence[Reading]) -> Meant:
        return free_speech.meant(self.inquiry, line, readings)

    def results(self) -> Mapping[Seat, Entry]:
        return {seat: reckoning.result(self.inquiry, role) for role, seat in self.seats.items()}

    def opening(self, seat: Seat) -> str:
        return (culprit_board.welcome if seat == CULPRIT else brief.welcome)(self.inquiry.case)

    def status(self, seat: Seat) -> str:
        return (culprit_board.status if seat == CULPRIT else board.status)(self.inquiry)

    def closing(self, seat: Seat) -> str:
        role = CULPRIT if seat == CULPRIT else INVESTIGATOR
        return f"{self._story}\n\n{reckoning.outcome(self.inquiry, role)}"

    def recap(self, seat: Seat, last_text: str) -> str:
        if seat == CULPRIT:
            return self.status(seat)
        return f"{brief.the_case(self.inquiry.case)}\n\n{self.status(seat)}"
