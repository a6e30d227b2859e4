"""Chroma, which proposes each fragment's nearest neighbours. It holds ids and vectors, never text."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

import chromadb
import httpx
import numpy as np
from chromadb.api import ClientAPI
from chromadb.config import Settings
from chromadb.errors import ChromaError
from filelock import FileLock
from langchain_chroma import Chroma
from numpy.typing import NDArray

from tools.storage import chroma_internals
from tools.storage.database import batches

LARGEST_BATCH = 5000
PREFIX = "legajo-"
# Writing to disk at once leaves no log of vectors behind, to be replayed or to outlive an erasure.
HNSW: Any = {
    "space": "cosine",
    "ef_construction": 48,
    "ef_search": 48,
    "max_neighbors": 12,
    "sync_threshold": 2,
}


class VectorCollection:
    """A Chroma collection: the vectors of one of our collections, under one embedder."""

    def __init__(self, client: ClientAPI, name: str) -> None:
        self._store = Chroma(name, client=client, collection_configuration={"hnsw": HNSW})
        # langchain-chroma takes vectors only together with their texts, so these go in beneath it.
        self._vectors = client.get_collection(name, embedding_function=None)

    def __len__(self) -> int:
        return self._vectors.count()

    def ids(self) -> set[str]:
        pages = range(0, len(self), LARGEST_BATCH)
        return {
            key for at in pages for key in self._store.get(include=[], limit=LARGEST_BATCH, offset=at)["ids"]
        }

    def put(self, ids: Sequence[str], vectors: NDArray[np.float32]) -> None:
        for at in range(0, len(ids), LARGEST_BATCH):
            self._vectors.upsert(list(ids[at : at + LARGEST_BATCH]), vectors[at : at + LARGEST_BATCH])

    def erase(self, ids: Sequence[str]) -> int:
        """Overwrite and delete vectors, as Chroma only marks them deleted. Returns how many were here."""
        erased = 0
        for batch in batches(ids, LARGEST_BATCH):
            held = self._vectors.get(list(batch), include=["embeddings"])
            if held["ids"]:
                noise = np.random.default_rng().standard_normal(
                    np.asarray(held["embeddings"]).shape, np.float32
                )
                self._vectors.update(held["ids"], noise)
                self._store.delete(held["ids"])
                erased += len(held["ids"])
        return erased

    def nearest(self, vectors: NDArray[np.float32], count: int) -> list[list[tuple[str, float]]]:
        """For each vector, the ids of its nearest neighbours, with their cosines."""
        found: list[list[tuple[str, float]]] = []
        for at in range(0, len(vectors), 1000):
            reply = self._vectors.query(vectors[at : at + 1000], n_results=count, include=["distances"])
            for ids, distances in zip(reply["ids"], reply["distances"] or [], strict=True):
                found.append([(key, 1 - distance) for key, distance in zip(ids, distances, strict=True)])
        return found


class VectorIndex:
    """The index in shards, each a Chroma folder, since Chroma writes and compacts a folder as a whole.

    Two processes on one folder lose vectors, so they take turns and reopen it after each other. On a Chroma
    server, a shard is the last part of a collection's name.
    """

    def __init__(self, workspace_folder: Path, url: str | None) -> None:
        self._folder = workspace_folder / "chroma"
        self._lock = FileLock(workspace_folder / "chroma.lock")
        self._url = url
        self._client: Any = None
        self._shards: dict[int, _Shard] = {}

    @contextmanager
    def collection(self, name: str, shard: int) -> Iterator[VectorCollection]:
        with self._opened(shard) as client:
            yield VectorCollection(client, f"{PREFIX}{name}-{shard}")

    def erase(self, ids: Sequence[str], shard: int) -> None:
        """Erase from every collection: a source may have been in another, or under another embedder."""
        with self._opened(shard) as client:
            names = (name for name in _collection_names(client) if _shard_in(name) in (shard, None))
            if sum(VectorCollection(client, name).erase(ids) for name in names) and not self._url:
                self._shards[shard].vacuum()

    def keep_only(self, names: Sequence[str]) -> None:
        kept = {PREFIX + name for name in names}
        for shard in [0] if self._url else [int(folder.name) for folder in self._folder.glob("[0-9]*")]:
            with self._opened(shard) as client:
                for name in _collection_names(client):
                    if name.rpartition("-")[0] not in kept:
                        client.delete_collection(name)
                if not self._url:
                    self._shards[shard].vacuum()
                    chroma_internals.remove_deleted_indexes(self._shards[shard].folder)

    def clear(self) -> None:
        with self._lock:
            if self._url:
                for name in _collection_names(client := self._connect(self._url)):
                    client.delete_collection(name)
            self.close()
            shutil.rmtree(self._folder, ignore_errors=True)

    def close(self) -> None:
        with self._lock if self._client or self._shards else nullcontext():
            for opened in filter(None, (self._client, *self._shards.values())):
                opened.close()
            self._client, self._shards = None, {}

    @contextmanager
    def _opened(self, shard: int) -> Iterator[ClientAPI]:
        with self._lock:
            if self._url:
                yield self._connect(self._url)
                return
            with self._shards.setdefault(shard, _Shard(self._folder / str(shard))).opened() as client:
                yield client

    def _connect(self, address: str) -> Any:
        url = httpx.URL(address)
        secure = url.scheme == "https"
        port = url.port or (443 if secure else 80)
        self._client = self._client or chromadb.HttpClient(url.host, port, secure, settings=_quiet())
        return self._client


class _Shard:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._client: Any = None
        self._left_as = b""

    @contextmanager
    def opened(self) -> Iterator[ClientAPI]:
        stamp = self.folder / "last-writer"
        writer, _, checksum = (stamp.read_bytes() if stamp.exists() else b"").partition(b" ")
        if checksum != chroma_internals.checksum(self.folder):
            # A process died with the index open, or its files were damaged. Chroma may crash on either.
            self.close()
            shutil.rmtree(self.folder, ignore_errors=True)
        elif writer != self._left_as:
            self.close()
        self.folder.mkdir(parents=True, exist_ok=True)
        stamp.unlink(missing_ok=True)
        try:
            self._client = self._client or chromadb.PersistentClient(self.folder, _quiet())
        except ChromaError:
            chroma_internals.forget_clients()
            raise
        saved = chroma_internals.saved_indexes(self.folder)
        try:
            yield self._client
        finally:
            chroma_internals.zero_unused_capacity(self.folder, skip=saved)
            self._left_as = secrets.token_hex().encode()
            stamp.write_bytes(b"%s %s" % (self._left_as, chroma_internals.checksum(self.folder)))

    def vacuum(self) -> None:
        self.close()
        chroma_internals.vacuum(self.folder)

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
            self._client = None


@cache
def open_index(workspace_folder: Path, url: str | None) -> VectorIndex:
    """The process's one index for a folder, since Chroma's clients of a folder share their state."""
    return VectorIndex(workspace_folder, url)


def _quiet() -> Settings:
    """Settings with telemetry off. They are new each time, as a client writes its own address into them."""
    return Settings(anonymized_telemetry=False)


def _collection_names(client: ClientAPI) -> list[str]:
    return [one.name for one in client.list_collections() if one.name.startswith(PREFIX)]


def _shard_in(name: str) -> int | None:
    """None for a server's collection from before there were shards, which an erasure must still reach."""
    shard = name.removeprefix(PREFIX).partition("-")[2]
    return int(shard) if shard else None
