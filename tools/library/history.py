"""A source's versions as users see them: listing them, reading one, and going back to one."""

import datetime as dt
import io
import time
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import BaseModel
from sqlalchemy import Connection, Row, func, insert, literal, select, update

from tools.errors import LegajoError, NotFound
from tools.library import catalogue
from tools.library.catalogue import Source, no_passage
from tools.library.corrected_dates import moved_day, moved_time
from tools.library.corrections import resolve_mentions_again, retire_titles
from tools.library.dependants import mark_dependants
from tools.library.origins import is_own_upload, overriding
from tools.library.vectors import fragment_id
from tools.library.versions import described_as, supersede
from tools.readers.material import MAIL
from tools.result import Evidence
from tools.scope import Scope
from tools.storage import audit
from tools.storage.preferences import Region
from tools.storage.revision import next_revision
from tools.storage.tables.sources import fragments, messages, originals, passages, sources, versions


class Version(BaseModel):
    number: int
    """From 1, in the order in which they were added."""
    added: dt.datetime
    current: bool
    file: str
    """The name under which it downloads."""
    original: bool
    """Whether the download is the very file that was added, and not only its text."""
    messages: int
    fragments: int


@dataclass
class SourceState:
    """A source as it stood when one of its versions had just been added."""

    source: Source
    stored: Row[Any]
    number: int
    parts: list[Row[Any]]
    """Rows of `versions`: one for a document, and for a chat one for each export that continued it."""
    is_current: bool

    @property
    def original(self) -> str | None:
        """The digest of its file. None for a chat made up of several exports, which no one file holds."""
        return None if self.parts[1:] else self.parts[0].original

    @property
    def mails(self) -> list[Row[Any]]:
        """For a mail thread made up of several files, the parts whose files are kept."""
        is_joined = MAIL in self.stored.key and len(self.parts) > 1
        return [part for part in self.parts if is_joined and part.original]

    @property
    def file(self) -> str:
        last = self.parts[-1]
        return str(last.file if last.superseded_at else self.stored.file)

    @property
    def version(self) -> Version:
        return Version(
            number=self.number,
            added=dt.datetime.fromtimestamp(self.parts[-1].added_at, dt.UTC),
            current=self.is_current,
            file=self.file
            if self.original
            else PurePath(self.file).stem + (".zip" if self.mails else ".txt"),
            original=bool(self.original or self.mails),
            messages=sum(part.messages for part in self.parts),
            fragments=sum(part.fragments for part in self.parts),
        )


def states(db: Connection, scope: Scope, source_id: str) -> list[SourceState]:
    """Every state that a source has had, oldest first."""
    source = catalogue.one(db, scope, source_id)
    stored = db.execute(select(sources).where(sources.c.id == source.id)).one()
    rows = db.execute(select(versions).where(versions.c.source == source.id).order_by(versions.c.id)).all()
    found: list[SourceState] = []
    for number, row in enumerate(rows, 1):
        # Parts that were current at the same time were superseded at the same time.
        continues = found and found[-1].parts[-1].superseded_at == row.superseded_at
        parts = [*found[-1].parts, row] if continues else [row]
        found.append(SourceState(source, stored, number, parts, number == len(rows)))
    return found


def state(db: Connection, scope: Scope, source_id: str, number: int | None = None) -> SourceState:
    """A source as of version `number`, by default the current one."""
    every = states(db, scope, source_id)
    if number is not None and not 1 <= number <= len(every):
        title, latest = every[0].source.title, len(every)
        raise NotFound(
            "{title} has no version {number}. Its latest is {latest}.",
            title=title,
            number=number,
            latest=latest,
        )
    return every[-1 if number is None else number - 1]


def state_with(db: Connection, scope: Scope, source_id: str, version_id: int) -> SourceState:
    """The state that ends with the row `version_id` of `versions`, which a fragment was cut from."""
    for one in states(db, scope, source_id):
        if one.parts[-1].id == version_id:
            return one
    raise no_passage()


def read(db: Connection, state: SourceState) -> list[Evidence]:
    """A state's fragments, in order."""
    source, last = state.source, state.parts[-1]
    inside = (fragments.c.version == passages.c.version) & (fragments.c.position == passages.c.fragment)
    query = (
        select(fragments, func.min(passages.c.day).label("day"), func.min(passages.c.page).label("page"))
        .join(passages, inside)
        .where(fragments.c.version.in_([part.id for part in state.parts]))
        .group_by(fragments.c.version, fragments.c.position)
    )
    sent = {part.id: (part.last or "", part.id) for part in state.parts}
    rows = sorted(
        db.execute(query), key=lambda row: (row.day or dt.date.min, sent[row.version], row.position)
    )
    dated = last.day if last.superseded_at else source.date
    return [
        Evidence(
            fragment=fragment_id(row.version, row.position),
            source=source.id,
            collection=source.collection,
            title=source.title,
            file=state.file,
            date=moved_day(row.day, state.stored.moved_days) or dated,
            precision="day" if row.day else source.precision,
            page=row.page,
            page_label=row.page_label,
            heading=row.heading,
            text=row.text,
            superseded=bool(last.superseded_at),
        )
        for row in rows
    ]


def transcript(db: Connection, state: SourceState) -> str:
    """A conversation as text, with a line for each message as `read_pasted` takes them."""
    query = select(messages).where(messages.c.version.in_([part.id for part in state.parts]))
    rows = db.execute(query.order_by(messages.c.version, messages.c.position))
    lines = []
    sent = {part.id: part.last or "" for part in state.parts}
    for row in sorted(rows, key=lambda row: ((row.time or "")[:10], sent[row.version])):
        when = moved_time(row.time, state.stored.moved_days)
        stamp = f"[{when[:10]}, {when[11:19].removesuffix(':00')}] " if when else ""
        lines.append(f"{stamp}{row.speaker}: {row.text}" if row.speaker else f"{stamp}{row.text}")
    return "\n".join(lines)


def download(db: Connection, state: SourceState) -> tuple[str, bytes]:
    """The name and bytes of a state's original file or, where none is kept, of its text."""
    version = state.version
    if data := db.scalar(select(originals.c.data).where(originals.c.digest == state.original)):
        return version.file, data
    pieces = read(db, state)
    head = " · ".join(map(str, filter(None, [state.source.title, pieces and pieces[0].date])))
    body = transcript(db, state) or "\n\n".join(piece.text for piece in pieces)
    text = f"{head}\n\n{body}\n".encode()
    if not state.mails:
        return version.file, text
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(f"{PurePath(version.file).stem}.txt", text)
        for number, part in enumerate(sorted(state.mails, key=lambda part: part.last or ""), 1):
            kept = db.execute(select(originals.c.data).where(originals.c.digest == part.original))
            archive.writestr(f"{number} {part.file}", kept.scalar_one())
    return version.file, packed.getvalue()


def restore(
    db: Connection, scope: Scope, source_id: str, number: int, region: Region, read_again: dict[str, Any]
) -> None:
    """Bring an earlier version back as a new one, so that nothing is lost.

    `read_again` has the title, date and so on, for a version that did not keep them.
    """
    revision = next_revision(db)
    wanted = state(db, scope, source_id, number)
    stored, last = wanted.stored, wanted.parts[-1]
    scope.require_editor(stored.collection)
    if wanted.is_current:
        raise LegajoError(
            "Version {number} of {title} is the current one. Choose another.",
            number=number,
            title=wanted.source.title,
        )
    columns = (described_as(last.described) if last.described else read_again) | {"file": wanted.file}
    if "day" not in columns:
        own = passages.c.version.in_([part.id for part in wanted.parts])
        columns["day"] = last.day or db.scalar(select(func.min(passages.c.day)).where(own))
    changes = {name: value for name, value in columns.items() if name not in stored.corrected}
    if is_own_upload(stored):
        changes["file_digest"] = None
    else:
        changes["corrected"] = overriding(db, stored)
    supersede(db, stored)
    _copy(db, wanted)
    db.execute(update(sources).where(sources.c.id == stored.id), changes | {"revision": revision})
    if changes.get("title", stored.title) != stored.title:
        retire_titles(db, [stored])
    if {"day", "attached_to"} & {*stored.corrected}:
        resolve_mentions_again(db, stored.id, region)
    mark_dependants(db, revision)
    audit.record(db, scope.user, "restore version", stored.id)


def _copy(db: Connection, state: SourceState) -> None:
    """Copy a state's rows to a new version. Its file is not read again, as another parser could differ."""
    parts = state.parts
    summary = {
        "source": state.source.id,
        "digest": parts[-1].digest,
        "file": state.file,
        "original": state.original,
        "day": parts[-1].day,
        "first": min((part.first for part in parts if part.first), default=None),
        "last": max((part.last for part in parts if part.last), default=None),
        "edition": min(part.edition for part in parts),
        "added_at": time.time(),
        "leased_until": 0,
    }
    tables = messages, fragments, passages
    sizes = {table.name: sum(part._mapping[table.name] for part in parts) for table in tables}
    copy = db.execute(insert(versions).returning(versions.c.id), summary | sizes).scalar_one()
    before = dict.fromkeys(sizes, 0)
    for part in sorted(parts, key=lambda part: part.last or ""):
        for table in tables:
            moved = {"version": literal(copy), "position": table.c.position + before[table.name]}
            if table is passages:
                moved["fragment"] = passages.c.fragment + before["fragments"]
            own = select(*(moved.get(column.name, column) for column in table.c))
            db.execute(insert(table).from_select(table.c.keys(), own.where(table.c.version == part.id)))
        before = {name: count + part._mapping[name] for name, count in before.items()}
