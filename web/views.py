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

from middleham.errors import BadInput
from middleham.files import read_text
from middleham.record_passwords import text_without_passwords
from runtime.club_tasks import club_corpus
from runtime.player import Server
from runtime.watchers import live_episodes
from scoring.club_board import FEWEST_TASKS, ranked
from scoring.replay import replay_file
from scoring.report.page import STATIC as REPORT_STATIC
from scoring.report.viewer import episode_view, usual_town
from typeclasses.club import all_takes
from web.archive import FEWEST_EPISODES, Archive, Ended, boards, ended_seat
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


def play(request: Any) -> Any:
    return _page("play", telnet_port=settings.MIDDLEHAM.telnet_port)


def leaderboards(request: Any) -> Any:
    label, takes = _from_the_game(
        lambda server: (club_corpus(server).label, all_takes(club_corpus(server).hash))
    )
    club = {"label": label, "rows": ranked(takes)[:_ROWS_A_PAGE], "fewest": FEWEST_TASKS}
    return _page("leaderboards", boards=boards(_archive().ended()), fewest=FEWEST_EPISODES, club=club)


def live(request: Any) -> Any:
    return _page("live")


def live_json(request: Any) -> Any:
    return JsonResponse({"episodes": _from_the_game(live_episodes)})


def replays(request: Any) -> Any:
    public = [episode for episode in _archive().ended() if episode.is_public]
    return _page("replays", episodes=Paginator(public, _ROWS_A_PAGE).get_page(request.GET.get("page")))


def replay(request: Any, name: str) -> Any:
    """Any seat's part may be seen, once the episode is over for all."""
    first = _public(name)
    try:
        seats = replay_file(_archive().path(name)).by_seat()
    except BadInput:
        raise Http404 from None
    if (seat := request.GET.get("seat", first.seat)) not in seats:
        raise Http404
    replayed, profile = seats[seat], rule_set(first.board.rules).profile
    ended = ended_seat(name, seat, replayed.record)
    marks = {
        mode.label: turns
        for mode in profile.failure_modes.values()
        if (turns := [turn["turn"] for turn in mode.find([one for one in replayed.turns if one["action"]])])
    }
    episode = episode_view(replayed, profile)
    return _page(
        "replay",
        episode=ended,
        scores={score.label: ended.scores[score.key] for score in profile.scores.values() if ended.scores},
        shown={"town": episode.get("town") or usual_town(profile), "episode": episode, "marks": marks},
        seats={
            seat: "the house" if one.record.by_house else one.record.header["player"]["name"]
            for seat, one in seats.items()
        },
        shown_seat=seat,
    )


def record(request: Any, name: str) -> Any:
    try:
        text = text_without_passwords(read_text(_archive().path(_public(name).name)), name)
    except BadInput:
        raise Http404 from None
    return HttpResponse(text, content_type="application/jsonl", headers={"Content-Disposition": "attachment"})


def static(request: Any, name: str) -> Any:
    if name not in _STATIC:
        raise Http404
    return HttpResponse(
        _STATIC[name].read_bytes(), content_type=f"{mimetypes.guess_type(name)[0]}; charset=utf-8"
    )


def _public(name: str) -> Ended:
    """A record that is unfinished is answered for just as one that doesn't exist."""
    ended = next((seat for seat in _archive().find(name) if seat.is_public), None)
    if not ended:
        raise Http404
    return ended


def _page(name: str, **context: Any) -> Any:
    return HttpResponse(render_to_string(f"{name}.html", {"page": name, **context}))


@cache
def _archive() -> Archive:
    return Archive(evennia.EVENNIA_SERVER_SERVICE.state.records)


def _from_the_game(ask: Callable[[Server], Found]) -> Found:
    found: Found = blockingCallFromThread(reactor, ask, evennia.EVENNIA_SERVER_SERVICE.state)
    return found
