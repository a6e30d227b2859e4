"""Packing items, in order, into parts of a limited size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def packed(items: Iterable[T], room: int, size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """An item larger than `room` is a part by itself."""
    part: list[T] = []
    used = 0
    for item in items:
        size = size_of(item)
        if part and used + size > room:
            yield part
            part, used = [], 0
        part.append(item)
        used += size
    if part:
        yield part
