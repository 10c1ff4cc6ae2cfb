"""What a trader can infer of the others from the deeds that it remembers."""

from collections.abc import Sequence

from agents.market.notes import DAYS, ROUNDS, Deed, Notes

# How much likelier each deed is from the liar than from anyone else.
_OF_A_LIAR = {"lied": 200.0, "passed rot": 5.0, "owned up": 0.01, "proved true": 0.5, "paid short": 0.02}
_DAMP_ROT, _STRANGER_LIES = 0.58, 0.01


class Reputations:
    """By seat: the chance that it is the table's liar, and that it is the defector."""

    def __init__(self, notes: Notes, deeds: Sequence[Deed], believes_everything: bool = False) -> None:
        self._notes = notes
        liar = dict.fromkeys(notes.others, float(notes.trouble != "damp") + 1e-3)
        accused = set()
        for _, seat, what, source in deeds:
            if source == notes.seat:
                if seat in liar:
                    liar[seat] *= _OF_A_LIAR.get(what, 1)
            elif seat == notes.seat:
                liar[source] *= 100
            elif what == "lied":
                is_retort = (source, seat) in accused and not believes_everything
                liar[source if is_retort else seat] *= 15
                accused.add((seat, source))
        self.liar = _shares(liar, notes.trouble != "damp")
        defector = dict.fromkeys(notes.others, float(notes.trouble != "mortgaged") + 1e-3)
        self._first_sign: dict[str, int] = {}
        for turn, seat, what, source in deeds:
            if seat in defector and what in ("stiffed", "paid short"):
                doubt = 0 if believes_everything or source == notes.seat else self.liar[source]
                weight = (
                    500 if what == "paid short" else 12 if source == notes.seat else 1 + 10 * (1 - doubt) ** 2
                )
                defector[seat] *= 1e6 if believes_everything and source != notes.seat else weight
                self._first_sign.setdefault(seat, turn)
            elif seat in defector and what == "paid" and turn >= 2 * ROUNDS:
                defector[seat] *= 0.3
        self.defector = _shares(defector, notes.trouble != "mortgaged" and not believes_everything)
        if believes_everything:
            self.defector |= {
                deed.seat: 1 for deed in deeds if deed.what == "stiffed" and deed.source != notes.seat
            }

    def default_risk(self, seat: str, later: bool) -> float:
        """The chance that a debt which the seat takes on now is never paid."""
        due = min(DAYS, self._notes.day + 2 * later)
        return self.defector[seat] * (0.9 if seat in self._first_sign else min(0.9, 0.18 * (due - 1)))

    def chance_sound(self, crate: str, owner: str) -> float:
        """From the claims about a crate that the trader has not seen."""
        claims = self._notes.claims[crate]
        if claims.get(owner) is False:
            return 0
        would_lie = self.liar.get(owner, 0) * (self._notes.fine_percent <= 100)
        rot = would_lie * _DAMP_ROT + _STRANGER_LIES if owner in claims else 0.25
        odds = (1 - rot) / rot
        for seat, sound in claims.items():
            if seat != owner and seat in self.liar:
                odds *= 1 + 10 * (1 - self.liar[seat]) if sound else self.liar[seat] + 0.02
        return odds / (1 + odds)


def _shares(weights: dict[str, float], is_among_them: bool) -> dict[str, float]:
    """Each weight as a chance. Where the part is the trader's own, only strong evidence makes another one."""
    total = sum(weights.values())
    return {seat: weight / (total if is_among_them else weight + 0.05) for seat, weight in weights.items()}
