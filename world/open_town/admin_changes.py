"""The open town's content, with whatever its admins have added, moved or reworded."""

from world.intrigue.routes import steps_from
from world.intrigue.scenario import Room, Scenario
from world.open_town.loading import OpenTown


def with_admin_changes(town: OpenTown) -> Scenario:
    """For naming and describing things. Plots are drawn from the content as it ships."""
    content = town.content
    scenes = {key: town.scene(key) for key in (*content.rooms, *steps_from(town, content.start))}
    homes = {npc: room for room in scenes for npc in town.npcs_in(room)}
    rooms = {key: Room.model_construct(**scene._asdict()) for key, scene in scenes.items()}
    people = {
        key: person.model_copy(update={"room": homes.get(key, person.room)})
        for key, person in content.people.items()
    }
    fields = {name: getattr(content, name) for name in Scenario.model_fields}
    return Scenario.model_construct(None, **fields | {"rooms": rooms, "people": people})
