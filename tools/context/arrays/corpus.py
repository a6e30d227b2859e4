"""Every passage of a workspace as arrays, on which questions are scored exactly. It holds no text."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tools.context.arrays.growing import Arrays, Growing, Mask, Numbers, Rows, Strings, within
from tools.context.arrays.levels import Level
from tools.context.arrays.segment import MESSAGE_VECTORS, Segment
from tools.context.arrays.speakers import Exchanges, Speakers
from tools.context.arrays.store import Fragment, FragmentStore, Key
from tools.context.arrays.terms import TermIndex
from tools.context.arrays.titles import Titles
from tools.context.arrays.vectors import Lexicon, Scores, Vectors
from tools.context.arrays.versions import Version, Versions
from tools.library.vectors import fragment_id, fragment_key

REPORT_WORDS = 8000
# With more passages than the first, messages' vectors are read as questions need them, up to the second.
VECTORS_LOADED, VECTORS_KEPT = 350_000, 500_000
_COLUMNS = {
    **dict.fromkeys(("fragment", "start", "end", "speaker", "page"), np.int32),
    **dict.fromkeys(
        ("is_table", "has_figure", "has_amount", "has_own_day", "names_a_day", "asks", "of_oneself"), np.bool_
    ),
}


class Neighbour(NamedTuple):
    fragment: int
    other: int
    cosine: float
    overlap: float


class Corpus:
    """A row is a passage. Each `Level` groups consecutive rows: `wholes` groups them by version.

    Rows are only ever added. Those of a version that is no longer living stay, out of every `View`.
    """

    def __init__(self, store: FragmentStore) -> None:
        self.store = store
        self.revision = -1
        """The database's revision when the corpus was last loaded."""
        self.versions, self.titles, self.speakers = Versions(), Titles(), Speakers()
        self.body, self.labels, self.lexicon = TermIndex(), TermIndex(), Lexicon()
        self.message_ids, self.exchanges = Strings(), Exchanges()
        self.passages, self.fragments, self.wholes = Level(), Level(), Level()
        self.sections = Level()
        """A page, or one day of a conversation."""
        self.items = Level()
        """What a list is made of: a document, or one day of a conversation."""
        self.fragment_vectors, self.title_vectors = Vectors(), Vectors()
        self._message_vectors = Vectors()
        self.views: dict[Hashable, Any] = {}
        """The latest views of it, for `kept_view`."""
        self._grown: dict[str, Growing] = {}

    def __len__(self) -> int:
        return len(self.passages)

    def extend(self, segment: Segment) -> None:
        first, column, versions = len(self), within("column", segment), within("versions", segment)
        for name, level in (("fragment_vectors", self.fragments), ("title_vectors", self.wholes)):
            if block := within(name, segment):
                getattr(self, name).extend(block, len(level))
        for name, begins in within("begins", segment).items():
            getattr(self, name).extend(begins, column["words"])
        for name in ("versions", "titles", "body", "labels"):
            getattr(self, name).extend(within(name, segment))
        self.message_ids.extend(segment["messages"])

        codes = [self.speakers.code(name or None) for name in Strings.unpacked(segment["speakers"])]
        column |= {"speaker": np.array(codes)[column["speaker"]], "has_own_day": column["day"] > 0}
        self.column = {name: self._grow(name, column[name], dtype) for name, dtype in _COLUMNS.items()}
        of, has_own_day = column["version"], column["has_own_day"]
        is_message = versions["is_conversation"][of]
        is_long = self.wholes.words[self.wholes.of[first:]] >= REPORT_WORDS
        self.is_message: Mask = self._grow("is_message", is_message, bool)
        self.in_report: Mask = self._grow("in_report", ~is_message & is_long, bool)
        """The passages of long documents."""
        day = np.where(has_own_day, column["day"], versions["day"][of])
        self.day: Numbers = self._grow("day", day, np.int32)
        covered = np.where(has_own_day, 1, versions["days_covered"][of])
        self.day_after: Numbers = self._grow("day_after", day + covered, np.int32)
        latest = np.maximum.reduceat(day, np.flatnonzero(segment["begins.wholes"]))
        self.last_day: Numbers = self._grow("last_day", latest, np.int32)
        """Of each version."""
        self.mentions = self._grow("mentions", segment["mentions"] + [first, 0, 0], np.int32)
        """Row, first day and the day after the last, for each period that a text names."""
        lengths = segment.get("section_lengths", np.zeros(segment["begins.sections"].sum()))
        self.section_lengths: Scores = self._grow("section_lengths", lengths, np.float32)
        """The norm of each section's summed fragment vectors, which turns summed products into a cosine."""
        self._vector_places: Rows = self._grow("vector_places", np.full(len(of), -1), np.intp)
        if len(self._message_vectors) < VECTORS_KEPT and (block := within(MESSAGE_VECTORS, segment)):
            self._keep_vectors(block["rows"] + np.intp(first), block)
        self.exchanges.extend(column["speaker"], day, self.items.of[first:])

    @property
    def collections(self) -> dict[str, int]:
        return self.versions.collections

    @property
    def collection(self) -> Numbers:
        """The code of each version's collection."""
        return self.versions.column["collection"]

    @property
    def embedded(self) -> Mask:
        return self.versions.column["embedded"]

    @property
    def is_indexed(self) -> bool:
        """Whether every version has its vectors."""
        return bool((self.embedded | ~self.versions.column["living"]).all())

    def vectors(self, rows: Rows) -> Scores:
        """The vectors of passages that are embedded. A message among others has its own in the database."""
        fragments = self.fragments.of[rows]
        found = self.fragment_vectors.of(fragments)
        shared = np.flatnonzero(self.fragments.ends[fragments] - self.fragments.starts[fragments] > 1)
        if len(self._message_vectors) > VECTORS_KEPT:
            self._message_vectors, self._vector_places[:] = Vectors(), -1
        self._read_vectors(rows[shared])
        places = self._vector_places[rows[shared]]
        if (places >= 0).any():
            found[shared[places >= 0]] = self._message_vectors.of(places[places >= 0])
        return found

    def cosine(self, one: int, other: int) -> float:
        rows = np.array([one, other])
        return float(np.dot(*self.vectors(rows))) if self.embedded[self.wholes.of[rows]].all() else 0.0

    def version_of(self, row: int) -> Version:
        return self.versions[self.wholes.of.item(row)]

    def fragment_id(self, fragment: int) -> str:
        return fragment_id(*self._key(fragment))

    def fragment_at(self, fragment: str) -> int | None:
        return self._at(fragment_key(fragment))

    def read(self, fragments: Iterable[int]) -> dict[int, Fragment]:
        """The fragments' content, from the database. One that has just been erased is left out."""
        places = {self._key(fragment): int(fragment) for fragment in fragments}
        return {places[key]: found for key, found in self.store.fragments(list(places)).items()}

    def texts(self, rows: Rows) -> dict[int, str]:
        """The text of each passage, from the database. One that has just been erased is left out."""
        places = self.fragments.of[rows].tolist()
        read = self.read(set(places)) if places else {}
        spans = zip(rows.tolist(), places, self.column["start"][rows], self.column["end"][rows], strict=True)
        return {row: read[at].text[start:end] for row, at, start, end in spans if at in read}

    def neighbours(self, fragments: Sequence[int]) -> list[Neighbour]:
        places = {self._key(fragment): int(fragment) for fragment in fragments}
        return [
            Neighbour(places[one], at, *measures)
            for (one, other), measures in self.store.neighbours(list(places)).items()
            if (at := self._at(other)) is not None
        ]

    def updates(self, fragments: Sequence[int]) -> list[tuple[int, int]]:
        places = {self._key(fragment): int(fragment) for fragment in fragments}
        return [
            (places[earlier], at)
            for earlier, later in self.store.updates(list(places))
            if (at := self._at(later)) is not None
        ]

    def _key(self, fragment: int) -> Key:
        row = self.fragments.starts.item(fragment)
        return self.versions.column["id"].item(self.wholes.of.item(row)), self.column["fragment"].item(row)

    def _at(self, key: Key) -> int | None:
        version, position = key
        if (at := self.versions.place.get(version)) is None:
            return None
        index = int(self.fragments.of[self.wholes.starts[at]]) + position
        return index if position >= 0 and index <= self.fragments.of[self.wholes.ends[at] - 1] else None

    def _grow(self, name: str, values: NDArray[Any], dtype: Any) -> NDArray[Any]:
        return self._grown.setdefault(name, Growing(dtype)).extend(values)

    def _read_vectors(self, rows: Rows) -> None:
        rows = np.sort(rows[self._vector_places[rows] < 0])
        versions = self.wholes.of[rows]
        ids, positions = self.versions.column["id"][versions], rows - self.wholes.starts[versions]
        wanted = dict(zip(zip(ids.tolist(), positions.tolist(), strict=True), rows.tolist(), strict=True))
        if read := self.store.vectors(list(wanted)) if wanted else {}:
            found = np.array([wanted[key] for key in read])
            self._keep_vectors(found, Vectors.block(np.array(list(read.values()))))

    def _keep_vectors(self, rows: Rows, block: Arrays) -> None:
        self._vector_places[rows] = np.arange(len(rows)) + len(self._message_vectors)
        self._message_vectors.extend(block)
