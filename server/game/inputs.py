"""All that the Portal can ask of the Server. Evennia offers it every function defined here."""

import json
import secrets
from typing import Any

from twisted.internet.defer import Deferred

from middleham.errors import MiddlehamError
from middleham.text import shorten
from middleham.wire import MAX_LINE
from runtime import presence, replies, returning_pages
from server.game import judges, questions

_REFUSALS = {
    "too_long": f"That line was not read: it is longer than {MAX_LINE} characters.",
    "not_a_line": 'That message was not read: send JSON such as {"line": "look"}.',
    "not_utf8": "That line was not read: it is not valid UTF-8. Set your client's character set to UTF-8.",
}


def text(session: Any, line: str) -> None:
    Deferred.fromCoroutine(session.answer(line))


def batch(session: Any, messages: bytes) -> None:
    session.sessionhandler.receive_batch(session, messages)


def refused(session: Any, code: str) -> None:
    session.player.tell(_REFUSALS[code], error=code)
    replies.reply(session.player)


def hello(session: Any, body: str) -> None:
    """An agent names itself. The owner of a private server proves that it is, and may bring its own judge."""
    player, fields = session.player, json.loads(body)
    agent, token, judge = (fields.get(name) for name in ("agent", "token", "judge"))
    expected = player.server.token
    is_owner = bool(expected) and secrets.compare_digest(ascii(token), ascii(expected))
    if player.episode:
        player.tell("An agent says hello before its episode begins.", error="refused")
    elif not (isinstance(agent, str) and agent.strip()):
        player.tell("A hello needs the agent's name.", error="refused")
    elif (token or judge) and not is_owner:
        player.tell(
            "Only the owner of a private server has a token, or may bring a judge.", error="not_owner"
        )
    else:
        player.agent_name, player.is_owner = shorten(agent, 200), is_owner
        presence.mark_account(player)
        name, reads = shorten(str(judge), 200), fields.get("judge_reads") is True
        player.judge = judges.owners_judge(name, session, reads) if judge else player.server.judge
    replies.reply(player)


def page(session: Any, body: bytes) -> None:
    """A play page names its tab, and shows its token if it has one."""
    Deferred.fromCoroutine(session.answer_message(returning_pages.greet(session.player, body)))


def ask(session: Any, body: str) -> None:
    player, details = session.player, json.loads(body)
    try:
        player.tell("", answer=questions.answer(player, str(details.get("question")), details))
    except MiddlehamError as error:
        player.tell(str(error), error=getattr(error, "code", "refused"))
    finally:
        replies.reply(player)


def signal(session: Any, body: str) -> None:
    """The owner's answer to a judge request. Anything but what was asked for means that its judge failed."""
    awaited, session.awaited_signal = session.awaited_signal, None
    if awaited:
        try:
            answer = json.loads(body)
        except ValueError:
            answer = None
        awaited.callback(answer if isinstance(answer, dict) else None)
