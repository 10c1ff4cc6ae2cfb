"""The judges that a server can have: the built-in one, a model, or its owner's."""

import asyncio
import json
import threading
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from evennia.utils import logger
from twisted.internet import reactor
from twisted.internet.defer import Deferred

from agents import speech_judge, word_judge
from agents.calls import Ask, ModelFailed
from agents.llm_judge import ask_for_signal
from agents.llm_speech_judge import ask_for_readings
from agents.model_settings import ModelSettings
from agents.models import Model
from agents.speech_judge.released_signals import reading_of, subjects_of
from middleham.signals import Signal, Subjects
from middleham.speech import Context, Reading, Subject, context_to_json, readings_from_json
from runtime.server_state import Found, Judge, Verdict
from server.game.judge_budget import JudgeBudget, Spending
from world.intrigue.loading import middleham_scenario
from world.open_town.background import lasting_answers
from world.open_town.details import follow_ups
from world.open_town.loading import open_town
from world.open_town.lore_loading import town_lore
from world.open_town.subjects import lasting_subjects


def server_judge(settings: ModelSettings | None, budget: JudgeBudget) -> Judge:
    if settings:
        return _model_judge(settings, budget)
    return Judge(
        word_judge.NAME, _by_words, _by_speech_judge, prepare=_warm_speech_judge, reader=speech_judge.NAME
    )


def warm_word_judge() -> None:
    """It loads its tables for the first line that it reads, and every player would wait."""
    word_judge.signal_for("Hale", "Good day.", None)
    word_judge.signal_for("Hale", "Tell me about the weather.", middleham_scenario().subjects(None))


@cache
def _warm_speech_judge() -> None:
    """It takes a second to load and to take in the examples and answers, so play goes on meanwhile."""
    subjects = lasting_subjects(open_town(), town_lore())
    for npc in open_town().people:
        subjects |= {f"{npc} {key}": one.subject for key, one in follow_ups(town_lore(), npc).items()}
    texts = {text for npc in open_town().people for _, text in lasting_answers(town_lore(), open_town(), npc)}
    subjects |= dict.fromkeys(texts, Subject("question", "an answer"))
    context = Context("", subjects, answers={text: text for text in texts})
    threading.Thread(target=speech_judge.warm, args=[context], daemon=True).start()


async def _by_words(npc: str, message: str, subjects: Subjects | None) -> Verdict[Signal]:
    return Verdict(word_judge.signal_for(npc, message, subjects), [])


async def _by_speech_judge(line: str, context: Context) -> Verdict[list[Reading]]:
    return Verdict(speech_judge.read(line, context), [])


def _model_judge(settings: ModelSettings, budget: JudgeBudget) -> Judge:
    """litellm needs asyncio, so it gets a loop in a thread beside Twisted's."""
    model = Model(settings, "judge").check_key()
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()

    async def verdict(spending: Spending, question: Callable[[Ask], Awaitable[Found]]) -> Verdict[Found]:
        try:
            return Verdict(await question(spending.ask), spending.calls)
        except ModelFailed as failure:
            reactor.callFromThread(logger.log_err, f"The judge failed: {failure}")
            return Verdict(None, spending.calls)

    async def from_the_other_thread(question: Callable[[Ask], Awaitable[Found]]) -> Verdict[Found]:
        budget.begin()
        done, spending = Deferred(), Spending(model)
        future = asyncio.run_coroutine_threadsafe(verdict(spending, question), loop)
        future.add_done_callback(lambda _: reactor.callFromThread(done.callback, None))
        await done
        budget.settle(spending.requests, spending.dollars)
        return future.result()

    async def signal(npc: str, message: str, subjects: Subjects | None) -> Verdict[Signal]:
        return await from_the_other_thread(lambda ask: ask_for_signal(ask, npc, message, subjects))

    async def readings(line: str, context: Context) -> Verdict[list[Reading]]:
        return await from_the_other_thread(lambda ask: ask_for_readings(ask, line, context))

    return Judge(settings.model, signal, readings, is_paid=True)


def owners_judge(name: str, session: Any, reads: bool) -> Judge:
    """Asks over the owner's own connection, so that every paid call of a run is made in one process.

    One that `reads` open speech gives readings. Any other's signal is made into one.
    """

    async def answer_to(request: dict[str, Any], parse: Callable[[Any], Found]) -> Verdict[Found]:
        session.awaited_signal = Deferred()
        session.send("judge", request=json.dumps(request))
        answer = await session.awaited_signal
        try:
            return Verdict(parse(answer), [])
        except ValueError:
            return Verdict(None, [])

    async def ask(npc: str, message: str, subjects: Subjects | None) -> Verdict[Signal]:
        request = {"npc": npc, "message": message} | ({} if subjects is None else {"subjects": subjects})
        return await answer_to(request, Signal.from_json)

    async def read(line: str, context: Context) -> Verdict[list[Reading]]:
        if reads:
            request = {"message": line, "context": context_to_json(context)}
            return await answer_to(request, lambda answer: readings_from_json((answer or {}).get("readings")))
        signal, calls = await ask(context.subjects[context.listener].name, line, subjects_of(context))
        return Verdict(None if signal is None else [reading_of(signal, line, context)], calls)

    return Judge(name, ask, read)
