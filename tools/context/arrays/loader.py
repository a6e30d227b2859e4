"""Keeping a process's arrays in step with the database, by loading only what has changed."""

import gc
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import numpy as np
from sqlalchemy import Connection, String, cast, func, select

from tools.context.arrays import saved
from tools.context.arrays.corpus import VECTORS_LOADED, Corpus
from tools.context.arrays.growing import Rows, room_for
from tools.context.arrays.reading import (
    SEGMENT_PASSAGES,
    in_lots,
    read_segment,
    versions_between,
    versions_of,
)
from tools.context.arrays.segment import Segment
from tools.context.arrays.store import StoredFragments
from tools.context.arrays.vectors import Lexicon
from tools.errors import LegajoError
from tools.library.search_models import Embedders
from tools.storage.database import batches
from tools.storage.revision import current_revision
from tools.storage.tables.sources import sources, versions, word_vectors
from tools.storage.workspace import Workspace

# Past either of these it is cheaper to start again from the saved segments.
MOST_CHANGED, MOST_DEAD_SHARE = 20_000, 0.3


class Loader:
    def __init__(self, workspace: Workspace, embedders: Embedders) -> None:
        self._workspace, self._embedders = workspace, embedders
        self.embedder = embedders.in_use()
        self._corpus: Corpus | None = None

    def current(self) -> Corpus:
        # A load that fails halfway is not built upon.
        corpus, self._corpus = self._corpus, None
        store = self._store()
        if corpus is not None:
            corpus.store = store
            with self._workspace.snapshot() as db:
                is_current = self._follow(db, corpus, store)
            if not is_current:
                # Its parts refer to each other, so only a collection frees it before the next is loaded.
                corpus = None
                gc.collect()
        self._corpus = self._load(store) if corpus is None else corpus
        return self._corpus

    def save_segments(self) -> Iterator[None]:
        """Save the segments that are missing or out of date, yielding after each."""
        with self._workspace.read() as db:
            ranges = saved.survey(db, self.embedder).ranges
        store = self._store()
        for wanted in (one for one in ranges if one.is_worth_saving):
            # A snapshot each, since an erasure waits for those who read an earlier moment.
            with self._workspace.snapshot() as db:
                revision, lot = current_revision(db)[0], versions_between(db, wanted.first, wanted.last)
                segment = read_segment(db, lot, store, self.embedder) if lot else None
            if segment and all(version.embedded for version in lot):
                with self._workspace.write() as db:
                    saved.save(db, segment, lot, self.embedder, revision)
            yield

    def _store(self) -> StoredFragments:
        return StoredFragments(self._workspace, self._embedders, self.embedder)

    def _load(self, store: StoredFragments, may_save: bool = True) -> Corpus:
        with self._workspace.snapshot() as db:
            survey = saved.survey(db, self.embedder)
            if not (may_save and any(one.is_worth_saving for one in survey.ranges)):
                return self._assemble(db, survey, store)
        # A full disk only costs the next process its quick start, so the question goes on.
        with suppress(LegajoError):
            list(self.save_segments())
        return self._load(store, may_save=False)

    def _assemble(self, db: Connection, survey: saved.Survey, store: StoredFragments) -> Corpus:
        corpus, is_small = Corpus(store), len(survey.ranges) * SEGMENT_PASSAGES <= VECTORS_LOADED

        def segment(at: int) -> Segment:
            if (one := survey.ranges[at]).is_saved:
                return saved.read(db, one, is_small)
            return read_segment(db, versions_between(db, one.first, one.last), store, self.embedder)

        with _collector_paused(), ThreadPoolExecutor(1) as reader:
            # Each is read while the one before it is added.
            coming = [reader.submit(segment, 0)] if survey.ranges else []
            for at in range(count := len(survey.ranges)):
                taken = coming.pop().result()
                coming += [reader.submit(segment, at + 1)] if at + 1 < count else []
                with room_for(0 if at else 2 * count):
                    corpus.extend(taken)
            self._describe(db, corpus, store, survey.changed)
            self._load_words(db, corpus, store, -1)
        corpus.revision = current_revision(db)[0]
        return corpus

    def _follow(self, db: Connection, corpus: Corpus, store: StoredFragments) -> bool:
        """Bring the corpus up to date. False if it had better be loaded anew."""
        since, (revision, rewritten_at) = corpus.revision, current_revision(db)
        if revision == since:
            return True
        changed = set(db.scalars(select(sources.c.id).where(sources.c.revision > since).limit(MOST_CHANGED)))
        if revision < since or len(changed) == MOST_CHANGED:
            return False
        if rewritten_at > since:
            held = corpus.versions.column["id"][corpus.versions.column["living"]]
            corpus.versions.drop(held[~np.isin(held, _every_version(db))].tolist())
        self._describe(db, corpus, store, changed)
        self._load_words(db, corpus, store, since)
        ours = select(func.count()).where(word_vectors.c.embedder == self.embedder)
        if rewritten_at > since and db.scalar(ours) != len(corpus.lexicon):
            corpus.lexicon = Lexicon()
            self._load_words(db, corpus, store, -1)
        corpus.revision = revision
        dead = corpus.wholes.words[~corpus.versions.column["living"]].sum()
        return bool(dead <= MOST_DEAD_SHARE * corpus.wholes.words.sum())

    def _describe(self, db: Connection, corpus: Corpus, store: StoredFragments, changed: set[str]) -> None:
        """Take these sources as they are now, and load those of their versions that are new or differ."""
        held = corpus.versions
        gone = set(held.column["id"][held.of_sources(changed)].tolist())
        wanted = []
        for version, size in versions_of(db, changed):
            at = held.place.get(version.id)
            if (
                at is not None
                and held[at].loads_as == version.loads_as
                and held[at].embedded >= version.embedded
            ):
                held.describe(at, version)
                gone.discard(version.id)
            else:
                gone.update([version.id] * (at is not None))
                wanted.append((version, size))
        held.drop(gone)
        for lot, _ in in_lots(wanted):
            corpus.extend(read_segment(db, lot, store, self.embedder))

    def _load_words(self, db: Connection, corpus: Corpus, store: StoredFragments, since: int) -> None:
        columns = word_vectors.c
        fresh = columns.embedder == self.embedder, columns.revision > since
        for words in batches(db.execute(select(columns.term, columns.vector).where(*fresh)).all()):
            corpus.lexicon.extend([row[0] for row in words], store.unpacked([row[1] for row in words]))


def _every_version(db: Connection) -> Rows:
    """Their ids come as one text, since making a row of each takes five times as long."""
    listed = db.scalar(select(func.aggregate_strings(cast(versions.c.id, String), ",")))
    return np.fromstring(listed or "", np.intp, sep=",")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause garbage collection, which would take a quarter of a load's time, though it makes no cycles."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
