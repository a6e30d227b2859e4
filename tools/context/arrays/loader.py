"""Keeping a process's arrays in step with the database, by loading only what has changed."""

import datetime as dt
import gc
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Select, select, true

from tools.context.arrays.corpus import Corpus, Fragment, Key, Version
from tools.context.arrays.saved import SavedArrays
from tools.context.arrays.vectors import Lexicon, Scores
from tools.library import catalogue
from tools.library.search_models import Embedders
from tools.library.vectors import unpacked
from tools.storage.database import batches
from tools.storage.revision import current_revision
from tools.storage.tables.sources import passages, sources, vectors, versions, word_vectors
from tools.storage.workspace import Workspace

KEYS_AT_ONCE = 200
VERSIONS_AT_ONCE = 1000
# Fewer passages than this load from the database in a fraction of a second.
WORTH_SAVING = 5000
SHARE_WORTH_SAVING_AGAIN = 0.05

# Plain SQL, the same on both engines: SQLite uses no index for `(a, b) IN (...)`, and building the statement
# with SQLAlchemy takes longer than running it.
_WANTED = "FROM (VALUES {{keys}}) AS wanted JOIN {} ON {} = wanted.column1 AND {} = wanted.column2"
_FRAGMENTS = f"SELECT version, position, {', '.join(Fragment._fields)} " + _WANTED.format(
    "fragments", "version", "position"
)
_ENDS = ("version", "fragment"), ("other_version", "other_fragment")
_NEIGHBOURS = " UNION ALL ".join(
    f"SELECT {', '.join(one + other)}, cosine, overlap " + _WANTED.format("neighbours", *one)
    for one, other in (_ENDS, _ENDS[::-1])
)
_UPDATES = (
    "SELECT DISTINCT earlier_version, earlier_fragment, later_version, later_fragment "
    + _WANTED.format("fact_links", "earlier_version", "earlier_fragment")
    + " WHERE kind IN ('moves', 'closes', 'cancels', 'replaces')"
)


class Loader:
    def __init__(self, workspace: Workspace, embedders: Embedders) -> None:
        self._workspace, self._embedders = workspace, embedders
        self.embedder = embedders.in_use()
        self._saved = SavedArrays(workspace, self.embedder)
        self._corpus: Corpus | None = None
        self._unsaved = 0
        """How many passages came from the database since the saved arrays were read or written."""

    def current(self) -> Corpus:
        # A load that fails halfway is not built upon.
        corpus, self._corpus = self._corpus, None
        is_first = corpus is None
        if corpus is None:
            with _collector_paused():
                corpus = self._saved.read() or Corpus()
        corpus.store = _StoredFragments(self._workspace)
        with self._workspace.snapshot() as db:
            revision, rewritten_at = current_revision(db)
            follows = rewritten_at <= corpus.revision <= revision and (not is_first or _is_of(db, corpus))
            if is_first and not follows:
                self._saved.discard()
                self._unsaved = len(corpus)
            if revision != corpus.revision or not follows:
                with _collector_paused():
                    self._load(db, corpus, corpus.revision if follows else -1)
                corpus.revision = revision
        self._corpus = corpus
        if (
            self._unsaved >= max(WORTH_SAVING, SHARE_WORTH_SAVING_AGAIN * len(corpus))
            and corpus.embedded.all()
        ):
            self._unsaved = 0
            self._saved.write(corpus)
        return corpus

    def withdraw(self) -> bool:
        """Before an erasure: load the saved arrays and delete their file. Returns whether there was one."""
        if was_saved := self._saved.exists():
            self.current()
        self._saved.discard()
        return was_saved

    def renew(self, was_saved: bool) -> None:
        """After an erasure: save the arrays anew. Another process may have saved the old ones meanwhile."""
        self._saved.discard()
        if was_saved and self._corpus is not None:
            self._unsaved = len(self._corpus)
            self.current()

    def _load(self, db: Connection, corpus: Corpus, since: int) -> None:
        """Load what changed after the revision `since`; with -1, whatever differs from the database."""
        stored, indexed = self._versions(db, _changed(since))
        kept = np.full(len(corpus.versions), since >= 0)
        for version in stored:
            if (at := corpus.place.get(version.id)) is not None:
                held = corpus.versions[at]
                kept[at] = held.loads_as == version.loads_as
                version.embedded, version.language = bool(held.embedded and kept[at]), held.language
                corpus.versions[at] = version
        if not kept.all():
            corpus.keep(kept)
        for batch in batches([one for one in stored if one.id not in corpus.place], 5 * VERSIONS_AT_ONCE):
            these = passages.c.version.in_([version.id for version in batch])
            found = db.execute(
                select(passages).where(these).order_by(passages.c.version, passages.c.position)
            )
            corpus.extend(batch, dict(zip(found.keys(), zip(*found.all(), strict=True), strict=True)))
        corpus.arrange()
        self._load_words(db, corpus, since)
        unloaded = [one.id for one in stored if one.id in indexed and not one.embedded]
        for ids in batches(unloaded, VERSIONS_AT_ONCE):
            self._load_vectors(db, corpus, ids)

    def _versions(self, db: Connection, chosen: ColumnElement[bool]) -> tuple[list[Version], set[int]]:
        """The versions of the chosen sources, and the ids of those whose vectors are stored."""
        described = {source.id: source for source in catalogue.described(db, chosen)}
        names = "id", "source", "day", "added_at", "superseded_at", "indexed_with", "rewritten_at", "last"
        query: Select[*tuple[Any, ...]] = select(*(versions.c[name] for name in names), sources.c.moved_days)
        query = query.select_from(versions.join(sources)).where(chosen, versions.c.passages > 0)
        found, indexed = [], set()
        for key, owner, day, added_at, superseded_at, embedder, rewritten_at, last, moved in db.execute(
            query.order_by(versions.c.id)
        ):
            source = described[owner]
            day = day if superseded_at else source.date
            ended = dt.date.fromtimestamp(superseded_at).toordinal() if superseded_at else 0
            ordinal, hour = day.toordinal() if day else 0, (last or "")[:19]
            found.append(Version(key, source, ordinal, ended, added_at, moved, rewritten_at, hour))
            if embedder:
                indexed.add(key)
        return found, indexed

    def _load_words(self, db: Connection, corpus: Corpus, since: int) -> None:
        if since < 0:
            corpus.lexicon = Lexicon()
        columns = word_vectors.c
        fresh = (columns.embedder == self.embedder, columns.revision > since)
        if words := db.execute(select(columns.term, columns.vector).where(*fresh)).all():
            corpus.lexicon.extend([row[0] for row in words], self._unpacked([row[1] for row in words]))

    def _load_vectors(self, db: Connection, corpus: Corpus, ids: Sequence[int]) -> None:
        ours = vectors.c.embedder == self.embedder
        of_titles = select(versions.c.id, vectors.c.vector).select_from(
            versions.join(sources).join(vectors, (vectors.c.digest == sources.c.title_digest) & ours)
        )
        titles = {row.id: row.vector for row in db.execute(of_titles.where(versions.c.id.in_(ids)))}
        of_passages = select(passages.c.version, passages.c.position, vectors.c.vector).join(
            vectors, (vectors.c.digest == passages.c.digest) & ours
        )
        # Sorted here, since the database would copy every vector to sort them.
        rows = sorted(map(tuple, db.execute(of_passages.where(passages.c.version.in_(ids))).all()))
        # During a move to another embedder, a version may have only some of this embedder's vectors.
        held = Counter(row[0] for row in rows)
        if short := {one for one in held if held[one] < len(corpus.wholes.rows(corpus.place[one]))}:
            rows = [row for row in rows if row[0] not in short]
        if not rows:
            return
        # An earlier version may outlive the vector of a title that has since changed.
        titles = {version: titles.get(version, vector) for version, position, vector in rows if position == 0}
        ats = [corpus.place[version] for version in titles]
        corpus.set_vectors(ats, self._unpacked([row[2] for row in rows]), self._unpacked([*titles.values()]))
        self._unsaved += len(rows)

    def _unpacked(self, blobs: Sequence[bytes]) -> Scores:
        return self._embedders.spread_out(self.embedder, unpacked(blobs))


class _StoredFragments:
    """Made anew each time that the corpus is taken, since links arrive without a new revision."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def fragments(self, keys: Sequence[Key]) -> dict[Key, Fragment]:
        return {row[:2]: Fragment(*row[2:]) for row in self._rows(_FRAGMENTS, keys)}

    def neighbours(self, keys: Sequence[Key]) -> dict[tuple[Key, Key], tuple[float, float]]:
        return {(row[:2], row[2:4]): row[4:] for row in self._rows(_NEIGHBOURS, keys)}

    def updates(self, keys: Sequence[Key]) -> list[tuple[Key, Key]]:
        return sorted((row[:2], row[2:]) for row in self._rows(_UPDATES, keys)) if self._has_links else []

    @cached_property
    def _has_links(self) -> bool:
        with self._workspace.read() as db:
            return db.exec_driver_sql("SELECT 1 FROM fact_links LIMIT 1").first() is not None

    def _rows(self, query: str, keys: Sequence[Key]) -> list[Any]:
        rows: list[Any] = []
        with self._workspace.read() as db:
            for batch in batches(keys, KEYS_AT_ONCE):
                listed = ",".join(f"({version:d},{position:d})" for version, position in batch)
                rows += db.exec_driver_sql(query.format(keys=listed)).all()
        return rows


def _changed(since: int) -> ColumnElement[bool]:
    """The condition for the sources to load again after the revision `since`."""
    if since < 0:
        return true()
    # How a file is shown depends on others of the same name, and an attachment's date on its conversation.
    others = sources.alias()
    recent = others.c.revision > since
    return sources.c.file.in_(select(others.c.file).where(recent)) | sources.c.attached_to.in_(
        select(others.c.id).where(recent)
    )


def _is_of(db: Connection, corpus: Corpus) -> bool:
    """Whether saved arrays are this database's, which may have been put in the place of another."""
    last = corpus.versions[-1] if corpus.versions else None
    return last is not None and last.added_at == db.scalar(
        select(versions.c.added_at).where(versions.c.id == last.id)
    )


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause garbage collection, which would take a quarter of a load's time, though it makes no cycles."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
