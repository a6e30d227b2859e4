"""One import: files are read outside any transaction, then stored whole, many to a commit."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any

from sqlalchemy import Row, bindparam, select, update

from tools.errors import LegajoError
from tools.library.batch import Batch, IncomingFile
from tools.library.dependants import mark_changed, mark_dependants
from tools.library.folders import contents, files_under, is_readable_format, subfolder_of, unopened
from tools.library.fragments.analysis import analyse
from tools.library.identity import concerns, from_file
from tools.library.mail_files import holds, rename
from tools.library.origins import is_gone, printable
from tools.library.report import Failure, ImportReport, Progress, copy_notice
from tools.library.rereading import FileToImport, Rereader
from tools.library.writer import write_files
from tools.messages import Text
from tools.readers.isolation import ReaderProcess
from tools.readers.material import Material
from tools.readers.options import ReadOptions
from tools.readers.reading import EDITION, unknown_formats
from tools.scope import Scope
from tools.storage.access import collection_meant, namesakes, open_collection, require_place
from tools.storage.database import batches
from tools.storage.revision import next_revision
from tools.storage.tables.sources import mail_files, sources
from tools.storage.workspace import Workspace
from tools.text.digest import digest

COMMIT_SECONDS = 2.0
COMMIT_BYTES = 64 * 1024 * 1024

# The edition of what a paid parser has read: so high that no local reading replaces it unasked.
PARSED_ELSEWHERE = 1_000_000

_COLUMNS = [sources.c[name] for name in ("id", "key", "collection", "corrected", "unread")]
_FROM_FILE = select(*_COLUMNS, sources.c.origin).where(sources.c.file_digest == bindparam("digest"))
_WITH_ITS_MAIL = (
    select(*_COLUMNS, mail_files.c.origin)
    .join_from(mail_files, sources)
    .where(mail_files.c.digest == bindparam("digest"), mail_files.c.is_held)
)


class Import:
    def __init__(
        self, workspace: Workspace, scope: Scope, reader: ReaderProcess, options: ReadOptions
    ) -> None:
        self._workspace, self._scope = workspace, scope
        self._reader, self._options, self._region = reader, options, workspace.region
        self._waiting: dict[tuple[str, str], IncomingFile] = {}
        self._waiting_bytes = 0
        self._committed = 0.0
        self._collections = set(scope.readable)
        """The collections that the user reads, and those that this import is about to make."""
        self.on_commit: Callable[[Sequence[int]], None] = lambda _: None
        """Called with the ids of the new versions."""
        self.report = ImportReport()
        self.given: dict[str, dict[str, str]] = {}
        """By origin, and then by key, the ids of the sources of each file that is now stored."""
        self._counted: set[str] = set()
        self._rereader = Rereader(workspace, reader, options, self.report)

    def paths(
        self, paths: Sequence[Path], collection: str, per_folder: bool, progress: Progress | None
    ) -> None:
        found = dict(place for path in paths for place in self._places(path, collection, per_folder))
        known = self._known(found)
        # Known files go first, so that a copy is compared with what its original holds now.
        for done, path in enumerate(sorted(found, key=lambda one: one not in known), 1):
            try:
                name, data = contents(path)
                incoming = self.read(found[path], printable(path), data, printable(name))
            except OSError as error:
                self._fail(path, unopened(path.name, error))
            except LegajoError as error:
                self._fail(path, error.text)
            else:
                self.take(incoming)
            if self.is_due or done == len(known):
                self.commit()
            if progress:
                progress("reading", done, len(found))

    def read(self, collection: str, origin: str, data: bytes, name: str = "") -> IncomingFile | None:
        """Parse and analyse a file. None if these very bytes are already in the collection."""
        require_place(self._scope, collection)
        if stale := self._stale(collection, origin, data):
            self._reread(stale, data)
        if self._already_stored(collection, origin, data):
            return None
        return self.parsed(collection, origin, data, name)

    def parsed(self, collection: str, origin: str, data: bytes, name: str = "") -> IncomingFile:
        materials = self._reader.read(name or PurePath(origin).name, data, self._options)
        return self.analysed(collection, origin, data, materials)

    def analysed(self, collection: str, origin: str, data: bytes, materials: list[Material]) -> IncomingFile:
        analyses = {material.key: analyse(material, self._region) for material in materials}
        edition = PARSED_ELSEWHERE if self._options.parser == "llamaparse" else EDITION
        return IncomingFile(collection, origin, data, materials, analyses, edition=edition)

    def take(self, incoming: IncomingFile | None) -> None:
        """Queue a file for the next commit."""
        if incoming:
            self._waiting[incoming.collection, digest(incoming.data)] = incoming
            self._waiting_bytes += len(incoming.data)

    @property
    def is_due(self) -> bool:
        """Whether it is time for a commit."""
        return self._waiting_bytes > COMMIT_BYTES or time.monotonic() > self._committed + COMMIT_SECONDS

    def commit(self) -> None:
        if files := list(self._waiting.values()):
            with self._workspace.write() as db:
                batch = Batch(db, self._scope, self._region, self.report, self._counted, next_revision(db))
                for collection in {incoming.collection for incoming in files}:
                    open_collection(db, self._scope, collection)
                written = write_files(batch, files)
            self._waiting, self._waiting_bytes = {}, 0
            self.given |= {incoming.origin: incoming.sources for incoming in files}
            if written:
                self.on_commit(written)
        self._committed = time.monotonic()

    def finish(self) -> ImportReport:
        self.commit()
        self._rereader.finish()
        self.report.sources = list(dict.fromkeys(self.report.sources))
        return self.report

    def all_again(self, progress: Progress | None) -> None:
        """Read again every source that an earlier edition of the readers made."""
        files = self._rereader.stale()
        for done, stale in enumerate(files.values(), 1):
            found = self._reread(stale)
            # If a file's sources are now in several collections, only the user can say where new ones go.
            if (
                found
                and self._is_in_one_collection(found.origin)
                and found.collection in self._scope.editable
            ):
                self.take(self.read(found.collection, found.origin, found.data))
                self.commit()
            if progress:
                progress("reading", done, len(files))

    def _reread(self, stale: Sequence[Row[Any]], data: bytes | None = None) -> FileToImport | None:
        found = self._rereader.file(stale, data)
        changed = {row.id for row in stale if row.id in self._rereader.changed} - self._counted
        self.report.updated += len(changed)
        self._counted |= changed
        return found

    def _stale(self, collection: str, origin: str, data: bytes) -> list[Row[Any]]:
        """The sources to read again: those from this file, or else from a copy, as with a second upload."""
        editable = self._scope.editable
        here = sources.c.collection.in_({collection, *editable}), sources.c.origin == origin
        for own in (here, (sources.c.file_digest == digest(data),)):
            for rows in self._rereader.stale(*own).values():
                if found := [row for row in rows if concerns(row, editable, collection)]:
                    return found
        return []

    def _is_in_one_collection(self, origin: str) -> bool:
        with self._workspace.read() as db:
            homes = select(sources.c.collection).where(sources.c.origin == origin).distinct()
            return len(db.execute(homes).all()) == 1

    def _places(self, path: Path, collection: str, per_folder: bool) -> Iterator[tuple[Path, str]]:
        """Each file at or under `path`, with the collection that it goes into."""
        if not path.is_dir():
            yield path, collection
            return
        unlisted: list[OSError] = []
        skipped = []
        inside: dict[str | None, list[Path]] = defaultdict(list)
        for file in files_under(path, unlisted):
            if is_readable_format(file):
                inside[subfolder_of(file, path) if per_folder else None].append(file)
            else:
                skipped.append(printable(file.name))
        names = [name for name in inside if name]
        for name, files in inside.items():
            try:
                home = self.collection_of(name, names) if name else collection
            except LegajoError as refusal:
                self._fail(path / str(name), refusal.text)
            else:
                yield from ((file, home) for file in files)
        for error in unlisted:
            self._fail(Path(error.filename), unopened(error.filename, error))
        if skipped:
            self.report.notices.append(unknown_formats(skipped))

    def collection_of(self, folder: str, siblings: Sequence[str]) -> str:
        """The collection that a subfolder goes into."""
        if folder in self._collections:
            return folder
        # Peña and Pena may be two clients, and then the readers of one must not be given the other.
        others = [name for name in namesakes(folder, siblings) if name != folder]
        if others and namesakes(folder, self._collections):
            raise LegajoError(
                "The folder {folder} was not added: it would share a collection with {other}."
                " Rename it, or put their files together.",
                folder=folder,
                other=others[0],
            )
        self._collections.add(name := collection_meant(folder, self._collections))
        if name != folder:
            self.report.notices.append(
                Text("The folder {folder} goes into the collection {name}.", folder=folder, name=name)
            )
        return name

    def _known(self, found: dict[Path, str]) -> set[Path]:
        """The paths that sources have already come from."""
        paths = {printable(path): path for path in found}
        stored = select(sources.c.origin).where(sources.c.collection.in_(set(found.values())))
        with self._workspace.read() as db:
            some = (stored.where(sources.c.origin.in_(batch)) for batch in batches(list(paths)))
            return {paths[origin] for query in some for origin in db.scalars(query)}

    def _already_stored(self, collection: str, origin: str, data: bytes) -> bool:
        """Whether a file's digest shows that it need not be parsed again. If so, the report is updated."""
        if (collection, key := digest(data)) in self._waiting:
            self.commit()
        with self._workspace.read() as db:
            editable = self._scope.editable
            whole, joined = (
                db.execute(query, {"digest": key}).all() for query in (_FROM_FILE, _WITH_ITS_MAIL)
            )
            same = {(row.id, row.origin): row for row in (*whole, *joined)}.values()
            rows = [row for row in same if concerns(row, editable, collection)]
            own = [row for row in rows if row.origin == origin]
            # A stored file that now equals another has changed, and is no mere copy.
            if not rows or (not own and (from_file(db, editable, collection, origin) or holds(db, origin))):
                return False
        # What could not be read before may be readable now, with OCR or another parser.
        if own and (self._options.parser or any(row.unread for row in own)):
            return False
        if not own:
            own = [row for row in rows if row.origin == rows[0].origin]
            self._copied_or_moved(own, origin)
        self.report.unchanged += len(
            {row.id for row in own} & {row.id for row in whole} - self._rereader.changed
        )
        self.report.sources += [row.id for row in own]
        self.given[origin] = {row.key: row.id for row in own}
        return True

    def _copied_or_moved(self, stored: Sequence[Row[*tuple[Any, ...]]], origin: str) -> None:
        """Point the sources at `origin` if their own file is gone, and otherwise report a copy."""
        old, new = Path(stored[0].origin), Path(origin)
        if not (new.is_absolute() and is_gone(stored[0].origin)):
            self.report.notices.append(copy_notice(new.name, old.name))
            return
        with self._workspace.write() as db:
            revision, ids = next_revision(db), {row.id for row in stored}
            mark_changed(db, ids, revision)
            homes = sources.c.collection.in_({row.collection for row in stored})
            these = update(sources).where(homes, sources.c.origin == stored[0].origin)
            db.execute(these.where(sources.c.file == old.name), {"file": new.name})
            db.execute(these, {"origin": origin, "revision": revision})
            rename(db, ids, stored[0].origin, origin)
            mark_dependants(db, revision)

    def _fail(self, path: Path, reason: Text) -> None:
        self.report.failed.append(Failure(printable(path), reason.changed(printable)))
