"""Backing a workspace up into one file, and restoring it, while it is in use."""

import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from sqlalchemy import func, select

from graph.checkpoints import forget, open_store
from graph.facade.base import Operations
from tools.errors import LegajoError
from tools.settings import Settings
from tools.storage import audit
from tools.storage.backup import copy_rows
from tools.storage.tables import whole_schema
from tools.storage.tables.threads import threads
from tools.storage.transactions import DATABASE_FILE
from tools.storage.workspace import Workspace

NOTES_FILE = "memory.json"
EVERY_NOTE = 10_000_000


class Contents(BaseModel):
    """How many of each table's rows a workspace holds."""

    sources: int
    threads: int
    users: int
    databases: int
    forms: int

    @classmethod
    def of(cls, workspace: Workspace) -> "Contents":
        tables = whole_schema().tables
        with workspace.read() as db:
            counts = {
                name: db.scalar(select(func.count()).select_from(tables[name])) for name in cls.model_fields
            }
        return cls.model_validate(counts)

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {name[:-1] if count == 1 else name}" for name, count in self)


class Backups(Operations):
    """A backup is a zip of one SQLite file and the users' notes. Indexes and checkpoints are rebuilt."""

    def create(self, path: Path) -> Contents:
        self.scope.require_admin()
        if path.exists():
            raise LegajoError(f"{path} already exists. Choose another name.")
        with _scratch(path.parent) as folder:
            with _opened(folder) as copy:
                copy_rows(self.services.workspace, copy)
                contents = Contents.of(copy)
            notes = [[note.namespace, note.key, note.value] for note in self._notes()]
            _pack(folder, notes).rename(path)
        self._record("backup")
        return contents

    def restore(self, path: Path, replace: bool = False) -> Contents:
        self.scope.require_admin()
        workspace = self.services.workspace
        present = Contents.of(workspace)
        if not replace and (any(count for _, count in present) or self._notes()):
            raise LegajoError(f"This workspace is in use ({present}). To lose that, add --replace.")
        before = self._threads()
        with _scratch(workspace.folder) as folder:
            notes = _unpack(path, folder)
            # Opening it brings a backup of an earlier release up to date.
            with _opened(folder) as saved, self.services.retriever.erasing():
                contents = Contents.of(saved)
                copy_rows(saved, workspace)
        forget(self.services, sorted(before | self._threads()))
        store = self.services.shared(open_store)
        for note in self._notes():
            store.delete(note.namespace, note.key)
        for namespace, key, value in notes:
            store.put(tuple(namespace), key, value)
        self._record("restore")
        self.services.library.indexer.start_over()
        self.services.library.indexer.finish()
        return contents

    def _notes(self) -> list[Any]:
        return self.services.shared(open_store).search(("memory",), limit=EVERY_NOTE)

    def _threads(self) -> set[str]:
        with self.services.workspace.read() as db:
            return set(db.scalars(select(threads.c.id)))

    def _record(self, action: str) -> None:
        with self.services.workspace.write() as db:
            audit.record(db, self.user, action, "workspace")


@contextmanager
def _scratch(within: Path) -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix=".legajo-", dir=within) as folder:
            yield Path(folder)
    except OSError as error:
        raise LegajoError(
            f"{within} cannot be written: {error.strerror}. Check it, and its free space."
        ) from error


def _opened(folder: Path) -> closing[Workspace]:
    return closing(Workspace(Settings(workspace=folder, database_url=None)))


def _pack(folder: Path, notes: object) -> Path:
    """On the disk before it is named, so that a power cut leaves no empty backup."""
    path = folder / "backup"
    path.touch(0o600)
    with path.open("wb") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(folder / DATABASE_FILE, DATABASE_FILE)
            archive.writestr(NOTES_FILE, json.dumps(notes))
        file.flush()
        os.fsync(file.fileno())
    return path


def _unpack(path: Path, folder: Path) -> Any:
    """Puts the database in `folder`, and returns the notes."""
    try:
        with zipfile.ZipFile(path) as archive:
            archive.extract(DATABASE_FILE, folder)
            return json.loads(archive.read(NOTES_FILE))
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise LegajoError(
            f"{path} is damaged, or is not from `legajo backup`. Nothing was changed."
        ) from error
