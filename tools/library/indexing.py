"""Pending work: the vectors and edges of versions that can already be searched by their words."""

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, Connection, delete, exists, func, or_, select, update

from tools.context.analysis import Row, embedded_text
from tools.library import vocabulary
from tools.library.report import Progress
from tools.library.revision import next_revision
from tools.library.vectors import packed
from tools.storage.database import batches, upsert
from tools.storage.tables.sources import (
    fragments,
    neighbours,
    passages,
    sources,
    vectors,
    versions,
    word_vectors,
)

if TYPE_CHECKING:
    from tools.library.linking import Linker
    from tools.services import Services

LEASE_SECONDS = 60
PASSAGES_A_BATCH = 4000
TEXTS_A_COMMIT = 1024


class Indexer:
    """Every step can be repeated safely, so a lease only spares two workers the same work."""

    def __init__(self, services: "Services") -> None:
        self._services = services
        self._workspace = services.workspace
        self._embedder = services.settings.embedder
        self._has_worker = False
        self._pending = or_(versions.c.indexed_with.is_(None), versions.c.indexed_with != self._embedder)

    @property
    def linker(self) -> "Linker":
        from tools.library.linking import Linker

        return self._services.shared(Linker)

    def pending_passages(self) -> int:
        with self._workspace.read() as db:
            return int(db.scalar(select(func.sum(versions.c.passages)).where(self._pending)) or 0)

    def work(self) -> bool:
        """One batch, for the worker loop. False if there was none."""
        self.expect_worker()
        return self._unheld_batch()

    def expect_worker(self) -> None:
        self._has_worker = True

    def catch_up(self) -> bool:
        """Before a search, do what a crash or a change of embedder left, if it is little and nobody's."""
        return not self._has_worker and self.pending_passages() <= PASSAGES_A_BATCH and self._unheld_batch()

    def finish(self, progress: Progress | None = None) -> None:
        """All that is pending, even under the lease of a process that may have died."""
        total, done = self.pending_passages(), 0.0

        def advance(passages_done: float) -> None:
            nonlocal done
            done += passages_done
            if progress:
                progress("indexing", min(round(done), total), total)

        while self._batch(self._pending, advance):
            pass

    def start_over(self) -> None:
        """Make everything pending. Vectors of the embedder in use are kept, so they are not made again."""
        with self._workspace.write() as db:
            next_revision(db, rewriting=True)
            for table in (vectors, word_vectors):
                db.execute(delete(table).where(table.c.embedder != self._embedder))
            db.execute(update(versions), {"indexed_with": None, "leased_until": 0})
        self.linker.index.clear()

    def _unheld_batch(self) -> bool:
        return self._batch(self._pending & (versions.c.leased_until < time.time()), lambda _: None)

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
        with self._workspace.write() as db:
            ids = self._lease(db, ids, wanted)
        if ids:
            self._embed(ids, lambda share: advance(share * size))
            self._link(rows[0].collection, ids)
        return True

    def _lease(self, db: Connection, ids: Sequence[int], *conditions: ColumnElement[bool]) -> list[int]:
        lease = update(versions).where(versions.c.id.in_(ids), *conditions).returning(versions.c.id)
        return list(db.scalars(lease, {"leased_until": time.time() + LEASE_SECONDS}))

    def _embed(self, ids: Sequence[int], advance: Callable[[float], None]) -> None:
        texts = sorted(self._unembedded(ids).items(), key=lambda item: len(item[1]))
        characters = sum(len(text) + 1 for _, text in texts)
        for batch in batches(texts, TEXTS_A_COMMIT):
            found = self._services.embedder.embed([text for _, text in batch])
            rows = [
                {"digest": key, "embedder": self._embedder, "vector": packed(vector)}
                for (key, _), vector in zip(batch, found, strict=True)
            ]
            with self._workspace.write() as db:
                if len(self._lease(db, ids)) < len(ids):
                    # A source was erased meanwhile, and its vectors must not come back.
                    break
                db.execute(upsert(db, vectors).on_conflict_do_nothing(), rows)
            advance(sum(len(text) + 1 for _, text in batch) / characters)

    def _unembedded(self, ids: Sequence[int]) -> dict[str, str]:
        def missing(digest: ColumnElement[str]) -> ColumnElement[bool]:
            return ~exists().where(vectors.c.digest == digest, vectors.c.embedder == self._embedder)

        inside = (fragments.c.version == passages.c.version) & (fragments.c.position == passages.c.fragment)
        pieces = (
            select(passages.c.digest, fragments.c.text, passages.c.start, passages.c.end, passages.c.is_table)
            .join(fragments, inside)
            .where(passages.c.version.in_(ids), missing(passages.c.digest))
        )
        titles = (
            select(sources.c.title_digest, sources.c.title)
            .join(versions)
            .where(versions.c.id.in_(ids), missing(sources.c.title_digest))
        )
        with self._workspace.read() as db:
            texts = {
                key: embedded_text(text[start:end], table)
                for key, text, start, end, table in db.execute(pieces)
            }
            return texts | {key: title for key, title in db.execute(titles)}

    def _new_words(self, ids: Sequence[int]) -> list[Row]:
        with self._workspace.read() as db:
            titles = [
                title.lower()
                for title in db.scalars(select(sources.c.title).join(versions).where(versions.c.id.in_(ids)))
            ]
            terms = {
                term
                for row in db.scalars(select(passages.c.terms).where(passages.c.version.in_(ids)))
                for term in row.split()
            }
            words = vocabulary.spellings(
                db.scalars(select(fragments.c.text).where(fragments.c.version.in_(ids))), terms
            )
            words = vocabulary.spellings(titles, vocabulary.title_terms(titles)) | words
            words = vocabulary.unembedded(db, words, self._embedder)
        spelt = sorted(set(words.values()))
        found = (
            dict(zip(spelt, map(packed, self._services.embedder.embed(spelt)), strict=True)) if spelt else {}
        )
        return [
            {"term": term, "embedder": self._embedder, "vector": found[word]} for term, word in words.items()
        ]

    def _link(self, collection: str, ids: Sequence[int]) -> None:
        words, rows = self._new_words(ids), self.linker.neighbours(collection, ids)
        with self._workspace.write() as db:
            revision = next_revision(db)
            involved = sorted({*ids, *(row["other_version"] for row in rows)})
            living = {
                version
                for batch in batches(involved)
                for version in db.scalars(select(versions.c.id).where(versions.c.id.in_(batch)))
            }
            these = versions.c.id.in_(ids)
            if not living.issuperset(ids):
                db.execute(update(versions).where(these), {"leased_until": 0})
                return
            if words:
                db.execute(upsert(db, word_vectors).values(revision=revision).on_conflict_do_nothing(), words)
            db.execute(delete(neighbours).where(neighbours.c.version.in_(ids)))
            if rows := [row for row in rows if row["other_version"] in living]:
                db.execute(neighbours.insert(), rows)
            db.execute(update(versions).where(these), {"indexed_with": self._embedder, "leased_until": 0})
            owners = select(versions.c.source).where(these)
            db.execute(update(sources).where(sources.c.id.in_(owners)), {"revision": revision})


def work(services: "Services") -> bool:
    return services.shared(Indexer).work()
