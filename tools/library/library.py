"""The operations on a workspace's sources. What they store can be searched by its words at once."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path, PurePath, PureWindowsPath
from typing import TYPE_CHECKING

from sqlalchemy import select

from tools.errors import LegajoError, NotFound
from tools.library import catalogue
from tools.library.catalogue import Source
from tools.library.corrections import Correction, correct
from tools.library.erasure import erase
from tools.library.importing import Import, upload_origin
from tools.library.indexing import Indexer
from tools.library.report import Failure, ImportReport, Progress
from tools.readers.isolation import ReaderProcess
from tools.readers.material import Material
from tools.readers.reading import ReadOptions, suffix_of
from tools.scope import Scope
from tools.storage.tables.sources import originals, sources, versions

if TYPE_CHECKING:
    from tools.services import Services

SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm")


class Library:
    def __init__(self, services: "Services") -> None:
        self._services = services
        self._workspace = services.workspace
        self._reader = ReaderProcess()
        self.indexer = services.shared(Indexer)

    def add(
        self,
        paths: Sequence[Path],
        scope: Scope,
        collection: str,
        per_folder: bool = False,
        parser: str | None = None,
        progress: Progress | None = None,
    ) -> ImportReport:
        run = Import(self._services, scope, self._reader, self.read_options(parser))
        run.paths(paths, collection, per_folder, progress)
        run.commit()
        return run.report

    def upload(self, name: str, data: bytes, scope: Scope, collection: str, replace: bool) -> ImportReport:
        name = PureWindowsPath(name).name
        run = Import(self._services, scope, self._reader, self.read_options())
        try:
            run.file(
                collection, upload_origin(name) if replace else self._free_origin(name, collection), data
            )
        except LegajoError as error:
            run.report.failed.append(Failure(name, str(error)))
        run.commit()
        return run.report

    def store(
        self, materials: list[Material], scope: Scope, collection: str, origin: str, data: bytes
    ) -> ImportReport:
        """For what did not come from a file, such as a saved report."""
        run = Import(self._services, scope, self._reader, self.read_options())
        run.materials(collection, origin, data, materials)
        run.commit()
        return run.report

    def sources(self, scope: Scope) -> list[Source]:
        with self._workspace.read() as db:
            return catalogue.readable(db, scope)

    def source(self, source_id: str, scope: Scope) -> Source:
        with self._workspace.read() as db:
            return catalogue.one(db, scope, source_id)

    def original(self, source_id: str, scope: Scope, version: int | None = None) -> tuple[str, bytes]:
        source = self.source(source_id, scope)
        which = versions.c.superseded_at.is_(None) if version is None else versions.c.id == version
        query = select(originals.c.data).join(versions, versions.c.original == originals.c.digest)
        with self._workspace.read() as db:
            data = db.scalar(query.where(versions.c.source == source.id, which))
        if data is None:
            raise NotFound(f"{source.title} has no file of its own. Open its text instead.")
        return PurePath(source.file).name, data

    def spreadsheets(self, scope: Scope) -> list[tuple[str, str, str, str]]:
        """The id, collection, file name and digest of each."""
        query = select(sources.c.id, sources.c.collection, sources.c.file, versions.c.original).join(versions)
        query = query.where(
            sources.c.collection.in_(scope.readable),
            sources.c.file.ilike("%.xls_") | sources.c.file.ilike("%._sv"),
            versions.c.superseded_at.is_(None),
            versions.c.original.is_not(None),
        )
        with self._workspace.read() as db:
            return [(a, b, file, d) for a, b, file, d in db.execute(query) if suffix_of(file) in SPREADSHEETS]

    def deleted_from(self, folders: Sequence[Path], scope: Scope, collection: str | None) -> list[str]:
        """Ids of the sources whose files were under these folders and are there no longer."""
        within = scope.editable if collection is None else scope.editable & {collection}
        with self._workspace.read() as db:
            rows = db.execute(select(sources.c.id, sources.c.origin).where(sources.c.collection.in_(within)))
            return [
                source
                for source, origin in rows
                if any(map(Path(origin).is_relative_to, folders)) and not Path(origin).exists()
            ]

    def correct(self, source_id: str, correction: Correction, scope: Scope) -> Source:
        region = self._services.region
        with self._workspace.write() as db:
            return correct(db, scope, source_id, correction, region)

    def remove(self, doomed: Sequence[Source], scope: Scope) -> set[str]:
        """Returns the threads whose turns were redacted."""
        for source in doomed:
            scope.require_editor(source.collection)
        with self._workspace.write() as db:
            erased = erase(db, scope.user, [source.id for source in doomed])
        self._workspace.flush_log()
        for collection, fragment_ids in erased.fragments.items():
            self.indexer.linker.forget(collection, fragment_ids)
        return erased.threads

    def read_options(self, parser: str | None = None) -> ReadOptions:
        settings, region = self._services.settings, self._services.region
        key = settings.llama_cloud_api_key
        return ReadOptions(
            day_first=region.day_first,
            time_zone=region.time_zone,
            parser=parser,
            llama_key=key.get_secret_value() if key else None,
            llama_url=settings.llama_cloud_base_url,
            whisper_model=settings.whisper_model,
        )

    def close(self) -> None:
        self._reader.close()

    def _free_origin(self, name: str, collection: str) -> str:
        """An upload stands beside another of the same name, as `lease (2).pdf`."""
        path = PurePath(name)
        with self._workspace.read() as db:
            used = select(sources.c.id).where(sources.c.collection == collection).limit(1)
            names = (name if copy == 1 else f"{path.stem} ({copy}){path.suffix}" for copy in count(1))
            return next(
                origin
                for origin in map(upload_origin, names)
                if not db.scalar(used.where(sources.c.origin == origin))
            )
