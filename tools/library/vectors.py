"""Stored vectors: packing them as half floats, fragments' ids, and pooling passages into fragments."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, exists, select

from tools.storage.database import batches
from tools.storage.tables.sources import passages, sources, vectors, versions


def packed(vector: NDArray[np.float32]) -> bytes:
    return vector.astype("<f2").tobytes()


def unpacked(blobs: Sequence[bytes]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(blobs), "<f2").reshape(len(blobs), -1).astype(np.float32)


def versions_in(db: Connection, collection: str, ids: Iterable[int]) -> set[int]:
    # The collection is compared here: given it, SQLite would go through all its sources for every id.
    homes = select(versions.c.id, sources.c.collection).join(sources)
    found = (row for some in batches(sorted(ids)) for row in db.execute(homes.where(versions.c.id.in_(some))))
    return {version for version, home in found if home == collection}


def fragment_id(version: int, position: int) -> str:
    return f"{version}.{position}"


def fragment_key(fragment: str) -> tuple[int, int]:
    version, position = fragment.split(".")
    return int(version), int(position)


def pooled(passage_vectors: NDArray[np.float32], starts: NDArray[np.intp]) -> NDArray[np.float32]:
    """Each fragment's vector is the mean of its passages', which spares embedding its text again."""
    sums = np.add.reduceat(passage_vectors, starts)
    return np.asarray(sums / np.diff(starts, append=len(passage_vectors))[:, None], np.float32)


def fragment_vectors(
    db: Connection, version_ids: Sequence[int], embedder: str
) -> tuple[list[str], NDArray[np.float32]]:
    query = (
        select(passages.c.version, passages.c.fragment, vectors.c.vector)
        .join(vectors, (vectors.c.digest == passages.c.digest) & (vectors.c.embedder == embedder))
        .where(passages.c.version.in_(version_ids))
        .order_by(passages.c.version, passages.c.position)
    )
    rows = db.execute(query).all()
    if not rows:
        return [], np.zeros((0, 0), np.float32)
    ids = [fragment_id(version, fragment) for version, fragment, _ in rows]
    starts = [at for at in range(len(ids)) if at == 0 or ids[at] != ids[at - 1]]
    return [ids[at] for at in starts], pooled(unpacked([row.vector for row in rows]), np.array(starts))


def drop_unused_vectors(db: Connection, digests: Sequence[str]) -> None:
    unused = (
        ~exists().where(passages.c.digest == vectors.c.digest),
        ~exists().where(sources.c.title_digest == vectors.c.digest),
    )
    for batch in batches(digests):
        db.execute(delete(vectors).where(vectors.c.digest.in_(batch), *unused))
