"""Arrays that are only added to, so that a change costs as much as what changed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int32]
Arrays = Mapping[str, NDArray[Any]]

# Room that is not written to takes no memory, so plenty is made and adding seldom copies.
_ROOM = ContextVar("room", default=3)


@contextmanager
def room_for(times: int) -> Iterator[None]:
    """Arrays that grow meanwhile make room for this many times their size, and so are never copied."""
    token = _ROOM.set(max(times, _ROOM.get()))
    try:
        yield
    finally:
        _ROOM.reset(token)


class Growing:
    def __init__(self, dtype: DTypeLike) -> None:
        self._room: NDArray[Any] = np.zeros(0, dtype)
        self.array: NDArray[Any] = self._room

    def __len__(self) -> int:
        return len(self.array)

    def extend(self, values: NDArray[Any], at: int | None = None) -> NDArray[Any]:
        """Add values at the end, or in place of all from `at` on. Returns the whole array."""
        start = len(self.array) if at is None else at
        end = start + len(values)
        if end > len(self._room) or not len(self.array):
            self._room = np.zeros((_ROOM.get() * end, *values.shape[1:]), self._room.dtype)
            if start:
                self._room[:start] = self.array[:start]
        self._room[start:end] = values
        self.array = self._room[:end]
        return self.array


class Strings:
    """Texts held as one run of bytes: as Python's objects, a million would take seconds to load."""

    def __init__(self) -> None:
        self._bytes, self._ends = Growing(np.uint8), Growing(np.intp)

    @staticmethod
    def packed(texts: Iterable[str]) -> NDArray[np.uint8]:
        return np.frombuffer("".join(text.replace("\0", " ") + "\0" for text in texts).encode(), np.uint8)

    @staticmethod
    def unpacked(packed: NDArray[np.uint8]) -> list[str]:
        return packed.tobytes().decode().split("\0")[:-1]

    def extend(self, packed: NDArray[np.uint8]) -> None:
        self._ends.extend(np.flatnonzero(packed == 0) + len(self._bytes))
        self._bytes.extend(packed)

    def __len__(self) -> int:
        return len(self._ends)

    def __getitem__(self, at: int) -> str:
        ends = self._ends.array
        return self._bytes.array[ends.item(at - 1) + 1 if at else 0 : ends.item(at)].tobytes().decode()

    def holding(self, part: str) -> Mask:
        """Which of the texts hold `part`."""
        found = re.finditer(
            re.escape(part.replace("\0", " ").encode()) + rb"[^\0]*\0", self._bytes.array.data
        )
        holds = np.zeros(len(self), bool)
        holds[self._ends.array.searchsorted([one.end() - 1 for one in found])] = True
        return holds


def named(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def within(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    """The arrays that `named` put under `prefix`."""
    return {name[len(prefix) + 1 :]: one for name, one in arrays.items() if name.startswith(f"{prefix}.")}


def narrowed(values: Any) -> NDArray[Any]:
    """Whole numbers from 0 up, in the fewest bytes that hold them."""
    array = np.asarray(values, np.int64)
    return array.astype(np.min_scalar_type(array.max(initial=0)))
