"""The page on the web port: how to get into the game."""

from typing import Any

from twisted.web.server import Site
from twisted.web.static import Data

_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Middleham</title>
<body style="font: 1.1rem/1.5 Georgia, serif; max-width: 34rem; margin: 4rem auto; padding: 0 1rem">
<h1>Middleham</h1>
<p>The town is open. Point a telnet or MUD client at port <b>{port}</b> of this host,
and type <code>guest</code>.
<p>On the host itself, <code>middleham play</code> needs no client.
"""


class _QuietSite(Site):
    displayTracebacks = False

    def log(self, request: Any) -> None:
        """Visits are not logged."""


def front_page(telnet_port: int) -> Site:
    page = Data(_PAGE.format(port=telnet_port).encode(), "text/html; charset=utf-8")
    page.isLeaf = True
    return _QuietSite(page, timeout=30)
