"""Gymnasium environments. Importing this module registers them. `docs/training.md` is the manual."""

from functools import partial
from typing import Any, Literal

from middleham.client import Client, step_together
from middleham.connection import Disconnected
from middleham.errors import BadInput
from middleham.extras import require
from middleham.observation import MOST_IDLE_LINES, Observation
from middleham.private_server import PrivateServer, StrPath, shared_servers
from middleham.records import Entry
from middleham.setups import Case
from middleham.splits import check_split, seeds_of
from middleham.wire import MAX_LINE

require("gym", "gymnasium")

import gymnasium
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from middleham.gym_spaces import LONGEST_TEXT, AnyText

__all__ = ["MiddlehamEnv", "MiddlehamVectorEnv"]

# Drawn seeds lie above every seed of the suites, so training never meets a benchmark's episode.
_SEEDS = range(10**9, 10**18)
_RELEASED = {"classic": "success", "intrigue": "success", "jazz": "jaccard"}
_OPTIONS = ("case", "objective", "seed", "contact", "seat", "level")

_Step = tuple[str, float, bool, bool, dict[str, Any]]


class MiddlehamEnv(gymnasium.Env[str, str]):
    """Observations are the game's text, and actions are typed lines.

    The reward is 0 until the episode's end, and then its `reward`: `success`, or the name of a score.
    With None, it is the one in the rule set's brief.
    With no `server`, the environments of a process share a private one.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        rules: str = "classic",
        *,
        objective: str | None = None,
        reward: str | None = "success",
        server: str | PrivateServer | None = None,
        name: str = "gymnasium",
        records: StrPath | Literal[False] | None = None,
        corpus: StrPath | None = None,
        scenario: StrPath | None = None,
        render_mode: str | None = None,
        account: str | None = None,
        level: int | str | None = None,
        split: str | None = None,
    ) -> None:
        self.observation_space = AnyText(LONGEST_TEXT, min_length=0)
        self.action_space = AnyText(MAX_LINE, min_length=0)
        self.render_mode = render_mode
        self._rules, self._objective, self._level = rules, objective, level
        self._seeds = seeds_of(check_split(split)) if split else _SEEDS
        self._shared = None
        if server is None:
            server = self._shared = shared_servers.take(corpus, scenario)
            corpus = scenario = None
        self._client: Client | None = None
        self._is_seeded = self._in_episode = False
        self._text: str | None = None
        self._idle_lines = 0
        self.cases: list[Case] = []
        try:
            self._client = Client(
                server, name=name, records=records, corpus=corpus, scenario=scenario, account=account
            )
            is_private = isinstance(server, PrivateServer)
            is_released = rules in _RELEASED and reward is not None
            brief = None if is_released and not is_private else self._client.rule_sets().get(rules)
            # Where a score can be negative, giving up must not be the way to a 0.
            self._for_giving_up = min(0.0, brief.lowest_score) if brief and reward != "success" else 0.0
            if split and not is_private:
                raise BadInput("a split needs a private server")
            self._reward = reward or (brief.reward if brief else "success")
            if is_private:
                chosen = objective if brief and "objectives" in brief.settings else None
                self.cases = self._client.suite(rules, objectives=chosen, levels=level, split=split)
        except BaseException:
            self._release(keep_server=False)
            raise

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        super().reset(seed=seed)
        if not self._client:
            raise gymnasium.error.ClosedEnvironmentError("the environment has been closed")
        self._is_seeded |= seed is not None
        self._in_episode = False
        opening = self._client.reset(Case("", 0, self._setup(options or {})))
        self._in_episode, self._idle_lines = True, 0
        return self._shown(opening)

    def step(self, action: str) -> _Step:
        if not (self._client and self._in_episode):
            raise gymnasium.error.ResetNeeded("there is no episode under way: call reset")
        (seen,) = step_together([(self._client, action)])
        return self._stepped(seen)

    def _stepped(self, seen: Observation | BaseException) -> _Step:
        if isinstance(seen, BaseException):
            self._in_episode &= not isinstance(seen, Disconnected)
            raise seen
        self._idle_lines = 0 if "valid" in seen.state else self._idle_lines + 1
        truncated = seen.out_of_turns or (not seen.done and self._idle_lines >= MOST_IDLE_LINES)
        self._in_episode = not (seen.done or truncated)
        text, info = self._shown(seen)
        return (
            text,
            0.0 if self._in_episode else self._reward_for(seen),
            seen.done and not truncated,
            truncated,
            info,
        )

    def render(self) -> Any:
        return self._text if self.render_mode == "ansi" else None

    def close(self) -> None:
        # An async vector makes and closes an unused environment, and then forks. Its workers need the server.
        self._release(keep_server=self._text is None)

    def _release(self, keep_server: bool) -> None:
        client, shared, self._client, self._shared = self._client, self._shared, None, None
        try:
            if client:
                client.close()
        finally:
            if shared:
                shared_servers.give_back(shared, keep_server)

    def _setup(self, options: dict[str, Any]) -> Entry:
        # Vector environments pass their own `reset_mask` along.
        if unknown := [name for name in options if name not in (*_OPTIONS, "reset_mask")]:
            raise BadInput(f"there is no option {unknown[0]!r:.40}: the options are {', '.join(_OPTIONS)}")
        chosen = {name: options[name] for name in _OPTIONS if options.get(name) is not None}
        if "case" in chosen:
            return self._case(chosen.pop("case")).start | chosen
        setup: Entry = {"rules": self._rules, "objective": self._objective, "level": self._level}
        if "seed" in chosen:
            return setup | chosen
        if self.cases:
            # The suite's mix of objectives and contacts. In classic, the contact must not follow the seed.
            setup = self.cases[self.np_random.integers(len(self.cases))].start
        # Another's server keeps an episode as practice if its seed is chosen, so that is left to the user.
        if "seed" in setup or (self._is_seeded and not self.cases):
            setup = setup | {"seed": int(self.np_random.integers(self._seeds.start, self._seeds.stop))}
        return setup | chosen

    def _case(self, chosen: Any) -> Case:
        if isinstance(chosen, Case):
            return chosen
        if not self.cases:
            raise BadInput("a suite's cases need a private server")
        try:
            return self.cases[int(chosen)]
        except (IndexError, TypeError, ValueError):
            raise BadInput(f"case is a number from 0 to {len(self.cases) - 1}, not {chosen!r:.40}") from None

    def _shown(self, seen: Observation) -> tuple[str, dict[str, Any]]:
        self._text = seen.text[:LONGEST_TEXT]
        info = {name: value for name, value in seen.to_json().items() if value is not None}
        return self._text, {
            name: info[name] for name in ("state", "outcome", "scores", "record") if name in info
        }

    def _reward_for(self, seen: Observation) -> float:
        if seen.scores is None:
            return float(self._for_giving_up)
        rewards = {"success": seen.success, **seen.scores}
        if self._reward not in rewards:
            raise BadInput(f"there is no reward {self._reward!r:.40}: choose {', '.join(rewards)}")
        return float(rewards[self._reward])


class _Member(MiddlehamEnv):
    """Its vector has taken the step already."""

    taken: _Step | None = None

    def step(self, action: str) -> _Step:
        taken, self.taken = self.taken, None
        return taken or super().step(action)


class MiddlehamVectorEnv(SyncVectorEnv):
    """As `make_vec` gives, but all of a step's lines go to the server at once. `options` are `make`'s."""

    def __init__(
        self,
        rules: str,
        num_envs: int,
        *,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        if num_envs < 1:
            raise BadInput(f"num_envs is a whole number from 1, not {num_envs}")
        options.setdefault("reward", None)
        super().__init__([partial(_Member, rules, **options)] * num_envs, autoreset_mode=autoreset_mode)

    def step(self, actions: Any) -> Any:
        members: list[Any] = self.envs
        if isinstance(actions, str) or len(actions) != len(members):
            raise BadInput(f"a step is a list of {len(members)} lines, one for each environment")
        due = [(env, line) for env, line in zip(members, actions, strict=True) if env._in_episode]
        replies = step_together([(env._client, line) for env, line in due])
        try:
            # Failures come last, so that every line that was played has been taken note of.
            for (env, _), seen in sorted(
                zip(due, replies, strict=True), key=lambda pair: isinstance(pair[1], BaseException)
            ):
                env.taken = env._stepped(seen)
            return super().step(actions)
        finally:
            for env in members:
                env.taken = None


# Any rule set, as in `gymnasium.make("middleham/Game-v0", rules="intrigue")`. The built-in ones have ids too.
gymnasium.register("middleham/Game-v0", entry_point="middleham.gym:MiddlehamEnv", kwargs={"reward": None})
for _rules, _reward in (_RELEASED | dict.fromkeys(("market", "inquest", "lines"), "score")).items():
    gymnasium.register(
        f"middleham/{_rules.capitalize()}-v0",
        entry_point="middleham.gym:MiddlehamEnv",
        kwargs={"rules": _rules, "reward": _reward},
    )
