"""What the launcher tells the Portal and the Server."""

import os
from pathlib import Path

from pydantic import BaseModel

from agents.model_settings import ModelSettings
from middleham.readings import READING
from server.tls import Tls
from server.town_settings import TownSettings

VARIABLE = "MIDDLEHAM_PROCESS"


class ServeOptions(BaseModel):
    """A port of 0 is any free one. A server with a `token` is private, and its data folder is temporary.

    `tended` promises that the caller keeps calling `RunningServer.tend`.
    """

    data: Path
    host: str = "127.0.0.1"
    telnet_port: int = 0
    web_port: int | None = None
    tls: Tls | None = None
    judge: ModelSettings | None = None
    token: str | None = None
    scenario: Path | None = None
    corpus: Path | None = None
    reading: int = READING
    tended: bool = False


class ProcessOptions(BaseModel):
    """The numbers are inherited descriptors: listening sockets, and the pipe that reports on start-up.

    `era` counts the restores since the launcher started.
    """

    serve: ServeOptions
    link: Path
    telnet_socket: int
    web_socket: int | None
    link_socket: int = -1
    report: int = -1
    tls_socket: int | None = None
    town: TownSettings = TownSettings()
    telnet_port: int = 0
    web_port: int | None = None
    era: int = 0

    @property
    def pages(self) -> Path:
        """The socket on which the Server answers the Portal's requests for web pages."""
        return self.link.with_name("pages")

    @classmethod
    def inherited(cls) -> "ProcessOptions":
        return cls.model_validate_json(os.environ[VARIABLE])
