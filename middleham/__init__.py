"""Middleham: a small-town MUD that is also a test bench for language models.

`Client` plays it from Python. `docs/python-client.md` is the manual.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = [
    "AsyncClient",
    "BadInput",
    "Brief",
    "Case",
    "Client",
    "Disconnected",
    "MiddlehamError",
    "Observation",
    "PrivateServer",
    "State",
]

if TYPE_CHECKING:
    from middleham.async_client import AsyncClient
    from middleham.briefs import Brief
    from middleham.client import Client
    from middleham.connection import Disconnected
    from middleham.errors import BadInput, MiddlehamError
    from middleham.observation import Observation, State
    from middleham.private_server import PrivateServer
    from middleham.setups import Case
else:
    # Imported on first use, since every process of the game imports this package.
    _MODULES = {
        "AsyncClient": "async_client",
        "BadInput": "errors",
        "Brief": "briefs",
        "Case": "setups",
        "Client": "client",
        "Disconnected": "connection",
        "MiddlehamError": "errors",
        "Observation": "observation",
        "PrivateServer": "private_server",
        "State": "observation",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'middleham' has no attribute {name!r}")
        return getattr(import_module(f"middleham.{_MODULES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
