"""For each patch of Evennia: that it works, and that Evennia still needs it. They run inside a Server."""

import inspect
import re
from pathlib import Path
from types import SimpleNamespace

CHECKS = {}


def check(function):
    CHECKS[function.__name__] = function


@check
def sessions_differ_by_identity(session):
    from evennia.server.serversession import ServerSession

    twin = SimpleNamespace(address=session.address)
    assert ServerSession.__eq__(session, twin)
    assert session != twin


@check
def the_nesting_count_forgets_closed_sessions(session):
    from evennia.commands import cmdhandler

    counts = {one: n for one, n in cmdhandler._COMMAND_NESTING.items() if isinstance(one, type(session))}
    assert counts[session] == 1
    assert all(one.player.connected for one in counts)
    assert not re.search(r"del _COMMAND_NESTING|_COMMAND_NESTING\.pop", inspect.getsource(cmdhandler))


@check
def a_line_merges_no_command_sets(session):
    from unittest.mock import patch

    from evennia.commands import cmdhandler
    from evennia.commands.cmdset import CmdSet

    session.execute_cmd("inventory")
    session.player.take_told()
    with patch.object(CmdSet, "__add__", autospec=True, side_effect=CmdSet.__add__) as merge:
        session.execute_cmd("inventory")
    assert session.player.take_told() == "You carry nothing."
    assert merge.call_count == 0
    source = inspect.getsource(cmdhandler.get_and_merge_cmdsets)
    assert "current_cmdset = current_cmdset + current" in source
    assert set(re.findall(r"(?:if|not) current\.(\w+)", source)) == {"no_objs", "no_exits"}


@check
def evennia_asks_inflect_only_for_an_engine(session):
    import evennia

    sources = (path for path in Path(evennia.__file__).parent.rglob("*.py") if "test" not in path.name)
    texts = [text for path in sources if "import inflect" in (text := path.read_text("utf-8"))]
    assert {use for text in texts for use in re.findall(r"\binflect\.(\w+)", text)} == {"engine"}
    assert re.search(r"(?m)^import inflect", inspect.getsource(evennia.objects.objects))


@check
def raw_sql_writes_what_evennia_reads(session):
    from evennia.typeclasses.attributes import Attribute

    body = session.puppet
    for text in ("first", "second"):
        body.keep("probe", text)
    stored = Attribute.objects.filter(objectdb=body, db_key="probe").values_list("db_strvalue", flat=True)
    assert list(stored) == ["second"]
    assert body.attributes.get("probe", return_obj=True).strvalue == body.recall("probe") == "second"


@check
def a_walk_is_stored_by_one_plain_statement(session):
    from django.db import connection
    from django.test.utils import CaptureQueriesContext
    from evennia.objects.models import ObjectDB

    body = session.puppet
    here = body.location
    for room in (here.exits[0].destination, here):
        with CaptureQueriesContext(connection) as queries:
            body.location = room
        assert [query["sql"] for query in queries if "UPDATE" in query["sql"]] == [
            f"UPDATE objects_objectdb SET db_location_id = {room.id} WHERE id = {body.id}"
        ]
        assert list(ObjectDB.objects.filter(id=body.id).values_list("db_location", flat=True)) == [room.id]


@check
def a_rooms_characters_are_those_that_evennia_lists(session):
    from typeclasses.objects import character_ids_in

    room = session.puppet.location
    assert character_ids_in(room) == tuple(one.id for one in room.contents_get(content_type="character"))
    assert session.puppet.id in character_ids_in(room)


@check
def the_link_reads_a_long_message_however_it_is_split(session):
    from evennia.server.portal.amp import AMPMultiConnectionProtocol
    from twisted.internet.testing import StringTransport

    from server.link import _End

    def end():
        made = _End()
        made.makeConnection(StringTransport())
        return made

    sender, receiver, got = end(), end(), []
    receiver.deliver = lambda *message: got.append(message)
    sender.post([7], text="x" * 200_000)
    sender._flush()
    sent = sender.transport.value()
    for start in range(0, len(sent), 999):
        receiver.dataReceived(sent[start : start + 999])
    assert got == [([7], {"text": "x" * 200_000})]
    assert "data[-2:] != NULNUL" in inspect.getsource(AMPMultiConnectionProtocol.dataReceived)


@check
def the_stock_link_ignores_its_setting_and_answers_each_message(session):
    from evennia.server.amp_client import AMPClientFactory
    from evennia.server.portal import amp

    assert "amp_protocol = AMPServerClientProtocol()" in inspect.getsource(AMPClientFactory.buildProtocol)
    for message in (amp.MsgPortal2Server, amp.MsgServer2Portal):
        assert message.requiresAnswer
        assert isinstance(message.arguments[0][1], amp.Compressed)


@check
def evennia_resumes_only_the_timers_that_it_paused(session):
    from evennia.scripts.manager import ScriptDBManager
    from evennia.scripts.scripts import ScriptBase

    assert "_start_task" not in inspect.getsource(ScriptDBManager.update_scripts_after_server_start)
    assert "self.db._manually_paused = " in inspect.getsource(ScriptBase._pause_task)


@check
def evennias_error_reports_are_recognised(session):
    from evennia.commands import cmdsethandler
    from evennia.scripts.scripts import ScriptBase

    from server.error_reports import quotes_an_exception

    # The reports of a command and of a move are provoked by other tests.
    assert quotes_an_exception(cmdsethandler._ERROR_CMDSET_IMPORT)
    heard = []
    script = SimpleNamespace(key="bell", dbid=1, db_obj=SimpleNamespace(msg=heard.append))
    ScriptBase._step_errback(script, SimpleNamespace(getErrorMessage=lambda: "a private detail"))
    assert [quotes_an_exception(report) for report in heard] == [True]
