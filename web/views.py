"""The pages. They run on their own thread, and ask the game's thread for whatever the game holds."""

import mimetypes
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import evennia
from django.conf import settings
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from twisted.internet import reactor
from twisted.internet.threads import blockingCallFromThread

from jazz.fours.trade import BARS
from middleham.errors import BadInput
from middleham.files import read_text
from middleham.record_passwords import text_without_passwords
from middleham.text import printable
from runtime import daily_days, daily_results
from runtime.club_tasks import club_corpus, club_rows
from runtime.player import Server
from runtime.player_names import likenesses, shown_name
from runtime.stored_records import record_so_far
from runtime.watched_text import passages, players_of
from runtime.watchers import live_episodes
from scoring.club_board import board_rules
from scoring.replay import replay_file
from scoring.report.conduct import conduct_of
from scoring.report.page import STATIC as REPORT_STATIC
from scoring.report.viewer import episode_view, usual_town
from typeclasses.accounts import account_names, agent_accounts
from web.archive import Archive, Played, played_seat
from web.leaderboards import FEWEST_EPISODES, boards
from world.registry import rule_set

Found = TypeVar("Found")

_STATIC = {
    path.name: path
    for path in (
        *(Path(__file__).parent / "static").iterdir(),
        *(REPORT_STATIC / name for name in ("viewer.js", "viewer.css")),
    )
}
_ROWS_A_PAGE = 50
_TEMPOS = {str(tempo): tempo for tempo in range(30, 401)}
_USUAL_TEMPO = 130


def play(request: Any) -> Any:
    return _page("play", telnet_port=settings.MIDDLEHAM.telnet_port)


def leaderboards(request: Any) -> Any:
    corpus, rows = _from_the_game(lambda server: (club_corpus(server), club_rows(server)))
    club = {"label": corpus.label, "rows": rows[:_ROWS_A_PAGE], "rules": board_rules(len(corpus.tasks))}
    held, agents, sources = _from_the_game(
        lambda server: (server.unfinished.names(), agent_accounts(), server.sources)
    )
    tables = boards(_archive().played(held), _taken_names(), agents, sources)
    return _page("leaderboards", boards=tables, fewest=FEWEST_EPISODES, club=club)


def daily(request: Any) -> Any:
    def shown(title: str, day: str) -> dict[str, Any]:
        rows = _from_the_game(lambda server: daily_results.board(server, day))[:_ROWS_A_PAGE]
        is_marked = any(row.tried.second_at_address for row in rows)
        return {"title": title, "day": day, "rows": rows, "is_marked": is_marked} | {
            "is_open": not daily_days.is_secret(day)
        }

    today = daily_days.today()
    both = [shown("Today", today), shown("Yesterday", daily_days.day_before(today))]
    return _page("daily", boards=both, mark=daily_results.SECOND_AT_ADDRESS)


def live(request: Any) -> Any:
    return _page("live")


def live_json(request: Any) -> Any:
    return JsonResponse({"episodes": _from_the_game(live_episodes)})


def replays(request: Any) -> Any:
    finished = [episode for episode in _archive().played(held=()) if episode.is_finished]
    episodes, taken = Paginator(finished, _ROWS_A_PAGE).get_page(request.GET.get("page")), _taken_names()
    return _page("replays", episodes=episodes, rows=[(one, shown_name(one.who, taken)) for one in episodes])


def replay(request: Any, name: str) -> Any:
    """Any seat's part may be seen, once the episode is over for all."""
    taken = _taken_names()
    if left := next((seat for seat in _archive().find(name) if seat.left_in_public), None):
        return _as_watched(left, taken)
    first = _public(name)
    try:
        seats = replay_file(_archive().path(name)).by_seat()
    except BadInput:
        raise Http404 from None
    if (seat := request.GET.get("seat", first.seat)) not in seats:
        raise Http404
    replayed, profile = seats[seat], rule_set(first.board.rules).profile
    ended = played_seat(name, seat, replayed.record)
    marks = {
        mode.label: turns
        for mode in profile.failure_modes.values()
        if (turns := [turn["turn"] for turn in mode.find([one for one in replayed.turns if one["action"]])])
    }
    for key, own in conduct_of(replayed, profile).items():
        marks |= {profile.conduct[key].label: list(own.turns)} if own.turns else {}
    episode = episode_view(replayed, profile)
    return _page(
        "replay",
        episode=ended,
        player=shown_name(ended.who, taken),
        scores={score.label: ended.scores[score.key] for score in profile.scores.values() if ended.scores},
        shown={"town": episode.get("town") or usual_town(profile), "episode": episode, "marks": marks},
        seats={
            seat: "the house" if one.record.by_house else shown_name(one.record.header["player"], taken).label
            for seat, one in seats.items()
        },
        shown_seat=seat,
    )


def _as_watched(left: Played, taken: frozenset[str]) -> Any:
    """An episode that was left shows only what its watchers saw, and none of its secrets."""
    stored = record_so_far(_archive().path(left.name))
    texts = [printable(text) for text in passages(stored, taken) if text]
    return _page("left", episode=left, players=players_of(stored, taken).values(), passages=texts)


def record(request: Any, name: str) -> Any:
    try:
        text = text_without_passwords(read_text(_archive().path(_public(name).name)), name)
    except BadInput:
        raise Http404 from None
    return HttpResponse(text, content_type="application/jsonl", headers={"Content-Disposition": "attachment"})


def fours(request: Any, name: str, ending: str) -> Any:
    from jazz.midi_writing import midi_of
    from jazz.musicxml_writing import musicxml_of

    if not (played := _from_the_game(lambda server: server.played_fours.get(name))):
        raise Http404
    tempo = _TEMPOS.get(request.GET.get("tempo"), _USUAL_TEMPO)
    about: dict[str, Any] = {"title": played.title, "credit": played.credit, "tempo": tempo}
    if ending == "mid":
        content, kind = midi_of(played.phrase, **about), "audio/midi"
    else:
        content = musicxml_of(played.phrase, played.horn, marks={0: "Band", BARS: "You"}, **about)
        kind = "application/vnd.recordare.musicxml+xml"
    disposition = f'attachment; filename="fours-{name}.{ending}"'
    return HttpResponse(content, content_type=kind, headers={"Content-Disposition": disposition})


def static(request: Any, name: str) -> Any:
    if name not in _STATIC:
        raise Http404
    return HttpResponse(
        _STATIC[name].read_bytes(), content_type=f"{mimetypes.guess_type(name)[0]}; charset=utf-8"
    )


def _public(name: str) -> Played:
    """A record that is unfinished is answered for just as one that doesn't exist."""
    ended = next((seat for seat in _archive().find(name) if seat.is_finished), None)
    if not ended:
        raise Http404
    return ended


def _page(name: str, **context: Any) -> Any:
    return HttpResponse(render_to_string(f"{name}.html", {"page": name, **context}))


@cache
def _archive() -> Archive:
    return Archive(evennia.EVENNIA_SERVER_SERVICE.state.records)


def _taken_names() -> frozenset[str]:
    return likenesses(_from_the_game(lambda server: account_names()))


def _from_the_game(ask: Callable[[Server], Found]) -> Found:
    found: Found = blockingCallFromThread(reactor, ask, evennia.EVENNIA_SERVER_SERVICE.state)
    return found
