"""Uploads from a browser or a program: files, new versions and pasted text."""

import datetime as dt
from pathlib import PurePath, PureWindowsPath
from typing import Any

from sqlalchemy import Row, select

from tools.errors import LegajoError
from tools.library import catalogue, origins
from tools.library.batch import IncomingFile
from tools.library.importing import Import
from tools.library.merging import times
from tools.library.origins import upload_origin
from tools.library.report import Failure, ImportReport
from tools.messages import Text, joined
from tools.readers.characters import one_line
from tools.readers.chats.pasted import read_pasted, with_years
from tools.readers.isolation import ReaderProcess
from tools.readers.options import ReadOptions
from tools.scope import Scope, collection_title
from tools.storage.tables.sources import sources
from tools.storage.workspace import Workspace

_KINDS = {
    "conversation": Text("a conversation"),
    "document": Text("a document"),
}


class Upload:
    """Each method stores one thing, whole or not at all."""

    def __init__(
        self, workspace: Workspace, scope: Scope, reader: ReaderProcess, options: ReadOptions
    ) -> None:
        self._workspace, self._scope, self._reader, self._options = workspace, scope, reader, options
        self._run = Import(workspace, scope, reader, options)

    def file(self, name: str, data: bytes, collection: str, replace: bool) -> ImportReport:
        name = _bare(name)
        origin = upload_origin(name)
        with self._workspace.read() as db:
            earlier = origins.uploads_called(db, self._scope, collection, name) if replace else []
            place = origins.free_origin(db, collection, origin)
        if replaces := replace and len(earlier) < 2:
            collection, origin = earlier[0] if earlier else (collection, origin)
        try:
            incoming = self._run.read(collection, origin if replaces else place, data)
        except LegajoError as error:
            return ImportReport(failed=[Failure(name, error.text)])
        if incoming:
            # An export finds its own chat by the messages that they share.
            if earlier[1:] and not any(times(material.messages) for material in incoming.materials):
                return ImportReport(failed=[_ambiguous_name(name, earlier)])
            # Someone else may take the free name before this is stored.
            incoming.origin, incoming.replaces = origin, replaces
        return self._stored(incoming)

    def version(self, source_id: str, name: str, data: bytes) -> ImportReport:
        known, name = self._editable(source_id), _bare(name)
        keeps_name = origins.is_own_upload(known) and name in origins.names_of(known.origin)
        origin = known.origin if keeps_name else upload_origin(name)
        materials = self._reader.read(PurePath(origin).name, data, self._options)
        main = [material for material in materials if material.attached_to is None]
        if len(main) > 1:
            raise LegajoError(
                "{name} holds {count} sources, so it is no version of one. Upload it as any other file.",
                name=name,
                count=len(main),
            )
        if main[0].kind != known.kind:
            raise LegajoError(
                "{name} is {new}, and {title} is {old}. Upload it as a source of its own.",
                name=name,
                new=_KINDS[main[0].kind],
                title=known.title,
                old=_KINDS[known.kind],
            )
        incoming = self._run.analysed(known.collection, origin, data, materials)
        incoming.replaces, incoming.version_of = keeps_name, known.id
        return self._stored(incoming)

    def conversation(self, title: str, day: dt.date, text: str, collection: str) -> ImportReport:
        incoming = self._pasted(title, day, text, collection, origins.pasted_origin(day))
        incoming.replaces = False
        return self._stored(incoming)

    def edit(self, source_id: str, text: str) -> ImportReport:
        known = self._editable(source_id)
        if not origins.is_pasted(known):
            raise LegajoError(
                "{title} came from a file. Upload a new version of that instead.", title=known.title
            )
        # Earlier releases stored pasted text as JSON.
        origin = upload_origin(PurePath(known.origin).with_suffix(".txt").name)
        incoming = self._pasted(known.title, known.day, text, known.collection, origin)
        incoming.replaces, incoming.version_of, incoming.is_edit = origin == known.origin, known.id, True
        return self._stored(incoming)

    def _pasted(
        self, title: str, day: dt.date | None, text: str, collection: str, origin: str
    ) -> IncomingFile:
        today = self._workspace.local_time().date()
        text = with_years(text, day or today, today, self._options.day_first)
        material = read_pasted(one_line(title), day, text, self._options)
        if not (material.title and material.messages):
            raise LegajoError("A conversation needs a title and some text. Fill in both.")
        return self._run.analysed(collection, origin, text.encode(errors="ignore"), [material])

    def _editable(self, source_id: str) -> Row[Any]:
        with self._workspace.snapshot() as db:
            source = catalogue.one(db, self._scope, source_id)
            self._scope.require_editor(source.collection)
            return db.execute(select(sources).where(sources.c.id == source.id)).one()

    def _stored(self, incoming: IncomingFile | None) -> ImportReport:
        self._run.take(incoming)
        return self._run.finish()


def _bare(name: str) -> str:
    return PureWindowsPath(origins.printable(name)).name


def _ambiguous_name(name: str, earlier: list[tuple[str, str]]) -> Failure:
    listed = joined(
        ", ",
        (
            Text("{file} in {home}", file=PurePath(origin).name, home=collection_title(home))
            for home, origin in earlier[:10]
        ),
    )
    return Failure(
        name,
        Text(
            "{name} replaced nothing, as {count} uploads had that name: {listed}. Upload it as a new version"
            " of the source that you mean.",
            name=name,
            count=len(earlier),
            listed=listed,
        ),
    )
