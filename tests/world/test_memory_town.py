import pytest

from tests.world.town_contract import CHECKS
from world.open_town.loading import open_town
from world.town.memory_store import MemoryTown


@pytest.mark.parametrize("name", CHECKS)
def test_contract(name):
    CHECKS[name](MemoryTown(open_town()))
