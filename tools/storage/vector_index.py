"""Chroma, which proposes each fragment's nearest neighbours. It holds ids and vectors, never text."""

import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import chromadb
import httpx
import numpy as np
from chromadb.api import ClientAPI
from filelock import FileLock
from langchain_chroma import Chroma
from numpy.typing import NDArray

from tools.storage.database import batches

LARGEST_BATCH = 5000
QUIET = chromadb.Settings(anonymized_telemetry=False)


class Shelf:
    """The vectors of one collection."""

    def __init__(self, client: ClientAPI, name: str) -> None:
        hnsw: Any = {"hnsw": {"space": "cosine", "ef_construction": 48, "ef_search": 48, "max_neighbors": 12}}
        self._store = Chroma(name, client=client, collection_configuration=hnsw)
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

    def delete(self, ids: Sequence[str]) -> None:
        for batch in batches(ids, LARGEST_BATCH):
            self._store.delete(list(batch))

    def nearest(self, vectors: NDArray[np.float32], count: int) -> list[list[tuple[str, float]]]:
        """For each vector, ids with their cosines."""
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
        self._left_as = ""

    @contextmanager
    def shelf(self, name: str) -> Iterator[Shelf]:
        with self._lock:
            yield Shelf(self._open(), name)

    def clear(self) -> None:
        with self._lock:
            if self._url:
                for collection in self._open().list_collections():
                    if collection.name.startswith("legajo-"):
                        self._open().delete_collection(collection.name)
            self.close()
            shutil.rmtree(self._folder, ignore_errors=True)

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
            self._client = None

    def _open(self) -> Any:
        if self._url:
            url = httpx.URL(self._url)
            secure = url.scheme == "https"
            port = url.port or (443 if secure else 80)
            self._client = self._client or chromadb.HttpClient(url.host, port, secure, settings=QUIET)
            return self._client
        stamp = self._folder / "last-writer"
        if not stamp.exists() or stamp.read_bytes() != self._left_as.encode():
            self.close()
        self._folder.mkdir(exist_ok=True)
        self._left_as = secrets.token_hex()
        stamp.write_text(self._left_as)
        self._client = self._client or chromadb.PersistentClient(self._folder, QUIET)
        return self._client
