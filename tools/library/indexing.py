"""Indexing pending versions, which can already be searched by their words: making vectors and edges."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from sqlalchemy import ColumnElement, Connection, delete, func, select, update

from tools.lazy import close_parts, lazy
from tools.library import embedding
from tools.library.fragments.analysis import Row
from tools.library.report import Progress
from tools.library.search_models import Embedders, record
from tools.library.vectors import versions_in
from tools.storage.database import MOST_PARAMETERS, batches, insert_new
from tools.storage.lease import Lease
from tools.storage.revision import next_revision, revise_every_source
from tools.storage.tables.segments import segments
from tools.storage.tables.sources import neighbours, sources, vectors, versions, word_vectors
from tools.storage.workspace import Workspace

if TYPE_CHECKING:
    from tools.library.neighbours import Linker

LEASE, LEASE_SECONDS = Lease(versions.c.leased_until), 60
PASSAGES_A_BATCH = 4000
WORTH_A_WARNING = 500

log = logging.getLogger(__name__)


class Indexer:
    """Every step can be repeated safely, so a lease only spares two workers the same work."""

    def __init__(self, workspace: Workspace, embedders: Embedders) -> None:
        self._workspace = workspace
        self._embedders = embedders
        self._has_worker = False
        self._working = FileLock(workspace.folder / "indexing.lock")
        self._pending: ColumnElement[bool] = versions.c.indexed_with.is_(None)

    @lazy
    def linker(self) -> "Linker":
        from tools.library.neighbours import Linker

        return Linker(self._workspace)

    def close(self) -> None:
        close_parts(self)

    def work(self) -> bool:
        """Index one batch, for the worker loop. False if there was none."""
        self.expect_worker()
        return self._batch(self._pending & LEASE.is_free(), lambda _: None)

    def expect_worker(self) -> None:
        self._has_worker = True

    def catch_up(self) -> bool:
        """Before a search, index what a crash left pending, unless someone else is indexing."""
        if self._has_worker:
            return False
        with self._at_work() as alone:
            if waiting := alone and self._passages(self._pending):
                if waiting > WORTH_A_WARNING:
                    log.warning("First indexing %d passages that are still pending.", waiting)
                self.finish()
        return bool(waiting)

    def finish(self, progress: Progress | None = None, source_ids: Sequence[str] | None = None) -> None:
        """Index what is pending, of these sources or of all, even if leased: the holder may have died."""
        wanted = self._pending
        if source_ids is not None and len(source_ids) <= MOST_PARAMETERS:
            wanted &= versions.c.source.in_(source_ids)
        total, done = self._passages(wanted), 0.0

        def advance(passages_done: float) -> None:
            nonlocal done
            done += passages_done
            if progress:
                progress("indexing", min(round(done), total), total)

        with ThreadPoolExecutor(1) as meanwhile:
            if total:
                # Chroma takes seconds to import, and embedding leaves the interpreter free.
                meanwhile.submit(lambda: self.linker)
            advance(0)
            while self._batch(wanted, advance):
                pass

    @contextmanager
    def ahead(self) -> Iterator[Callable[[Sequence[int]], None]]:
        """Yields a function that embeds versions while the next files are read. `finish` does the rest."""
        pool, stopping = ThreadPoolExecutor(1), threading.Event()
        jobs: list[Future[None]] = []

        def embed(ids: Sequence[int]) -> None:
            # A model that failed to load is not tried again for each commit.
            if not any(job.done() and job.exception() for job in jobs[:1]):
                stored = self._embedders.stored()
                self._embedders.load(self._embedders.in_use(stored))
                for batch in takewhile(lambda _: not stopping.is_set(), batches(ids)):
                    list(takewhile(lambda _: not stopping.is_set(), self._embed(batch, stored)))

        with self._at_work():
            try:
                yield lambda ids: jobs.append(pool.submit(embed, ids))
            finally:
                stopping.set()
                pool.shutdown(wait=False, cancel_futures=True)
            for job in jobs:
                if not job.cancelled():
                    job.result()

    def start_over(self) -> None:
        """Make everything pending. The chosen embedder's vectors are kept, so they are not made again."""
        with self._workspace.write() as db:
            self.adopt_chosen(db)
            LEASE.release(db, indexed_with=None)
        self.linker.clear()

    def adopt_chosen(self, db: Connection) -> None:
        """Make this process's embedder the one that all search with, and delete the vectors of any other."""
        revise_every_source(db)
        record(db, self._embedders.chosen)
        for table in (vectors, word_vectors, segments):
            db.execute(delete(table).where(table.c.embedder != self._embedders.chosen))

    @contextmanager
    def _at_work(self) -> Iterator[bool]:
        """Try the indexing lock, and yield whether it is held. Unlike a lease, it ends with its process."""
        with ExitStack() as held:
            with suppress(Timeout):
                held.enter_context(self._working.acquire(blocking=False))
            yield self._working.is_locked

    def _passages(self, wanted: ColumnElement[bool]) -> int:
        with self._workspace.read() as db:
            return int(db.scalar(select(func.sum(versions.c.passages)).where(wanted)) or 0)

    def _batch(self, wanted: ColumnElement[bool], advance: Callable[[float], None]) -> bool:
        with self._workspace.read() as db:
            collection, ids, size = next_batch(db, wanted, PASSAGES_A_BATCH)
        if not ids:
            return False
        with self._at_work():
            with self._workspace.write() as db:
                ids, stored = lease(db, ids, wanted), self._embedders.stored(db)
            if ids:
                for share in self._embed(ids, stored):
                    advance(share * size)
                self._link(collection, ids, stored)
        return True

    def _embed(self, ids: Sequence[int], stored: str) -> Iterator[float]:
        """Make and save the missing vectors, yielding each batch's share of the work."""
        for rows, share in embedding.text_vectors(
            self._workspace, self._embedders, self._embedders.in_use(stored), ids
        ):
            with self._workspace.write() as db:
                if len(lease(db, ids)) < len(ids) or self._embedders.stored(db) != stored:
                    # What an erasure or the end of a move has dropped meanwhile must not come back.
                    return
                insert_new(db, vectors, rows)
            yield share

    def _link(self, collection: str, ids: Sequence[int], stored: str) -> None:
        embedder = self._embedders.in_use(stored)
        words = [
            word
            for lot in embedding.word_vectors(self._workspace, self._embedders, embedder, ids)
            for word in lot
        ]
        rows = self.linker.neighbours(embedder, collection, ids)
        with self._workspace.write() as db:
            revision = next_revision(db)
            these = versions.c.id.in_(ids)
            is_whole = len(versions_in(db, collection, ids)) == len(ids)
            if is_done := is_whole and self._embedders.stored(db) == stored:
                record(db, stored)
                insert_new(db, word_vectors, [word | {"revision": revision} for word in words])
                put_edges(db, collection, ids, rows)
                owners = select(versions.c.source).where(these)
                db.execute(update(sources).where(sources.c.id.in_(owners)), {"revision": revision})
            LEASE.release(db, these, indexed_with=embedder if is_done else None)
        if not is_whole:
            self.linker.forget_gone(collection, ids, rows)


def lease(db: Connection, ids: Sequence[int], *conditions: ColumnElement[bool]) -> list[int]:
    """Lease those of the versions that meet the conditions, and return their ids."""
    return [row.id for row in LEASE.take(db, LEASE_SECONDS, versions.c.id.in_(ids), *conditions)]


def next_batch(db: Connection, wanted: ColumnElement[bool], most: int) -> tuple[str, list[int], int]:
    """The next versions to index, with about `most` passages: their collection, ids and passage count."""
    waiting = select(versions.c.id, versions.c.passages, sources.c.collection).join(sources)
    rows = db.execute(waiting.where(wanted).order_by(versions.c.id).limit(most)).all()
    ids, size = [], 0
    for row in rows:
        if row.collection == rows[0].collection and size < most:
            ids.append(row.id)
            size += row.passages
    return rows[0].collection if rows else "", ids, size


def put_edges(db: Connection, collection: str, ids: Sequence[int], rows: Sequence[Row]) -> None:
    living = versions_in(db, collection, {row["other_version"] for row in rows})
    db.execute(delete(neighbours).where(neighbours.c.version.in_(ids)))
    if kept := [row for row in rows if row["other_version"] in living]:
        db.execute(neighbours.insert(), kept)
