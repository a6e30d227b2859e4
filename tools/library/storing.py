"""Storing files' sources inside the caller's transaction, each as new, changed or already there."""

import datetime as dt
import secrets
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from sqlalchemy import Connection, insert, select, update

from tools.library import merging, recognising
from tools.library.corrections import resolve_mentions_again, retire_titles
from tools.library.fragments.analysis import Analysis, analyse
from tools.library.origins import free_origin, is_gone
from tools.library.recognising import Stored, Unclaimed
from tools.library.report import ImportReport
from tools.library.versions import content_digest, supersede, write_version
from tools.readers.material import Material
from tools.scope import Scope
from tools.storage import audit
from tools.storage.database import batches
from tools.storage.preferences import Region
from tools.storage.revision import next_revision
from tools.storage.tables.sources import sources, versions
from tools.text.digest import digest

# PostgreSQL cannot index a much longer one.
LONGEST_KEY = 400

_NEW_SOURCE = insert(sources)


@dataclass
class Arrival:
    """A file that has been read, on its way into a collection."""

    collection: str
    origin: str
    data: bytes
    materials: list[Material]
    analyses: dict[str, Analysis]
    """By key. They are worked out before the transaction begins, to keep it short."""
    replaces: bool = True
    """Whether it is a later state of the file with the same origin."""

    @property
    def name(self) -> str:
        return PurePath(self.origin).name


class Storing:
    def __init__(self, db: Connection, scope: Scope, region: Region, report: ImportReport) -> None:
        self.db, self.scope, self.region, self.report = db, scope, region, report
        self.revision = next_revision(db)
        self.written: list[tuple[str, int]] = []
        """The source and id of each new version."""
        self.retitled: list[Stored] = []

    def files(self, arrivals: list[Arrival]) -> list[int]:
        """Returns the versions that it wrote."""
        for arrival in arrivals:
            if not arrival.replaces:
                arrival.origin = free_origin(self.db, arrival.collection, arrival.origin)
            _File(self, arrival).store()
        retire_titles(self.db, self.retitled)
        audit.record(self.db, self.scope.user, "add", *(source for source, _ in self.written))
        return [version for _, version in self.written]


class _File:
    def __init__(self, run: Storing, arrival: Arrival) -> None:
        self._run, self._arrival, self._db, self._report = run, arrival, run.db, run.report
        self._digest = digest(arrival.data)
        self._by_key = recognising.from_file(run.db, run.scope.editable, arrival.collection, arrival.origin)
        keys = {_key(material) for material in arrival.materials}
        self._unclaimed = Unclaimed(run.db, (row for key, row in self._by_key.items() if key not in keys))
        self._claimed = {row.id for key, row in self._by_key.items() if key in keys}
        self._stored: dict[str, tuple[str, str]] = {}
        """By its material's key, each source's id and collection."""
        self._is_whole = True

    def store(self) -> None:
        notes: dict[str, None] = {}
        for material in sorted(self._arrival.materials, key=lambda one: one.attached_to is not None):
            self._stored[material.key] = self._source(material)
            self._claimed.add(self._stored[material.key][0])
            notes |= dict.fromkeys((*material.unread, *material.notices))
        self._report.notices += [f"{self._arrival.name}: {note}" for note in notes]
        self._report.sources += [source for source, _ in self._stored.values()]
        # A file's digest spares reading it again, so it stays only on sources that add up to that file.
        stale = [*self._unclaimed.rows, *(() if self._is_whole else self._claimed)]
        for batch in batches(stale):
            these = sources.c.id.in_(batch), sources.c.origin == self._arrival.origin
            self._db.execute(update(sources).where(*these), {"file_digest": None})

    def _source(self, material: Material) -> tuple[str, str]:
        db, arrival, content = self._db, self._arrival, content_digest(material)
        twins = recognising.with_content(db, arrival.collection, content)
        own = self._under_its_key(material, twins)
        known = own or max(twins, key=lambda twin: twin.id in self._unclaimed.rows, default=None)
        known = known or recognising.same_chat(db, arrival.collection, material.messages, self._claimed)
        rewritten = None if known else self._unclaimed.edited_into(material)
        if not (known := known or rewritten):
            return self._add(material, content)

        is_home = bool(own or self._unclaimed.rows.pop(known.id, None)) or is_gone(known.origin)
        self._is_whole &= is_home or known.origin == arrival.origin
        is_twin = any(twin.id == known.id for twin in twins)
        if is_twin and not is_home and len(arrival.materials) == 1:
            self._report.notices.append(f"{arrival.name} is a copy of {known.file}, and was not added again.")
        revised = not is_twin and self._revise(known, material, content, is_home, bool(rewritten))
        retitled = self._describe(known, material, is_home, revised)
        self._report.updated += revised or retitled
        self._report.unchanged += not (revised or retitled)
        return known.id, known.collection

    def _under_its_key(self, material: Material, twins: list[Stored]) -> Stored | None:
        known = self._by_key.get(_key(material))
        if not known or not material.messages or any(twin.id == known.id for twin in twins):
            return known
        if not merging.another_chat(recognising.stored_messages(self._db, known.id), material.messages):
            return known
        aside = {"key": f"{known.key}#{known.id}", "file_digest": None}
        self._db.execute(update(sources).where(sources.c.id == known.id), aside)
        return None

    def _add(self, material: Material, content: str) -> tuple[str, str]:
        source, (_, collection) = secrets.token_hex(6), self._parent(material)
        new = {"id": source, "collection": collection, "corrected": [], "revision": self._run.revision}
        self._db.execute(_NEW_SOURCE, self._columns(material) | new)
        self._version(source, content, material, self._arrival.analyses[material.key])
        self._report.added += 1
        return source, collection

    def _revise(self, known: Stored, material: Material, content: str, is_home: bool, outright: bool) -> bool:
        db, supersedes, analysis = self._db, True, self._arrival.analyses[material.key]
        stored = recognising.stored_messages(db, known.id) if material.messages and not outright else []
        times = merging.times(material.messages)
        redated = not times and "day" not in known.corrected and known.day != _first_day(material)
        if stored and not redated:
            before = select(versions.c.id).where(versions.c.source == known.id, versions.c.digest == content)
            outdated = not is_home and (times[-1:] < merging.times(stored)[-1:] or bool(db.scalar(before)))
            new, supersedes = merging.merge(stored, material.messages, outdated)
            if not new:
                return False
            if new != material.messages or not supersedes:
                material = replace(material, messages=new)
                analysis = analyse(material, self._run.region, 1 if supersedes else len(stored) + 1)
        if supersedes:
            supersede(db, known.id)
        self._version(known.id, content, material, analysis)
        return True

    def _describe(self, known: Stored, material: Material, is_home: bool, revised: bool) -> bool:
        """Only a source's own file describes it, and never over a user. Returns whether its title changed."""
        db, columns = self._db, self._columns(material)
        if not is_home:
            columns = {"day": columns["day"]} if revised else {}
        if columns and (times := merging.times(material.messages)):
            earlier = versions.c.source == known.id, recognising.CURRENT, versions.c.first < times[0]
            if db.scalar(select(versions.c.id).where(*earlier).limit(1)):
                del columns["day"]
        changes = {
            name: value
            for name, value in columns.items()
            if name not in known.corrected and value != known._mapping[name]
        }
        if changes or revised:
            marked = changes | {"revision": self._run.revision}
            db.execute(update(sources).where(sources.c.id == known.id), marked)
        if revised and {"day", "attached_to"} & {*known.corrected}:
            resolve_mentions_again(db, known.id, self._run.region)
        if "title" in changes:
            self._run.retitled.append(known)
        return "title" in changes

    def _version(self, source: str, content: str, material: Material, analysis: Analysis) -> None:
        # Only a source's own file is kept: one that holds other sources would outlive their erasure.
        alone = self._arrival.data if len(self._arrival.materials) == 1 else None
        original = (material.file[1] if material.file else alone) if material.kind == "document" else None
        version = write_version(self._db, source, content, material, analysis, original)
        self._run.written.append((source, version))
        self._report.fragments += len(analysis.fragments)

    def _parent(self, material: Material) -> tuple[str | None, str]:
        found = None if material.attached_to is None else self._stored.get(material.attached_to)
        return found or (None, self._arrival.collection)

    def _columns(self, material: Material) -> dict[str, Any]:
        date, period, day = material.date, material.period, _first_day(material)
        return {
            "origin": self._arrival.origin,
            "key": _key(material),
            "file": material.file[0] if material.file else self._arrival.name,
            "file_digest": self._digest,
            "kind": material.kind,
            "title": material.title,
            "title_digest": digest(material.title),
            "url": material.url,
            "day": day,
            "precision": date.precision if date else "day",
            "date_origin": date.origin if date else day and "content",
            "period_start": period and period.start,
            "period_end": period and period.end,
            "attached_to": self._parent(material)[0],
            "unread": material.unread,
            "pages": material.pages,
        }


def _key(material: Material) -> str:
    return material.key if len(material.key) <= LONGEST_KEY else digest(material.key)


def _first_day(material: Material) -> dt.date | None:
    days = (message.time.date() for message in material.messages if message.time)
    return material.date.day if material.date else min(days, default=None)
