"""`Library`: adding, listing, correcting and removing sources. Word search finds what it stores at once."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from tools.errors import LegajoError
from tools.library import catalogue, history
from tools.library.catalogue import Source
from tools.library.corrections import Correction, correct, family
from tools.library.erasure import Leftovers, erase, erase_mails, leftovers
from tools.library.heirs import Heirs
from tools.library.importing import Import
from tools.library.indexing import Indexer
from tools.library.origins import printable
from tools.library.report import ImportReport, Progress
from tools.library.uploads import Upload
from tools.library.versions import description
from tools.readers.isolation import ReaderProcess
from tools.readers.material import Material
from tools.readers.options import ReadOptions
from tools.scope import Scope
from tools.storage.workspace import Workspace


class Library:
    def __init__(self, workspace: Workspace, indexer: Indexer) -> None:
        self._workspace = workspace
        self._reader = ReaderProcess()
        self.indexer = indexer

    def add(
        self,
        paths: Sequence[Path],
        scope: Scope,
        collection: str,
        per_folder: bool = False,
        parser: str | None = None,
        progress: Progress | None = None,
    ) -> ImportReport:
        with self.importing(scope, parser) as run:
            run.paths(paths, collection, per_folder, progress)
            return run.finish()

    @contextmanager
    def importing(self, scope: Scope, parser: str | None = None, embeds: bool = True) -> Iterator[Import]:
        """An import that, with `embeds`, has what it commits embedded while the next files are read."""
        run = Import(self._workspace, scope, self._reader, self.read_options(parser))
        with self.indexer.ahead() if embeds else nullcontext(run.on_commit) as run.on_commit:
            yield run

    def reread(self, scope: Scope, progress: Progress | None) -> ImportReport:
        run = Import(self._workspace, scope, self._reader, self.read_options())
        run.all_again(progress)
        return run.finish()

    def upload(self, name: str, data: bytes, scope: Scope, collection: str, replace: bool) -> ImportReport:
        return self.uploading(scope).file(name, data, collection, replace)

    def uploading(self, scope: Scope) -> Upload:
        return Upload(self._workspace, scope, self._reader, self.read_options())

    def store(
        self, materials: list[Material], scope: Scope, collection: str, origin: str, data: bytes
    ) -> ImportReport:
        """Store what did not come from a file, such as a saved report."""
        run = Import(self._workspace, scope, self._reader, self.read_options())
        run.take(run.analysed(collection, origin, data, materials))
        return run.finish()

    def sources(self, scope: Scope) -> list[Source]:
        with self._workspace.read() as db:
            return catalogue.readable(db, scope)

    def source(self, source_id: str, scope: Scope) -> Source:
        with self._workspace.read() as db:
            return catalogue.one(db, scope, source_id)

    def called(self, names: Sequence[str], scope: Scope) -> list[Source]:
        with self._workspace.read() as db:
            return catalogue.called(db, scope, [printable(name) for name in names])

    def original(self, source_id: str, scope: Scope, version: int | None = None) -> tuple[str, bytes]:
        with self._workspace.snapshot() as db:
            return history.download(db, history.state(db, scope, source_id, version))

    def restore(self, source_id: str, number: int, scope: Scope) -> None:
        with self._workspace.snapshot() as db:
            wanted = history.state(db, scope, source_id, number)
        scope.require_editor(wanted.source.collection)
        described: dict[str, Any] = {}
        # Earlier releases kept no title or period for a version, so its file is read again for them.
        if wanted.original and wanted.parts[-1].superseded_at and not wanted.parts[-1].described:
            name, data = self.original(source_id, scope, number)
            with suppress(LegajoError):
                described = description(self._reader.read(name, data, self.read_options())[0])
        region = self._workspace.region
        with self._workspace.write() as db:
            history.restore(db, scope, source_id, number, region, described)

    def correct(self, source_id: str, correction: Correction, scope: Scope) -> Source:
        region, today = self._workspace.region, self._workspace.local_time().date()
        with self._workspace.write() as db:
            return correct(db, scope, source_id, correction, region, today)

    def family(self, source_id: str) -> list[str]:
        """The ids of a source and of its attachments."""
        with self._workspace.read() as db:
            return family(db, source_id)

    def remove(
        self,
        doomed: Sequence[Source],
        scope: Scope,
        forget: Callable[[list[str]], None],
        mails: Mapping[str, Collection[str]],
        heirs: Heirs,
    ) -> None:
        """Erase sources or, with `mails`, only those mails of each.

        `forget` is given the threads that used the sources, to drop the copies of them that are kept
        elsewhere.
        """
        for source in doomed:
            scope.require_editor(source.collection)
        ids, region = [source.id for source in doomed], self._workspace.region

        def clear(left: Leftovers) -> None:
            forget(sorted(left.threads))
            self.indexer.linker.forget(left.fragments)

        # What can be rebuilt goes first, as after a crash nothing would say that it was still to be erased.
        with self._workspace.read() as db:
            left = leftovers(db, ids)
        clear(left)
        with self._workspace.write() as db:
            left = (
                erase_mails(db, scope.user, mails, heirs, region)
                if mails
                else erase(db, scope.user, ids, heirs)
            )
        clear(left)
        self._workspace.flush_log()

    def read_options(self, parser: str | None = None) -> ReadOptions:
        settings, region = self._workspace.settings, self._workspace.region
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
