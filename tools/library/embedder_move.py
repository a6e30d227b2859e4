"""Moving a workspace to another embedder, a step at a time, while the one before it goes on serving.

A version that has the new vectors and edges is `indexed_with` the new embedder, and keeps the old vectors.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from sqlalchemy import ColumnElement, Connection, func, select, update

from tools.library import embedding
from tools.library.indexing import LEASE, Indexer, lease, next_batch, put_edges
from tools.library.report import Progress
from tools.library.search_models import Embedders, Rerankers, record
from tools.storage.database import insert_new
from tools.storage.revision import current_revision, hold_revision
from tools.storage.tables.sources import sources, vectors, versions, word_vectors
from tools.storage.workspace import Workspace

PASSAGES_A_STEP = 500
TEXTS_A_COMMIT = 32
WORDS_A_COMMIT = 256
SECONDS_A_STEP = 3.0


@dataclass(frozen=True)
class Standing:
    old: str
    new: str
    percent: int


class Move:
    def __init__(
        self, workspace: Workspace, embedders: Embedders, rerankers: Rerankers, indexer: Indexer
    ) -> None:
        self._workspace, self._indexer = workspace, indexer
        self._embedders, self._rerankers = embedders, rerankers
        self._new = self._embedders.chosen
        # It leaves out pending versions, which are the indexer's.
        self._left = versions.c.indexed_with != self._new

    def standing(self) -> Standing | None:
        """None if the workspace is on this process's embedder."""
        with self._workspace.read() as db:
            if (old := self._embedders.stored(db)) == self._new:
                return None
            # By vectors, since a long source takes many commands to move.
            made = dict(
                db.execute(select(vectors.c.embedder, func.count()).group_by(vectors.c.embedder)).all()
            )
        return Standing(old, self._new, min(100 * made.get(self._new, 0) // made.get(old, 1), 99))

    def is_due(self) -> bool:
        """A process follows a workspace that leaves its embedder, or two would take turns for ever."""
        embedders = self._embedders
        return not embedders.has_arrived and embedders.stored() != self._new

    def advance(self) -> bool:
        """A few seconds of it. False if there was nothing that this process could do."""
        if not (self.is_due() and self._embedders.attempts.can_load(self._new)):
            return False
        self._rerankers.prepare()
        until = time.monotonic() + SECONDS_A_STEP
        while (worked := self._step(self._left & LEASE.is_free(), until)) and time.monotonic() < until:
            pass
        return self._switch() or worked

    def finish(self, progress: Progress | None = None) -> None:
        """All that is left, even if leased: its holder may have died."""
        if fault := self._embedders.attempts.fault(self._new):
            raise fault
        while self._embedders.stored() != self._new:
            if progress:
                progress("moving", *self._passages())
            if not self._step(self._left, math.inf):
                self._switch()

    def _passages(self) -> tuple[int, int]:
        """Those that have moved, and all of them."""
        size = versions.c.passages
        with self._workspace.read() as db:
            done, total = db.execute(select(func.sum(size).filter(~self._left), func.sum(size))).one()
        return int(done or 0), int(total or 0)

    def _step(self, wanted: ColumnElement[bool], until: float) -> bool:
        with self._workspace.snapshot() as db:
            began, _ = current_revision(db)
            collection, ids, _ = next_batch(db, wanted, PASSAGES_A_STEP)
        if not ids:
            return False
        with self._workspace.write() as db:
            hold_revision(db)
            ids = lease(db, ids, wanted)
        try:
            if ids and self._embed(ids, began, until):
                self._link(collection, ids, began)
        finally:
            with self._workspace.write() as db:
                hold_revision(db)
                LEASE.release(db, versions.c.id.in_(ids))
        return True

    def _embed(self, ids: Sequence[int], began: int, until: float) -> bool:
        """Whether they now have all their vectors. Those that are saved are not made again."""
        wanted = self._workspace, self._embedders, self._new, ids
        for table, rows in chain(
            ((vectors, rows) for rows, _ in embedding.text_vectors(*wanted, TEXTS_A_COMMIT)),
            ((word_vectors, rows) for rows in embedding.word_vectors(*wanted, WORDS_A_COMMIT)),
        ):
            with self._workspace.write() as db:
                if not self._are_unchanged(db, ids, began):
                    return False
                # No process reads these words before the switch, when it reads them all.
                insert_new(
                    db, table, [row | {"revision": 0} for row in rows] if table is word_vectors else rows
                )
            if time.monotonic() > until:
                return False
        return True

    def _link(self, collection: str, ids: Sequence[int], began: int) -> None:
        rows = self._indexer.linker.neighbours(self._new, collection, ids)
        with self._workspace.write() as db:
            if self._are_unchanged(db, ids, began):
                record(db, self._embedders.stored(db))
                put_edges(db, collection, ids, rows)
                db.execute(update(versions).where(versions.c.id.in_(ids)), {"indexed_with": self._new})
                return
        self._indexer.linker.forget_gone(collection, ids, rows)

    def _are_unchanged(self, db: Connection, ids: Sequence[int], began: int) -> bool:
        """And they stay so until the transaction ends. What has been erased must not come back."""
        if hold_revision(db)[1] > began:
            return False
        changed = select(sources.c.id).where(sources.c.revision > began)
        return len(lease(db, ids, self._left, versions.c.source.not_in(changed))) == len(ids)

    def _switch(self) -> bool:
        left = select(versions.c.id).where(self._left).limit(1)
        with self._workspace.read() as db:
            if db.scalar(left) is not None:
                return False
        # First, as after a crash nothing would say that the old vectors were still there.
        self._indexer.linker.keep_only(self._new)
        with self._workspace.write() as db:
            hold_revision(db)
            if db.scalar(left) is None and self._embedders.stored(db) != self._new:
                self._indexer.adopt_chosen(db)
        return True
