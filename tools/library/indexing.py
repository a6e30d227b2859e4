"""Pending work: the vectors and edges of versions that can already be searched by their words."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from sqlalchemy import ColumnElement, Connection, delete, func, or_, select, update

from tools.library import embedding
from tools.library.report import Progress
from tools.library.vectors import fragment_id
from tools.storage.database import MOST_PARAMETERS, batches, insert_new
from tools.storage.revision import next_revision
from tools.storage.tables.sources import neighbours, sources, vectors, versions, word_vectors

if TYPE_CHECKING:
    from tools.library.linking import Linker
    from tools.services import Services

LEASE_SECONDS = 60
PASSAGES_A_BATCH = 4000
WORTH_A_WARNING = 500

log = logging.getLogger(__name__)


class Indexer:
    """Every step can be repeated safely, so a lease only spares two workers the same work."""

    def __init__(self, services: "Services") -> None:
        self._services = services
        self._workspace = services.workspace
        self._embedder = services.settings.embedder
        self._has_worker = False
        self._working = FileLock(services.workspace.folder / "indexing.lock")
        self._pending = or_(versions.c.indexed_with.is_(None), versions.c.indexed_with != self._embedder)

    @property
    def linker(self) -> "Linker":
        from tools.library.linking import Linker

        return self._services.shared(Linker)

    def work(self) -> bool:
        """One batch, for the worker loop. False if there was none."""
        self.expect_worker()
        return self._batch(self._pending & _unheld(), lambda _: None)

    def expect_worker(self) -> None:
        self._has_worker = True

    def catch_up(self) -> bool:
        """Before a search, finish what a crash or a change of embedder left, unless someone is at it."""
        if self._has_worker:
            return False
        with self._at_work() as alone:
            if waiting := alone and self._passages(self._pending):
                if waiting > WORTH_A_WARNING:
                    log.warning("First indexing %d passages that are still pending.", waiting)
                self.finish()
        return bool(waiting)

    def finish(self, progress: Progress | None = None, source_ids: Sequence[str] | None = None) -> None:
        """What is pending, of these sources or of all, even if leased: its holder may have died."""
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
                _ = self._services.embedder
                for batch in takewhile(lambda _: not stopping.is_set(), batches(ids)):
                    list(takewhile(lambda _: not stopping.is_set(), self._embed(batch)))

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
        """Make everything pending. Vectors of the embedder in use are kept, so they are not made again."""
        # A model that cannot be loaded must not cost the vectors of the one before it.
        _ = self._services.embedder
        with self._workspace.write() as db:
            next_revision(db, rewriting=True)
            for table in (vectors, word_vectors):
                db.execute(delete(table).where(table.c.embedder != self._embedder))
            db.execute(update(versions), {"indexed_with": None, "leased_until": 0})
        self.linker.clear()

    @contextmanager
    def _at_work(self) -> Iterator[bool]:
        """Whether nobody else on this machine is indexing. Unlike a lease, it ends with its process."""
        with ExitStack() as held:
            with suppress(Timeout):
                held.enter_context(self._working.acquire(blocking=False))
            yield self._working.is_locked

    def _passages(self, wanted: ColumnElement[bool]) -> int:
        with self._workspace.read() as db:
            return int(db.scalar(select(func.sum(versions.c.passages)).where(wanted)) or 0)

    def _batch(self, wanted: ColumnElement[bool], advance: Callable[[float], None]) -> bool:
        with self._workspace.read() as db:
            waiting = select(versions.c.id, versions.c.passages, sources.c.collection).join(sources)
            rows = db.execute(waiting.where(wanted).order_by(versions.c.id).limit(PASSAGES_A_BATCH)).all()
        if not rows:
            return False
        ids, size = [], 0
        for row in rows:
            if row.collection == rows[0].collection and size < PASSAGES_A_BATCH:
                ids.append(row.id)
                size += row.passages
        with self._at_work():
            with self._workspace.write() as db:
                ids = _lease(db, ids, wanted)
            if ids:
                for share in self._embed(ids):
                    advance(share * size)
                self._link(rows[0].collection, ids)
        return True

    def _embed(self, ids: Sequence[int]) -> Iterator[float]:
        """Yields each share of the work as it is saved."""
        for rows, share in embedding.text_vectors(self._services, ids):
            with self._workspace.write() as db:
                if len(_lease(db, ids)) < len(ids):
                    # A source was erased meanwhile, and its vectors must not come back.
                    return
                insert_new(db, vectors, rows)
            yield share

    def _link(self, collection: str, ids: Sequence[int]) -> None:
        words = embedding.word_vectors(self._services, ids)
        rows = self.linker.neighbours(collection, ids)
        with self._workspace.write() as db:
            revision = next_revision(db)
            homes = select(versions.c.id, sources.c.collection).join(sources)
            living = {
                version
                for some in batches(sorted({*ids, *(row["other_version"] for row in rows)}))
                for version, home in db.execute(homes.where(versions.c.id.in_(some)))
                if home == collection
            }
            these = versions.c.id.in_(ids)
            if is_whole := living.issuperset(ids):
                insert_new(db, word_vectors, [word | {"revision": revision} for word in words])
                db.execute(delete(neighbours).where(neighbours.c.version.in_(ids)))
                if kept := [row for row in rows if row["other_version"] in living]:
                    db.execute(neighbours.insert(), kept)
                owners = select(versions.c.source).where(these)
                db.execute(update(sources).where(sources.c.id.in_(owners)), {"revision": revision})
            state = {"indexed_with": self._embedder if is_whole else None, "leased_until": 0}
            db.execute(update(versions).where(these), state)
        if not is_whole:
            # Erased or moved meanwhile, after its vectors had gone into the index.
            gone = set(ids) - living
            own = {fragment_id(row["version"], row["fragment"]) for row in rows if row["version"] in gone}
            self.linker.forget(sorted(own))


def _unheld() -> ColumnElement[bool]:
    return versions.c.leased_until < time.time()


def _lease(db: Connection, ids: Sequence[int], *conditions: ColumnElement[bool]) -> list[int]:
    lease = update(versions).where(versions.c.id.in_(ids), *conditions).returning(versions.c.id)
    return list(db.scalars(lease, {"leased_until": time.time() + LEASE_SECONDS}))


def work(services: "Services") -> bool:
    return services.shared(Indexer).work()
