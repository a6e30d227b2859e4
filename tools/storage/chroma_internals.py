"""All that Legajo assumes of Chroma beyond its public API, which has no way to erase from the disk.

pyproject.toml bounds Chroma's version, and tests/library/test_chroma_internals.py checks each assumption.
"""

import os
import shutil
import sqlite3
import struct
import zlib
from contextlib import closing
from pathlib import Path

from chromadb.api.shared_system_client import SharedSystemClient

# Beside this database, each collection has a folder with its HNSW index, named after its segment's id.
CATALOGUE = "chroma.sqlite3"
# The header's count of vectors, deleted ones included, and the bytes that each takes.
_HEADER = struct.Struct("<20xQQ")


def forget_clients() -> None:
    """Clear Chroma's cache of clients: it remembers a folder that failed to open, and would not retry."""
    SharedSystemClient.clear_system_cache()


def vacuum(folder: Path) -> None:
    """Clear deleted rows from the catalogue's free pages. Close the client first."""
    with closing(sqlite3.connect(folder / CATALOGUE)) as catalogue:
        catalogue.execute("VACUUM")


def remove_deleted_indexes(folder: Path) -> None:
    """Delete the vectors of deleted collections, which Chroma leaves on disk where no erasure reaches."""
    with closing(sqlite3.connect(folder / CATALOGUE)) as catalogue:
        kept = {key for (key,) in catalogue.execute("SELECT id FROM segments")}
    for index in folder.iterdir():
        if index.is_dir() and index.name not in kept:
            shutil.rmtree(index)


def checksum(folder: Path) -> bytes:
    """A checksum of each index file's size and head: reading them whole takes as long as a small import."""
    total = 0
    for path in sorted(folder.glob("*/*")):
        with path.open("rb") as file:
            total = zlib.crc32(b"%d%s" % (path.stat().st_size, file.read(4096)), total)
    return b"%d" % total


def saved_indexes(folder: Path) -> set[Path]:
    """The indexes already saved. Chroma adds to these a vector at a time, never writing unused capacity."""
    return {file.parent for file in folder.glob("*/index_metadata.pickle")}


def zero_unused_capacity(folder: Path, skip: set[Path]) -> None:
    """Zero new indexes' unused capacity: Chroma writes it from raw memory, which may hold any text."""
    for index in {header.parent for header in folder.glob("*/header.bin")} - skip:
        for path, used in used_bytes(index).items():
            with path.open("r+b") as file:
                unused = file.seek(0, os.SEEK_END) - used
                file.seek(used)
                file.write(bytes(max(unused, 0)))


def used_bytes(index: Path) -> dict[Path, int]:
    """For each file that is written at the index's full capacity, how much of it holds vectors."""
    count, size = _HEADER.unpack_from((index / "header.bin").read_bytes().ljust(_HEADER.size, b"\0"))
    return {index / "data_level0.bin": count * size, index / "length.bin": count * 4}
