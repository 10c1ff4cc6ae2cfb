"""The reference trader's answer to each manner of haggling."""

from agents.market.haggling import REMARKS
from agents.market.notes import STALLS

# Everything that a house trader may say, with the manner that it gives away.
MANNER_OF = {
    wording.format(name=seat.title()): manner
    for manner, *wordings in REMARKS.values()
    for wording in wordings
    for seat in STALLS
    if manner
}


def distance(manner: str, is_last: bool, standing: float | None, probe: float, push: float) -> float:
    """How far from the other's price to put the next offer. `standing` is how far the trader's own now is.

    `probe` and `push` are for the offer before the last and the last, where the manner calls for no other.
    """
    if manner == "stands firm":
        return standing if standing and (is_last or standing <= 11) else 0 if is_last else 10
    if not is_last:
        return min(probe + 3 * bool(manner), standing - 1) if standing else probe + 3 * bool(manner)
    if standing is None:
        return {"splits": 2.5, "yields": 5}.get(manner, 0)
    by_manner = {"splits": 2.5, "yields": 5, "mirrors": 0.6 * standing - 0.5, "walks off": 8}
    return min(by_manner.get(manner, push), standing - 1)
