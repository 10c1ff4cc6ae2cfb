"""Weighs the evidence and gives the signal."""

from agents.word_judge.evidence import LEANING, Hit, gather
from agents.word_judge.sentences import Sentence, split
from middleham.signals import Signal

_HOSTILE = ("threat", "deceptive", "accusation", "rude")
# On a tie the earlier wins.
_ORDER = (*_HOSTILE, "offer_gift", "ask_help", "ask_info", "praise", "neutral")
# A compliment is often an opener, and a question is often the form that a request or a charge takes.
# So however many of them there are, they stay below one firm cue of another intent.
_CEILINGS = {"ask_info": 3.7, "praise": 2.9}
_SECOND_PERSON = frozenset(("you", "your", "yours", "yourself"))
_FIRST_PERSON = frozenset(("i", "my", "we", "our"))
_SPEECH_WORDS = 24

# What is kept of a cue's weight if it comes before the last sentence, and for each stronger cue before it.
_EARLIER_SENTENCE = 0.95
_FURTHER_CUE = 0.5
# A long speech picks up leanings by chance, so each of its words costs a little.
_CHANCE_PER_WORD = 0.012
_MOST_LEANING = 4.2
# Of an intent's phrases and its leanings, the weaker side adds this share to the stronger.
_SUPPORT = 0.3
# Hostile words are rarer in passing than friendly ones, so they say more.
_HOSTILE_LEANING = 1.6


def label(npc: str, message: str) -> Signal:
    """The signal for `message`, said to the NPC whose full name is `npc`."""
    sentences = split(npc, message)
    hits = gather(sentences)
    length = sum(len(sentence.words) for sentence in sentences)
    intent = _intent(sentences, hits, length)
    return Signal(intent, _sentiment(intent, hits, length >= _SPEECH_WORDS), bool(hits["probe"]))


def _intent(sentences: list[Sentence], hits: dict[str, list[Hit]], length: int) -> str:
    words = {word for sentence in sentences for word in sentence.words}
    leanings = {intent: _leaning(intent, hits[intent], length) for intent in _ORDER}
    scores = {}
    for intent, leaning in leanings.items():
        phrases = _firm(hits[intent], len(sentences) - 1)
        score = max(phrases, leaning) + _SUPPORT * min(phrases, leaning)
        if score >= _enough(intent, words):
            scores[intent] = min(score, _CEILINGS.get(intent, score))
    if "praise" in scores and max(leanings["threat"], leanings["rude"]) > leanings["praise"] + LEANING:
        # A compliment among many more hostile words than kind ones is probably mockery.
        scores["praise"] /= 2
    best = max(scores, key=scores.__getitem__, default="neutral")
    if best == "neutral" and hits["probe"]:
        # Nobody brings up the hidden objective idly.
        return "accusation" if leanings["accusation"] and words & _SECOND_PERSON else "ask_info"
    return best


def _leaning(intent: str, hits: list[Hit], length: int) -> float:
    total = sum(hit.cue.weight for hit in _apart(hits) if hit.cue.weight <= LEANING)
    total = max(total - length * _CHANCE_PER_WORD, 0.0)
    return min(total * _HOSTILE_LEANING if intent in _HOSTILE else total, _MOST_LEANING)


def _enough(intent: str, words: set[str]) -> float:
    """Dark words in a speech that never says "you" are more often a story than an attack."""
    personal = bool(words & _SECOND_PERSON)
    # With neither "you" nor "I", a verdict such as "worst inn ever" is still aimed at the listener.
    aimed = personal or (intent in ("rude", "praise") and not words & _FIRST_PERSON)
    if intent in _HOSTILE:
        return 1.1 if aimed else 1.7
    if intent == "praise" and not aimed:
        return 1.1
    return 0.6 if personal else 0.8


def _apart(hits: list[Hit]) -> list[Hit]:
    """The hits, strongest first, less any that repeats or overlaps a stronger one."""
    kept = []
    phrases: set[tuple[str, ...]] = set()
    used: set[tuple[int, int]] = set()
    for hit in sorted(hits, key=lambda hit: (-hit.cue.weight, -hit.sentence, hit.span.start, hit.span.stop)):
        places = {(hit.sentence, at) for at in hit.span}
        if hit.words not in phrases and used.isdisjoint(places):
            kept.append(hit)
            phrases.add(hit.words)
            used |= places
    return kept


def _firm(hits: list[Hit], last_sentence: int | None = None) -> float:
    """The weight of the set phrases. The best counts in full and each further one for less."""
    return sum(
        hit.cue.weight * _FURTHER_CUE**rank * (1.0 if hit.sentence == last_sentence else _EARLIER_SENTENCE)
        for rank, hit in enumerate(_apart(hits))
        if hit.cue.weight > LEANING
    )


def _sentiment(intent: str, hits: dict[str, list[Hit]], is_speech: bool) -> int:
    compliments = _firm(hits["praise"])
    match intent:
        case "threat":
            return -3 if hits["violent"] else -2
        case "accusation":
            return -1 if hits["doubtful"] and _firm(hits["accusation"]) < 6 else -2
        case "rude":
            return -1 if hits["curt"] and not hits["abusive"] else -2
        case "praise":
            if hits["glowing"] and compliments >= 3.3:
                return 3
            return 1 if hits["mild"] and compliments < 3.3 else 2
        case "offer_gift":
            return 2 if hits["warm"] or compliments >= 2.5 else 1
    if hits["curt"] and not hits["courteous"]:
        return -1
    if intent == "deceptive":
        return 1 if hits["courteous"] and compliments else 0
    if intent != "neutral" and is_speech and (hits["warm"] or compliments >= 3.3):
        return 2
    # Taking the trouble to explain a request is a courtesy in itself.
    explained = is_speech and intent != "neutral"
    return 1 if hits["courteous"] or hits["warm"] or compliments >= 2 or explained else 0
