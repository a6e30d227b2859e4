"""Finding each new fragment's nearest neighbours in its collection."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import compress
from typing import TypeVar

import httpx
import numpy as np
from chromadb.errors import ChromaError
from sqlalchemy import Connection, Integer, case, func, literal_column, select, tuple_

from tools.errors import LegajoError
from tools.library.fragments.analysis import Row
from tools.library.vectors import fragment_id, fragment_key, fragment_vectors, versions_in
from tools.remedies import for_admins
from tools.storage.database import batches
from tools.storage.tables.sources import fragments, sources, versions
from tools.storage.vector_index import VectorCollection, open_index
from tools.storage.workspace import Workspace
from tools.text.digest import digest

NEIGHBOURS = 8
VERSIONS_A_SHARD = 5000
# Neighbours are sought among about this many of a collection's latest fragments, which bounds the memory.
MOST_COMPARED = 50_000
INDEX_FAULTS = (ChromaError, ValueError, RuntimeError, httpx.HTTPError, httpx.InvalidURL, sqlite3.Error)

T = TypeVar("T")

_SHARD = versions.c.id // literal_column(str(VERSIONS_A_SHARD), Integer)


class Linker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._index = open_index(workspace.folder, workspace.settings.chroma_url)

    def neighbours(self, embedder: str, collection: str, version_ids: Sequence[int]) -> list[Row]:
        """Rows of the `neighbours` table for versions whose vectors are stored."""
        return self._or_afresh(lambda: self._neighbours(embedder, collection, version_ids))

    def forget(self, fragment_ids: Sequence[str]) -> None:
        for shard, ids in _by_shard(fragment_ids, lambda one: fragment_key(one)[0]).items():
            self._or_afresh(partial(self._index.erase, ids, shard))

    def forget_gone(self, collection: str, version_ids: Sequence[int], rows: Sequence[Row]) -> None:
        """Take out of the index the versions that were erased or moved after `neighbours` put them in."""
        with self._workspace.read() as db:
            gone = set(version_ids) - versions_in(db, collection, version_ids)
        self.forget(
            sorted({fragment_id(row["version"], row["fragment"]) for row in rows if row["version"] in gone})
        )

    def keep_only(self, embedder: str) -> None:
        with self._workspace.read() as db:
            names = [
                _chroma_name(embedder, one) for one in db.scalars(select(sources.c.collection).distinct())
            ]
        self._or_afresh(lambda: self._index.keep_only(names))

    def clear(self) -> None:
        self._or_afresh(self._index.clear)

    def close(self) -> None:
        self._index.close()

    def _or_afresh(self, action: Callable[[], T]) -> T:
        """Run `action`, and if it fails clear the index and run it again: the index can always be rebuilt."""
        with suppress(*INDEX_FAULTS):
            return action()
        try:
            self._index.clear()
            return action()
        except INDEX_FAULTS as error:
            cause = " ".join(str(error).split())[:200].rstrip(".?")
            raise LegajoError(
                "The vector index failed: {cause}. No source is lost.",
                cli="The vector index failed: {cause}. No source is lost;",
                remedy=for_admins(
                    "Check the disk's free space, or LEGAJO_CHROMA_URL if it is set.",
                    cli="check the disk's free space, or LEGAJO_CHROMA_URL if it is set, and run the command"
                    " again.",
                ),
                cause=cause,
            ) from error

    def _neighbours(self, embedder: str, collection: str, version_ids: Sequence[int]) -> list[Row]:
        name, new = _chroma_name(embedder, collection), _by_shard(version_ids, int)
        with self._workspace.read() as db:
            ids, vectors = fragment_vectors(db, version_ids, embedder)
            shards = np.array([fragment_key(one)[0] // VERSIONS_A_SHARD for one in ids])
            nearest: list[list[tuple[str, float]]] = [[] for _ in ids]
            for shard, size in _shards(db, embedder, collection, new).items():
                with self._index.collection(name, shard) as chroma:
                    if len(chroma) != size:
                        self._catch_up(db, chroma, embedder, collection, shard)
                    chroma.put(list(compress(ids, shards == shard)), vectors[shards == shard])
                    for held, more in zip(nearest, chroma.nearest(vectors, NEIGHBOURS + 1), strict=True):
                        held += more
            pairs = [
                (fragment_key(fragment), fragment_key(other), cosine)
                for fragment, found in zip(ids, nearest, strict=True)
                for other, cosine in sorted(found, key=lambda one: -one[1])[: NEIGHBOURS + 1]
                if other != fragment
            ]
            keywords = _keywords(db, sorted({key for pair in pairs for key in pair[:2]}))
        return [
            {
                "version": one[0],
                "fragment": one[1],
                "other_version": other[0],
                "other_fragment": other[1],
                "cosine": cosine,
                "overlap": _keyword_overlap(keywords[one], keywords[other]),
            }
            for one, other, cosine in pairs
            if one in keywords and other in keywords
        ]

    def _catch_up(
        self, db: Connection, chroma: VectorCollection, embedder: str, collection: str, shard: int
    ) -> None:
        """Bring a shard in line with the database, as after a crash or the loss of its folder."""
        every = (
            select(versions.c.id, versions.c.fragments)
            .join(sources)
            .where(sources.c.collection == collection, _SHARD.in_([shard]))
        )
        indexed = every.where(versions.c.indexed_with == embedder)
        held, sizes = chroma.ids(), {row.id: row.fragments for row in db.execute(every)}
        wanted = {fragment_id(version, at) for version, count in db.execute(indexed) for at in range(count)}
        keys = ((fragment, *fragment_key(fragment)) for fragment in held)
        chroma.erase([fragment for fragment, version, at in keys if at >= sizes.get(version, 0)])
        for batch in batches(sorted({fragment_key(fragment)[0] for fragment in wanted - held}), 200):
            chroma.put(*fragment_vectors(db, batch, embedder))


def _by_shard(things: Iterable[T], version_of: Callable[[T], int]) -> dict[int, list[T]]:
    shards = defaultdict(list)
    for thing in things:
        shards[version_of(thing) // VERSIONS_A_SHARD].append(thing)
    return shards


def _shards(db: Connection, embedder: str, collection: str, own: Collection[int]) -> dict[int, int]:
    """The `own` shards and the collection's latest, each with how many of its fragments it should hold."""
    indexed = func.sum(case((versions.c.indexed_with == embedder, versions.c.fragments), else_=0))
    sizes = select(_SHARD, indexed).join_from(versions, sources).where(sources.c.collection == collection)
    chosen = dict.fromkeys(own, 0)
    for shard, size in sorted(db.execute(sizes.group_by(_SHARD)).all(), reverse=True):
        if shard in own or (size and sum(chosen.values()) < MOST_COMPARED):
            chosen[shard] = size
    return chosen


def _chroma_name(embedder: str, collection: str) -> str:
    return digest(f"{embedder}\n{collection}")


def _keyword_overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / max(len(one) + len(other), 1)


def _keywords(db: Connection, keys: Sequence[tuple[int, int]]) -> dict[tuple[int, int], frozenset[str]]:
    key = fragments.c.version, fragments.c.position
    return {
        (version, position): frozenset(keywords.split())
        for batch in batches(keys, 1000)
        for version, position, keywords in db.execute(
            select(*key, fragments.c.keywords).where(
                key[0].in_({version for version, _ in batch}), tuple_(*key).in_(batch)
            )
        )
    }
