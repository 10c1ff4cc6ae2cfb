"""Real steps of TRL's `GRPOTrainer` on a tiny model: python benchmarks/trl_steps.py HOST:PORT

Run it where only TRL and middleham-client are installed, with MIDDLEHAM_TRAINING_KEY set. It makes a model
from random weights, teaches it to answer jazz tasks by a tool call with random notes, and then runs
examples/trl_grpo.py on it. It exits with 1 unless TRL trained on the rewards that the records hold.
"""

import os
import random
import runpy
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import fmean

os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1", TRL_EXPERIMENTAL_SILENCE="1")

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import PreTrainedTokenizerFast, Qwen2Config, Qwen2ForCausalLM
from transformers.utils import get_json_schema
from trl.chat_template_utils import qwen2_5_chat_template

from middleham import ChatEnv
from middleham.play_tool import PLAY_TOOL
from middleham.records import read_record
from middleham.trl import TrlEnv

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "trl_grpo.py"
LESSONS, STEPS = 150, 3
_END = "<|im_end|>"


def lessons(server: str) -> list[list[dict]]:
    """Whole conversations, in which the notes are drawn at random."""
    dice, conversations = random.Random(0), []
    with ChatEnv("jazz", mode="tools", server=server) as env:
        for case in env.cases("train", seeds=LESSONS):
            line = "play " + " | ".join(" ".join(dice.sample("CDEFGAB", 3)) for _ in range(4))
            call = {"type": "function", "function": {"name": "play", "arguments": {"line": line}}}
            reply = {"role": "assistant", "content": "", "tool_calls": [call]}
            conversations.append([*env.reset(case).messages, reply])
    return conversations


def make_model(conversations: list[list[dict]], folder: Path) -> None:
    words = ByteLevelBPETokenizer()
    texts = [message["content"] for one in conversations for message in one]
    words.train_from_iterator([*texts, *[qwen2_5_chat_template] * 20], 1500, special_tokens=[_END, "<pad>"])
    words.add_tokens(["<|im_start|>", "<tool_call>", "</tool_call>"])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words._tokenizer, eos_token=_END, pad_token="<pad>")
    tokenizer.chat_template = qwen2_5_chat_template
    sizes = {"hidden_size": 48, "intermediate_size": 96, "num_attention_heads": 2, "num_key_value_heads": 2}
    torch.manual_seed(0)
    model = Qwen2ForCausalLM(Qwen2Config(vocab_size=len(tokenizer), num_hidden_layers=2, **sizes))
    optimiser = torch.optim.AdamW(model.parameters(), 1e-2)
    slower = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, 2 * LESSONS)
    for number in range(2 * LESSONS):
        whole = conversations[number % len(conversations)]
        asked, answered = (
            tokenizer.apply_chat_template(part, tools=[PLAY_TOOL], add_generation_prompt=part is not whole)[
                "input_ids"
            ]
            for part in (whole[:-1], whole)
        )
        wanted = torch.tensor(answered[len(asked) :])
        logits = model(torch.tensor([answered[:-1]]), logits_to_keep=len(wanted)).logits[0]
        torch.nn.functional.cross_entropy(logits, wanted).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        slower.step()
        optimiser.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def main(server: str) -> int:
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        make_model(lessons(server), Path("tiny"))
        before = Qwen2ForCausalLM.from_pretrained("tiny").state_dict()
        sys.argv = [str(EXAMPLE), server, "tiny", "jazz", str(STEPS)]
        trainer = runpy.run_path(str(EXAMPLE))["trainer"]
        scores = [read_record(path).end["scores"]["jaccard"] for path in Path("records").iterdir()]
    logged = [step for step in trainer.state.log_history if "reward" in step]
    offered = get_json_schema(TrlEnv("jazz", server=server).play)["function"]
    checks = {
        "every step was taken": len(logged) == STEPS,
        "each rollout left a record": len(scores) == STEPS * trainer.args.num_generations,
        "the model called the tool": any(step["tools/call_frequency"] for step in logged),
        "the rewards are the records' scores": abs(fmean(step["reward"] for step in logged) - fmean(scores))
        < 1e-6,
        "rollouts of one task differ in reward": any(step["reward_std"] for step in logged),
        "the weights changed": any(
            not torch.equal(weights, before[name]) for name, weights in trainer.model.state_dict().items()
        ),
        "TRL offers the tool that bench does": offered == PLAY_TOOL["function"],
    }
    for name, holds in checks.items():
        print(f"{'yes' if holds else 'NO ':3} {name}")
    return int(not all(checks.values()))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
