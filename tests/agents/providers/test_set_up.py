"""Where litellm sets up a request."""

import asyncio
import threading

import pytest

from agents.model_settings import ModelSettings
from agents.models import Model, close_connections, set_up_requests_in_this_loop
from agents.providers.library import litellm


@pytest.mark.parametrize(("name", "is_in_the_loop"), [("openai/stub", True), ("ollama_chat/stub", False)])
def test_only_a_set_up_that_never_waits_is_done_in_the_loop(stub, monkeypatch, name, is_in_the_loop):
    """Were litellm to hand it over in another form, calls would be slower, and nothing else would say so."""
    threads = []

    def completion(**arguments):
        threads.append(threading.current_thread())
        return litellm().ModelResponse()

    async def ask():
        set_up_requests_in_this_loop()
        await model._request([{"role": "user", "content": "Hello."}])
        threads.append(await asyncio.to_thread(threading.current_thread))
        await close_connections()

    model = Model(ModelSettings(model=name, api_base=stub.url), "player")
    monkeypatch.setattr(litellm().main, "completion", completion)
    asyncio.run(ask())
    assert [thread is threading.main_thread() for thread in threads] == [is_in_the_loop, False]
