"""A backup's file: a zip of one SQLite database and the users' notes."""

import json
import os
import sqlite3
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from tools.errors import EnglishError
from tools.storage.format import VERSION_TABLE, require_known
from tools.storage.transactions import DATABASE_FILE

NOTES_FILE = "memory.json"

StoredNote = tuple[tuple[str, ...], str, dict[str, Any]]
"""A remembered note's namespace, key and value."""
NOTES = TypeAdapter(list[StoredNote])


def pack(folder: Path, notes: list[StoredNote], path: Path) -> None:
    """Write the backup to `path`. It is synced before it is renamed, so a power cut leaves no empty file."""
    unnamed = folder / "backup"
    unnamed.touch(0o600)
    with unnamed.open("wb") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(folder / DATABASE_FILE, DATABASE_FILE)
            archive.writestr(NOTES_FILE, json.dumps(notes))
        file.flush()
        os.fsync(file.fileno())
    require_free(path)
    unnamed.rename(path)


def unpack(path: Path, folder: Path) -> list[StoredNote]:
    """Puts the database in `folder`, and returns the notes."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise EnglishError(f"{path} cannot be read: {error.strerror}. Check its name and owner.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            archive.extract(DATABASE_FILE, folder)
            notes = NOTES.validate_json(archive.read(NOTES_FILE))
        require_known(_format(folder / DATABASE_FILE), path)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, sqlite3.DatabaseError) as error:
        raise EnglishError(
            f"{path} is damaged, or is not from `legajo backup`. Nothing was changed."
        ) from error
    return notes


def require_free(path: Path) -> None:
    if path.exists():
        raise EnglishError(f"{path} already exists. Choose another name.")


def _format(database: Path) -> str:
    """The database's format version, after a check that it is not damaged."""
    with closing(sqlite3.connect(database)) as db:
        if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)
        [(found,)] = db.execute(f"SELECT version_num FROM {VERSION_TABLE}")
    return str(found)
