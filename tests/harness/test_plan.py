import pytest

from harness.plan import make_plan
from harness.suites import suite_for
from middleham.errors import BadInput

PLAN = """
seeds = [3, 4]
out = "results"

[defaults]
temperature = 0.7

[judge]
model = "openai/judge"

[[agents]]
model = "openai/thinker"
name = "thinker, brief"
reasoning_effort = "low"
max_tokens = 300
api_base = "http://127.0.0.1:9/v1"
input_price = 1.5
output_price = 6
concurrency = 2
history = 12
prompt_file = "brief.txt"
"""


def plan(tmp_path, text, flags=None, model_flags=None, **saving):
    (tmp_path / "brief.txt").write_text("Be brief.")
    (tmp_path / "plan.toml").write_text(text, **saving)
    return make_plan(tmp_path / "plan.toml", flags or {}, model_flags or {})


def test_a_file_sets_each_model_apart_and_options_add_to_it(tmp_path):
    made = plan(
        tmp_path, PLAN, {"agents": ["openai/other"], "repeats": 1}, {"api_base": "http://127.0.0.1:8/v1"}
    )
    thinker, other = made.agents
    assert (thinker.label, thinker.prompt, thinker.history) == ("thinker, brief", "Be brief.", 12)
    assert thinker.wanted() == {"temperature": 0.7, "max_tokens": 300, "reasoning_effort": "low"}
    assert [model.api_base[-4] for model in (thinker, other, made.judge)] == ["9", "8", "8"]
    assert (made.judge.temperature, made.out) == (0, tmp_path / "results")
    assert [case.start["seed"] for case in suite_for(made).cases] == [3, 3, 4, 4]


def test_a_file_loads_as_windows_saves_it(tmp_path):
    assert plan(tmp_path, PLAN, encoding="utf-16", newline="\r\n") == plan(tmp_path, PLAN)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("seeds = 0", "seeds: Input should be greater"),
        ("seeds = true", "seeds: Input should be a valid integer"),
        ("sedes = 3", "sedes: is not a known setting"),
        ("seeds = ", "not valid TOML"),
        ("", "the plan is empty"),
        ('[[agents]]\nmodel = "blind"\nname = ""', "agents.0.name: is not a name"),
        ("budget = nan", "budget"),
        ('[agents]\nmodel = "blind"', "two brackets"),
        ('agents = ["blind", "blind"]', "listed twice"),
        ('[[agents]]\nmodel = "openai/a"\ninput_price = 1', "both input_price and output_price"),
        ('[[agents]]\nmodel = "openai/a"\napi_key = "sk-secret"', "agents.0.api_key: is not a known setting"),
        ('[[agents]]\nmodel = "openai/a"\napi_key_env = "sk-secret"', "api_key_env"),
        ('[[agents]]\nmodel = "openai/a"\nprompt_file = "gone.txt"', "gone.txt: can't be read"),
        ('suite = "chess"', "no suite 'chess'"),
        ('objectives = ["get_rich"]', "no objective 'get_rich'"),
        ("transpose = true", "classic suite has no use for transpose"),
    ],
)
def test_a_mistake_is_named_and_a_key_is_not_repeated(tmp_path, text, words):
    with pytest.raises(BadInput, match=words) as error:
        suite_for(plan(tmp_path, text))
    assert "sk-secret" not in str(error.value)


def test_a_mistyped_key_gets_a_suggestion(tmp_path):
    (tmp_path / "plan.toml").write_text("levles = [1]")
    with pytest.raises(BadInput, match=r"levles: .*Did you mean levels\?"):
        make_plan(tmp_path / "plan.toml", {}, {})
