import pytest

from tests.world.town_contract import CHECKS
from world.content import middleham
from world.memory_town import MemoryTown


@pytest.mark.parametrize("name", CHECKS)
def test_contract(name):
    CHECKS[name](MemoryTown(middleham()))
