"""Parts that are built when they are first used, so that a command loads only what it needs."""

import threading
from functools import cached_property
from typing import Any, TypeVar, cast

T = TypeVar("T")


class lazy(cached_property[T]):
    """A `cached_property` that is built once, even when several threads ask for it at the same moment."""

    def __get__(self, instance: Any, owner: Any = None) -> T:  # type: ignore[override]
        with vars(self if instance is None else instance).setdefault("_building", threading.RLock()):
            return cast(T, super().__get__(instance, owner))


def close_parts(owner: object) -> None:
    """Close the lazy parts that were built, the latest first. Using one again builds it anew."""
    for name in reversed([*vars(owner)]):
        if isinstance(getattr(type(owner), name, None), lazy):
            part = vars(owner).pop(name)
            if hasattr(part, "close"):
                part.close()
