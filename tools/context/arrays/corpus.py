"""Every passage of a workspace as arrays, on which questions are scored exactly. It holds no text."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tools.context.arrays.lexicon import Lexicon
from tools.context.arrays.terms import Rows, TermIndex
from tools.context.arrays.titles import Titles
from tools.library.catalogue import Source
from tools.library.vectors import fragment_id, fragment_key, pooled
from tools.result import Window
from tools.text.words import words as words_of

Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]

FRAGMENTS_A_PAGE = 4
_DAYS_COVERED = {"day": 1, "month": 31, "year": 365}


@dataclass
class Version:
    id: int
    source: Source
    day: int
    """As an ordinal, like every day here; 0 is undated."""
    superseded_on: int = 0
    embedded: bool = False


class Fragment(NamedTuple):
    text: str
    heading: str | None
    page_label: str | None
    decay: str
    type: str


class Neighbour(NamedTuple):
    fragment: int
    other: int
    cosine: float
    overlap: float


class Level:
    """A grouping of consecutive passages."""

    def __init__(self, begins: Mask, words: NDArray[Any]) -> None:
        self.of: Rows = np.cumsum(begins) - 1
        self.starts: Rows = np.flatnonzero(begins)
        self.ends: Rows = np.append(self.starts[1:], len(begins))
        self.words: Scores = np.add.reduceat(words, self.starts).astype(np.float32)

    def __len__(self) -> int:
        return len(self.starts)

    def rows(self, group: int) -> Rows:
        return np.arange(self.starts[group], self.ends[group])

    def best(self, scores: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(np.maximum.reduceat(scores, self.starts))


class Speakers:
    def __init__(self) -> None:
        self.names: list[str | None] = [None]
        self.by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._codes: dict[str | None, int] = {None: 0}

    def code(self, name: str | None) -> int:
        if name not in self._codes:
            self._codes[name] = len(self.names)
            self.names.append(name)
            for word in words_of(name or ""):
                self.by_word[word].add(self._codes[name])
        return self._codes[name]


class Corpus:
    def __init__(
        self,
        read_fragments: Callable[[Sequence[str]], Mapping[str, Fragment]],
        read_neighbours: Callable[[Sequence[str]], Sequence[tuple[str, str, float, float]]],
    ) -> None:
        self._read_fragments, self._read_neighbours = read_fragments, read_neighbours
        self.versions: list[Version] = []
        self.place: dict[int, int] = {}
        """From a version's id to its index in `versions`."""
        self.body, self.labels, self.titles = TermIndex(), TermIndex(), Titles()
        self.lexicon = Lexicon()
        self.speakers = Speakers()
        self.message_ids: list[str | None] = []
        self.mentions: Rows = np.zeros((0, 3), np.intp)
        """Row, first day and the day after the last, for each period that a text names."""
        self.column: dict[str, NDArray[Any]] = defaultdict(lambda: np.zeros(0, np.int32))
        self.vectors: NDArray[np.float16] = np.zeros((0, 0), np.float16)
        self.fragment_vectors: Scores = np.zeros((0, 0), np.float32)
        self.title_vectors: Scores = np.zeros((0, 0), np.float32)
        self.section_lengths: Scores = np.zeros((0, 1), np.float32)
        """Of the sum of each section's fragment vectors, which turns their summed products into a cosine."""

    def __len__(self) -> int:
        return len(self.message_ids)

    def extend(self, versions: Sequence[Version], columns: Mapping[str, Sequence[Any]]) -> None:
        """`columns` are those of the `passages` table, in the order of `versions`. Call `arrange` next."""
        for version in versions:
            self.place[version.id] = len(self.versions)
            self.versions.append(version)
        self.titles.extend([version.source for version in versions])
        self.body.extend(columns["terms"])
        self.labels.extend(columns["label_terms"])
        named = [
            (row, *span) for row, spans in enumerate(columns["mentions"], len(self)) for span in spans or ()
        ]
        self.mentions = np.concatenate([self.mentions, np.array(named, np.intp).reshape(-1, 3)])
        self.message_ids += columns["message"]
        numbers = {name: columns[name] for name in ("fragment", "start", "end", "is_table", "words")} | {
            "version": [self.place[version] for version in columns["version"]],
            "speaker": [self.speakers.code(speaker) for speaker in columns["speaker"]],
            "day": [day.toordinal() if day else 0 for day in columns["day"]],
            "page": [page or 0 for page in columns["page"]],
        }
        for name, values in numbers.items():
            self.column[name] = np.concatenate([self.column[name], np.array(values, np.int32)])

    def arrange(self) -> None:
        """Work out the groupings and days again, after versions were added or changed."""
        column, words = self.column, self.column["words"]

        def changes(name: str) -> Mask:
            return np.asarray(np.diff(column[name], prepend=-1) != 0)

        sources = [version.source for version in self.versions]
        of = column["version"]
        self.is_message: Mask = np.array([source.kind == "conversation" for source in sources], bool)[of]
        new_version, new_day = changes("version"), changes("day")
        unpaged = ~self.is_message & (column["page"] == 0)
        new_page = changes("page") | (unpaged & (column["fragment"] % FRAGMENTS_A_PAGE == 0))
        self.passages = Level(np.ones(len(self), bool), words)
        self.fragments = Level(new_version | changes("fragment"), words)
        self.sections = Level(new_version | new_day | new_page, words)
        """A page, or one day of a conversation."""
        self.items = Level(new_version | new_day, words)
        """What a list is made of: a document, or one day of a conversation."""
        self.wholes = Level(new_version, words)

        dated = np.array([version.day for version in self.versions], np.int32)[of]
        covered = np.array([_DAYS_COVERED[source.precision] for source in sources], np.int32)[of]
        self.day = np.where(column["day"] > 0, column["day"], dated)
        self.day_after = self.day + np.where(column["day"] > 0, 1, covered)
        self.superseded_on = np.array([version.superseded_on for version in self.versions], np.int32)
        self.embedded: Mask = np.array([version.embedded for version in self.versions], bool)
        self.collections: defaultdict[str, int] = defaultdict(count().__next__)
        self.collection = np.array([self.collections[source.collection] for source in sources], np.int32)
        self.periods = np.array([_ordinals(source.period) for source in sources], np.int32).reshape(-1, 2)
        self.labelled_periods = self.periods.copy()
        for at, window in self.titles.labelled_periods.items():
            self.labelled_periods[at] = _ordinals(window)
        self.partly_read = [at for at, source in enumerate(sources) if source.unread]
        self.attached: defaultdict[str, list[int]] = defaultdict(list)
        """From a source's id to the versions of its attachments, or of what it is attached to."""
        self.of_source: defaultdict[str, list[int]] = defaultdict(list)
        for at, source in enumerate(sources):
            self.of_source[source.id].append(at)
        for at, source in enumerate(sources):
            if source.attached_to and source.attached_to in self.of_source:
                self.attached[source.attached_to].append(at)
                self.attached[source.id] += self.of_source[source.attached_to]

    def set_vectors(
        self, ats: Sequence[int], of_passages: NDArray[np.float16], of_titles: NDArray[np.float16]
    ) -> None:
        """For the versions `ats`, in that order."""
        width = of_titles.shape[1]
        self.vectors = _with_room(self.vectors, len(self), width)
        self.fragment_vectors = _with_room(self.fragment_vectors, len(self.fragments), width)
        self.title_vectors = _with_room(self.title_vectors, len(self.versions), width)
        self.section_lengths = _with_room(self.section_lengths, len(self.sections), 1)

        rows = np.concatenate([self.wholes.rows(at) for at in ats])
        starts = np.flatnonzero(np.diff(self.fragments.of[rows], prepend=-1))
        of_fragments, sections = pooled(of_passages, starts), self.sections.of[rows[starts]]
        section_starts = np.flatnonzero(np.diff(sections, prepend=-1))
        lengths = np.linalg.norm(np.add.reduceat(of_fragments, section_starts), axis=1)
        self.vectors[rows], self.title_vectors[ats] = of_passages, of_titles
        self.fragment_vectors[self.fragments.of[rows[starts]]] = of_fragments
        self.section_lengths[sections[section_starts], 0] = lengths
        self.embedded[ats] = True
        for at in ats:
            self.versions[at].embedded = True

    def version_of(self, row: int) -> Version:
        return self.versions[int(self.wholes.of[row])]

    def fragment_id(self, fragment: int) -> str:
        row = self.fragments.starts[fragment]
        return fragment_id(self.version_of(row).id, int(self.column["fragment"][row]))

    def fragment_at(self, fragment: str) -> int | None:
        version, position = fragment_key(fragment)
        if version not in self.place:
            return None
        at = self.place[version]
        index = int(self.fragments.of[self.wholes.starts[at]]) + position
        return index if position >= 0 and index <= self.fragments.of[self.wholes.ends[at] - 1] else None

    def read(self, fragments: Iterable[int]) -> dict[int, Fragment]:
        """From the database, which is the truth: one that has just been erased is left out."""
        ids = {self.fragment_id(fragment): int(fragment) for fragment in fragments}
        return {ids[key]: found for key, found in self._read_fragments(list(ids)).items()}

    def neighbours(self, fragments: Sequence[int]) -> list[Neighbour]:
        found = []
        for one, other, cosine, overlap in self._read_neighbours([self.fragment_id(at) for at in fragments]):
            ends = self.fragment_at(one), self.fragment_at(other)
            if ends[0] is not None and ends[1] is not None:
                found.append(Neighbour(ends[0], ends[1], cosine, overlap))
        return found


def _ordinals(period: Window | None) -> tuple[int, int]:
    return (
        (period.start.toordinal(), period.end.toordinal())
        if period and period.start and period.end
        else (0, 0)
    )


def _with_room(array: NDArray[Any], rows: int, width: int) -> NDArray[Any]:
    """Untouched rows cost no memory, so room is made ahead and adding a source copies nothing."""
    if len(array) >= rows:
        return array
    larger = np.zeros((rows * 3 // 2, width), array.dtype)
    larger[: len(array), : array.shape[1]] = array
    return larger
