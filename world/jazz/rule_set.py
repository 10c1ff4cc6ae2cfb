"""The jazz rule set: its brief, its deals and its suite."""

import random
from collections.abc import Iterator
from types import MappingProxyType

import jazz
from jazz import Corpus, Task
from middleham.briefs import SEED, Brief, Controls, Option, Prompting
from middleham.errors import BadInput
from middleham.readings import READING
from middleham.records import VERSION, Entry, Seat
from middleham.replies import ParsedReply
from middleham.setups import Case
from world.contract import Deal, RuleSet
from world.jazz.episode import OBJECTIVE, JazzEpisode
from world.jazz.replies import parse_jazz_reply
from world.profile import Profile, Score
from world.sources import Sources
from world.suites import Suite, SuiteOptions

JAZZ_PROMPT = """\
You are sitting in at a jazz club. You are shown a chart with twelve chords from a bebop solo. For the first \
eight it lists the notes that the soloist played over each chord. Predict which notes the soloist played \
over each of the last four. Only the set of notes counts: not order, octave or rhythm. You are scored by how \
closely your sets match the soloist's, so a wrong note costs as much as a missing one.

End your reply with one line that gives the four sets, with | between them:
play <notes> | <notes> | <notes> | <notes>"""
# A small model forgets the form by the end of the chart, and copies the chart instead.
_QUESTION = "Give single note names for each of the four chords, on one line, with | between the chords."
_EARLIER_READING = (
    "This run goes on reading MusicXML as the release that began it did. "
    "A run with another --out reads chords and keys better."
)


class Jazz(RuleSet):
    brief = Brief(
        name="jazz",
        summary="JazzBench's question: which notes did the soloist play next?",
        objectives={OBJECTIVE: "Say which notes a soloist played over the next four chords."},
        verbs=(),
        # The club's advice on typing shows notes, which a small model would copy.
        prompting=Prompting(JAZZ_PROMPT, "question", 6, "play rest", _QUESTION, omit=jazz.ANSWER_HELP),
        scores=tuple(jazz.RELEASED_METRICS),
        reward="jaccard",
        options=(SEED, Option("task", owner_only=True), Option("key", is_number=True)),
        settings=("corpus", "transpose"),
        advice=jazz.ANSWER_HELP,
        commands=("inventory", "say", "club"),
        # A task ends with its answer, and whoever looks on may be dealt the same one.
        closed_because="That is a jazz task, which can be heard in the club, and not watched.",
        controls=Controls(piano=True),
    )
    profile = Profile(
        {"jaccard": Score("jaccard", "Overlap", jazz.RELEASED_METRICS["jaccard"].meaning, 0, 1)},
        section="scoring.report.jazz.report:JazzReport",
    )
    players = MappingProxyType({"chord-scale": "agents.jazz.chord_scale:ChordScaleAgent"})
    default_players = ("chord-scale",)
    record_version = VERSION
    preferences = tuple({"horn": horn} for horn in jazz.HORNS)

    def deal(self, options: Entry, sources: Sources, dice: random.Random) -> Deal:
        corpus = sources.once(corpus_of)
        dice = random.Random(options["seed"]) if "seed" in options else dice
        if "task" in options:
            task = next((task for task in corpus.tasks if task.id == options["task"]), None)
        else:
            task = dice.choice(corpus.tasks).in_key(dice.randrange(12))
        if task is None:
            raise BadInput("The server's corpus has no such task.")
        return task_deal(corpus, task.in_key(options["key"] % 12) if "key" in options else task)

    def open(self, deal: Deal) -> JazzEpisode:
        return JazzEpisode(deal)

    def twins(self, deal: Deal, seat: Seat) -> Iterator[Deal]:
        task = deal["task"]
        others = zip(task["targets"], task["shown"], strict=False)
        yield deal | {"task": task | {"targets": [one | {"notes": other["notes"]} for one, other in others]}}

    def check_objective(self, objective: str, sources: Sources) -> None:
        if objective != OBJECTIVE:
            raise BadInput(f"the jazz rules have one objective: {OBJECTIVE}")

    def suite(self, options: SuiteOptions, sources: Sources) -> Suite:
        corpus = sources.once(corpus_of)
        # Shuffled, so that the first few tasks are not all of one tune.
        tasks = sorted(corpus.tasks, key=lambda task: task.id)[: options.seeds]
        cases = [
            Case(
                task.id,
                repeat,
                {
                    "rules": "jazz",
                    "objective": OBJECTIVE,
                    "task": task.id,
                    "key": _other_key(task) if options.transpose else None,
                },
            )
            for repeat in options.chosen_repeats(len(tasks))
            for task in tasks
        ]
        book = corpus.hash[:8] if corpus.kind == "own" else corpus.kind
        return Suite(
            cases,
            {"corpus": corpus.hash[:16], "reading": sources.reading, "transpose": options.transpose},
            f"jazz-{book}{'-transposed' * options.transpose}",
            [f"The corpus: {corpus.label}, {len(corpus.tasks)} tasks.", *corpus.notices]
            + [_EARLIER_READING] * (corpus.kind == "own" and sources.reading != READING),
            groups={task.id: task.group for task in tasks},
        )

    def read_reply(self, reply: str, cut_off: bool) -> ParsedReply:
        return parse_jazz_reply(reply, cut_off)


def corpus_of(sources: Sources) -> Corpus:
    return jazz.corpus_in_use(sources.data, sources.corpus, reading=sources.reading)


def task_deal(corpus: Corpus, task: Task) -> Deal:
    """All that a record needs to be replayed and reported on without the corpus."""
    baselines = {name: jazz.released_scores(scores) for name, scores in corpus.baseline_scores(task).items()}
    return {"rules": "jazz", "objective": OBJECTIVE, "task": task.to_json(), "baselines": baselines}


def _other_key(task: Task) -> int:
    """Seeded by the task, so that every agent gets the same key, and never the recorded one."""
    return (task.key.tonic + random.Random(task.id).randint(1, 11)) % 12
