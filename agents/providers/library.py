"""litellm, imported late and set up to make no request but ours."""

import logging
import os
import warnings
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

# Whether litellm is to work out what the request now being made costs.
COST_WANTED = ContextVar("cost_wanted", default=True)


@cache
def litellm() -> Any:
    """The module, which takes seconds to import. Left to itself it fetches a price list and reads `.env`."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
    )
    import litellm

    litellm.suppress_debug_info = True
    # Its log quotes requests and failures, keys included.
    logging.getLogger("LiteLLM").disabled = True
    warnings.filterwarnings(
        "ignore", message="Pydantic serializer warnings|coroutine 'Logging|Items? .* on TypedDict"
    )
    _skip_unread_accounts()
    return litellm


def _skip_unread_accounts() -> None:
    """After each call litellm builds a log for callbacks, of which we have none, and searches for a price.

    `benchmarks/performance/litellm_patches.py` measures what each costs. A release that has moved these
    private methods is only slower, and a test says so.
    """
    with suppress(ImportError, AttributeError):
        from litellm.litellm_core_utils.litellm_logging import Logging

        find_cost = Logging.response_cost_calculator

        def cost_if_wanted(*arguments: Any, **options: Any) -> Any:
            return find_cost(*arguments, **options) if COST_WANTED.get() else None

        async def log_nothing(*arguments: Any, **options: Any) -> None:
            pass

        Logging.response_cost_calculator, Logging.async_success_handler = cost_if_wanted, log_nothing


async def close_connections() -> None:
    """Call before the event loop ends, or the HTTP client complains on the way out."""
    if litellm.cache_info().currsize:
        await litellm().close_litellm_async_clients()
