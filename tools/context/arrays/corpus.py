"""Every passage of a workspace as arrays, on which questions are scored exactly. It holds no text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple, Protocol

import numpy as np

from tools.context.arrays.levels import Level
from tools.context.arrays.speakers import Exchanges, Speakers
from tools.context.arrays.terms import Mask, Numbers, Rows, TermIndex, renumbering
from tools.context.arrays.titles import Titles
from tools.context.arrays.vectors import Lexicon, Scores, Vectors
from tools.language.detection import detect_language
from tools.library.catalogue import Source
from tools.library.corrected_dates import MovedDays, moved_day
from tools.library.fragments.analysis import IDENTIFIER
from tools.library.vectors import fragment_id, fragment_key, pooled
from tools.result import Language, Window

Key = tuple[int, int]
"""A fragment in the database: its version's id, and its position there."""

FRAGMENTS_A_PAGE = 4
SAMPLE_CHARACTERS = 250
REPORT_WORDS = 8000
_COLUMNS = (
    "version", "fragment", "start", "end", "is_table", "words", "speaker", "day", "page", "has_figure",
    "has_amount",
)  # fmt: skip
_DIGIT = re.compile(r"\d")
_DAYS_COVERED = {"day": 1, "month": 31, "year": 365}


@dataclass
class Version:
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
        """What its loaded terms, vectors, days and periods depend on. If this changes, it is reloaded."""
        source = self.source
        dated = source.date, source.precision, source.period, self.moved_days
        return self.added_at, self.rewritten_at, source.title, source.file, *dated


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


class FragmentStore(Protocol):
    """Where a corpus reads its fragments' text and their stored edges from."""

    def fragments(self, keys: Sequence[Key]) -> Mapping[Key, Fragment]:
        """The fragments with these keys. One that has just been erased is left out."""

    def neighbours(self, keys: Sequence[Key]) -> Mapping[tuple[Key, Key], tuple[float, float]]:
        """Each pair's cosine and overlap, with the fragment that was asked for first."""

    def updates(self, keys: Sequence[Key]) -> Sequence[tuple[Key, Key]]:
        """Each of these fragments with each later one that, as a model read it, changes or ends its facts."""


class Corpus:
    """A row is a passage. Each `Level` groups consecutive rows: `wholes` groups them by version."""

    store: FragmentStore

    def __init__(self) -> None:
        self.revision = -1
        """The database's revision when the corpus was last loaded."""
        self.versions: list[Version] = []
        self.place: dict[int, int] = {}
        """From a version's id to its index in `versions`."""
        self.body, self.labels, self.titles = TermIndex(), TermIndex(), Titles()
        self.lexicon = Lexicon()
        self.speakers = Speakers()
        self.message_ids: list[str | None] = []
        self.mentions: Rows = np.zeros((0, 3), np.intp)
        """Row, first day and the day after the last, for each period that a text names."""
        self.column: dict[str, Numbers] = {name: np.zeros(0, np.int32) for name in _COLUMNS}
        self.vectors, self.fragment_vectors, self.title_vectors = Vectors(), Vectors(), Vectors()
        self.section_lengths: Scores = np.zeros(0, np.float32)
        """The norm of each section's summed fragment vectors, which turns summed products into a cosine."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "store"}

    def __len__(self) -> int:
        return len(self.message_ids)

    def extend(self, versions: Sequence[Version], columns: Mapping[str, Sequence[Any]]) -> None:
        """Add versions, with their `passages` table's `columns` in the same order. Call `arrange` next."""
        self._tell_languages(versions, dict(zip(columns["version"], columns["fragment"], strict=True)))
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
        days = columns["day"]
        if moved := {version.id: version.moved_days for version in versions if version.moved_days}:
            days = [moved_day(day, moved.get(of)) for day, of in zip(days, columns["version"], strict=True)]
        numbers = dict(columns) | {
            "version": [self.place[version] for version in columns["version"]],
            "speaker": [self.speakers.code(speaker) for speaker in columns["speaker"]],
            "day": [day.toordinal() if day else 0 for day in days],
            "page": [page or 0 for page in columns["page"]],
            "has_figure": [bool(_DIGIT.search(terms)) for terms in columns["terms"]],
            "has_amount": [f"{IDENTIFIER}amount:" in terms for terms in columns["terms"]],
        }
        for name in _COLUMNS:
            self.column[name] = np.concatenate([self.column[name], np.array(numbers[name], np.int32)])

    def _tell_languages(self, versions: Sequence[Version], last_fragments: Mapping[int, int]) -> None:
        """Detect each version's language from a few of its fragments, away from its cover."""
        sampled = {
            version: [(version, at) for at in range(last // 4, last + 1, max(last // 4, 4))]
            for version, last in last_fragments.items()
        }
        read = self.store.fragments([key for keys in sampled.values() for key in keys])
        for version in versions:
            texts = (read[key].text[:SAMPLE_CHARACTERS] for key in sampled[version.id] if key in read)
            version.language = detect_language(" ".join([*texts, version.source.title]))

    def keep(self, kept: Mask) -> None:
        """Keep only these versions, with nothing left of the others. Call `arrange` next."""
        rows = kept[self.wholes.of]
        self.versions = list(compress(self.versions, kept.tolist()))
        self.place = {version.id: at for at, version in enumerate(self.versions)}
        self.message_ids = list(compress(self.message_ids, rows.tolist()))
        for of_rows in (self.body, self.labels, self.vectors):
            of_rows.keep(rows)
        for of_versions in (self.titles, self.title_vectors):
            of_versions.keep(kept)
        self.fragment_vectors.keep(rows[self.fragments.starts])
        self.section_lengths = self.section_lengths[rows[self.sections.starts]]
        self.mentions = self.mentions[rows[self.mentions[:, 0]]]
        self.mentions[:, 0] = renumbering(rows)[self.mentions[:, 0]]
        self.column = {name: values[rows] for name, values in self.column.items()}
        self.column["version"] = renumbering(kept)[self.column["version"]]
        names, self.speakers = self.speakers.names, Speakers()
        speaking, places = np.unique(self.column["speaker"], return_inverse=True)
        self.column["speaker"] = np.array([self.speakers.code(names[at]) for at in speaking], np.int32)[
            places
        ]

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
        self.in_report: Mask = ~self.is_message & (self.wholes.words >= REPORT_WORDS)[of]
        """The passages of long documents."""
        self.section_lengths = np.pad(
            self.section_lengths, (0, len(self.sections) - len(self.section_lengths))
        )

        dated = np.array([version.day for version in self.versions], np.int32)[of]
        covered = np.array([_DAYS_COVERED[source.precision] for source in sources], np.int32)[of]
        self.day = np.where(column["day"] > 0, column["day"], dated)
        self.day_after = self.day + np.where(column["day"] > 0, 1, covered)
        self.superseded_on = np.array([version.superseded_on for version in self.versions], np.int32)
        self.in_spanish: Mask = np.array([version.language == "es" for version in self.versions], bool)
        self.embedded: Mask = np.array([version.embedded for version in self.versions], bool)
        names = dict.fromkeys(source.collection for source in sources)
        self.collections = {name: code for code, name in enumerate(names)}
        self.collection = np.array([self.collections[source.collection] for source in sources], np.int32)
        self.exchanges = Exchanges(self.collection[of], column["speaker"], self.day, self.items.of)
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

    def set_vectors(self, ats: Sequence[int], of_passages: Scores, of_titles: Scores) -> None:
        """Store the passage and title vectors of the versions at the indexes `ats`, given in that order."""
        rows = np.concatenate([self.wholes.rows(at) for at in ats])
        starts = np.flatnonzero(np.diff(self.fragments.of[rows], prepend=-1))
        of_fragments, sections = pooled(of_passages, starts), self.sections.of[rows[starts]]
        section_starts = np.flatnonzero(np.diff(sections, prepend=-1))
        lengths = np.linalg.norm(np.add.reduceat(of_fragments, section_starts), axis=1)
        self.vectors.put(rows, of_passages)
        self.title_vectors.put(np.array(ats), of_titles)
        self.fragment_vectors.put(self.fragments.of[rows[starts]], of_fragments)
        self.section_lengths[sections[section_starts]] = lengths
        self.embedded[ats] = True
        for at in ats:
            self.versions[at].embedded = True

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
        return self.version_of(row).id, self.column["fragment"].item(row)

    def _at(self, key: Key) -> int | None:
        version, position = key
        if (at := self.place.get(version)) is None:
            return None
        index = int(self.fragments.of[self.wholes.starts[at]]) + position
        return index if position >= 0 and index <= self.fragments.of[self.wholes.ends[at] - 1] else None


def _ordinals(period: Window | None) -> tuple[int, int]:
    return (
        (period.start.toordinal(), period.end.toordinal())
        if period and period.start and period.end
        else (0, 0)
    )
