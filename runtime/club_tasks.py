"""Deals jazz tasks, and keeps count of them for the leaderboard."""

import random
from dataclasses import dataclass
from typing import Any

from jazz import Task
from middleham.records import Entry
from runtime.player import Player, Refusal
from scoring.club_board import Take
from scoring.jazz_episode import ScoredJazz, jazz_setup
from typeclasses.accounts import Guest
from typeclasses.club import keep_take, takes_of

_CHANCE = random.SystemRandom()


@dataclass(frozen=True)
class Deal:
    """`counts` is false for a guest, and for a task that the player has been dealt before."""

    setup: Entry
    counts: bool
    repeated: bool


def ranked_character(player: Player) -> Any:
    account = player.session.account
    return None if account is None or isinstance(account, Guest) else account.body


def deal(player: Player) -> Deal:
    """A task that is new to the player while there is one, in a random key."""
    corpus, character = player.server.corpus(), ranked_character(player)
    seen = takes_of(character, corpus.hash) if character else {}
    fresh = [task for task in corpus.tasks if task.id not in seen]
    task = _CHANCE.choice(fresh or corpus.tasks).in_key(_CHANCE.randrange(12))
    return Deal(jazz_setup(corpus, task), counts=bool(character and fresh), repeated=not fresh)


def private_task(player: Player, options: Entry) -> Entry:
    """The setup for `episode start next_notes`. A server's owner may name the task and its key."""
    corpus = player.server.corpus()
    dice = random.Random(options["seed"]) if "seed" in options else _CHANCE
    if "task" not in options:
        task: Task | None = dice.choice(corpus.tasks).in_key(dice.randrange(12))
    elif player.is_owner:
        task = next((task for task in corpus.tasks if task.id == options["task"]), None)
    else:
        raise Refusal("Only the owner of a private server chooses a task.")
    if task is None:
        raise Refusal("The server's corpus has no such task.")
    if "key" in options:
        task = task.in_key(options["key"] % 12)
    return jazz_setup(corpus, task) | {"objective": options["objective"]}


def count_take(player: Player, game: ScoredJazz) -> None:
    """Called at the deal and after each chord, so that walking away from a hard chart is no escape."""
    scores = game.result()["scores"]
    take = Take(scores["jaccard"], scores["phi"], game.baselines[game.rival]["jaccard"])
    keep_take(ranked_character(player), game.task.corpus_hash, game.task.id, take)
