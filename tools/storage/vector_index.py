"""Chroma, which proposes each fragment's nearest neighbours. It holds ids and vectors, never text."""

import os
import secrets
import shutil
import sqlite3
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import chromadb
import httpx
import numpy as np
from chromadb.api import ClientAPI
from chromadb.api.shared_system_client import SharedSystemClient
from chromadb.config import Settings
from chromadb.errors import ChromaError
from filelock import FileLock
from langchain_chroma import Chroma
from numpy.typing import NDArray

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


class Shelf:
    """The vectors of one collection."""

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
        """Chroma only marks a vector deleted, so it is first overwritten. Returns how many were here."""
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
        self._left_as = b""

    @contextmanager
    def shelf(self, name: str) -> Iterator[Shelf]:
        with self._opened() as client:
            yield Shelf(client, PREFIX + name)

    def erase(self, ids: Sequence[str]) -> None:
        """From every shelf: a source may have been in another collection, or under another embedder."""
        with self._opened() as client:
            if sum(Shelf(client, name).erase(ids) for name in _shelves(client)) and not self._url:
                self.close()
                with closing(sqlite3.connect(self._folder / "chroma.sqlite3")) as free_pages:
                    free_pages.execute("VACUUM")

    def keep_only(self, names: Sequence[str]) -> None:
        with self._opened() as client:
            for name in {*_shelves(client)} - {PREFIX + name for name in names}:
                client.delete_collection(name)
            if self._url:
                return
            self.close()
            with closing(sqlite3.connect(self._folder / "chroma.sqlite3")) as catalogue:
                catalogue.execute("VACUUM")
                kept = {key for (key,) in catalogue.execute("SELECT id FROM segments")}
            # Chroma leaves a deleted shelf's vectors on disk, where no erasure would reach them.
            for folder in self._folder.iterdir():
                if folder.is_dir() and folder.name not in kept:
                    shutil.rmtree(folder)

    def clear(self) -> None:
        with self._lock:
            if self._url:
                for name in _shelves(client := self._connect(self._url)):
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
            if checksum != self._checksum():
                # A process died inside it, or its files were damaged. Chroma may crash on either.
                self.clear()
            elif writer != self._left_as:
                self.close()
            self._folder.mkdir(exist_ok=True)
            stamp.unlink(missing_ok=True)
            saved = {file.parent for file in self._folder.glob("*/index_metadata.pickle")}
            try:
                self._client = self._client or chromadb.PersistentClient(self._folder, _quiet())
            except ChromaError:
                # It remembers even a folder that it failed to open, and would not try it again.
                SharedSystemClient.clear_system_cache()
                raise
            try:
                yield self._client
            finally:
                for header in self._folder.glob("*/header.bin"):
                    if header.parent not in saved:
                        _blank_spare_room(header)
                self._left_as = secrets.token_hex().encode()
                stamp.write_bytes(b"%s %s" % (self._left_as, self._checksum()))

    def _checksum(self) -> bytes:
        """Of each file's size and head: reading them whole would take as long as a small import."""
        total = 0
        for path in sorted(self._folder.glob("*/*")):
            with path.open("rb") as file:
                total = zlib.crc32(b"%d%s" % (path.stat().st_size, file.read(4096)), total)
        return b"%d" % total

    def _connect(self, address: str) -> Any:
        url = httpx.URL(address)
        secure = url.scheme == "https"
        port = url.port or (443 if secure else 80)
        self._client = self._client or chromadb.HttpClient(url.host, port, secure, settings=_quiet())
        return self._client


@cache
def open_index(workspace_folder: Path, url: str | None) -> VectorIndex:
    """One for each process, since Chroma's clients of a folder share their state."""
    return VectorIndex(workspace_folder, url)


def _blank_spare_room(header: Path) -> None:
    """A new index writes its unused capacity as memory held it, with any text of this process in it."""
    count, size = struct.unpack_from("<QQ", header.read_bytes().ljust(36, b"\0"), 20)
    for name, used in (("data_level0.bin", count * size), ("length.bin", count * 4)):
        with header.with_name(name).open("r+b") as file:
            spare = file.seek(0, os.SEEK_END) - used
            file.seek(used)
            file.write(bytes(max(spare, 0)))


def _quiet() -> Settings:
    """A new one each time, as a client writes its own address into it."""
    return Settings(anonymized_telemetry=False)


def _shelves(client: ClientAPI) -> list[str]:
    return [one.name for one in client.list_collections() if one.name.startswith(PREFIX)]
