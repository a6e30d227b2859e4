"""Writing one file's sources, inside the caller's transaction."""

import secrets
import time
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from tools.context.analysis import Analysis, analyse, digest
from tools.library import merging
from tools.library.report import ImportReport
from tools.readers.material import Material
from tools.storage import audit
from tools.storage.database import upsert
from tools.storage.preferences import Region
from tools.storage.tables.sources import fragments, messages, originals, passages, sources, versions

CURRENT = versions.c.superseded_at.is_(None)
_BY_KEY = select(sources).where(
    *(sources.c[name] == bindparam(name) for name in ("collection", "origin", "key"))
)
_BY_ID = select(sources).where(sources.c.id == bindparam("id"))
_BY_CONTENT = select(sources).join(versions).where(versions.c.digest == bindparam("digest"), CURRENT)


@dataclass
class Arrival:
    """A file that has been read, on its way into a collection."""

    collection: str
    origin: str
    """Its full path, or for an upload a name of the same form."""
    data: bytes
    materials: list[Material]
    analyses: dict[str, Analysis] = field(default_factory=dict)
    """By key, for those worked out before the transaction began."""

    @property
    def name(self) -> str:
        return PurePath(self.origin).name


def content_digest(material: Material) -> str:
    """A file's name is no part of it, so a renamed copy has the same one."""
    title = material.title if material.kind == "conversation" else None
    return digest(repr((title, material.date and material.date.day, material.messages, material.blocks)))


class Storing:
    def __init__(
        self, db: Connection, user: str, revision: int, region: Region, report: ImportReport
    ) -> None:
        self._db, self._user, self._revision = db, user, revision
        self._region, self._report = region, report

    def file(self, arrival: Arrival) -> None:
        ids: dict[str, str] = {}
        file_digest = digest(arrival.data)
        for material in sorted(arrival.materials, key=lambda one: one.attached_to is not None):
            parent = None if material.attached_to is None else ids.get(material.attached_to)
            ids[material.key] = self._source(arrival, material, file_digest, parent)
            notes = (f"{arrival.name}: {note}" for note in (*material.unread, *material.notices))
            self._report.notices += [note for note in notes if note not in self._report.notices]
        self._report.sources += ids.values()

    def _source(self, arrival: Arrival, material: Material, file_digest: str, parent: str | None) -> str:
        db, content = self._db, content_digest(material)
        place = {"collection": arrival.collection, "origin": arrival.origin, "key": material.key}
        known = self._known(place, material)
        twins = [
            row
            for row in db.execute(_BY_CONTENT, {"digest": content})
            if row.collection == place["collection"]
        ]
        if twins and known is None:
            self._report.unchanged += 1
            if len(arrival.materials) == 1:
                self._report.notices.append(
                    f"{arrival.name} is a copy of {twins[0].file}, and was not added again."
                )
            return str(twins[0].id)

        described = _description(material, arrival.name, parent) | {"revision": self._revision}
        if known is None:
            source = secrets.token_hex(6)
            db.execute(
                insert(sources),
                described | place | {"id": source, "file_digest": file_digest, "corrected": []},
            )
            self._version(source, arrival, material, content, arrival.analyses.get(material.key))
            self._report.added += 1
            return source

        source = str(known.id)
        changes: dict[str, Any] = {"file_digest": file_digest} if known.origin == arrival.origin else {}
        if all(twin.id != source for twin in twins) and self._revise(source, arrival, material, content):
            if material.kind == "conversation" and known.day and (described["day"] or known.day) >= known.day:
                described["day"] = known.day
            changes |= {name: value for name, value in described.items() if name not in known.corrected}
            self._report.updated += 1
        else:
            self._report.unchanged += 1
        if changes:
            db.execute(update(sources).where(sources.c.id == source), changes)
        return source

    def _known(self, place: dict[str, str], material: Material) -> Row[Any] | None:
        """The stored source that this is a later state of."""
        db = self._db
        known = db.execute(_BY_KEY, place).first()
        if known and material.messages:
            if not merging.another_chat(merging.stored_messages(db, known.id), material.messages):
                return known
            moved = {"key": f"{known.key}#{known.id}", "file_digest": None}
            db.execute(update(sources).where(sources.c.id == known.id), moved)
        elif known:
            return known
        chat = merging.same_chat(db, place["collection"], material.messages)
        return db.execute(_BY_ID, {"id": chat}).first() if chat else None

    def _revise(self, source: str, arrival: Arrival, material: Material, content: str) -> bool:
        supersedes, analysis = True, arrival.analyses.get(material.key)
        stored = merging.stored_messages(self._db, source)
        if stored and material.messages:
            new, supersedes = merging.merge(stored, material.messages)
            if not new:
                return False
            material = replace(material, messages=new)
            analysis = analyse(material, self._region, 1 if supersedes else len(stored) + 1)
        if supersedes:
            earlier = update(versions).where(versions.c.source == source, CURRENT)
            self._db.execute(earlier, {"superseded_at": time.time()})
        self._version(source, arrival, material, content, analysis)
        return True

    def _version(
        self, source: str, arrival: Arrival, material: Material, content: str, analysis: Analysis | None
    ) -> None:
        db = self._db
        analysis = analysis or analyse(material, self._region)
        times = sorted(message.moment for message in material.messages if message.moment)
        summary = {
            "source": source,
            "digest": content,
            "original": self._keep_original(arrival, material),
            "day": material.date and material.date.day,
            "first": times[0] if times else None,
            "last": times[-1] if times else None,
            "messages": len(material.messages),
            "fragments": len(analysis.fragments),
            "passages": len(analysis.passages),
            "added_at": time.time(),
            "leased_until": 0,
        }
        version = {"version": db.execute(insert(versions).returning(versions.c.id), summary).scalar_one()}
        said = [
            {
                "position": position,
                "given_id": message.id,
                "speaker": message.speaker,
                "time": message.time and message.time.isoformat(),
                "text": message.text,
                "fingerprint": merging.fingerprint(message),
            }
            for position, message in enumerate(material.messages)
        ]
        for table, rows in ((messages, said), (fragments, analysis.fragments), (passages, analysis.passages)):
            if rows:
                db.execute(insert(table), [row | version for row in rows])
        audit.record(db, self._user, "add", source)
        self._report.fragments += len(analysis.fragments)

    def _keep_original(self, arrival: Arrival, material: Material) -> str | None:
        """Only a source's own file is kept: one that holds other sources would outlive their erasure."""
        if material.kind != "document" or (material.file is None and len(arrival.materials) > 1):
            return None
        data = material.file[1] if material.file else arrival.data
        key = digest(data)
        self._db.execute(upsert(self._db, originals).on_conflict_do_nothing(), {"digest": key, "data": data})
        return key


def _description(material: Material, file: str, parent: str | None) -> dict[str, Any]:
    date, period = material.date, material.period
    first_day = min((message.time.date() for message in material.messages if message.time), default=None)
    return {
        "kind": material.kind,
        "title": material.title,
        "title_digest": digest(material.title),
        "file": material.file[0] if material.file else file,
        "url": material.url,
        "day": date.day if date else first_day,
        "precision": date.precision if date else "day",
        "date_origin": date.origin if date else first_day and "content",
        "period_start": period and period.start,
        "period_end": period and period.end,
        "attached_to": parent,
        "unread": material.unread,
        "pages": material.pages,
    }
