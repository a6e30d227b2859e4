"""One import: files are read outside any transaction, then stored whole, many to a commit."""

import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from sqlalchemy import bindparam, select, update

from tools.context.analysis import analyse, digest
from tools.errors import LegajoError
from tools.library.folders import files_under, is_readable_format
from tools.library.report import Failure, ImportReport, Progress
from tools.library.revision import next_revision
from tools.library.storing import Arrival, Storing
from tools.readers.isolation import ReaderProcess
from tools.readers.material import Material
from tools.readers.reading import MAX_FILE_BYTES, ReadOptions
from tools.scope import Scope
from tools.storage.access import open_collection, require_place
from tools.storage.tables.sources import sources

if TYPE_CHECKING:
    from tools.services import Services

COMMIT_SECONDS = 2.0
COMMIT_BYTES = 64 * 1024 * 1024
NAMED_IN_A_NOTICE = 10

_FROM_FILE = select(sources).where(sources.c.file_digest == bindparam("digest"))


def upload_origin(name: str) -> str:
    return f"upload:/{name}"


class Import:
    def __init__(
        self, services: "Services", scope: Scope, reader: ReaderProcess, options: ReadOptions
    ) -> None:
        self._workspace, self._scope = services.workspace, scope
        self._reader, self._options, self._region = reader, options, services.region
        self._waiting: list[Arrival] = []
        self._waiting_bytes = 0
        self._committed = time.monotonic()
        self.report = ImportReport()

    def paths(
        self, paths: Sequence[Path], collection: str, per_folder: bool, progress: Progress | None
    ) -> None:
        found = dict(place for path in paths for place in self._places(path, collection, per_folder))
        for done, (path, into) in enumerate(found.items(), 1):
            try:
                if not path.is_file():
                    raise LegajoError(f"{path} does not exist, or is not a file. Check the path.")
                with path.open("rb") as file:
                    # One byte past the limit is enough for the reader to refuse it.
                    data = file.read(min(path.stat().st_size, MAX_FILE_BYTES) + 1)
                self.file(into, _printable(path), data)
            except OSError as error:
                self._fail(path, f"{path.name} could not be opened: {error.strerror}.")
            except LegajoError as error:
                self._fail(path, str(error))
            if self._waiting_bytes > COMMIT_BYTES or time.monotonic() > self._committed + COMMIT_SECONDS:
                self.commit()
            if progress:
                progress("reading", done, len(found))

    def file(self, collection: str, origin: str, data: bytes) -> None:
        require_place(self._scope, collection)
        if not self._already_stored(collection, origin, data):
            self.materials(
                collection, origin, data, self._reader.read(PurePath(origin).name, data, self._options)
            )

    def materials(self, collection: str, origin: str, data: bytes, materials: list[Material]) -> None:
        analyses = {material.key: analyse(material, self._region) for material in materials}
        self._waiting.append(Arrival(collection, origin, data, materials, analyses))
        self._waiting_bytes += len(data)

    def commit(self) -> None:
        if self._waiting:
            with self._workspace.write() as db:
                storing = Storing(db, self._scope.user, next_revision(db), self._region, self.report)
                for collection in {arrival.collection for arrival in self._waiting}:
                    open_collection(db, self._scope, collection)
                for arrival in self._waiting:
                    storing.file(arrival)
        self._waiting, self._waiting_bytes, self._committed = [], 0, time.monotonic()

    def _places(self, path: Path, collection: str, per_folder: bool) -> Iterator[tuple[Path, str]]:
        if not path.is_dir():
            yield path, collection
            return
        unlisted: list[OSError] = []
        skipped = []
        for file in files_under(path, unlisted):
            parts = file.relative_to(path).parts
            if is_readable_format(file):
                yield file, _printable(parts[0]) if per_folder and len(parts) > 1 else collection
            else:
                skipped.append(_printable(file.name))
        for error in unlisted:
            self._fail(Path(error.filename), f"{error.filename} could not be opened: {error.strerror}.")
        if skipped:
            more = len(skipped) - NAMED_IN_A_NOTICE
            names = ", ".join(skipped[:NAMED_IN_A_NOTICE]) + (f" and {more} more" if more > 0 else "")
            self.report.notices.append(f"Not read, as Legajo does not know their format: {names}.")

    def _already_stored(self, collection: str, origin: str, data: bytes) -> bool:
        """Whether these very bytes are in the collection, which spares parsing them again."""
        with self._workspace.read() as db:
            rows = [
                row
                for row in db.execute(_FROM_FILE, {"digest": digest(data)})
                if row.collection == collection
            ]
        own = [row for row in rows if row.origin == origin]
        # What could not be read before may be readable now, with OCR or another parser.
        if not rows or (own and (self._options.parser or any(row.unread for row in own))):
            return False
        if not own:
            own = [row for row in rows if row.origin == rows[0].origin]
            self._copied_or_moved(collection, own[0].origin, origin)
        self.report.unchanged += len(own)
        self.report.sources += [row.id for row in own]
        return True

    def _copied_or_moved(self, collection: str, stored: str, origin: str) -> None:
        old, new = Path(stored), Path(origin)
        with self._workspace.read() as db:
            here = sources.c.collection == collection
            taken = db.scalar(select(sources.c.id).where(here, sources.c.origin == origin).limit(1))
        if taken or not (old.is_absolute() and new.is_absolute()) or old.exists():
            self.report.notices.append(f"{new.name} is a copy of {old.name}, and was not added again.")
            return
        with self._workspace.write() as db:
            moved = update(sources).where(here, sources.c.origin == stored)
            db.execute(moved.where(sources.c.file == old.name), {"file": new.name})
            db.execute(moved, {"origin": origin, "revision": next_revision(db)})

    def _fail(self, path: Path, reason: str) -> None:
        self.report.failed.append(Failure(_printable(path), _printable(reason)))


def _printable(name: str | Path) -> str:
    """A name whose bytes are not UTF-8, as old Windows archives leave them, cannot be stored as it is."""
    return os.fsencode(name).decode(errors="backslashreplace")
