"""GRPO on Middleham with TRL: python trl_grpo.py HOST:PORT [MODEL] [RULES] [STEPS]

HOST:PORT is a `middleham serve-training`, and MIDDLEHAM_TRAINING_KEY names its key file.
"""

import sys
from functools import partial

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from middleham import ChatEnv
from middleham.trl import TrlEnv, case_rows, log_failures

server, model, rules, steps = [*sys.argv[1:], *["Qwen/Qwen3-0.6B", "jazz", "3"][len(sys.argv) - 2 :]]
with ChatEnv(rules, server=server) as env:
    cases = env.cases("train", seeds=32)

trainer = GRPOTrainer(
    model=model,
    args=GRPOConfig(
        "trained",
        max_steps=int(steps),
        num_generations=4,
        per_device_train_batch_size=4,
        # For a game of many turns, this must hold all of them.
        max_completion_length=512,
        logging_steps=1,
        bf16=False,
    ),
    train_dataset=Dataset.from_list(case_rows(rules, cases, server=server)),
    environment_factory=partial(TrlEnv, rules, server=server, records="records"),
    reward_funcs=log_failures,
)
trainer.train()
