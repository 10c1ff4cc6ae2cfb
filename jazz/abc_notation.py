"""A phrase in ABC notation, from which the page draws its staff."""

from collections.abc import Sequence

from jazz.engraving import Figure
from jazz.phrases import Phrase

_SIGNS = {-2: "__", -1: "_", 0: "=", 1: "^", 2: "^^"}


def abc_bar(figures: Sequence[Figure], phrase: Phrase) -> str:
    """With a quarter note as the unit of length."""
    return "".join(_figure(figure, figures, phrase) for figure in figures).strip()


def _figure(figure: Figure, bar: Sequence[Figure], phrase: Phrase) -> str:
    text, tuplet = "", figure.tuplet
    if tuplet and figure.onset == tuplet.start:
        text += f"({tuplet.actual}:{tuplet.normal}:{sum(one.tuplet == tuplet for one in bar)}"
    if figure.change:
        symbol = phrase.symbol_of(figure.change.chord)
        text += '"{}"'.format(symbol.replace("b", "♭").replace("#", "♯"))
    if figure.pitch:
        letter, alter, octave = figure.pitch
        text += _SIGNS[alter] * figure.shows_accidental
        text += letter.lower() + "'" * (octave - 5) if octave > 4 else letter + "," * (4 - octave)
    else:
        text += "z"
    return text + str(figure.value) + "-" * figure.tied_on + " " * (not figure.beamed_on)
