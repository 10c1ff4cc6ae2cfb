"""The rule set `lines`: its brief, its deals and its suite."""

import random
from collections.abc import Iterator
from itertools import zip_longest
from types import MappingProxyType

from jazz import HORNS
from jazz.lines.book import Book, book_in_use, book_path
from jazz.lines.tasks import LEVELS, NUMBERS
from jazz.tunes import content_hash
from middleham.briefs import SEED, Brief, Option, Prompting, Verb
from middleham.errors import BadInput
from middleham.records import Entry, Seat
from middleham.replies import ParsedReply
from middleham.setups import Case
from world.contract import Deal, RuleSet
from world.lines import text
from world.lines.choices import parse_lines_reply
from world.lines.episode import OBJECTIVE, LinesEpisode
from world.profile import Profile, Score
from world.sources import Sources
from world.suites import Suite, SuiteOptions, level_part


class Lines(RuleSet):
    brief = Brief(
        name="lines",
        summary="Hear four bars of a jazz solo. Which of four real phrases came next?",
        objectives={OBJECTIVE: "Say which of four phrases came next in a jazz solo."},
        verbs=(
            Verb("choose NUMBER", "Say which phrase came next, from 1 to 4. You get one try."),
            Verb("pass", "Give no answer. It counts as a wrong one."),
        ),
        prompting=Prompting(text.PROMPT, "question", 0, "pass", text.QUESTION, omit=text.HOW_TO_PLAY),
        scores=("score",),
        reward="score",
        options=(SEED, Option("task", owner_only=True)),
        settings=("corpus",),
        levels=LEVELS,
        advice=text.ADVICE,
        topics={"notation": text.NOTATION},
        commands=("chart",),
        # A task ends with its answer, and whoever looks on may be dealt the same one.
        closed_because="That is a task of lines, which ends with its answer, and so can't be watched.",
    )
    profile = Profile(
        {"score": Score("score", "Score", "1 for the phrase that came next, and otherwise 0", 0, 1)},
        section="scoring.report.lines.report:LinesReport",
    )
    players = MappingProxyType(
        {"nearest-note": "agents.lines.simple:NearestNote", "random": "agents.lines.simple:RandomChoice"}
    )
    default_players = ("nearest-note", "random")
    preferences = tuple({"horn": horn} for horn in HORNS)

    def deal(self, options: Entry, sources: Sources, dice: random.Random) -> Deal:
        book, level = sources.once(book_of), options.get("level", LEVELS[0])
        tasks = book.tasks_at(level)
        if "task" in options:
            task = next((task for task in tasks if task["id"] == options["task"]), None)
        else:
            task = (random.Random(options["seed"]) if "seed" in options else dice).choice(tasks)
        if task is None:
            raise BadInput(f"The server's corpus has no such task at the {level} level.")
        about = {"rules": "lines", "objective": OBJECTIVE, "level": level, "content": _content(book)}
        return about | {"corpus": book.label, "task": task}

    def open(self, deal: Deal) -> LinesEpisode:
        return LinesEpisode(deal)

    def twins(self, deal: Deal, seat: Seat) -> Iterator[Deal]:
        task = deal["task"]
        for answer in (number for number in NUMBERS if number != task["answer"]):
            secrets = {"id": f"{answer:012}", "answer": answer, "sources": task["sources"][::-1]}
            yield deal | {"task": task | secrets | {"baselines": {}}}

    def suite(self, options: SuiteOptions, sources: Sources) -> Suite:
        book, levels = sources.once(book_of), [str(level) for level in options.chosen_levels(self.brief)]
        # A level that was not asked for by name is only left out, so long as another remains.
        left_out = [] if options.levels or len(book.lacks) == len(LEVELS) else list(book.lacks)
        chosen = [
            [(level, task) for task in book.tasks_at(level)[: options.seeds]]
            for level in levels
            if level not in left_out
        ]
        # The levels take turns, so that a run that stops early has covered them evenly.
        in_turn = (pair for row in zip_longest(*chosen) for pair in row if pair)
        cells = {f"{task['id']}--{level_part(level)}": (level, task) for level, task in in_turn}
        cases = [
            Case(cell, repeat, {"rules": "lines", "objective": OBJECTIVE, "level": level, "task": task["id"]})
            for repeat in options.chosen_repeats(len(cells))
            for cell, (level, task) in cells.items()
        ]
        sizes = " and ".join(f"{len(tasks):,} {level}" for level, tasks in book.tasks.items())
        return Suite(
            cases,
            {"content": _content(book)},
            f"lines-{book.hash[:8] if book.kind == 'own' else book.kind}",
            [f"The corpus: {book.label}, {sizes} tasks.", *book.notices, *map(book.too_small, left_out)],
            corpus=book_path(sources.data, sources.corpus),
            groups={cell: task["sources"][task["answer"] - 1]["tune"] for cell, (_, task) in cells.items()},
        )

    def read_reply(self, reply: str, cut_off: bool) -> ParsedReply:
        return parse_lines_reply(reply, cut_off)


def book_of(sources: Sources) -> Book:
    return book_in_use(sources.data, sources.corpus)


def _content(book: Book) -> str:
    return content_hash([book.hash, text.PROMPT, text.QUESTION])[:16]
