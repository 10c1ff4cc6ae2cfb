"""What a game may show on the play page besides its panel: a grid, and a form for odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Tone = Literal["", "good", "warm", "bad"]


@dataclass(frozen=True)
class GridCell:
    """`text` is a few letters, and `marks` a few signs under them. Choosing the cell shows its `meaning`.

    `buttons` leads from a label to the line that it sends.
    """

    text: str
    meaning: str
    marks: str = ""
    tone: Tone = ""
    buttons: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Grid:
    """The first row and the first column are headings. `key` explains the letters and signs."""

    title: str
    rows: Sequence[Sequence[GridCell | None]]
    key: str


@dataclass(frozen=True)
class OddsForm:
    """Sliders that write a line such as `VERB Ann 70 Bob 20`, in percent."""

    title: str
    verb: str
    names: Sequence[str]
    advice: str
