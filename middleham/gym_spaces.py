"""A Gymnasium space for text in any script, which also works in an `AsyncVectorEnv`."""

import multiprocessing
import string
from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Text
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

LONGEST_TEXT = 2**16
_SAMPLED = string.ascii_letters + string.digits + string.punctuation + " \n"


class AnyText(Text):
    """Samples are ASCII, but any string that is short enough belongs, since the game echoes what is said."""

    def __init__(self, max_length: int, *, min_length: int) -> None:
        super().__init__(max_length, min_length=min_length, charset=_SAMPLED)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and self.min_length <= len(x) <= self.max_length

    def __repr__(self) -> str:
        return f"AnyText({self.min_length}, {self.max_length})"


class _LiveTexts(Sequence[str]):
    """A vector reads its shared memory once, and copies the result at each step.

    With the stock `Text` that result is a tuple, so every observation would be the first, empty one.
    """

    def __init__(self, buffers: list[Any]) -> None:
        self._buffers = buffers

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        return [buffer.value.decode() for buffer in self._buffers][index]

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self[:])


@create_shared_memory.register(AnyText)
def _create(space: AnyText, n: int = 1, ctx: Any = multiprocessing) -> list[Any]:
    # A character takes up to four bytes, and a zero ends the text, which never holds one.
    return [ctx.RawArray("c", 4 * space.max_length + 1) for _ in range(n)]


@write_to_shared_memory.register(AnyText)
def _write(space: AnyText, index: int, value: str, shared_memory: list[Any]) -> None:
    shared_memory[index].value = value.encode()


@read_from_shared_memory.register(AnyText)
def _read(space: AnyText, shared_memory: list[Any], n: int = 1) -> _LiveTexts:
    return _LiveTexts(shared_memory)
