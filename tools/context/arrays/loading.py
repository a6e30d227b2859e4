"""Keeping a process's arrays in step with the database, by loading only what has changed."""

import datetime as dt
import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import BigInteger, Column, Connection, Executable, bindparam, cast, literal, select

from tools.context.arrays.corpus import Corpus, Fragment, Version
from tools.library import catalogue
from tools.library.revision import current_revision
from tools.library.vectors import fragment_id, fragment_key, unpacked
from tools.storage.database import batches
from tools.storage.tables.sources import (
    fragments,
    neighbours,
    passages,
    sources,
    vectors,
    versions,
    word_vectors,
)
from tools.storage.workspace import Workspace

VERSIONS_AT_ONCE = 1000
KEYS_AT_ONCE = 200
_KEY_BASE = 2**32


def _by_fragment(version: Column[int], position: Column[int], *columns: Column[Any]) -> Executable:
    """SQLite uses an index for two lists and not for a list of pairs, so it is given both."""
    key = cast(version, BigInteger) * literal(_KEY_BASE, BigInteger) + position
    return select(version, position, *columns).where(
        version.in_(bindparam("versions")), position.in_(bindparam("positions")), key.in_(bindparam("keys"))
    )


_FRAGMENTS = _by_fragment(
    fragments.c.version, fragments.c.position, *(fragments.c[name] for name in Fragment._fields)
)
_ENDS = (
    (neighbours.c.version, neighbours.c.fragment),
    (neighbours.c.other_version, neighbours.c.other_fragment),
)
_NEIGHBOURS = [
    _by_fragment(*one, *other, neighbours.c.cosine, neighbours.c.overlap)
    for one, other in (_ENDS, _ENDS[::-1])
]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes millions of objects and no cycles, and scanning them would take a quarter of its time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Loader:
    def __init__(self, workspace: Workspace, embedder: str) -> None:
        self._workspace, self._embedder = workspace, embedder
        self._revision = -1
        self._corpus = Corpus(self._fragments, self._neighbours)

    def current(self) -> Corpus:
        with self._workspace.snapshot() as db:
            revision, rewritten_at = current_revision(db)
            if revision != self._revision:
                since = self._revision if rewritten_at <= self._revision < revision else -1
                # A load that fails halfway is not built upon.
                self._revision = -1
                if since < 0:
                    self._corpus = Corpus(self._fragments, self._neighbours)
                with _collector_paused():
                    self._load(db, since)
                self._revision = revision
        return self._corpus

    def _load(self, db: Connection, since: int) -> None:
        corpus = self._corpus
        changed = sources.c.revision > since
        if since >= 0:
            # How a file is shown depends on its namesakes, and an attachment's date on its conversation.
            others = sources.alias()
            recent = select(others.c.file).where(others.c.revision > since)
            parents = select(others.c.id).where(others.c.revision > since)
            changed = sources.c.file.in_(recent) | sources.c.attached_to.in_(parents)
        described = {source.id: source for source in catalogue.described(db, changed)}
        rows = db.execute(select(versions).join(sources).where(changed).order_by(versions.c.id)).all()
        new, unloaded = [], []
        for row in (row for row in rows if row.passages):
            source = described[row.source]
            day = row.day if row.superseded_at else source.date
            ended = dt.date.fromtimestamp(row.superseded_at) if row.superseded_at else None
            version = Version(
                row.id, source, day.toordinal() if day else 0, ended.toordinal() if ended else 0
            )
            if row.id in corpus.place:
                version.embedded = corpus.versions[corpus.place[row.id]].embedded
                corpus.versions[corpus.place[row.id]] = version
            else:
                new.append(version)
            if row.indexed_with == self._embedder and not version.embedded:
                unloaded.append(row.id)
        for batch in batches(new, 5 * VERSIONS_AT_ONCE):
            these = passages.c.version.in_([version.id for version in batch])
            found = db.execute(
                select(passages).where(these).order_by(passages.c.version, passages.c.position)
            )
            corpus.extend(batch, dict(zip(found.keys(), zip(*found.all(), strict=True), strict=True)))
        corpus.arrange()
        columns = word_vectors.c
        fresh = (columns.embedder == self._embedder, columns.revision > since)
        if words := db.execute(select(columns.term, columns.vector).where(*fresh)).all():
            corpus.lexicon.extend([row[0] for row in words], unpacked([row[1] for row in words]))
        for ids in batches(unloaded, VERSIONS_AT_ONCE):
            self._load_vectors(db, ids)

    def _load_vectors(self, db: Connection, ids: Sequence[int]) -> None:
        ours = vectors.c.embedder == self._embedder
        of_titles = select(versions.c.id, vectors.c.vector).select_from(
            versions.join(sources).join(vectors, (vectors.c.digest == sources.c.title_digest) & ours)
        )
        titles = {row.id: row.vector for row in db.execute(of_titles.where(versions.c.id.in_(ids)))}
        of_passages = select(passages.c.version, passages.c.position, vectors.c.vector).join(
            vectors, (vectors.c.digest == passages.c.digest) & ours
        )
        # Sorted here, since the database would copy every vector to sort them.
        rows = sorted(map(tuple, db.execute(of_passages.where(passages.c.version.in_(ids))).all()))
        # An earlier version may outlive the vector of a title that has since changed.
        titles = {version: titles.get(version, vector) for version, position, vector in rows if position == 0}
        ats = [self._corpus.place[version] for version in titles]
        self._corpus.set_vectors(ats, unpacked([row[2] for row in rows]), unpacked(list(titles.values())))

    def _fragments(self, ids: Sequence[str]) -> dict[str, Fragment]:
        return {fragment_id(row[0], row[1]): Fragment(*row[2:]) for row in self._rows([_FRAGMENTS], ids)}

    def _neighbours(self, ids: Sequence[str]) -> list[tuple[str, str, float, float]]:
        """Each pair with the fragment that was asked for first, whichever of the two found the other."""
        pairs = {
            (fragment_id(row[0], row[1]), fragment_id(row[2], row[3])): row[4:]
            for row in self._rows(_NEIGHBOURS, ids)
        }
        return [(one, other, cosine, overlap) for (one, other), (cosine, overlap) in pairs.items()]

    def _rows(self, queries: Sequence[Executable], ids: Sequence[str]) -> list[Any]:
        rows: list[Any] = []
        with self._workspace.read() as db:
            for keys in batches([fragment_key(fragment) for fragment in ids], KEYS_AT_ONCE):
                wanted = {
                    "versions": list({version for version, _ in keys}),
                    "positions": list({position for _, position in keys}),
                    "keys": [version * _KEY_BASE + position for version, position in keys],
                }
                for query in queries:
                    rows += db.execute(query, wanted)
        return rows
