"""Chroma, which proposes each fragment's nearest neighbours. It holds ids and vectors, never text."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
    """Two processes on one Chroma folder lose vectors, so they take turns and reopen it after each other."""

    def __init__(self, workspace_folder: Path, url: str | None) -> None:
        self._folder = workspace_folder / "chroma"
        self._lock = FileLock(workspace_folder / "chroma.lock")
        self._url = url
        self._client: Any = None
        self._left_as = b""

    @contextmanager
    def collection(self, name: str) -> Iterator[VectorCollection]:
        with self._opened() as client:
            yield VectorCollection(client, PREFIX + name)

    def erase(self, ids: Sequence[str]) -> None:
        """Erase from every collection: a source may have been in another, or under another embedder."""
        with self._opened() as client:
            erased = sum(VectorCollection(client, name).erase(ids) for name in _collection_names(client))
            if erased and not self._url:
                self.close()
                chroma_internals.vacuum(self._folder)

    def keep_only(self, names: Sequence[str]) -> None:
        with self._opened() as client:
            for name in {*_collection_names(client)} - {PREFIX + name for name in names}:
                client.delete_collection(name)
            if self._url:
                return
            self.close()
            chroma_internals.vacuum(self._folder)
            chroma_internals.remove_deleted_indexes(self._folder)

    def clear(self) -> None:
        with self._lock:
            if self._url:
                for name in _collection_names(client := self._connect(self._url)):
                    client.delete_collection(name)
            self.close()
            shutil.rmtree(self._folder, ignore_errors=True)

    def close(self) -> None:
        if self._client is not None:
            with self._lock:
                self._client.close()
                self._client = None

    @contextmanager
    def _opened(self) -> Iterator[ClientAPI]:
        with self._lock:
            if self._url:
                yield self._connect(self._url)
                return
            stamp = self._folder / "last-writer"
            writer, _, checksum = (stamp.read_bytes() if stamp.exists() else b"").partition(b" ")
            if checksum != chroma_internals.checksum(self._folder):
                # A process died with the index open, or its files were damaged. Chroma may crash on either.
                self.clear()
            elif writer != self._left_as:
                self.close()
            self._folder.mkdir(exist_ok=True)
            stamp.unlink(missing_ok=True)
            try:
                self._client = self._client or chromadb.PersistentClient(self._folder, _quiet())
            except ChromaError:
                chroma_internals.forget_clients()
                raise
            saved = chroma_internals.saved_indexes(self._folder)
            try:
                yield self._client
            finally:
                chroma_internals.zero_unused_capacity(self._folder, skip=saved)
                self._left_as = secrets.token_hex().encode()
                stamp.write_bytes(b"%s %s" % (self._left_as, chroma_internals.checksum(self._folder)))

    def _connect(self, address: str) -> Any:
        url = httpx.URL(address)
        secure = url.scheme == "https"
        port = url.port or (443 if secure else 80)
        self._client = self._client or chromadb.HttpClient(url.host, port, secure, settings=_quiet())
        return self._client


@cache
def open_index(workspace_folder: Path, url: str | None) -> VectorIndex:
    """The process's one index for a folder, since Chroma's clients of a folder share their state."""
    return VectorIndex(workspace_folder, url)


def _quiet() -> Settings:
    """Settings with telemetry off. They are new each time, as a client writes its own address into them."""
    return Settings(anonymized_telemetry=False)


def _collection_names(client: ClientAPI) -> list[str]:
    return [one.name for one in client.list_collections() if one.name.startswith(PREFIX)]
