"""Splits a line into clauses, each of which may do one thing."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from agents.speech_judge.words import Words, folded, plain_words

_MOST_SENTENCES, _MOST_PARTS, _MOST_WORDS = 12, 8, 60
_SENTENCE = re.compile(r"([^.!?;\n]+)([.!?;\n]*)")
_PAUSE = re.compile(r"[,:()—–]|\s-+\s|--")
_INTERJECTION = re.compile(
    r"^\s*(pray|prithee|why(?=, (?!then\b|though\b|pray\b|if\b)\w+ \w+|, (yes|thank)\b)),"
)
_GESTURE = re.compile(r"\*[^*]* [^*]*\*|\*\w+s\*|\[[^][]*\]")
_TITLE = (
    "sir|ser|sire|madam|ma|mister|mr|miss|mistress|master|lady|lord|friend|mate|pal|buddy|boss|chief|"
    "child|daughter|dove|sugar|landlord|officer|"
    "host|goodman|goodwife|neighbour|lad|lass|man|woman|fellow|xlistener"
)
_ADDRESS = re.compile(rf"((my|good|dear|kind|gentle|noble|worthy|o) )*({_TITLE})( ({_TITLE}))*")
_ADDRESS_AT_END = re.compile(
    r"(?<!\bthe)(?<!\ba)(?<!\byour)(?<!\bis)(?<!\bare)(?<!\bgood)(?<!\babout)(?<!\bof)(?<!\bas)(?<!\bfor)(?<!\bbe)"
    r"(?<!\bbecome)(?<!\bbecame)(?<!\bbeing)(?<!\bbeen)(?<!\bwith)"
    r" (((mister|mr|miss|master|dear) )?xlistener( xlistener)*|sir|madam|mister|mate)$"
)
_POLITE_ENDING = re.compile(
    r" (when you (have|get) a (moment|minute|chance)|if you (please|do not mind( me| my)?( asking)?)|"
    r"if i may( ask)?|by the way|by any chance)$"
)
_LEAD = re.compile(r"((and|but|so|well|oh|ah|now|then|also|anyway|though|still|yet|um|uh|hm|pray|say) )+")
_WH = "what|who|whom|whose|where|when|why|how|which"
_AUX = "is|are|was|were|do|does|did|can|could|will|would|shall|should|may|might|have|has|am"
_QUESTION = re.compile(
    rf"(please )?(({_WH})\b(?! (a|an|kind$|sad|awful|dreadful|terrible|lovely|wonderful|interesting)\b)"
    rf"|(?!do not (?!you)|have a |may (the|your|she|he|it|they) |will do|is (very|not|ok|good|a|so|too|"
    rf"hard|sad)\b)"
    rf"({_AUX})( not)? (i|you|he|she|it|we|they|there|the|that|this|your|anyone|someone|anything|something)\b"
    r"|(tell|explain)( to)? me\b|any\b(?! time)|anything\b|know (any|where|who)|got any|(heard?|seen) any)"
)
# "What he does is his affair", and a learner's "is the captain" for "it is the captain".
_ONLY_LIKE_A_QUESTION = re.compile(
    rf"when (i|you|he|she|we|they) (were|was|are|am|have|had)\b|(what|anything) (?!({_AUX}|about|else|"
    rf"you think)\b)\w+ \w+.* (is|was|stays) \w+ \w+|is (the )?\w+$"
)
_STATEMENT = re.compile(r"(i|you|he|she|it|we|they|that|there|my|your|thank|thanks|sorry|please)\b")
_DENIAL = re.compile(r"(it )?(is |was )?(not|no|neither) (a|an|the) ")
_DEPENDENT = re.compile(
    r"(if|when(?= (i|you|he|she|it|we|they|the) )|since|as|because|unless|although|while|whatever|whoever|"
    r"after|before|once|where i)\b"
)
_QUESTION_TAG = re.compile(rf"({_AUX})( not)? (i|you|he|she|it|they|there)( not| have)?")
_TAG = re.compile(rf"{_QUESTION_TAG.pattern}|right|eh|no|yes|ok|then|perhaps|though")
_OPENING_PHRASE = re.compile(
    r"(hello|hi|hey|greetings|good (morning|day|evening|afternoon)|thanks|thank you|yes|no|ok|sure|sorry)"
    rf"( xlistener| sir| friend| my friend)? (?=(i|{_WH}|can you|do you|is there|tell me|any|my name|but|"
    rf"and)\b)"
)
_RUN_ON = re.compile(
    rf" (?=(and |but |so )?(({_WH}) ({_AUX}|about)|(can|could|do|have) you|is there|please tell)\b|but (i|"
    rf"you)\b)"
)
_TAKES_A_CLAUSE = re.compile(
    rf"\b({_WH}|know|me|us|ask|wonder|wondering|about|is|of|say|see|understand|remember|out|idea|explain|one|"
    r"someone|anyone|people|man|woman|person|much|many|long|else|work|news|and|but|so|nothing|anything|hear|i|to)$"
)


@dataclass(frozen=True, slots=True)
class Clause:
    """`sentence` is the text of the whole sentence that it is part of."""

    words: Words
    has_question_mark: bool
    sentence: str

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def is_question(self) -> bool:
        return self.has_question_mark or (
            opens_question(self.text) and not _ONLY_LIKE_A_QUESTION.match(self.text)
        )


def split(line: str, listener: Container[str], set_phrases: Container[str]) -> list[Clause]:
    """`listener` has the words that address them. A set phrase is a clause wherever commas part it off."""
    text = folded(line)
    spoken = _GESTURE.sub(".", text)
    sentences = _SENTENCE.findall(spoken if re.search(r"\w", spoken) else text)
    if len(sentences) > _MOST_SENTENCES:
        sentences = sentences[:2] + sentences[2 - _MOST_SENTENCES :]
    clauses = []
    for body, stop in sentences:
        parts = list(_parts(body, listener))
        texts = _joined(parts, set_phrases)
        # The question mark belongs to the part that is worded as a question, or else to the last.
        asking = [opens_question(one) for one in texts]
        for at, one in enumerate(texts):
            is_marked = "?" in stop and (asking[at] or (at == len(texts) - 1 and not any(asking)))
            clauses.append(Clause(tuple(one.split()[:_MOST_WORDS]), is_marked, " ".join(parts)))
    return clauses


def whole(line: str) -> Clause:
    """A line that is known to do one thing, as one clause."""
    text = " ".join(_parts(folded(line), ()))
    return Clause(tuple(_without_lead(text).split()), "?" in line, text)


def _parts(sentence: str, listener: Container[str]) -> Iterator[str]:
    """What stands between a sentence's pauses, without any words of address."""
    pieces = _PAUSE.split(_INTERJECTION.sub("", sentence), _MOST_PARTS)
    for piece in pieces:
        words = plain_words(piece[: _MOST_WORDS * 8])
        words = tuple(_POLITE_ENDING.sub("", " ".join(words)).split())
        masked = " ".join("xlistener" if word in listener else word for word in words)
        if not words or (_ADDRESS.fullmatch(masked) and (pieces[1:] or "xlistener" in masked)):
            continue
        start = len(found[1].split()) if (found := re.match(r"((xlistener )+)(?!is (a|an)\b)", masked)) else 0
        end = len(words) - (len(found[1].split()) if (found := _ADDRESS_AT_END.search(masked)) else 0)
        if found := _OPENING_PHRASE.match(masked):
            yield found[1]
            start = len(found[0].split())
        text = " ".join(words[start:end])
        for cut in reversed(list(_RUN_ON.finditer(text))):
            head = text[: cut.start()]
            if head.count(" ") > 1 and not _TAKES_A_CLAUSE.search(head):
                text = f"{head}|{text[cut.end() :]}"
        yield from filter(None, text.split("|"))


def _joined(parts: list[str], set_phrases: Container[str]) -> list[str]:
    texts: list[str] = []
    for part in parts:
        if not texts or _stands_apart(_without_lead(texts[-1]), part, set_phrases):
            texts.append(part)
        else:
            texts[-1] += f" {part}"
    return [_without_lead(text) for text in texts]


def _stands_apart(before: str, part: str, set_phrases: Container[str]) -> bool:
    bare = _without_lead(part)
    if before in set_phrases and not _QUESTION_TAG.fullmatch(part) and not bare.startswith("when "):
        return bare != "please"
    if _TAG.fullmatch(part) or _DEPENDENT.match(bare) or bare == "please":
        return False
    if _DEPENDENT.match(before) and not opens_question(before):
        return bool(re.match(rf"({_WH}) ", bare))
    if part.startswith("but ") and _DENIAL.match(before):
        return True
    if opens_question(bare):
        return not part.startswith("or ")
    return bare in set_phrases or (bool(_STATEMENT.match(bare)) and before.count(" ") > 1)


def _without_lead(text: str) -> str:
    found = _LEAD.match(text)
    rest = text[found.end() :] if found else text
    # These are phrases of their own, and "and Hale?" follows on.
    is_phrase = re.fullmatch(
        r"met|done|said|put|no|dear|sorry|sad|long|far|what|more|on|no more|nothing", rest
    )
    return text if is_phrase or (text.startswith("and ") and text.count(" ") < 3) else rest


def opens_question(text: str) -> bool:
    return bool(_QUESTION.match(_without_lead(text)))
