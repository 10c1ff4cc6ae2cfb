"""A line's words, mended and cut to the encoder's length, with the subjects that they name."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from agents.speech_judge.encoder import MOST_TOKENS, tokens_of
from agents.speech_judge.subjects import Index, Mention, index_of
from agents.speech_judge.words import FUNCTION_WORDS, Words, is_known, mended, spoken, stem
from middleham.speech import Context

# These bound the time that a line takes, however long it is.
_MOST_CHARACTERS, _MOST_MENDED, _MOST_SAID, _OPENING_TOKENS = 500, 4, 1200, 18


@dataclass(frozen=True, slots=True)
class Line:
    """`said` has the stems of the listener's last speech. If it `is_cut`, its middle went unread."""

    text: str
    words: Words
    mentions: list[Mention]
    context: Context
    index: Index
    said: frozenset[str]
    is_cut: bool
    is_mended: bool

    @property
    def mentioned(self) -> list[str]:
        return [key for key in self.context.mentioned if key in self.index.entries]


def parsed(text: str, context: Context, index: Index | None = None) -> Line:
    index, said, half = index or index_of(context), _stems_said(context.said), _MOST_CHARACTERS // 2
    is_long = len(text) > _MOST_CHARACTERS
    every = spoken(f"{text[:half]}. {text[-half:]}" if is_long else text)
    words = _ends(every)
    strange = [
        word
        for word in dict.fromkeys(words)
        if not (is_known(word) or word in index.spellings or stem(word) in said)
        and not any(word in index.entries[key].spellings for key in index.of_kind("secret"))
    ]
    mendings = {word: mended(word, index.spellings) for word in strange[:_MOST_MENDED]}
    plain = _ends(tuple(mendings.get(word, word) for word in words))
    is_cut = is_long or len(plain) < len(every)
    return Line(text, plain, index.mentions(plain), context, index, said, is_cut, plain != words)


def _ends(words: Words) -> Words:
    """A line's point is likeliest at its end, and its yes or no at its start."""
    sizes = [len(tokens_of(word)) for word in words]
    if sum(sizes) <= MOST_TOKENS:
        return words
    head = sum(total <= _OPENING_TOKENS for total in accumulate(sizes))
    tail = sum(total <= MOST_TOKENS - _OPENING_TOKENS for total in accumulate(reversed(sizes)))
    return words[:head] + words[len(words) - tail :]


@lru_cache(maxsize=256)
def _stems_said(said: str) -> frozenset[str]:
    return frozenset(stem(word) for word in spoken(said[-_MOST_SAID:]) if word not in FUNCTION_WORDS)
