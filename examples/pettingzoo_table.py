"""Self-play at a market, with one policy in all four seats: python pettingzoo_table.py"""

import random

from middleham.pettingzoo import parallel_env


def policy(messages: list[dict]) -> str:
    """Put a call of your own model here."""
    return random.choice(["pass", "accept 1", "offer all eels for 22"])


env = parallel_env("market", records="records")
texts, infos = env.reset(seed=1)
while env.agents:
    actions = {seat: policy(info["messages"]) for seat, info in infos.items() if info["to_move"]}
    texts, rewards, terminated, truncated, infos = env.step(actions)
print("rewards", rewards)
env.close()
