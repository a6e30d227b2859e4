"""Reading versions from the database's rows, and making segments of them."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from sqlalchemy import ColumnElement, Connection, Select, select

from tools.context.arrays.segment import Segment, segment_of, with_vectors
from tools.context.arrays.store import StoredFragments
from tools.context.arrays.versions import Version
from tools.library import catalogue
from tools.storage.database import batches
from tools.storage.tables.sources import passages, sources, vectors, versions

T = TypeVar("T")

# An erasure deletes a whole saved segment, which then takes about a second to make again.
SEGMENT_PASSAGES, SEGMENT_VERSIONS = 16_000, 5000


def in_lots(sized: Iterable[tuple[T, int]]) -> Iterator[tuple[list[T], int]]:
    """Versions, each with its count of passages, as lots of a segment's size, each with its own count."""
    lot: list[T] = []
    total = 0
    for version, size in sized:
        lot.append(version)
        total += size
        if total >= SEGMENT_PASSAGES or len(lot) >= SEGMENT_VERSIONS:
            yield lot, total
            lot, total = [], 0
    if lot:
        yield lot, total


def versions_of(db: Connection, source_ids: Iterable[str]) -> list[tuple[Version, int]]:
    """These sources' versions, in order, each with its count of passages."""
    found = (one for some in batches(sorted(source_ids)) for one in _versions(db, sources.c.id.in_(some)))
    return sorted(found, key=lambda one: one[0].id)


def versions_between(db: Connection, first: int, last: int) -> list[Version]:
    within = versions.c.id.between(first, last)
    owners = sources.c.id.in_(select(versions.c.source).where(within).correlate(None))
    return [version for version, _ in _versions(db, owners, within)]


def read_segment(db: Connection, lot: Sequence[Version], store: StoredFragments, embedder: str) -> Segment:
    """A version that is marked as embedded loses the mark if some of its vectors are not there."""
    ids = [version.id for version in lot]
    ours = vectors.c.embedder == embedder
    # Not ordered by the database, which would copy every vector to sort them.
    found = db.execute(
        select(passages, vectors.c.vector)
        .outerjoin(vectors, (vectors.c.digest == passages.c.digest) & ours)
        .where(passages.c.version.in_(ids))
        .execution_options(binary=True)
    )
    rows = sorted(found.all(), key=lambda row: (row[0], row[1]))
    columns = dict(zip(found.keys(), zip(*rows, strict=True), strict=True))
    blobs = list(zip(columns["version"], columns["vector"], strict=True))
    short = {version for version, blob in blobs if blob is None}
    for version in lot:
        version.embedded &= version.id not in short
    segment = segment_of(lot, columns, store)
    if not (embedded := {version.id for version in lot if version.embedded}):
        return segment
    of_titles = select(versions.c.id, vectors.c.vector).select_from(
        versions.join(sources).join(vectors, (vectors.c.digest == sources.c.title_digest) & ours)
    )
    # An earlier version may outlive the vector of a title that has since changed.
    titles = dict(reversed(blobs)) | dict(db.execute(of_titles.where(versions.c.id.in_(ids))).all())

    def matrix(owned: Sequence[tuple[int, bytes]]) -> Any:
        held = store.unpacked([blob for version, blob in owned if version in embedded])
        whole = np.zeros((len(owned), held.shape[1]), np.float32)
        whole[[version in embedded for version, _ in owned]] = held
        return whole

    return with_vectors(segment, matrix(blobs), matrix([(version, titles[version]) for version in ids]))


def _versions(
    db: Connection, owners: ColumnElement[bool], *conditions: ColumnElement[bool]
) -> Iterator[tuple[Version, int]]:
    described = {source.id: source for source in catalogue.described(db, owners)}
    names = "id", "source", "day", "added_at", "superseded_at", "indexed_with", "rewritten_at", "last"
    query: Select[*tuple[Any, ...]] = select(*versions.c[*names, "passages"], sources.c.moved_days)
    query = query.select_from(versions.join(sources)).where(*conditions or [owners], versions.c.passages > 0)
    for key, owner, day, added_at, ended, embedder, rewritten_at, last, size, moved in db.execute(
        query.order_by(versions.c.id)
    ):
        day = day if ended else described[owner].date
        version = Version(
            id=key,
            source=described[owner],
            day=day.toordinal() if day else 0,
            superseded_on=dt.date.fromtimestamp(ended).toordinal() if ended else 0,
            added_at=added_at,
            moved_days=moved,
            rewritten_at=rewritten_at,
            last=(last or "")[:19],
            embedded=bool(embedder),
        )
        yield version, size
