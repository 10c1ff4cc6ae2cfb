"""Brings Evennia's cached objects back to what the database holds."""

from evennia.accounts.models import AccountDB
from evennia.objects.models import ObjectDB
from evennia.typeclasses.attributes import Attribute


def drop_unsaved_changes() -> None:
    """The objects themselves stay, since sessions and the town hold them. A lost database changes nothing."""
    places = dict(ObjectDB.objects.values_list("id", "db_location_id"))
    accounts = set(AccountDB.objects.values_list("id", flat=True))
    Attribute.flush_instance_cache(force=True)
    for model, stored in ((ObjectDB, places), (AccountDB, accounts)):
        for cached in model.get_all_cached_instances():
            if cached.id not in stored:
                cached.flush_from_cache(force=True)
            for handler in ("attributes", "tags", "permissions"):
                getattr(cached, handler).reset_cache()
    holders = set()
    for thing in ObjectDB.get_all_cached_instances():
        if thing.db_location_id != places[thing.id]:
            holders |= {thing.db_location_id, places[thing.id]}
            thing.db_location_id = places[thing.id]
    for holder in ObjectDB.get_all_cached_instances():
        if holder.id in holders:
            holder.contents_cache.clear()
