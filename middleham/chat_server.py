"""The private server on which a chat environment plays, and its connections to it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from middleham.briefs import Brief
from middleham.connection import Connection, Disconnected
from middleham.errors import BadInput
from middleham.private_server import PrivateServer, StrPath, shared_servers
from middleham.remote_server import RemoteServer


class ChatServer:
    """`server` is a `PrivateServer`, or the `"HOST:PORT"` of a `RemoteServer`.

    With None, the environments of a process share a private one, which lasts as long as the process.
    """

    def __init__(
        self,
        server: str | PrivateServer | None,
        corpus: StrPath | None,
        scenario: StrPath | None,
        timeout: float,
    ) -> None:
        if server is not None and not isinstance(server, str | PrivateServer):
            raise BadInput(f"server is 'HOST:PORT' or a PrivateServer, not {server!r:.60}")
        if server is not None and (corpus or scenario):
            raise BadInput("a corpus or a scenario is chosen by whoever starts the server")
        self._given = RemoteServer(server) if isinstance(server, str) else server
        self._shared: PrivateServer | None = None
        self._content, self._timeout = (corpus, scenario), timeout

    async def _private(self) -> PrivateServer:
        """A shared one that has died is started again."""
        if self._given:
            return self._given
        if not self._shared or self._shared._has_died():
            self._shared = await asyncio.to_thread(shared_servers.take, *self._content)
        return self._shared

    async def connect(self, name: str) -> Connection:
        server = await self._private()
        connection = await server._connect()
        async with self.in_time(connection.close):
            await connection.hello(name, server.token)
        return connection

    async def brief(self, rules: str, name: str) -> Brief:
        async with await self.connect(name) as connection, self.in_time(connection.close):
            return await brief_of(rules, connection)

    @asynccontextmanager
    async def in_time(self, hang_up: Callable[[], None]) -> AsyncIterator[None]:
        """After any failure but a refusal, nobody knows what was played. So it hangs up."""
        try:
            async with asyncio.timeout(self._timeout):
                yield
        except BadInput:
            raise
        except BaseException as failure:
            hang_up()
            if isinstance(failure, TimeoutError):
                raise Disconnected(f"the server gave no reply in {self._timeout:g} s") from None
            raise


async def brief_of(rules: str, connection: Connection) -> Brief:
    briefs = {brief["name"]: brief for brief in await connection.answer("rules")}
    if rules not in list(briefs):
        raise BadInput(f"there are no rules {rules!r:.40}: choose {', '.join(briefs)}")
    return Brief.from_json(briefs[rules])
