"""XML from strangers: no entities are expanded, and nothing that it names is fetched."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from jazz.errors import CorpusError, UnsafeError, quoted

MOST_TAGS = 2_000_000
_LONGEST_DECLARATION = 200


def declared_encodings(data: bytes) -> list[str]:
    """The encoding that the file's XML declaration names, if it has one that does."""
    names: list[str | None] = []
    parser = expat.ParserCreate("ISO-8859-1")
    parser.XmlDeclHandler = lambda _version, name, _standalone: names.append(name)
    with suppress(expat.ExpatError):
        parser.Parse(data.lstrip()[:_LONGEST_DECLARATION])
    return [name for name in names if name]


def parse_xml(text: str) -> Element:
    if text.count("<") > MOST_TAGS:
        raise UnsafeError(f"it has more than the limit of {MOST_TAGS:,} XML tags")
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
    # XML forbids space before the declaration, but pasting adds it. Ctrl-Z ends old Windows files.
    body = text.lstrip()
    try:
        parser.Parse(body.rstrip("\x1a\0"), True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(body))
        raise CorpusError(
            f"line {line}: it is not well-formed XML ({expat.ErrorString(error.code)})"
        ) from error
    except UnicodeError as error:
        raise CorpusError("it is not in the encoding that it declares") from error
    return builder.close()


def _refuse_declaration(*_: object) -> None:
    raise UnsafeError("it declares XML entities or attributes of its own, which no score needs")


def text_of(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def number_of(element: Element, path: str) -> Fraction:
    """0 if it is absent."""
    text = text_of(element, path) or "0"
    number = _number(text)
    if number is None:
        raise CorpusError(f"<{path}> should be a number, not {quoted(text)}")
    return number


@lru_cache(maxsize=1024)
def _number(text: str) -> Fraction | None:
    # Fraction itself would take "1e999999999", and work on it for hours.
    return Fraction(text) if re.fullmatch(r"[+-]?[0-9]{1,9}(\.[0-9]{0,20})?", text) else None
