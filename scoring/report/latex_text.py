"""Any text as LaTeX that pdflatex prints with no package, whichever font encoding the document has."""

import math
import re
import unicodedata

from middleham.text import one_line

_SYMBOLS = {
    **{char: f"\\{char}" for char in "#%&_{}"},
    # Braces keep a character from joining its neighbour, or from being an option of the `\\` before it.
    **{char: f"{{{char}}}" for char in "[]*'"},
    "\\": r"\textbackslash{}",
    "$": r"{\char36}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    "~": r"\~{}",
    "^": r"\^{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "/": r"\slash{}",
    "\N{NO-BREAK SPACE}": "~",
    "–": "{--}",
    "—": "{---}",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
    "…": r"\dots{}",
    **{
        char: f"\\{name}{{}}"
        for char, name in zip("ßæÆœŒøØłŁı", "ss ae AE oe OE o O l L i".split(), strict=True)  # noqa: SIM905
    },
    **{
        char: f"$\\{name}$"
        for char, name in zip("·×±≤≥≈→♭♯", "cdot times pm le ge approx to flat sharp".split(), strict=True)  # noqa: SIM905
    },
    "−": "$-$",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_GREEK = re.compile(r"GREEK SMALL LETTER (?!OMICRON)([A-Z]+)")
# Two hyphens would be a dash, and two commas a quotation mark.
_CHARACTER = re.compile(r"(?P<minus>(?<![^ (])-(?=\d))|(?P<doubled>[-,](?=[-,]))|[^a-zA-Z0-9 .,;:!?()+=@-]")


def escaped(text: str) -> str:
    """A character that LaTeX's own fonts lack is written as its code point, so that names stay distinct."""
    return _CHARACTER.sub(_command, unicodedata.normalize("NFC", one_line(text)))


def width(text: str) -> int:
    """About how many figures wide it is printed."""
    wide = sum(char in "%+-<>mw" or char.isupper() for char in text)
    return math.ceil(len(text) + wide / 2 + 9 * escaped(text).count("{[}U+"))


def _command(match: re.Match[str]) -> str:
    char = match.group()
    if match["minus"]:
        return "$-$"
    if match["doubled"]:
        return char + r"\kern0pt{}"
    if char in _SYMBOLS:
        return _SYMBOLS[char]
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    if "α" <= char <= "ω" and (greek := _GREEK.fullmatch(unicodedata.name(char))):
        return f"$\\{greek[1].lower().replace('lamda', 'lambda')}$"
    return f"{{[}}U+{ord(char):04X}{{]}}\\allowbreak{{}}"
