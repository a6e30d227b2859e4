"""Reading stored sources again, in place, once the readers have improved.

A source keeps its id and corrections. It gains no version, as its file has not changed.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePath
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, exists, func, select, update

from tools.errors import LegajoError
from tools.language.dates.written import Dated
from tools.library import mail, origins
from tools.library.catalogue import SPREADSHEETS
from tools.library.corrections import resolve_mentions_again, retire_titles
from tools.library.dependants import mark_dependants
from tools.library.folders import contents
from tools.library.fragments.analysis import analyse
from tools.library.identity import CURRENT, SourceRow, stored_key
from tools.library.merging import Chat, times
from tools.library.report import ImportReport
from tools.library.versions import (
    as_message,
    content_digest,
    date_by_first_message,
    description,
    first_day,
    rewrite,
    rewrite_messages,
)
from tools.library.vocabulary import drop_unused_words
from tools.messages import Text
from tools.readers.isolation import ReaderProcess
from tools.readers.mail.copies import is_typed_into
from tools.readers.mail.threads import split_stored
from tools.readers.material import MAIL, Material, Message
from tools.readers.options import ReadOptions
from tools.readers.reading import EDITION, is_recording, suffix_of
from tools.storage.revision import next_revision
from tools.storage.tables.sources import fragments, messages, originals, sources, versions
from tools.storage.workspace import Workspace
from tools.text.digest import digest

_IS_STALE = exists().where(versions.c.source == sources.c.id, CURRENT, versions.c.edition < EDITION)
AWAITS_ITS_FILE = 0
"""The edition of a conversation that cannot be improved further until its file is added again."""
# A new reading with less of the old text than this, and more unread parts, is discarded: a tool such as
# Tesseract has gone missing.
LEAST_SHARE_KEPT = 0.9


@dataclass(frozen=True)
class FileToImport:
    """A file in which there is now more to read, such as the attachments in a winmail.dat."""

    collection: str
    origin: str
    data: bytes


@dataclass(frozen=True)
class _Reading:
    data: bytes = b""
    digest: str = ""
    by_key: dict[str, Material] = field(default_factory=dict)

    @property
    def main(self) -> Material | None:
        """The one source in the file that is no attachment."""
        found = [one for one in self.by_key.values() if one.attached_to is None]
        return found[0] if len(found) == 1 else None


class Rereader:
    def __init__(
        self, workspace: Workspace, reader: ReaderProcess, options: ReadOptions, report: ImportReport
    ) -> None:
        self._workspace, self._region = workspace, workspace.region
        self._reader, self._options, self._report = reader, replace(options, parser=None), report
        self._dropped_terms: list[str] = []
        self.changed: set[str] = set()

    def stale(self, *conditions: ColumnElement[bool]) -> dict[str, list[SourceRow]]:
        """By origin, the sources that an earlier edition of the readers made."""
        found = defaultdict(list)
        with self._workspace.read() as db:
            for row in db.execute(select(sources).where(_IS_STALE, *conditions).order_by(sources.c.day)):
                found[row.origin].append(row)
        return found

    def file(self, stale: Sequence[SourceRow], data: bytes | None = None) -> FileToImport | None:
        """Read the sources of one file again. `data` is that file as it is now, if it is at hand.

        Returns the file if it turns out to hold sources that are not stored.
        """
        name, unstored = PurePath(stale[0].origin).name, None
        holder = cache(lambda: self._read(name, data or _unchanged_file(stale[0])))
        for source in stale:
            reading, material = _Reading(), None
            if original := self._original(source):
                reading = self._read(source.file, original)
                material = reading.main
            elif source.kind == "conversation" and _is_from_a_reader(source) and not _is_overridden(source):
                reading = holder()
                material = reading.by_key.get(source.key)
            if material and reading.digest == source.file_digest:
                if self._has_more(source, reading):
                    unstored = FileToImport(source.collection, source.origin, reading.data)
            elif material and original and len(reading.by_key) > 1:
                material.unread.append(_unread_attachments_notice(source.file))
            self._store(source.id, material, is_exact=bool(original))
        return unstored

    def finish(self) -> None:
        """Drop the words that are no longer used. It is done once, since it looks through every passage."""
        if self._dropped_terms:
            with self._workspace.write() as db:
                drop_unused_words(db, self._dropped_terms, [])

    def _original(self, source: SourceRow) -> bytes | None:
        """The stored original file, if it holds all of the source."""
        with self._workspace.read() as db:
            parts = _parts(db, source.id)
            if len(parts) != 1 or not _is_from_a_reader(source):
                return None
            kept: bytes | None = db.scalar(select(originals.c.data).filter_by(digest=parts[0].original))
            return kept

    def _read(self, name: str, data: bytes | None) -> _Reading:
        with suppress(LegajoError):  # If the file cannot be read, what was stored stays.
            if data:
                # A folder with no suffix is a Slack export, packed again.
                found = self._reader.read(name if suffix_of(name) else f"{name}.zip", data, self._options)
                return _Reading(data, digest(data), {stored_key(one): one for one in found})
        return _Reading()

    def _has_more(self, source: SourceRow, reading: _Reading) -> bool:
        """Whether the file holds more sources than are stored. If so, it is marked for `add` to read."""
        same = sources.c.origin == source.origin, sources.c.file_digest == source.file_digest
        with self._workspace.read() as db:
            stored = db.execute(select(func.count(sources.c.key.distinct())).where(*same)).scalar_one()
        if not 0 < stored < len(reading.by_key):
            return False
        with self._workspace.write() as db:
            db.execute(update(sources).where(*same), {"file_digest": None})
        return True

    def _store(self, source_id: str, material: Material | None, is_exact: bool) -> None:
        with self._workspace.write() as db:
            source = db.execute(select(sources).where(sources.c.id == source_id, _IS_STALE)).first()
            if not source:
                return
            revision, parts = next_revision(db), _parts(db, source_id)
            before = _texts(db, parts)
            if material and _is_poorer(source, material, before):
                self._report.notices.append(_kept_notice(source.file, material.unread[0]))
                return
            if material and source.date_origin == "metadata" and parts[0].day and not first_day(material):
                material.date = Dated(parts[0].day, origin="metadata")  # The day it was sent.
            changed = {source.id}
            if source.kind == (material or source).kind == "conversation":
                changed |= self._conversation(db, source, parts, material, is_exact)
            elif material and is_exact:
                analysis = analyse(material, self._region)
                self._dropped_terms += rewrite(db, parts[0].id, material, analysis, content_digest(material))
            must_wait = not material and source.kind == "conversation" and _is_from_a_reader(source)
            edition = {"edition": AWAITS_ITS_FILE if must_wait else EDITION}
            db.execute(update(versions).where(versions.c.source == source.id, CURRENT), edition)
            columns = _described(source, material, len(parts)) if material else {}
            db.execute(update(sources).where(sources.c.id == source.id), columns | {"revision": revision})
            db.execute(update(sources).where(sources.c.id.in_(changed)), {"revision": revision})
            if _is_mail(source):
                date_by_first_message(db, source.id)
            if "title" in columns:
                retire_titles(db, [source])
            resolve_mentions_again(db, source.id, self._region)
            mark_dependants(db, revision)
            if columns or _texts(db, parts) != before:
                self.changed.add(source.id)

    def _conversation(
        self,
        db: Connection,
        source: SourceRow,
        parts: Sequence[Row[Any]],
        material: Material | None,
        is_exact: bool,
    ) -> set[str]:
        """Rewrite a conversation's messages. Returns the sources whose quotations of it were dropped."""
        stored: dict[int, list[Message]] = {part.id: [] for part in parts}
        rows = select(messages).where(messages.c.version.in_(stored)).order_by(messages.c.position)
        for row in db.execute(rows):
            stored[row.version].append(as_message(row))
        is_mail = _is_mail(source)
        if is_exact and material:
            new = {parts[0].id: material.messages}
        else:
            # The first edition stored each mail with all that it quotes.
            read = {one.id for one in material.messages} if material else set()
            split = stored | {
                part.id: split_stored(stored[part.id], read, self._options.day_first)
                for part in parts
                if is_mail and part.edition == 1
            }
            new = _renewed(split, material.messages) if material else split
        others: set[str] = set()
        for part, said in new.items():
            own = replace(material or Material("conversation", source.title), messages=said)
            if is_mail:
                replaced = {one.id for one in stored[part]}
                own.messages, quoted = mail.without_copies(db, source.collection, source.id, own, replaced)
                mail.note_quotations(db, source.id, quoted)
            content = content_digest(own) if material and not parts[1:] else None
            self._dropped_terms += rewrite_messages(db, part, own, self._region, content)
            if is_mail:
                others |= mail.drop_copies(db, source.collection, source.id, own, self._region)
        return others


def stale_sources(db: Connection) -> int:
    """How many sources `reindex` can still improve."""
    waiting = CURRENT, versions.c.edition.between(AWAITS_ITS_FILE + 1, EDITION - 1)
    return db.execute(select(func.count(versions.c.source.distinct())).where(*waiting)).scalar_one()


def _parts(db: Connection, source: str) -> Sequence[Row[Any]]:
    return db.execute(
        select(versions).where(versions.c.source == source, CURRENT).order_by(versions.c.id)
    ).all()


def _texts(db: Connection, parts: Collection[Row[Any]]) -> list[str]:
    own = select(fragments.c.text).where(fragments.c.version.in_([part.id for part in parts]))
    return list(db.scalars(own.order_by(fragments.c.version, fragments.c.position)))


def _is_from_a_reader(source: SourceRow) -> bool:
    """Whether reading a source again may help: not for pasted text, a saved report or a recording.

    A recording would take long, and come out the same.
    """
    is_file = origins.is_upload(source) or Path(source.origin).is_absolute()
    return is_file and not origins.is_pasted(source) and not is_recording(source.file)


def _is_mail(source: SourceRow) -> bool:
    return bool(source.key.rpartition("|")[2].startswith(MAIL))


def _is_overridden(source: SourceRow) -> bool:
    return bool(origins.without_override(source) != source.corrected)


def _unchanged_file(source: SourceRow) -> bytes | None:
    """The bytes of a source's file, if unchanged. A changed one is for `add` to read, when the user asks."""
    with suppress(OSError, LegajoError):
        if source.file_digest and Path(source.origin).is_absolute():
            data = contents(Path(source.origin))[1]
            return data if digest(data) == source.file_digest else None
    return None


def _renewed(stored: dict[int, list[Message]], export: Chat) -> dict[int, list[Message]]:
    """Each stored message as it is read now. Those that `export` lacks came from another export, and stay."""
    fresh: dict[object, list[Message]] = defaultdict(list)
    for message in export:
        fresh[message.id, message.time].append(message)
    held: dict[object, list[Message]] = defaultdict(list)
    for message in (one for said in stored.values() for one in said):
        held[message.id, message.time].append(message)
    # Messages of one minute with no ids can be told apart only by their order.
    paired = {
        place: iter(fresh[place]) for place, own in held.items() if len(own) == len(fresh.get(place, ()))
    }
    quotes: dict[str | None, list[Message]] = defaultdict(list)
    for message in export:
        if message.quoted_by or is_typed_into(message):
            quotes[message.quoted_by or message.reply_to].append(message)

    def with_quotes(message: Message) -> list[Message]:
        found = [message]
        for one in found:
            found += quotes.pop(one.id, ())
        return [
            *(one for one in reversed(found) if one.quoted_by),
            *(one for one in found if not one.quoted_by),
        ]

    def renewed(message: Message) -> list[Message]:
        place = message.id, message.time
        if message.quoted_by or place not in paired:
            return [message]
        return with_quotes(next(paired[place]))

    return {part: [new for one in said for new in renewed(one)] for part, said in stored.items()}


def _is_poorer(source: SourceRow, material: Material, before: Sequence[str]) -> bool:
    now = sum(len(block.header) + len(block.text) for block in material.blocks)
    is_scan = material.kind == "document" and suffix_of(source.file) not in SPREADSHEETS
    return (
        is_scan
        and len(material.unread) > len(source.unread)
        and now < LEAST_SHARE_KEPT * len("".join(before))
    )


def _described(source: SourceRow, material: Material, parts: int) -> dict[str, Any]:
    """The columns that change, less those that a user has corrected."""
    columns = description(material)
    # A chat may have begun before its latest export.
    if source.day and (parts > 1 or times(material.messages)):
        del columns["day"], columns["precision"], columns["date_origin"]
    return {
        name: value
        for name, value in columns.items()
        if name not in source.corrected and value != source._mapping[name]
    }


def _kept_notice(name: str, cause: Text) -> Text:
    return Text("{name} stays as it was, since less of it can be read now. {cause}", name=name, cause=cause)


def _unread_attachments_notice(name: str) -> Text:
    return Text("{name} has attachments that were not read. Add the file that it came from again.", name=name)
