"""Answers in each provider's own shape, for the stub model, and a way to ask it."""

import asyncio
import re

from agents import models
from agents.model_settings import model_settings
from agents.models import Model
from tests.support.stub_model import Answer, move

QUESTION = [{"role": "user", "content": "Well?"}]
KEY = "sk-a-very-secret-key"
CLAUDE = "anthropic/claude-sonnet-4-5"
BEDROCK = "bedrock/converse/us.anthropic.claude-sonnet-4-5-20250929-v1:0"
GEMINI = "gemini/gemini-2.5-flash"


def run(coroutine):
    async def then_close():
        try:
            return await coroutine
        finally:
            await models.close_connections()

    return asyncio.run(then_close())


def model(stub, name="openai/stub", **settings):
    return Model(model_settings(name, api_base=stub.url, **settings), "player")


def ask(stub, name, *answers, **settings):
    stub.answer_with(*answers)
    return run(model(stub, name, **settings).ask(QUESTION))


def openai(content="fine", reason="stop", usage=None, choice=None, **message):
    message = {"role": "assistant", "content": content, **message}
    choices = [{"index": 0, "message": message, "finish_reason": reason, **(choice or {})}]
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120} | (usage or {})
    body = {"id": "a", "object": "chat.completion", "created": 1, "model": "version-7"}
    return Answer(body=body | {"choices": choices, "usage": usage})


def anthropic(text="fine", reason="end_turn", blocks=(), **usage):
    content = [*([{"type": "text", "text": text}] if text else ()), *blocks]
    body = {"id": "a", "type": "message", "role": "assistant", "model": "version-7", "content": content}
    return Answer(
        body=body | {"stop_reason": reason, "usage": {"input_tokens": 100, "output_tokens": 20} | usage}
    )


def gemini(text="fine", reason="STOP"):
    content = {"content": {"role": "model", "parts": [{"text": text}]}} if text else {}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 20, "totalTokenCount": 120}
    candidates = [content | {"finishReason": reason}]
    return Answer(body={"candidates": candidates, "usageMetadata": usage, "modelVersion": "version-7"})


def bedrock(text="fine", reason="end_turn"):
    output = {"message": {"role": "assistant", "content": [{"text": text}]}}
    usage = {"inputTokens": 100, "outputTokens": 20, "totalTokens": 120}
    return Answer(body={"output": output, "stopReason": reason, "usage": usage, "metrics": {"latencyMs": 1}})


def ollama(text="fine", reason="stop", written=20):
    said = {"message": {"role": "assistant", "content": text}, "response": text}
    counts = {"prompt_eval_count": 100, "eval_count": written}
    return Answer(body={"model": "version-7", "done": True, "done_reason": reason} | said | counts)


def error(status, message, /, **fields):
    return Answer(status=status, body={"error": {"message": message, **fields}})


class AnthropicCache:
    """Answers as Anthropic's API does, and bills input by its rule. A word or a sign is a token."""

    LEAST_TOKENS, MOST_MARKS, LOOK_BACK = 1024, 4, 20

    def __init__(self):
        self.prefixes = set()
        self.tokens = self.billed = 0

    def __call__(self, request):
        blocks = [*_blocks(request.get("system", []))]
        blocks += [block for message in request["messages"] for block in _blocks(message["content"])]
        texts = [block["text"] for block in blocks]
        marks = [end for end, block in enumerate(blocks, 1) if "cache_control" in block]
        if len(marks) > self.MOST_MARKS or not all(map(str.strip, texts)):
            return error(400, "Too many marks, or a blank block", type="invalid_request_error")
        sizes = [0]
        for text in texts:
            sizes.append(sizes[-1] + len(re.findall(r"\w+|[^\w\s]", text)))
        seen = (end for mark in marks for end in range(max(mark - self.LOOK_BACK, 0) + 1, mark + 1))
        read = max((sizes[end] for end in seen if tuple(texts[:end]) in self.prefixes), default=0)
        kept = [mark for mark in marks if sizes[mark] >= self.LEAST_TOKENS]
        self.prefixes.update(tuple(texts[:mark]) for mark in kept)
        written = max((sizes[mark] for mark in kept), default=0) - read
        plain = sizes[-1] - read - written
        self.tokens += sizes[-1]
        self.billed += plain + 0.1 * read + 1.25 * written
        cache = {"cache_read_input_tokens": read, "cache_creation_input_tokens": written}
        return anthropic(move("look"), input_tokens=plain, **cache)


def _blocks(content):
    return [{"text": content}] if isinstance(content, str) else content
