"""A task: eight segments shown, and the next four to predict."""

from dataclasses import dataclass, replace
from typing import Any

from jazz.pitch import Key, PitchSet, parse_key
from jazz.task_format import FORMAT_VERSION, SHOWN, TARGETS
from jazz.tunes import Segment, Tune, content_hash


@dataclass(frozen=True)
class Task:
    id: str
    """The same in every key. It is a hash, so it gives away no title."""
    group: str
    title: str
    corpus: str
    """The corpus's label."""
    corpus_hash: str
    soloist: str
    model_composed: bool
    key: Key
    shown: tuple[Segment, ...]
    targets: tuple[Segment, ...]
    shift: int = 0
    """Semitones from the recorded key, -5 to 6."""
    style: str = ""
    """Where the corpus names one. The stored form has it only then."""

    @property
    def bars(self) -> tuple[int, int]:
        """The bars in which the first and last chords begin."""
        return self.shown[0].bar, self.targets[-1].bar

    @property
    def shown_sets(self) -> tuple[PitchSet, ...]:
        return tuple(segment.pcs for segment in self.shown)

    @property
    def target_sets(self) -> tuple[PitchSet, ...]:
        return tuple(segment.pcs for segment in self.targets)

    def transposed(self, semitones: int) -> "Task":
        """The same task in another key, kept within a tritone of the recorded register."""
        shift = (self.shift + semitones + 5) % 12 - 5
        step = shift - self.shift
        return replace(
            self,
            key=self.key.transposed(step),
            shown=tuple(segment.transposed(step) for segment in self.shown),
            targets=tuple(segment.transposed(step) for segment in self.targets),
            shift=shift,
        )

    def in_key(self, tonic: int) -> "Task":
        return self.transposed(tonic - self.key.tonic)

    def to_json(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
            **{name: value for name, value in vars(self).items() if value or name != "style"},
            "key": str(self.key),
            "shown": [segment.to_json() for segment in self.shown],
            "targets": [segment.to_json() for segment in self.targets],
        }

    @classmethod
    def from_json(cls, data: object) -> "Task":
        """Raises JazzError, naming the field, unless the data is a task as `to_json` writes it."""
        from jazz.stored import checked_task  # pydantic alone would use up a corpus's loading time

        fields = checked_task(data)
        fields["key"] = parse_key(fields["key"])
        for part in ("shown", "targets"):
            fields[part] = tuple(map(Segment.from_json, fields[part]))
        return cls(**fields)


def windows(tune: Tune) -> list[tuple[Segment, ...]]:
    """Consecutive runs of the usable segments, one for each task, without a short last one."""
    size = SHOWN + TARGETS
    return [tune.usable[start : start + size] for start in range(0, len(tune.usable) - size + 1, size)]


def task_id(tune: Tune, index: int) -> str:
    return content_hash([tune.fingerprint, str(tune.key), index])[:12]
