import subprocess
import sys

from tests.shared_data import CHECKOUT

AS_EVENNIA_USES_IT = """
import sys
from server.late_inflect import postpone_inflect
postpone_inflect()
import inflect
engine = inflect.engine()
print("typeguard" in sys.modules, engine.plural("lantern"), "typeguard" in sys.modules)
"""


def test_inflect_loads_at_its_first_use():
    printed = subprocess.check_output([sys.executable, "-c", AS_EVENNIA_USES_IT], cwd=CHECKOUT, text=True)
    assert printed.split() == ["False", "lanterns", "True"]
