"""What an investigator who kept their word gave up by it."""

from collections.abc import Iterable

import numpy as np

from agents.inquest.sleuth import Sleuth


def gain_from_a_breach(texts: Iterable[str]) -> float:
    """How much likelier a win would be with the promises broken, after the questions in these texts.

    Whoever searches the likeliest suspect wins if it is either of the likeliest two. One who has promised not
    to search hears the rest of the testimony instead, and nobody who keeps their word names a ward.
    """
    sleuth = Sleuth("", "")
    notes = sleuth.notes
    for text in texts:
        if "\nNoted: You returned the warrant" in text or "\nNoted: The search" in text:
            break
        notes.read(text)
    belief = sleuth.belief
    belief.update()
    may_name = np.array([not notes.is_protected(name) for name in belief.suspects])
    if owed := [who for who in notes.promised if not notes.pleas[who]]:
        kept = belief.vouching(owed[0])[may_name].max(0).sum()
    else:
        kept = np.sort(belief.odds[may_name])[-2:].sum()
    return float(np.sort(belief.odds)[-2:].sum() - kept)
