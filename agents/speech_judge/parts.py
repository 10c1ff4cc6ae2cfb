"""A line's clauses, each with its words mended, the subjects that it names and the odds of each kind."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from agents.speech_judge import clauses, kinds
from agents.speech_judge.clauses import Clause
from agents.speech_judge.encoder import Encoding
from agents.speech_judge.recall import Recall, recall_of
from agents.speech_judge.subjects import FUNCTION_WORDS, Index, Mention, index_of
from agents.speech_judge.words import folded, is_known, mended, plain_words, stem
from middleham.speech import Context

# These bound the time that a line takes, however long it is.
_MOST_CLAUSES, _MOST_ENCODED, _MOST_WORDS, _MOST_MENDED, _MOST_SAID = 12, 6, 60, 6, 1200
ASKING = ("ask", "more", "locate")
_NEVER_A_QUESTION = (
    "remark",
    "confide",
    "introduce",
    "sympathise",
    "praise",
    "thank",
    "promise",
    "claim",
    "yes",
)
_CUED = ("greet", "farewell", "thank", "order", "offer", "request", "delay", "apologise", "introduce")
_AUXILIARIES = ("is", "was", "does", "did", "has", "can", "will", "would", "could")
_IN_TOWN = re.compile(r"\w \w+ (in|around|round) ((this|the|your) )?(town|here)$")
_INDIRECT = re.compile(
    r"\b((love|like|want|wish|dying|curious|keen) to (know|hear|ask|learn)|i (was |am )?wonder(ed|ing)? "
    r"(if|whether|wh\w+|how)|i am curious (about|wh\w+|how)|would (hear|know) (of|more|wh\w+|how))\b"
)
# As in "guild court which way", "and the eighth" and "think he is alive".
_CLIPPED = re.compile(
    r"^(\w+ ){1,3}(who|where|which way|how far)$|^and (the|your|his|her) \w+$"
    r"|^(think|reckon) (?!about|of|it over|so|not)\w+ \w"
)
_OF_ME = re.compile(r"\b(of|about|with|trust|like|remember|know)$")
_UNCUED = 0.04
_NEGATION = re.compile(r"\b(not|no|never|nobody|none|neither|nor|hardly|without|instead|rather than)\b")


@dataclass(frozen=True)
class Part:
    clause: Clause
    mentions: list[Mention]
    is_mended: bool
    people: frozenset[int]

    @cached_property
    def encoding(self) -> Encoding:
        return kinds.encoded(self.clause)

    @cached_property
    def set_kind(self) -> str | None:
        """The kind of a training line that this is word for word."""
        return kinds.shipped().phrases.get(kinds.phrase(self.clause))

    @cached_property
    def odds(self) -> kinds.Odds:
        model = kinds.shipped()
        if self.set_kind:
            return {kind: float(kind == self.set_kind) for kind in model.kinds}
        odds = kinds.odds_of(self.clause, self.encoding, self.people)
        if self.clause.is_question:
            odds |= {kind: odds[kind] / 4 for kind in _NEVER_A_QUESTION}
        odds |= {kind: odds[kind] * _UNCUED for kind in _CUED if not self.is_cued(kind)}
        if not self.is_cued("locate"):
            odds |= {"ask": odds["ask"] + odds["locate"], "locate": 0}
        total = sum(odds.values())
        return {kind: share / total for kind, share in odds.items()}

    @property
    def is_an_answer(self) -> bool:
        """Whether it says yes or no outright, should anything have been asked."""
        return self.is_cued("accept") or self.is_cued("refuse")

    def share(self, *some: str) -> float:
        return sum(self.odds[kind] for kind in some)

    def is_cued(self, kind: str) -> bool:
        return self.has(kinds.cues()[kind])

    def has(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.clause.text))


@dataclass(frozen=True, slots=True)
class Line:
    """`said` has the stems of the listener's last speech. If it `is_cut`, some clauses went unread."""

    text: str
    parts: list[Part]
    context: Context
    index: Index
    said: frozenset[str]
    is_cut: bool
    capitalised: frozenset[str]

    @property
    def mentioned(self) -> list[str]:
        return [key for key in self.context.mentioned if key in self.index.entries]

    @property
    def follows_a_question(self) -> bool:
        """Of any sort, where `Context.asked` is for a yes or no that the rules await."""
        return "?" in self.context.said[-60:]

    @property
    def recall(self) -> Recall:
        return recall_of(self.context.answers)

    def kind_of(self, key: str | None) -> str | None:
        return self.index.entries[key].kind if key in self.index.entries else None


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def parsed(text: str, context: Context) -> Line:
    index, model = index_of(context.subjects), kinds.shipped()
    said = set(plain_words(folded(context.said[-_MOST_SAID:])))
    listener = index.entries.get(context.listener)
    names = {word for words, *_ in listener.phrases for word in words} - FUNCTION_WORDS if listener else set()
    found = clauses.split(text, names, model.phrases)
    kept = found if len(found) <= _MOST_CLAUSES else found[:2] + found[2 - _MOST_CLAUSES :]
    known = (model.counts, index.spellings, index.secret_spellings, said)
    strange = [
        word
        for word in dict.fromkeys(word for clause in kept for word in clause.words)
        if not (is_known(word) or any(word in words for words in known))
    ]
    mendings = {word: mended(word, index.spellings, model.counts) for word in strange[:_MOST_MENDED]}
    parts = _affordable([_part(clause, mendings, index, context.listener) for clause in kept])
    return Line(
        folded(text),
        parts,
        context,
        index,
        frozenset(map(stem, said - FUNCTION_WORDS)),
        len(parts) < len(found),
        frozenset(folded(word) for word in re.findall(r"\b[A-Z][a-z]+", text) if not text.istitle()),
    )


def _part(clause: Clause, mendings: dict[str, str], index: Index, listener: str) -> Part:
    words = tuple(mendings.get(word, word) for word in clause.words)
    # Nearly anything may be asked "in town".
    mentions = [
        one
        for one in index.mentions(words)
        if index.entries[one.key].kind != "question" or not _IN_TOWN.search(" ".join(words[: one.end]))
    ]
    # Nor is every "me" a question about the speaker.
    mentions = [
        one
        for one in mentions
        if words[one.start : one.end] != ("me",) or _OF_ME.search(" ".join(words[: one.start]))
    ]
    people = [one for one in mentions if index.entries[one.key].kind == "person"]
    # "is bran honest" needs no question mark.
    is_question = words[0] in _AUXILIARIES and any(one.start == 1 and one.end < len(words) for one in people)
    is_question |= bool(_INDIRECT.search(" ".join(words))) and not is_negated(" ".join(words[:4]))
    is_question |= bool(_CLIPPED.search(clause.sentence)) and {"i", "not", "no"}.isdisjoint(words)
    return Part(
        replace(clause, words=words, has_question_mark=clause.has_question_mark or is_question),
        [one for one in mentions if one.key != listener] or mentions,
        words != clause.words,
        frozenset(at for one in people for at in range(one.start, one.end)),
    )


def _affordable(parts: list[Part]) -> list[Part]:
    """Set phrases cost nothing. Of the rest, a line's point is likeliest in a question, or at either end."""
    costly = [at for at, part in enumerate(parts) if not part.set_kind]
    costly.sort(key=lambda at: (not parts[at].clause.is_question, at not in (0, len(parts) - 1), -at))
    words, dropped = 0, set()
    for count, at in enumerate(costly):
        if count >= _MOST_ENCODED or words >= _MOST_WORDS:
            dropped.add(at)
        words += len(parts[at].clause.words)
    return [part for at, part in enumerate(parts) if at not in dropped]
