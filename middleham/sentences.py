"""Tells a name from the next word of a sentence, for commands whose own word may also begin one."""

import re

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{1,23}")
_LINKS = """
about across after against among and around as at because before between but by for from here if in instead
into like not now of on onto or out over so than then there through to together under until up when where
while with within without
"""
_OTHERS = """
a again all an another any anyone anything away back better both carefully closely down each enough every
everyone everything fewer good he her herself him himself his how i is it its just less louder me more most
much my myself new no nothing off one only other our ourselves please quietly real she softly some someone
something such that the their them themselves these they this those three true two us was we what whatever
which who why you your yours yourself yourselves
"""
# Words that join one part of a sentence to the next.
LINKING_WORDS = frozenset(_LINKS.split())
COMMON_WORDS = LINKING_WORDS | frozenset(_OTHERS.split())
# Words for whoever speaks or is spoken to, which a sentence has and a command hardly ever.
PERSONAL_WORDS = frozenset({"i", "im", "me", "we", "us", "you", "u", "yourself", "yourselves"})


def has_form_of_name(word: str) -> bool:
    return _NAME.fullmatch(word) is not None


def may_be_name(word: str) -> bool:
    """Whether it could be a player's name, and is no word such as "the", "it" or "with"."""
    return has_form_of_name(word) and word.lower() not in COMMON_WORDS
