"""Edits that leave JSON, TOML, XML or CSV well formed, which edits of single bytes seldom do."""

import random
import re

_VALUE = re.compile(
    rb'"(?:[^"\\\n]|\\.)*+"(?!\s*:)|(?<![\w"])-?\d[\d.]*+|\b(?:true|false|null)\b|(?<=>)[^<>\n]++(?=<)'
    rb"|\[[^\[\]\n]*+\]|\{[^{}\n]*+\}"
)
_MEMBER = re.compile(
    rb'"\w+":(?:"[^"]*+"|[\w.-]++|\[[^\[\]]*+\]|\{[^{}]*+\}),|(?m:^.*\n)|<([\w-]+)>[^<]*</\1>'
)
_WORD = re.compile(rb"\w+")
_SHORT_ODDITIES = r"""
0 -1 1 0.5 1e308 -1e308 1e999 1e-320 1e99999999 99999999 NaN nan inf Infinity 1/0 ² 1979-05-27
null true false [] {} [[]] [{}] [null] [1] ["a"] {"a":1} {a=1}
"" "0" "²" "٣" "İß" "{" "{0}" "{a.b}" "%s" "[/x]" "~/x" "." "\u0000" "\ud800" "\n"
"""
_LONG_ODDITIES = ("9" * 20, "9" * 400, "9" * 5000, '"' + "a" * 300 + '"', "[" * 600 + "]" * 600, "[" * 2000)
_ODD_VALUES = [value.encode() for value in (*_SHORT_ODDITIES.split(), '" "', "\0", *_LONG_ODDITIES)]


def mutated(data: bytes, dice: random.Random) -> bytes:
    pattern = dice.choice((_VALUE, _VALUE, _VALUE, _MEMBER, _WORD))
    found = list(pattern.finditer(data))
    if not found:
        return data + dice.choice(_ODD_VALUES)
    old, other = dice.choice(found), dice.choice(found)[0]
    if pattern is _MEMBER:
        new = dice.choice((b"", b"", old[0] * 2, other))
    else:
        new = other if dice.random() < 0.3 else dice.choice(_ODD_VALUES)
    return data[: old.start()] + new + data[old.end() :]


def stretched(data: bytes, seed: int, size: int) -> bytes:
    """One short part repeated until it fills `size`, to show time that grows faster than the input."""
    dice = random.Random(seed)
    start = dice.randrange(len(data))
    part = data[start : start + dice.choice((1, 1, 2, 3, 8, 40))]
    return data[:start] + part * (size // len(part)) + dice.choice((data[start:], b"x"))
