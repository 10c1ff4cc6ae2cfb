"""Copies of the town's own items, so that one can go back to its place while a player keeps it.

Only players ever hold a copy, and at most one of each item. One that is put down is kept for the next time.
"""

from typing import Any

from evennia.objects.models import ObjectDB
from evennia.utils import create

SPARE = "spare of"


def spare_key(thing: Any) -> str | None:
    """The key of the item that this is a copy of."""
    key: str | None = thing.tags.get(category=SPARE)
    return key


def spare_for(key: str, item: Any) -> Any:
    spare = ObjectDB.objects.get_by_tag(key, SPARE).filter(db_location=None).first() or create.create_object(
        item.typeclass_path, item.key, home=item.home, locks=str(item.locks), tags=[(key, SPARE)]
    )
    if (spare.key, spare.db.desc) != (item.key, item.db.desc):
        spare.key, spare.db.desc = item.key, item.db.desc
    return spare
