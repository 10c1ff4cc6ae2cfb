"""Deals the jazz club's tasks, and keeps count of them for its leaderboard."""

from dataclasses import dataclass
from typing import Any

from jazz import Corpus, score_task, wrong_notes
from runtime.episode_options import CHANCE
from runtime.player import Player, Server
from scoring.club_board import Row, Take, ranked
from scoring.recording import Recording
from typeclasses.accounts import Guest, agent_accounts
from typeclasses.club import all_takes, keep_take, takes_of
from world.jazz.episode import JazzEpisode
from world.jazz.rule_set import Jazz, corpus_of, task_deal


@dataclass(frozen=True)
class ClubTask:
    """`counts` is false for a guest, and for a task that the player has been dealt before."""

    recording: Recording
    counts: bool
    repeated: bool


def club_corpus(server: Server) -> Corpus:
    return server.sources.once(corpus_of)


def club_rows(server: Server) -> list[Row]:
    return ranked(all_takes(club_corpus(server).hash), agent_accounts())


def ranked_character(player: Player) -> Any:
    account = player.session.account
    return None if account is None or isinstance(account, Guest) else account.body


def deal(player: Player) -> ClubTask:
    """A task that is new to the player while there is one, in a random key."""
    corpus, character = club_corpus(player.server), ranked_character(player)
    seen = takes_of(character, corpus.hash) if character else {}
    fresh = [task for task in corpus.tasks if task.id not in seen]
    task = CHANCE.choice(fresh or corpus.tasks).in_key(CHANCE.randrange(12))
    recording = Recording.of(Jazz(), task_deal(corpus, task))
    return ClubTask(recording, counts=bool(character and fresh), repeated=not fresh)


def count_take(player: Player, game: JazzEpisode) -> None:
    """Called at the deal and after each chord, with the rest at their worst, so that leaving never pays."""
    scores = score_task(game.task, [*game.answer, *wrong_notes(game.task)[len(game.answer) :]])
    take = Take(scores["jaccard"], scores["phi"], game.baselines[game.rival]["jaccard"])
    keep_take(ranked_character(player), game.task.corpus_hash, game.task.id, take)


def withdraw_take(player: Player, game: JazzEpisode) -> None:
    """For a task that was counted, and then could not begin."""
    keep_take(ranked_character(player), game.task.corpus_hash, game.task.id, None)
