"""Who a line of speech in the open town is for."""

import re
import time
from itertools import islice

from commands.listening import Listener
from middleham.sentences import COMMON_WORDS
from middleham.text import folded_words, shorten
from runtime import presence
from runtime.player import Player, Refusal
from world.classic.parsing import first_word, unquoted
from world.intrigue.game import Game
from world.intrigue.names import people_named
from world.intrigue.parsing import parse_line
from world.intrigue.wording import listed
from world.speech.forms import listener_named
from world.speech.questions import is_number
from world.speech.reported import as_asked

# Among more players than this, or while they chat, the townsfolk answer only what is said to them by name.
_MOST_OVERHEARD = 3
_CHAT_SECONDS = 120
_LEAD_IN = ("talk", "ask", "tell", "speak", "greet")
_NO_LEAD_IN = re.compile(r"\w+\s+((to |with )?(me|us)|is|of the)\b", re.IGNORECASE)
_PRONOUN_FIRST = re.compile(r"^((to|with)\s+)?(him|her|them)\b,?", re.IGNORECASE)
_NAMED_FIRST = re.compile(
    r"(?:(?:talk|speak) (?:to|with) |ask (?=(?:the )?\w+ about ))(?:the )?(\w+)", re.IGNORECASE
)
_NO_NAMES = COMMON_WORDS | {"around", "everybody", "somebody", "anybody"}
_CLAUSE_BREAK = re.compile(r"[,:!?.;]")
_HAILING = re.compile(r"^(hi|hello|hey|thanks|thank you|bye|goodbye)\s+", re.IGNORECASE)


async def speak(player: Player, line: str) -> None:
    """An exact form, a line that begins with `talk` or the like, or a bare sentence."""
    assert player.visit
    game, (word, rest) = player.visit.game, first_word(line)
    if is_number(line) and not player.conversation.open_question(player.visit):
        raise Refusal("There is no question open for a number to answer.")
    name = listener_named(line, lambda name: bool(people_named(game.scenario, name, game.scenario.people)))
    message, has_lead_in = unquoted(line), word in _LEAD_IN and not _NO_LEAD_IN.match(line)
    if has_lead_in:
        action = parse_line(game, f"talk {_PRONOUN_FIRST.sub('', rest)}")
        name, message = name or action.target, action.message
        # Whoever is here must not answer for somebody else, such as the carters in the room's text.
        if (named := _NAMED_FIRST.match(line)) and named[1].lower() not in _NO_NAMES:
            name = name if people_named(game.scenario, named[1], game.scenario.people) else named[1]
        if name and (answer := player.visit.bystanders_answer(name)):
            raise Refusal(answer)
        is_quoted = rest.endswith(('"', "”"))
        if not is_quoted and (word == "ask" or (word != "tell" and first_word(message)[0] == "about")):
            message = as_asked(message)
    name = name or _called_by_name(game, message)
    if not (has_lead_in or name):
        _check_not_for_a_player(player, message)
    await Listener(player, _listener(player, name)).hear(message, line)


async def say_to_townsfolk(player: Player, message: str) -> bool:
    """Lets them hear a `say` that may be for them. Gives whether anyone answered it."""
    assert player.visit
    game, conversation = player.visit.game, player.conversation
    if not (company := game.company):
        return False
    name = _called_by_name(game, message)
    if re.match(r"to\s", message, re.IGNORECASE):
        action = parse_line(game, f"say {message}")
        if action.message != message[3:].strip() and people_named(game.scenario, action.target, company):
            name, message = action.target, action.message
    others = list(islice(presence.others(player, game.room), _MOST_OVERHEARD + 1))
    if name or not (others or company[1:]):
        await Listener(player, _listener(player, name), aloud=True).hear(message)
        return True
    npc = conversation.partner if conversation.partner in company else company[0]
    if _may_overhear(player, others, message) and await Listener(player, npc).overhear(message):
        return True
    if conversation.chatted_at < time.monotonic() - _CHAT_SECONDS:
        called = game.scenario.people[npc].called
        player.tell(f"{called} leaves you to your talk. To speak to {called}, leave out say.")
    return False


def listener_here(player: Player, name: str = "") -> Listener:
    return Listener(player, _listener(player, name))


def _may_overhear(player: Player, others: list[Player], message: str) -> bool:
    if len(others) > _MOST_OVERHEARD or player.judge.is_paid:
        return False
    words, since = folded_words(message), time.monotonic() - _CHAT_SECONDS
    return not any(
        other.conversation.chatted_at > since or (other.visit and other.visit.player.lower() in words)
        for other in others
    )


def _hailed(message: str) -> list[str]:
    """The short clauses, which may hail someone, as in "Hale, a word" and "Thanks Hale"."""
    clauses = (_HAILING.sub("", clause.strip()) for clause in _CLAUSE_BREAK.split(message, maxsplit=20))
    return [clause.lower() for clause in clauses if 0 < len(clause) < 40]


def _called_by_name(game: Game, message: str) -> str:
    return next((one for one in _hailed(message) if people_named(game.scenario, one, game.company)), "")


def _check_not_for_a_player(player: Player, message: str) -> None:
    """One word alone is let through, or a player called Yes would stop everybody from agreeing."""
    assert player.visit
    hailed = _hailed(message) if " " in message else []
    for name in presence.company(player, player.visit.game.room) if hailed else ():
        if name.lower() in hailed:
            raise Refusal(f"To speak to {name}, begin with say. For the townsfolk, begin with talk.")


def _listener(player: Player, name: str) -> str:
    assert player.visit
    game, partner = player.visit.game, player.conversation.partner
    people, company = game.scenario.people, game.company
    found = people_named(game.scenario, name, company) if name else company
    if len(found) == 1 or partner in found:
        return partner if partner in found else found[0]
    if found:
        raise Refusal(f"To whom: {listed([people[npc].called for npc in found], 'or')}? Begin with the name.")
    if absent := people_named(game.scenario, name, people):
        called = people[absent[0]].called
        raise Refusal(f"{called} is not here, but {_whereabouts(game, absent[0])}. To get there: go {called}")
    if company:
        here = listed([people[npc].called for npc in company])
        raise Refusal(f"There is nobody here called '{shorten(name, 40)}'. You can speak to {here}.")
    where = "; ".join(f"{person.called} is {_whereabouts(game, npc)}" for npc, person in people.items())
    players = "" if presence.is_alone(player, game.room) else " To speak to the players here, begin with say."
    raise Refusal(f"None of the townsfolk is here to hear you.{players}\n{where}. Type go NAME to find one.")


def _whereabouts(game: Game, npc: str) -> str:
    return game.scenario.at(game.scenario.people[npc].room)
