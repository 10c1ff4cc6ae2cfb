"""A stub model that plays any rule set in any mode, with slips of every kind."""

import json
import random

from middleham.records import is_record, read_record
from tests.support.stub_model import Answer

_LINES = {
    "Market Day": ["pass", "offer all eels for 30", "accept 99", "claim figs sound", "inspect figs"],
    "detective game": ["pass", "notebook", *(f"ties {name}" for name in ("Agnes", "Kit", "Joan", "Nell"))],
    "listening to a jazz solo": ["choose 1", "choose 3"],
    "jazz club": ["play C E G | F A | G B D | C"],
    "": [
        "look",
        "go north",
        "go south",
        "go east",
        'talk keeper "You do fine work."',
        "inventory",
        "journal",
    ],
}


def reply_to(messages, by_tools):
    """An assistant's message that depends on every character of the request."""
    dice = random.Random(json.dumps([[message["role"], message["content"]] for message in messages]))
    line = dice.choice(next(lines for sign, lines in _LINES.items() if sign in messages[0]["content"]))
    slip = dice.randrange(12) if not line.startswith(("play", "choose")) else 9
    if slip < 2:
        return {"role": "assistant", "content": ("", "Let me think.")[slip]}
    if not by_tools:
        return {"role": "assistant", "content": f"Here is my move.\n{line}"}
    arguments = {2: ["{broken"], 3: [json.dumps({"line": line})] * 2}.get(slip, [json.dumps({"line": line})])
    calls = [
        {"id": f"any{place}", "type": "function", "function": {"name": "play", "arguments": text}}
        for place, text in enumerate(arguments)
    ]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def respond(request):
    message = reply_to(request["messages"], "tools" in request)
    choice = {
        "index": 0,
        "message": message,
        "finish_reason": "tool_calls" if "tool_calls" in message else "stop",
    }
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    body = {"id": "stub", "object": "chat.completion", "created": 1, "model": request["model"]}
    return Answer(body=body | {"choices": [choice], "usage": usage})


def play_on(env, step):
    """Each step of a chat environment, from this one to its end."""
    steps = [step]
    while not step.done:
        steps.append(step := env.step(reply_to(step.messages, step.tools)))
    return steps


def played_in_a_run(run_here, stub, agent, **flags):
    """The record of a run's first episode, which is the only one played, and the seat of its model."""
    run = run_here(agents=[{"model": "openai/m", **agent}], **flags)
    run.episodes = run.episodes[:1]
    stub.requests.clear()
    run.run()
    (path,) = (path for path in run.folder.path.rglob("*.jsonl") if is_record(path.read_text()))
    return read_record(path), next(iter(run.episodes[0].agents))
