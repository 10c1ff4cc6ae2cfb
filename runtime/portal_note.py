"""Who a connection is. The Portal keeps it, so that a new Server can carry on where a dead one stopped."""

from dataclasses import dataclass, field
from typing import Any

from jazz import Horn


@dataclass
class PortalNote:
    """`era` changes with each restore from a backup, after which a name may belong to someone else.

    `turns` is how many of the episode's turns the player has had a reply to.
    """

    era: int
    busy: bool = False
    account: str | None = None
    admin_stamp: str | None = None
    agent_name: str | None = None
    episode: str | None = None
    turns: int = 0
    watchable: bool = False
    horn: Horn | None = None
    display: dict[str, Any] = field(default_factory=dict)
