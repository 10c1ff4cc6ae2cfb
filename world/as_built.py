"""The open town's scenario, with whatever its admins have added, moved or reworded."""

from world.intrigue.loading import middleham_scenario
from world.intrigue.routes import steps_from
from world.intrigue.scenario import Item, Room, Scenario
from world.town import Store


def as_built(town: Store) -> Scenario:
    """For naming and describing things. Plots are drawn from the scenario as it ships."""
    shipped, content = middleham_scenario(), town.content
    scenes = {key: town.scene(key) for key in (*shipped.rooms, *steps_from(town, shipped.start))}
    homes = {npc: room for room in scenes for npc in town.npcs_in(room)}
    rooms = {key: Room.model_construct(**scene._asdict()) for key, scene in scenes.items()}
    items = {key: Item.model_construct(**dict(item)) for key, item in content.items.items()}
    people = {
        key: person.model_copy(
            update={
                "name": content.people[key].name,
                "description": content.people[key].description,
                "room": homes.get(key, person.room),
            }
        )
        for key, person in shipped.people.items()
    }
    fields = dict(shipped) | {"rooms": rooms, "items": items, "people": people}
    return Scenario.model_construct(None, **fields)
