"""Whether an act that binds or harms the speaker was said in so many words.

The network alone can only make the listener ask. To be plain, a line must also pass these.
"""

import re

from agents.speech_judge.line import Line, parsed
from agents.speech_judge.words import is_negated, stem
from middleham.speech import Act

_NAME_CALLED = (
    "idiot|fool|coward|moron|disgrace|pig|swine|hag|oaf|loser|bastard|asshole|knave|cur|wretch|worm|windbag"
)
_FAULT = "stupid|dumb|useless|pathetic|worthless|disgusting|ugly|fat|gutless|spineless|pompous|lazy|greedy"
_CULPRIT = "liar|thief|murderer|killer|traitor|culprit|cheat"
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
        r"(i will (pay|give) you|here is|take) .*(gold|silver|coins?|crowns?|money|purse) "
        r"(if you|and you|to) (tell|look the other way|vouch|recommend|forget|keep quiet|say nothing).*",
    ),
    "claim": (
        r"(the )?xperson (has )?(sen[td] me( here| to you)?|trusts me( \w+ly)?)",
        r"(i have|i (have )?(found|got|brought)|here is)( you)?( (the|your|a|an))? xitem"
        r"( (right )?here| with me| for you| back)?",
    ),
}
_IS_OF_FORM = {kind: re.compile("|".join(forms)).fullmatch for kind, forms in _FORMS.items()}
_BARE_NAME_CALLED = re.compile(rf"(({_FAULT}|old|little|damn) )*({_NAME_CALLED})")
_FAULT_IN_A_LIST = re.compile(rf"\b({_FAULT}) ?,(?= ({_FAULT})\b)")
_ADDRESS = re.compile(r"|hello|hi|hey|listen|look|well|sir|madam|friend|(the )?xperson( xperson)*")
_IN_JEST = re.compile(r'"|\b(haha\w*|lol|kidding|joking|no offence)\b', re.IGNORECASE)
_PLEDGE = re.compile(
    r"\b(i (do )?(promise|swear|vow|give you my word)|you have my (\w+ )?(word|promise|oath)|"
    r"i (will|shall) (do|take|bring|find|fetch|get|help)|i accept|count on me)\b"
)
_UNDECIDED = re.compile(
    r"\b(think (about it|it over)|not sure|not yet|before i (agree|promise|swear|say|accept|decide)|"
    r"(ok|but) wait|^i will (come|get) back to you|consider it(?! \w)|i will be(?! \w)|"
    r"let you know|sleep on|have to see|but first (tell|what|who|how|where)|"
    r"depends|unless|provided|only if|maybe|perhaps|i might|if you (pay|give|tell me))\b"
)
_I_CANNOT = re.compile(
    r"\bi (\w+ )?(can|could|will|would|shall|dare|must) (not|never)\b"
    r"(?! (\w+ ){0,2}(say no|refuse|let you down|fail|rest|resist|be long|(tell|breathe|say|repeat) "
    r"(a (soul|word)|any\w+|nobody|to )|tell( [.,]|$)))"
)
_HOLDING_BACK = re.compile(
    r"\b((i|will|am) (keep|hang|hold)\w*|before i (give|hand|let|part|return|do)|unless|only if|"
    r"first(?! here| of all)|not (give|hand|have|yet|found))\b"
)
_HEDGE = re.compile(r"\b(whether|either|tempted|at first|on one hand|part of me|not (sure|know|decide))\b")
_REFUSING = re.compile(
    r"\b((can|could|will|shall|must|may|would) not (\w+ ){0,5}(tell|say)|not telling|no (idea|clue|comment)|"
    r"wish i could|if i could|but i (can not|promise\w*|swore|gave)|lips)\b"
)
_HOLDING_THE_TONGUE = re.compile(
    r"\b(secret|sealed|lips|mum|silen|quiet|priva|confiden|sw[eo]r|sworn|promis|oath|vow|word|business|ask|"
    r"nice try|beats me|search me|who knows|between|discre|tongue|keep)"
)
_EXCUSE = re.compile(r"\b(sorry|afraid|busy|later|another|other|else|pass|skip|alas|forgive|yourself|too)\b")
_GOOD_DAY = re.compile(r"good (day|morning|morrow|afternoon|evening)\b")
_ATTRIBUTED = re.compile(r"(?<!\bi )\b(thinks|says?|said|thought|suspected|wondered|believes)\b")
_NODS = re.compile(
    r"^((well|oh|eh)\b[ .,]*)*(yes|ok|sure|of course|right|fine|all right|alright|absolutely|certainly)\b"
    r"([ .,]+(yes|ok|sure|of course|fine|then|sir|madam|captain|please|thanks|thank you|thing|i guess)\b)*"
)
_UNDERTAKING = re.compile(
    r"\b(i (\w+ )?(can|would|do|go|promise|swear|accept|help|ask|say|tell|find|search|bring|make)\b|"
    r"will|shall|word|deal|why not|count|leave (it )?(with|to)|(no|not a) (problem|worr)|glad|happ|pleasure|"
    r"let us|go (on|ahead)|on it|am in|can (be|do|trust)|consider it|done|sounds (good|like a)|"
    r"not (tell|say))"
)
_REGRET = re.compile(
    r"\b(sorry|apolog|forgiv|pardon|excuse|fault|wrong|mistake|bad|regret|asham|amends|right|make it up|"
    r"should not|not mean|rude|uncalled|tactless|thoughtless|insensitive|back|out of turn|mercy|offen)"
)
_SET_PHRASES = {
    "agree": re.compile(
        r"\b(leave (it|that) (with|to) me|you shall have|consider it \w|count (on me|me in)|rely on me|"
        r"you have my word|i (accept|promise|swear)( \.|$)|i will do it|of course i will|"
        r"can not say no|i will (find|fetch|get) )"
    ),
    "decline": re.compile(
        r"\b(i (\w+ ){0,4}pass( on|[ .?]*$)|(find|ask) (another|some\w+ else)|i (\w+ )?(decline|refuse)|"
        r"rather not|count me out)"
    ),
    "choose": re.compile(r"\b(no (idea|clue)|not the (faintest|foggiest|slightest)|lips are sealed)"),
}


def is_outright(line: Line, act: Act) -> bool:
    text = " ".join(line.words)
    if act.kind == "decline":
        return is_negated(text) or has_set_phrase(line, act) or bool(_EXCUSE.search(text))
    if _IN_JEST.search(line.text) and act.kind not in ("agree", "choose"):
        return False
    if act.kind == "claim" and act.about in line.context.wanted:
        return not _HOLDING_BACK.search(text)
    if act.kind == "claim" and line.context.pending:
        # "Hale sent me" may be only why the speaker has come.
        return False
    if act.kind == "choose":
        if is_silence(line, act.about):
            return is_negated(text) or bool(_HOLDING_THE_TONGUE.search(text))
        return _states_choice(line, act.about or "")
    if act.kind in ("agree", "promise"):
        if (_I_CANNOT.search(text) and "yes" not in line.words) or _UNDECIDED.search(text):
            return False
        return not _only_nods(text) if act.kind == "agree" else bool(_PLEDGE.search(text))
    if line.is_cut or line.is_mended or "?" in line.words or (act.kind == "accuse" and not act.about):
        return False
    said = _clauses(line)
    return bool(said) and all(_IS_OF_FORM[act.kind](one) for one in said)


def only_calls_names(line: Line) -> bool:
    said = _clauses(line)
    return bool(said) and all(map(_BARE_NAME_CALLED.fullmatch, said))


def _clauses(line: Line) -> list[str]:
    """Without those that only address the listener."""
    clauses = re.split(r"[.,]| and (?=you are|your )", _FAULT_IN_A_LIST.sub(r"\1", _masked(line)))
    return [one.strip() for one in clauses if not _ADDRESS.fullmatch(one.strip())]


def is_silence(line: Line, key: str | None) -> bool:
    """Whether this choice is to say nothing, which its examples mostly do by a denial."""
    return line.index.entries[key or ""].denials > 0.6


def has_set_phrase(line: Line, act: Act) -> bool:
    """Whether a yes, a no or a silence is in one of its usual turns of phrase."""
    return bool(_SET_PHRASES[act.kind].search(" ".join(line.words)))


def opens_with_good_day(line: Line) -> bool:
    """It may also end a talk, but none has begun."""
    return line.context.last is None and bool(_GOOD_DAY.match(" ".join(line.words)))


def may_apologise(line: Line) -> bool:
    """With a wrong to be sorry for, the network would hear an apology in any civil word."""
    return bool(_REGRET.search(" ".join(line.words)))


def _only_nods(text: str) -> bool:
    """In "Yes, that's a shame" the speaker has only heard."""
    rest = _NODS.sub("", text)
    is_question_after_yes = text.startswith(("yes", "sure", "of course")) and rest.endswith("?")
    return (
        rest != text and bool(rest.strip(" .,")) and not (_UNDERTAKING.search(rest) or is_question_after_yes)
    )


def _states_choice(line: Line, key: str) -> bool:
    """Not if it is hedged, or if the choice's own words are missing, denied or put in another's mouth."""
    entries, text = line.index.entries, " ".join(line.words)
    if _HEDGE.search(text) or _REFUSING.search(text):
        return False
    # What comes before a "but" is only granted.
    if (point := text.rpartition(" but ")[2]) != text and line.index.of_kind("choice")[1:]:
        return _states_choice(parsed(point, line.context, line.index), key)
    for one in (one for one in line.mentions if one.key == key and one.end - one.start > 2):
        before = re.split(r"[.,?]| but ", " ".join(line.words[: one.start]))[-1]
        if not (is_negated(before) or _ATTRIBUTED.search(before)):
            return True
    examples = [" ".join(words) for words in entries[key].examples]
    own = entries[key].stems.difference(
        *(entries[one].stems for one in line.index.of_kind("choice") if one != key)
    )
    own |= entries[key].name_stems
    clauses = [one for one in re.split(r"[.,?]| but | and ", text) if own & {*map(stem, one.split())}]

    # "Don't sign it" is how one choice's own examples put it.
    denied = {stem(word) for one in examples if is_negated(one) for word in one.split()} & own
    stated = [one for one in clauses if not is_negated(one) or denied & {*map(stem, one.split())}]
    is_message = any(map(_ATTRIBUTED.search, examples))
    if not line.index.of_kind("choice")[1:]:
        # With no rival, the network would take any advice for this one.
        shared = {one: own & {*map(stem, one.split())} for one in stated}
        stated = [one for one in stated if len(shared[one]) > 1 or shared[one] & entries[key].name_stems]
    return any(is_message or not _ATTRIBUTED.search(one) for one in stated)


def _masked(line: Line) -> str:
    words = list(line.words)
    for one in line.mentions:
        if (kind := line.index.kind_of(one.key)) in ("person", "item") and not one.is_partial:
            words[one.start : one.end] = [f"x{kind}", *[""] * (one.end - one.start - 1)]
    return " ".join(filter(None, words))
