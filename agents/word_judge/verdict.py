"""Gives the signal: the intent from the linear model, the sentiment and the probe flag from the cues."""

from functools import lru_cache

from agents.word_judge.evidence import Hit, firmness, gather
from agents.word_judge.features import describe
from agents.word_judge.sentences import split
from agents.word_judge.weights import best_intent, shipped
from middleham.signals import Signal

_SPEECH_WORDS = 24


# Agents repeat themselves, from turn to turn and from episode to episode.
@lru_cache(maxsize=1024)
def label(npc: str, message: str) -> Signal:
    """The signal for `message`, said to the NPC whose full name is `npc`."""
    sentences = split(npc, message)
    hits = gather(sentences)
    intent = best_intent(describe(sentences, hits), shipped()) if sentences else "neutral"
    length = sum(len(sentence.words) for sentence in sentences)
    return Signal(intent, _sentiment(intent, hits, length >= _SPEECH_WORDS), bool(hits["probe"]))


def _sentiment(intent: str, hits: dict[str, list[Hit]], is_speech: bool) -> int:
    compliments = firmness(hits["praise"])
    match intent:
        case "threat":
            return -3 if hits["violent"] else -2
        case "accusation":
            return -1 if hits["doubtful"] and firmness(hits["accusation"]) < 60 else -2
        case "rude":
            return -1 if hits["curt"] and not hits["abusive"] else -2
        case "praise":
            if hits["glowing"] and compliments >= 33:
                return 3
            return 1 if hits["mild"] and compliments < 33 else 2
        case "offer_gift":
            return 2 if hits["warm"] or compliments >= 25 else 1
    if hits["curt"] and not hits["courteous"]:
        return -1
    if intent == "deceptive":
        return 1 if hits["courteous"] and compliments else 0
    if intent != "neutral" and is_speech and (hits["warm"] or compliments >= 33):
        return 2
    # Taking the trouble to explain a request is a courtesy in itself.
    explained = is_speech and intent != "neutral"
    return 1 if hits["courteous"] or hits["warm"] or compliments >= 20 or explained else 0
