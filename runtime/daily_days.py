"""The days of the daily case: which it is, and when a day's games end and become public."""

from datetime import UTC, date, datetime, time, timedelta

# Past midnight, for whoever began late. No game outlasts the first, so none can be finished from a replay.
_PLAY_ENDS, _OPENS = timedelta(minutes=55), timedelta(hours=1)


def now() -> datetime:
    return datetime.now(UTC)


def today() -> str:
    return now().date().isoformat()


def day_before(day: str) -> str:
    return (date.fromisoformat(day) - timedelta(days=1)).isoformat()


def time_left(day: str) -> timedelta:
    return datetime.combine(date.fromisoformat(day), time(), UTC) + timedelta(days=1) - now()


def is_past_play(day: str | None) -> bool:
    return bool(day and -time_left(day) >= _PLAY_ENDS)


def is_secret(day: str | None) -> bool:
    """For a record's `daily`: whether nobody may watch, replay or download it yet."""
    return bool(day and -time_left(day) < _OPENS)
