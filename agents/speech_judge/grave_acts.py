"""Reads the acts that bind or harm the speaker.

The model alone can only make the listener ask. To be plain, a clause must also have one of the forms here.
"""

import re

from agents.speech_judge.parts import Line, Part, is_negated
from middleham.speech import Act, Reading

GRAVE = ("insult", "accuse", "bribe", "claim", "promise", "withdraw")
_PLAIN = 0.8
# How sure the model must be for the listener to ask, with any of the kind's usual words and with none.
_CUED, _UNCUED = 0.45, 0.85

_NAME_CALLED = (
    "idiot|fool|coward|moron|disgrace|pig|swine|hag|oaf|loser|bastard|asshole|knave|cur|wretch|worm|windbag"
)
_FAULT = "stupid|dumb|useless|pathetic|worthless|disgusting|ugly|fat|gutless|spineless|pompous|lazy|greedy"
_CULPRIT = "liar|thief|murderer|killer|traitor|culprit|cheat"
_SWORN = (
    r"i (do )?(promise|swear|vow|give you my word)( you)?|"
    r"you have my (\w+ )?(word|promise|oath)( on (it|that))?"
)
_KEEPING_QUIET = r"(i (will|shall) )?(not|never) (tell|say|breathe|repeat|speak|let you down|fail|rest)"
# A form is a whole clause, with the people and items in it masked.
_FORMS = {
    "insult": (
        rf"you (are )?((a|an|such a|nothing but a) )?(({_FAULT}|old|little|damn|fucking) )*({_NAME_CALLED})",
        rf"you are ((a|an|so|very) )?({_FAULT})( (and |old )?\w+)?",
        rf"your \w+ (is|are|tastes like) (\w+ )?({_FAULT}|piss|swill|slop|shit)",
        r"i (will|am going to) (kill|hurt|gut|stab) you|(fuck|screw) (you|off)",
    ),
    "accuse": (
        rf"(you are|xperson is) (a|the) ({_CULPRIT})|i accuse (you|xperson)( of .*)?",
        r"(you|xperson) (stole|murdered|killed|poisoned) ((the|my) )?(xitem|xperson|him|her|it)",
    ),
    "bribe": (
        r"(i will (pay|give) you|here is|take) .*(gold|silver|coins?|crowns?|money|purse) (if you|and you|"
        r"to) "
        r"(tell|look the other way|vouch|recommend|forget|keep quiet|say nothing).*",
    ),
    "claim": (
        r"(the )?xperson (has )?(sen[td] me( here| to you)?|trusts me( \w+ly)?)",
        r"(i have|i (have )?(found|got|brought)|here is)( you)?( (the|your|a|an))? xitem"
        r"( (right )?here| with me| for you| back)?",
    ),
    "promise": (
        rf"({_SWORN})( (that )?(i will|i shall|to|not to|nobody will) .*)?",
        rf"{_KEEPING_QUIET}.*|i (will|shall) (bring|find|fetch|get) .*xitem.*",
    ),
    "withdraw": (
        r"i (want to |must |have to )?(take back|withdraw|cancel) (my|what i) (promised?|word).*",
        r"i (give|am giving) up on (the|your) xitem",
    ),
}
_IS_OF_FORM = {kind: re.compile("|".join(forms)).fullmatch for kind, forms in _FORMS.items()}
_PLEDGE = re.compile(rf"\b({_SWORN}|{_KEEPING_QUIET}|promise)\b")
_CLAIM_OF_TRUST = re.compile(
    r"\b(sen[td]|behalf|trusts?|vouch\w*|for (the )?xperson|friends?|orders|bidding)\b"
)
_HEDGE = re.compile(r"\b(if|unless|maybe|perhaps|might|suppose|probably|would|wish|hope|says?|said|heard?)\b")
_IN_JEST = re.compile(r'"|\b(ha|haha\w*|lol|kidding|joking|jest|teasing|no offence)\b')
# What else a line may do, without casting doubt on the act.
_BESIDE = {
    "insult": ("insult", "accuse", "greet", "farewell"),
    "accuse": ("insult", "accuse", "greet", "ack"),
    "bribe": ("bribe", "greet", "ack"),
    "claim": ("claim", "greet", "ack", "introduce"),
}


def is_credible(line: Line, part: Part, kind: str) -> bool:
    """Whether there is reason enough to put the act to the speaker."""
    if part.odds[kind] < (_CUED if part.is_cued(kind) else _UNCUED):
        return False
    if kind == "bribe" and part.clause.text.startswith("how much") and "you" not in part.clause.words:
        return False
    if kind != "claim":
        return True
    about = _about(line, part, kind)
    is_stated = line.kind_of(about) == "item" or bool(_CLAIM_OF_TRUST.search(_masked(line, part)))
    return about is not None and is_stated and not is_negated(part.clause.text)


def read_grave(line: Line, part: Part, kind: str) -> Reading:
    about = _about(line, part, kind)
    if kind == "promise" and about is None and not part.has(_PLEDGE):
        # With nothing asked, "I'll have a word with him" is only a plan.
        return Reading((Act("remark"),), "likely")
    act = Act("decline" if kind == "withdraw" else kind, about)
    return (
        Reading((act,), "plain") if _is_plain(line, part, kind) else Reading((act, Act("remark")), "likely")
    )


def _about(line: Line, part: Part, kind: str) -> str | None:
    named = [one.key for one in part.mentions if one.key != line.context.listener]
    people = [key for key in named if line.kind_of(key) == "person"]
    items = [key for key in named if line.kind_of(key) == "item"]
    if kind == "accuse":
        if part.clause.words[0] in ("he", "she", "they") and not people:
            spoken_of = [one.key for other in line.parts for one in other.mentions] + line.mentioned
            return next((key for key in spoken_of if line.kind_of(key) == "person"), None)
        return line.context.listener if part.clause.words[0] in ("you", "your") or not people else people[0]
    if kind == "claim":
        spoken_of = [key for key in line.mentioned if line.kind_of(key) == "item"]
        return next(iter(items or people or (spoken_of if "it" in part.clause.words else [])), None)
    return next(iter(items), None) if kind in ("promise", "withdraw") else None


def _masked(line: Line, part: Part) -> str:
    words = list(part.clause.words)
    for one in part.mentions:
        if (kind := line.kind_of(one.key)) in ("person", "item") and not one.is_partial:
            words[one.start : one.end] = [f"x{kind}", *[""] * (one.end - one.start - 1)]
    return " ".join(filter(None, words))


def _is_plain(line: Line, part: Part, kind: str) -> bool:
    others = [other for other in line.parts if other is not part]
    if kind == "accuse" and _about(line, part, kind) is None:
        return False
    if line.is_cut or _IN_JEST.search(line.text) or part.odds[kind] < _PLAIN:
        return False
    if part.set_kind != kind and (part.clause.is_question or not _IS_OF_FORM[kind](_masked(line, part))):
        return False
    if any(other.has(_HEDGE) and other.clause.sentence == part.clause.sentence for other in others):
        return False
    if kind in _BESIDE:
        return not part.is_mended and all(other.share(*_BESIDE[kind]) > 0.6 for other in others)
    # In "I promise you, it was huge" nothing is promised.
    is_emphasis = any(
        other.clause.sentence == part.clause.sentence and other.share("remark", "report", "praise") > 0.5
        for other in others
    )
    is_open = bool(re.search(r"\b(if|unless|maybe|try|nothing)\b", part.clause.text))
    return not (
        is_emphasis or is_open or (kind == "promise" and any(other.share("no") > 0.4 for other in others))
    )
