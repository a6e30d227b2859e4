"""Moving a workspace to another embedder, a step at a time, while searches go on using the old one.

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
class MoveProgress:
    old: str
    new: str
    percent: int


class EmbedderMove:
    def __init__(
        self, workspace: Workspace, embedders: Embedders, rerankers: Rerankers, indexer: Indexer
    ) -> None:
        self._workspace, self._indexer = workspace, indexer
        self._embedders, self._rerankers = embedders, rerankers
        self._new = self._embedders.chosen
        # The versions still to move. Pending ones, which are NULL here, are left to the indexer.
        self._left = versions.c.indexed_with != self._new

    def standing(self) -> MoveProgress | None:
        """How far the move has got, or None if the workspace is on this process's embedder."""
        with self._workspace.read() as db:
            if (old := self._embedders.stored(db)) == self._new:
                return None
            # Progress counts vectors and not versions, since a long source takes many commands to move.
            made = dict(
                db.execute(select(vectors.c.embedder, func.count()).group_by(vectors.c.embedder)).all()
            )
        return MoveProgress(old, self._new, min(100 * made.get(self._new, 0) // made.get(old, 1), 99))

    def is_due(self) -> bool:
        """Whether this process should move the workspace to its embedder.

        One that has seen the workspace on its embedder does not move it back, or two processes would take
        turns for ever.
        """
        embedders = self._embedders
        return not embedders.has_arrived and embedders.stored() != self._new

    def advance(self) -> bool:
        """Work on the move for a few seconds. False if there was nothing that this process could do."""
        if not (self.is_due() and self._embedders.attempts.can_load(self._new)):
            return False
        self._rerankers.prepare()
        until = time.monotonic() + SECONDS_A_STEP
        while (worked := self._step(self._left & LEASE.is_free(), until)) and time.monotonic() < until:
            pass
        return self._switch() or worked

    def finish(self, progress: Progress | None = None) -> None:
        """Move all that is left, even leased versions: the lease's holder may have died."""
        if fault := self._embedders.attempts.fault(self._new):
            raise fault
        while self._embedders.stored() != self._new:
            if progress:
                progress("moving", *self._passages())
            if not self._step(self._left, math.inf):
                self._switch()

    def _passages(self) -> tuple[int, int]:
        """How many passages have moved, and how many there are."""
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
        """Save the versions' missing vectors, and return whether they now have them all."""
        wanted = self._workspace, self._embedders, self._new, ids
        for table, rows in chain(
            ((vectors, rows) for rows, _ in embedding.text_vectors(*wanted, TEXTS_A_COMMIT)),
            ((word_vectors, rows) for rows in embedding.word_vectors(*wanted, WORDS_A_COMMIT)),
        ):
            with self._workspace.write() as db:
                if not self._are_unchanged(db, ids, began):
                    return False
                # Revision 0 will do: no process reads these words before the switch, and then it reads all.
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
        """Whether the versions are as they were at revision `began`, so that nothing erased comes back.

        They then stay so until the transaction ends.
        """
        if hold_revision(db)[1] > began:
            return False
        changed = select(sources.c.id).where(sources.c.revision > began)
        return len(lease(db, ids, self._left, versions.c.source.not_in(changed))) == len(ids)

    def _switch(self) -> bool:
        """Put the workspace on the new embedder. False if some version has yet to move."""
        left = select(versions.c.id).where(self._left).limit(1)
        with self._workspace.read() as db:
            if db.scalar(left) is not None:
                return False
        # Clear the index first: after a crash, nothing would say that the old vectors were still there.
        self._indexer.linker.keep_only(self._new)
        with self._workspace.write() as db:
            hold_revision(db)
            if db.scalar(left) is None and self._embedders.stored(db) != self._new:
                self._indexer.adopt_chosen(db)
        return True
