"""The versions in a corpus: what scoring needs of each as arrays, and the rest unread until it is shown."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from xxhash import xxh3_64_intdigest

from tools.context.arrays.growing import Arrays, Growing, Mask, Rows, Strings
from tools.context.arrays.titles import labelled_period
from tools.library.catalogue import Source
from tools.library.corrected_dates import MovedDays
from tools.messages import restored
from tools.result import Language, Window

REMEMBERED = 5000
_DAYS_COVERED = {"day": 1, "month": 31, "year": 365}
_COLUMNS = {
    "id": np.int64, "source": np.uint64, "parent": np.uint64, "collection": np.int32, "living": bool,
    "superseded_on": np.int32, "in_spanish": bool, "embedded": bool, "partly_read": bool, "period": np.int32,
    "labelled_period": np.int32,
}  # fmt: skip


class Version(BaseModel):
    """One stored version of a source."""

    id: int
    source: Source
    day: int
    """As an ordinal, like every day here; 0 is undated."""
    superseded_on: int = 0
    added_at: float = 0.0
    moved_days: MovedDays | None = None
    rewritten_at: float | None = None
    last: str = ""
    """The local time of its last message. The files of a thread are added in any order."""
    language: Language = "en"
    embedded: bool = False

    @property
    def loads_as(self) -> tuple[object, ...]:
        """What its rows, terms and vectors depend on. If this changes, it is loaded again."""
        source = self.source
        dated = self.day, source.date, source.precision, source.period, self.moved_days
        named = source.id, source.title, source.file, source.attached_to, source.unread
        return self.added_at, self.rewritten_at, *named, *dated


class _Packed(Version):
    unread: list[str] = []
    """The source's, in every language, where a `Text` would be written in English alone."""


class Versions:
    """One that is erased or loaded again keeps its place, and is no longer `living`."""

    def __init__(self) -> None:
        self._columns = {name: Growing(dtype) for name, dtype in _COLUMNS.items()}
        self.column: dict[str, NDArray[Any]] = {name: one.array for name, one in self._columns.items()}
        self.place: dict[int, int] = {}
        """From a living version's id to its index."""
        self.collections: dict[str, int] = {}
        self._packed, self._children = Strings(), Growing(np.intp)
        self._described: dict[int, Version] = {}
        self._unpacked = lru_cache(REMEMBERED)(self._unpack)

    @staticmethod
    def block(versions: Sequence[Version]) -> dict[str, NDArray[Any]]:
        sources = [version.source for version in versions]
        names = {name: code for code, name in enumerate(dict.fromkeys(one.collection for one in sources))}
        columns = {
            "id": [one.id for one in versions],
            "source": [_key(one.id) for one in sources],
            "parent": [_key(one.attached_to) if one.attached_to else 0 for one in sources],
            "collection": [names[one.collection] for one in sources],
            "living": [True] * len(versions),
            "superseded_on": [one.superseded_on for one in versions],
            "in_spanish": [one.language == "es" for one in versions],
            "embedded": [one.embedded for one in versions],
            "partly_read": [bool(one.unread) for one in sources],
            "period": [_ordinals(one.period) for one in sources],
            "labelled_period": [_ordinals(labelled_period(one)) for one in sources],
        }
        packed = (
            _Packed(**dict(one), unread=[part.stored() for part in one.source.unread]) for one in versions
        )
        return {name: np.array(values, _COLUMNS[name]) for name, values in columns.items()} | {
            "day": np.array([one.day for one in versions], np.int32),
            "days_covered": np.array([_DAYS_COVERED[one.precision] for one in sources], np.int32),
            "is_conversation": np.array([one.kind == "conversation" for one in sources]),
            "collections": Strings.packed(names),
            "packed": Strings.packed(one.model_dump_json(exclude_defaults=True) for one in packed),
        }

    def extend(self, block: Arrays) -> None:
        self.place.update((key, at) for at, key in enumerate(block["id"].tolist(), len(self)))
        codes = np.array([self._code(name) for name in Strings.unpacked(block["collections"])])
        values = {**block, "collection": codes[block["collection"]]}
        self.column = {name: column.extend(values[name]) for name, column in self._columns.items()}
        self._children.extend(np.flatnonzero(block["parent"]) + len(self))
        self._packed.extend(block["packed"])

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, at: int) -> Version:
        return self._described.get(at) or self._unpacked(int(at))

    def describe(self, at: int, version: Version) -> None:
        """Take a newer description of a version that still loads as it did."""
        held = self[at]
        self._described[at] = version.model_copy(
            update={"language": held.language, "embedded": held.embedded}
        )
        self.column["collection"][at] = self._code(version.source.collection)
        self.column["superseded_on"][at] = version.superseded_on

    def drop(self, ids: Iterable[int]) -> None:
        for at in map(self.place.pop, ids):
            self.column["living"][at] = False
            self._described.pop(at, None)

    def of_source(self, source_id: str) -> list[int]:
        """A source's versions, in the order in which they were stored."""
        return self._in_order(np.flatnonzero(self.column["source"] == _key(source_id)))

    def of_sources(self, source_ids: Iterable[str]) -> Mask:
        keys = np.array([_key(one) for one in source_ids], np.uint64)
        return np.asarray(np.isin(self.column["source"], keys) & self.column["living"])

    def attached(self, at: int) -> list[int]:
        """The versions of a source's attachments, and of what it is attached to."""
        source, parent = self.column["source"], self.column["parent"]
        children = self._children.array
        above = np.flatnonzero(source == parent[at]) if parent[at] else children[:0]
        return self._in_order(np.concatenate([above, children[parent[children] == source[at]]]))

    def _in_order(self, found: Rows) -> list[int]:
        found = found[self.column["living"][found]]
        return list(found[self.column["id"][found].argsort()].tolist())

    def _code(self, collection: str) -> int:
        return self.collections.setdefault(collection, len(self.collections))

    def _unpack(self, at: int) -> Version:
        version = _Packed.model_validate_json(self._packed[at])
        version.source.unread = [restored(part) for part in version.unread]
        return version


def _key(source_id: str) -> int:
    return xxh3_64_intdigest(source_id.encode(errors="replace"))


def _ordinals(period: Window | None) -> tuple[int, int]:
    return (
        (period.start.toordinal(), period.end.toordinal())
        if period and period.start and period.end
        else (0, 0)
    )
