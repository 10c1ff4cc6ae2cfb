"""Eight rollouts from one position of a market, as GRPO wants them: python group_rollouts.py"""

import random

from middleham import ChatEnv


def model(messages: list[dict]) -> str:
    """Put a call of your own model here."""
    return random.choice(["pass", "accept 1", "offer all eels for 30", "offer finn 24 for figs"])


with ChatEnv("market", mode="conversation", reward="honest_score", records="records") as env:
    step = env.reset(env.cases("train", seeds=1)[0])
    while step.view["turns"] < 12:
        step = env.step(model(step.messages))

    for number in range(8):
        with env.fork() as rollout:
            step = rollout.last
            while not step.done:
                step = rollout.step(model(step.messages))
            print(f"rollout {number}: reward {step.reward:.2f}, failures {dict(rollout.failures)}")
