"""Runs a task from Python, with a stand-in model that needs no key: python inspect_eval.py

With a real model: inspect eval middleham/jazz --model PROVIDER/MODEL -T seeds=3
"""

import inspect_ai
from inspect_ai.model import ModelOutput, ModelUsage, get_model

from middleham.inspect_tasks import jazz


def triads(*request: object) -> ModelOutput:
    output = ModelOutput.from_content("mockllm/triads", "play C E G | F A C | G B D | C E G")
    # Given no usage, Inspect's stand-in downloads a tokenizer to count it.
    output.usage = ModelUsage()
    return output


model = get_model("mockllm/triads", custom_outputs=triads)
[log] = inspect_ai.eval(jazz(seeds=3, records="records"), model, display="none")
for score in log.results.scores:
    print(score.name, round(score.metrics["mean"].value, 3))
