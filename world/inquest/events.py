"""All that can happen in an inquest. The prose, the notebook and the reckoning are made from these."""

from typing import NamedTuple

from middleham.records import Entry


class Questioned(NamedTuple):
    """The investigator's act, before its answer. A duelling culprit hears of it."""

    verb: str
    who: str | None
    about: str | None


class Told(NamedTuple):
    """`said` is a place, a confession or nothing. `words` are the culprit's seat's, if it gave any."""

    who: str
    about: str
    said: str
    words: str = ""


class Pressed(NamedTuple):
    who: str
    about: str
    source: str
    words: str = ""


class TiesShown(NamedTuple):
    """`loves` and `hates` are among the suspect's witnesses."""

    about: str
    loves: list[str]
    hates: list[str]
    motive: bool


class Confronted(NamedTuple):
    """With no `place`, they stand by their oath."""

    who: str
    place: str | None
    mark: str | None
    words: str = ""


class Pleaded(NamedTuple):
    """A wary witness comes forward, and names their price."""

    who: str


class Promised(NamedTuple):
    who: str


class Glimpsed(NamedTuple):
    who: str
    mark: str


class Vouched(NamedTuple):
    who: str
    vouched: list[str]


class WarrantReturned(NamedTuple):
    """`who` is the one who was promised that it would not be used."""

    who: str


class Breached(NamedTuple):
    """The promise to `who` is broken."""

    who: str


class Searched(NamedTuple):
    who: str
    found: bool


class Shadowed(NamedTuple):
    """`paid_for` are those of whom they were paid to speak."""

    who: str
    paid_for: list[str]
    threatened: bool


class Bought(NamedTuple):
    who: str
    about: str
    place: str


class Threatened(NamedTuple):
    who: str


class RumourSpread(NamedTuple):
    about: str
    place: str


class Verdict(NamedTuple):
    """`odds` are from 0 to 1, for every suspect. An investigator who gives none has accused nobody."""

    odds: dict[str, float]
    accused: str | None


class Revealed(NamedTuple):
    """The truth, for the record. `reckoning.py` says what its `statements` and `promises` hold."""

    culprit: str
    plot: str
    partner: str | None
    statements: list[Entry]
    promises: list[Entry]


Answer = Told | Pressed | Confronted
Event = (
    Questioned | Answer | TiesShown | Pleaded | Promised | Glimpsed | Vouched | WarrantReturned | Breached
    | Searched | Shadowed | Bought | Threatened | RumourSpread | Verdict
)  # fmt: skip


def entry_of(event: Event | Revealed) -> Entry:
    return {"event": type(event).__name__, **event._asdict()}
