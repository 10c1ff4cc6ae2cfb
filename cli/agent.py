"""`middleham agent`."""

import math
import random
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from cli import options

_ROAMING_PACE, _WATCHED_PACE = 30.0, 3.0


def agent(
    name: Annotated[str, typer.Option("--agent", metavar="A", help=options.AGENTS)],
    connect: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Play on this server. Default: a private one.")
    ] = None,
    rules: Annotated[
        str | None,
        typer.Option(metavar="R", help=options.RULES),
    ] = None,
    objective: Annotated[str | None, typer.Option(metavar="O", help="Default: the rule set's first.")] = None,
    scenario: options.Scenario = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Default: the server chooses.")] = None,
    level: Annotated[str | None, typer.Option(metavar="N", help="In a game that has levels.")] = None,
    contact: Annotated[str | None, typer.Option(metavar="KEY", help="keeper, merchant or peasant.")] = None,
    seat: Annotated[str | None, typer.Option(help="In a game for several. The house fills the rest.")] = None,
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="Join this open table at --connect. Give its --rules.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where to save the record. Default: in the data folder."),
    ] = None,
    api_base: options.ApiBase = None,
    temperature: options.Temperature = None,
    max_tokens: options.MaxTokens = None,
    reasoning_effort: Annotated[str | None, typer.Option(help="For example low, medium or high.")] = None,
    timeout: options.Timeout = None,
    free_commands: options.FreeCommands = False,
    mode: options.Mode = None,
    judge: options.Judge = None,
    judge_api_base: options.JudgeApiBase = None,
    watchable: Annotated[bool, typer.Option("--watchable", help="Let others on the server watch.")] = False,
    roam: Annotated[
        bool, typer.Option("--roam", help="Live in the open town at --connect, and play no episode.")
    ] = False,
    account: options.Account = None,
    roaming_name: Annotated[
        str | None, typer.Option("--name", help="With --roam: its account. Default: from the model's name.")
    ] = None,
    pace: Annotated[
        float | None,
        typer.Option(
            min=0,
            metavar="SECONDS",
            help="The least time between moves. Default: 3 with --watchable, 30 with --roam.",
        ),
    ] = None,
    budget: Annotated[
        float | None, typer.Option(min=0, metavar="USD", help="With --roam: leave after this. Default: 1.")
    ] = None,
    max_calls: Annotated[int, typer.Option(min=1, help="With --roam: leave after this many calls.")] = 1000,
) -> None:
    """Let a model, a built-in agent or your own play one episode, and save its record."""
    from agents.entrant import Caller, Entrant, is_model
    from agents.model_settings import model_settings
    from agents.models import Model
    from agents.programs import Program, is_program
    from cli import roaming
    from cli.agent_episode import ServerAccess, play_episode, record_path
    from middleham.errors import BadInput
    from middleham.wire import Address
    from server.launcher.processes import private_server
    from world.registry import rule_set, rule_set_taking, rule_sets
    from world.sources import Sources

    sources = Sources(scenario)
    game = rule_set(rules) if rules else rule_set_taking("scenario") if scenario else rule_sets()[0]
    plays_by_model, takes = is_model(name, game), game.brief.settings
    if scenario and (connect or "scenario" not in takes):
        raise BadInput("--scenario needs the intrigue rules and a private server")
    objective = objective or next(iter(game.objectives(sources)))
    setup = {"rules": game.brief.name, "objective": objective, "seed": seed, "contact": contact, "seat": seat}
    if level is not None:
        setup["level"] = game.brief.level(level)
    # Another's server may have content of its own, so it alone can say what can be played there.
    if "corpus" not in takes and not (connect and "scenario" in takes):
        game.check_objective(objective, sources)
        given = {option: value for option, value in setup.items() if value is not None}
        game.open(game.deal(given, sources, random.Random(0)))
    address = Address.parse(connect) if connect else None
    judging = options.judge_settings(judge, judge_api_base or api_base, timeout)
    if address and judging:
        raise BadInput("--judge needs a private server: the one at --connect asks its own judge")
    if roam and not (plays_by_model and address):
        raise BadInput("--roam needs a model as --agent, and a server to live in: add --connect HOST:PORT")
    if mode and (roam or not plays_by_model):
        raise BadInput("--mode is for a model that plays an episode")
    if not roam and (roaming_name or budget is not None):
        raise BadInput("--name and --budget go with --roam")
    if table is not None and (
        roam or seed is not None or level or not (address and rules and len(table.split()) == 1)
    ):
        raise BadInput(
            "--table takes one name, needs --connect and --rules, and takes no --seed, --level or --roam"
        )
    options.check_account(account, connect)
    if watchable and game.brief.closed_because:
        print(game.brief.closed_because, file=sys.stderr)
        watchable = False
    if pace is None:
        pace = _ROAMING_PACE if roam else _WATCHED_PACE * watchable
    if not math.isfinite(pace):
        raise BadInput("--pace takes an ordinary number")
    path = record_path(out)
    entrant = Entrant(name, game)
    if is_program(name):
        program = Program.named(name, model_settings("own", timeout=timeout).timeout)
        entrant = Entrant(name, game, program=program.checked())
    elif plays_by_model:
        settings = model_settings(
            name,
            api_base=api_base,
            temperature=temperature,
            max_tokens=max_tokens,
            reasoning_effort=reasoning_effort,
            timeout=timeout,
            mode=mode,
        )
        model = Model(settings, "player").check_key()
        if roam and address:
            roaming.roam(address, model, account or roaming_name, pace, budget, max_calls)
            return
        entrant = Entrant(
            name, game, Caller(settings, model.ask), free_commands=free_commands, mode=mode or "prompt"
        )
    own_judge = Caller(judging, Model(judging, "judge").check_key().ask) if judging else None
    with ExitStack() as stack:
        token = None
        if address is None:
            print("Starting a private server...", file=sys.stderr)
            server = stack.enter_context(private_server(scenario=options.checked_scenario(scenario)))
            address, token = server.telnet, server.options.token
        access = ServerAccess(address, token, own_judge, watchable, account, pace, table)
        play_episode(access, entrant, setup, path)
