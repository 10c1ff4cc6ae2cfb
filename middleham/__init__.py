"""Middleham: a small-town MUD that is also a test bench for language models.

`Client` plays it from Python. `docs/agents.md` is the manual.
`ChatEnv` plays it by a model's messages, for training: see `docs/training.md`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = [
    "AsyncChatEnv",
    "AsyncClient",
    "BadInput",
    "Brief",
    "Case",
    "ChatEnv",
    "Client",
    "Disconnected",
    "MiddlehamError",
    "Observation",
    "PrivateServer",
    "RemoteServer",
    "State",
    "Step",
]

if TYPE_CHECKING:
    from middleham.async_chat_env import AsyncChatEnv
    from middleham.async_client import AsyncClient
    from middleham.briefs import Brief
    from middleham.chat_env import ChatEnv
    from middleham.chat_steps import Step
    from middleham.client import Client
    from middleham.connection import Disconnected
    from middleham.errors import BadInput, MiddlehamError
    from middleham.observation import Observation, State
    from middleham.private_server import PrivateServer
    from middleham.remote_server import RemoteServer
    from middleham.setups import Case
else:
    # Imported on first use, since every process of the game imports this package.
    _MODULES = {
        "AsyncChatEnv": "async_chat_env",
        "AsyncClient": "async_client",
        "BadInput": "errors",
        "Brief": "briefs",
        "Case": "setups",
        "ChatEnv": "chat_env",
        "Client": "client",
        "Disconnected": "connection",
        "MiddlehamError": "errors",
        "Observation": "observation",
        "PrivateServer": "private_server",
        "RemoteServer": "remote_server",
        "State": "observation",
        "Step": "chat_steps",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'middleham' has no attribute {name!r}")
        return getattr(import_module(f"middleham.{_MODULES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
