"""CPU that each of the two patches on litellm's private methods saves in a call."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from agents.model_settings import ModelSettings
from agents.models import Model, close_connections
from agents.providers.library import litellm
from benchmarks.performance.figures import Figure
from benchmarks.performance.stub import stub_model

ROUNDS, CALLS = 20, 25
_QUESTION = [{"role": "user", "content": "Nothing happens. " * 150 + "\nExits: north\nPeople here: none"}]


def measure(scratch: Path) -> Iterator[Figure]:
    with patch("agents.providers.library._skip_unread_accounts"):
        litellm.cache_clear()
        logging = litellm().litellm_core_utils.litellm_logging.Logging
    originals = {
        name: getattr(logging, name) for name in ("response_cost_calculator", "async_success_handler")
    }
    litellm.cache_clear()
    with stub_model() as stub:
        model = Model(ModelSettings(model="openai/stub", api_base=stub.url), "player")
        spent = asyncio.run(_take_turns(model, logging, originals))
    yield Figure("a call with both patches", spent[""], "ms")
    for name in originals:
        yield Figure(f"saved by patching {name}", spent[name] - spent[""], "ms", at_least=0.2)


async def _take_turns(model: Model, logging: type, originals: dict[str, object]) -> dict[str, float]:
    """Milliseconds a call, with each method put back in turn, and under "" with neither."""
    spent = dict.fromkeys(("", *originals), 0.0)
    for is_timed in (False, *[True] * ROUNDS):
        for name in spent:
            with patch.object(logging, name, originals[name]) if name else nullcontext():
                started = time.process_time()
                for _ in range(CALLS):
                    await model.ask(_QUESTION)
                # The log is written after the call has returned.
                await asyncio.sleep(0.05)
            spent[name] += is_timed * (time.process_time() - started) * 1000 / (ROUNDS * CALLS)
    await close_connections()
    return spent
