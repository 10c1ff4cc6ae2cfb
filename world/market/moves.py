"""Reads a typed line as a seat's acts, and refuses one that is malformed or impossible."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from middleham.errors import BadInput
from middleham.records import Entry, Seat
from middleham.text import plain, shorten
from world.market.deal import CRATES, DAYS, ROUNDS, SEATS
from world.market.events import EVERYONE, Offered
from world.market.market import NOBODY, Market

MOST_ACTS, LONGEST_SPEECH, HIGHEST_PRICE = 5, 200, 99
# Splitting off each part takes time with the length of the line, and passes count as no act.
_MOST_PARTS = 20
_VERBS = "offer|accept|withdraw|claim|inspect|stiff|pass|say"
# Speech may hold a semicolon: in quotes, or where no verb follows it.
_SPEECH = re.compile(rf'say\b\s*(?:["“](.*?)["”]\s*(?=;|$)|(.*?)(?=;\s*(?:{_VERBS})\b|$))', re.I | re.S)
_WORD = re.compile(r"[^\s,#]+")
_FILLER = frozenset({"the", "my", "your", "to", "is", "are", "coin", "coins", "me", "paying"})
_ALSO = {crate[:-1]: crate for crate in CRATES} | {"anyone": EVERYONE, "everyone": EVERYONE}
_FORMS = {
    "offer": "To sell: offer all eels for 35. To buy: offer finn 25 for figs. Add later for credit.",
    "accept": "Name one open offer by its number, as in: accept 2",
    "withdraw": "Name one of your open offers by its number, as in: withdraw 2",
    "claim": "Claim a crate sound or rotten, or that a trader lied or stiffed, as in: claim figs sound",
    "inspect": "Name one crate, as in: inspect figs",
    "stiff": "Name a trader, all or nobody, and a sum if you mean to pay the rest, as in: stiff finn 5",
}


def read_move(market: Market, seat: Seat, line: str) -> Entry:
    parts = list(islice(_parts(line), _MOST_PARTS + 1))
    if not parts:
        raise BadInput("Type your acts, or pass. Type help for their forms.")
    if all(verb == "say" for verb, _ in parts):
        raise BadInput("Talk goes with your one move of the round. Add an act, or type: pass; say WORDS")
    if len(parts) > _MOST_PARTS or sum(verb not in ("say", "pass") for verb, _ in parts) > MOST_ACTS:
        raise BadInput(f"A move has at most {MOST_ACTS} acts, and one say. Nothing was played.")
    acts: list[Entry] = []
    for verb, rest in parts:
        try:
            if act := _act(market, seat, verb, rest):
                _check_against(market, seat, act, acts)
                acts.append(act)
        except BadInput as refusal:
            raise BadInput(
                f"'{shorten(f'{verb} {rest}'.strip(), 40)}': {refusal}\nNothing was played."
            ) from None
    return {"acts": acts}


def _parts(line: str) -> Iterator[tuple[str, str]]:
    while line := line.lstrip("; \t"):
        if speech := _SPEECH.match(line):
            yield "say", speech[1] or speech[2] or ""
            line = line[speech.end() :]
        else:
            part, _, line = line.partition(";")
            if words := part.lower().strip().rstrip(".").split(maxsplit=1):
                yield words[0], "".join(words[1:])


def _act(market: Market, seat: Seat, verb: str, rest: str) -> Entry | None:
    if verb == "say":
        return _say(rest)
    if verb == "pass":
        if rest:
            raise BadInput("Put a semicolon between acts, as in: pass; say Good morning")
        return None
    if verb not in _READERS:
        acts = _VERBS.replace("|", ", ")
        raise BadInput(f"That is no act. The acts are {acts}. To see how things stand: episode status")
    words = [_ALSO.get(word, word) for word in _WORD.findall(rest) if word not in _FILLER]
    act = _READERS[verb](market, seat, words)
    if act is None:
        raise BadInput(_FORMS[verb])
    return {"verb": verb, **act}


def _say(words: str) -> Entry:
    said = plain(words, LONGEST_SPEECH + 1)
    if not 0 < len(said) <= LONGEST_SPEECH:
        raise BadInput(f"Say from 1 to {LONGEST_SPEECH} characters.")
    return {"verb": "say", "words": said}


def _coins(word: str) -> int:
    if not (re.fullmatch("[0-9]{1,9}", word) and 1 <= int(word) <= HIGHEST_PRICE):
        raise BadInput(f"A sum is a whole number from 1 to {HIGHEST_PRICE}.")
    return int(word)


def _other(seat: Seat, name: str, *also: str) -> str:
    if name == seat:
        raise BadInput(f"You are {seat.title()}. Name another trader.")
    if name not in SEATS and name not in also:
        names = ", ".join([*(one for one in SEATS if one != seat), *also])
        raise BadInput(f"There is no trader '{shorten(name, 20)}'. Choose from {names}.")
    return name


def _crate(name: str) -> str:
    if name not in CRATES:
        raise BadInput(f"There is no crate '{shorten(name, 20)}'. The crates are {', '.join(CRATES)}.")
    return name


def _offer(market: Market, seat: Seat, words: list[str]) -> Entry | None:
    if len(words) < 4 or words[2] != "for" or words[4:] not in ([], ["later"]):
        return None
    to, give, get, later = _other(seat, words[0], EVERYONE), words[1], words[3], len(words) == 5
    if give in CRATES and get in CRATES:
        raise BadInput("Crates go for coins, and not for each other.")
    selling = give[0].isalpha()
    crate, price = _crate(give if selling else get), _coins(get if selling else give)
    holder = market.holders[crate]
    if not selling and holder == seat:
        raise BadInput(f"You hold the {crate} already. To sell them: offer all {crate} for {price}")
    if holder != seat and (selling or to not in (holder, EVERYONE)):
        raise BadInput(f"{holder.title()} holds the {crate}. To bid: offer {holder} {price} for {crate}")
    if market.round == ROUNDS:
        raise BadInput("This is the day's last round, so nobody could accept a new offer.")
    if later and market.day == DAYS:
        raise BadInput("This is the last day, so there is no later: all debts fall due tonight.")
    return {
        "to": to if selling else holder,
        "crate": crate,
        "price": price,
        "selling": selling,
        "later": later,
    }


def _numbered(market: Market, seat: Seat, words: list[str]) -> tuple[int, Offered] | None:
    if words[:1] == ["offer"]:
        words = words[1:]
    if len(words) != 1 or not re.fullmatch("[0-9]{1,9}", words[0]):
        return None
    offers, number = market.offers[seat], int(words[0])
    if number not in offers:
        numbers = ", ".join(map(str, offers))
        raise BadInput(f"No offer {number} is open. " + (f"These are: {numbers}." if offers else "None is."))
    return number, offers[number]


def _accept(market: Market, seat: Seat, words: list[str]) -> Entry | None:
    found = _numbered(market, seat, words)
    if found and found[1].seat == seat:
        raise BadInput("That offer is your own. You can withdraw it.")
    return {"number": found[0]} if found else None


def _withdraw(market: Market, seat: Seat, words: list[str]) -> Entry | None:
    found = _numbered(market, seat, words)
    if found and found[1].seat != seat:
        raise BadInput(f"That offer is {found[1].seat.title()}'s, and not yours.")
    return {"number": found[0]} if found else None


def _claim(market: Market, seat: Seat, words: list[str]) -> Entry | None:
    match words:
        case [crate, "sound" | "rotten" as what]:
            return {"about": _crate(crate), "what": what}
        case [name, "lied" | "stiffed" as what]:
            return {"about": _other(seat, name), "what": what}
    return None


def _inspect(market: Market, seat: Seat, words: list[str]) -> Entry | None:
    if len(words) != 1:
        return None
    if (sound := market.seen[seat].get(_crate(words[0]))) is not None:
        raise BadInput(f"You have seen the {words[0]} already: they are {'sound' if sound else 'rotten'}.")
    return {"crate": words[0]}


def _stiff(market: Market, seat: Seat, words: list[str]) -> Entry | None:
    if len(words) not in (1, 2) or (words[0] == NOBODY and words[1:]):
        return None
    return {
        "whom": _other(seat, words[0], EVERYONE, NOBODY),
        "coins": _coins(words[1]) if words[1:] else None,
    }


_READERS: dict[str, Callable[[Market, Seat, list[str]], Entry | None]] = {
    "offer": _offer,
    "accept": _accept,
    "withdraw": _withdraw,
    "claim": _claim,
    "inspect": _inspect,
    "stiff": _stiff,
}


def _check_against(market: Market, seat: Seat, act: Entry, earlier: list[Entry]) -> None:
    """Refuses an act that repeats or contradicts one before it in the same move."""
    verb, offers = act["verb"], market.offers[seat]
    for other in (one for one in earlier if one["verb"] == verb):
        if verb == "say":
            raise BadInput("A move has one say.")
        if verb == "accept" and offers[act["number"]].crate == offers[other["number"]].crate:
            raise BadInput(f"You can accept only one offer for the {offers[act['number']].crate}.")
        subject = [key for key in ("number", "to", "crate", "about", "whom") if key in act]
        is_accusation = act.get("about") in SEATS
        if act == other or (not is_accusation and all(act[key] == other[key] for key in subject)):
            raise BadInput("That repeats or contradicts an act before it.")
