"""Storing a file's source as new, changed or already there."""

import secrets
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePath
from typing import Any, Literal

from sqlalchemy import func, insert, select, update

from tools.errors import LegajoError
from tools.library import identity, merging, origins
from tools.library.batch import Batch, IncomingFile
from tools.library.corrections import DATE_COLUMNS, resolve_mentions_again
from tools.library.fragments.analysis import Analysis, analyse
from tools.library.identity import SourceRow, UnclaimedSources, stored_key
from tools.library.origins import free_origin, is_gone
from tools.library.report import Change, copy_notice
from tools.library.versions import (
    content_digest,
    description,
    first_day,
    supersede,
    write_version,
)
from tools.readers.material import Material
from tools.storage.tables.sources import sources, versions
from tools.text.digest import digest

_NEW_SOURCE = insert(sources)
_PLACE = "origin", "key", "file_digest"


class SourceWriter:
    """What is known of one file while its sources are stored, and the steps that store any of them."""

    def __init__(self, batch: Batch, incoming: IncomingFile) -> None:
        self._batch, self._incoming, self._db, self._report = batch, incoming, batch.db, batch.report
        self._digest, given = digest(incoming.data), incoming.origin
        if not incoming.replaces:
            incoming.origin = free_origin(batch.db, incoming.collection, given)
        self._is_renamed = incoming.origin != given
        self._by_key = identity.from_file(
            batch.db, batch.scope.editable, incoming.collection, incoming.origin
        )
        keys = {stored_key(material) for material in incoming.materials}
        self._unclaimed = UnclaimedSources(
            batch.db, (row for key, row in self._by_key.items() if key not in keys)
        )
        self._claimed = {row.id for key, row in self._by_key.items() if key in keys}
        self._stored: dict[str, tuple[str, str]] = {}
        """By its material's key, each source's id and collection."""
        self._is_whole = True
        self._shares_mail = False
        """Whether some of the file's mails are stored from another file."""
        self._with_attachments = {material.attached_to for material in incoming.materials}
        self._holding = Counter(material.file[1] for material in incoming.materials if material.file)
        """How many sources each enclosed file holds."""

    @property
    def _reach(self) -> Collection[str]:
        """Other collections in which to look for a moved chat.

        None for an upload, which goes where it is put.
        """
        return self._batch.scope.editable if PurePath(self._incoming.origin).is_absolute() else ()

    def _source(self, material: Material, thread: SourceRow | None = None) -> tuple[str, str]:
        """Store a material as a new, changed or unchanged source. Returns the source's id and collection."""
        db, incoming, content = self._db, self._incoming, content_digest(material)
        if incoming.version_of and material.attached_to is None:
            return self._new_version(material, content)
        editable = self._batch.scope.editable
        twins = identity.with_content(db, editable, incoming.collection, content)
        own = self._under_its_key(material, twins)
        known = own or max(twins, key=lambda twin: twin.id in self._unclaimed.rows, default=None)
        known = known or thread
        known = known or identity.same_chat(
            db, self._reach, incoming.collection, material.messages, self._claimed
        )
        rewritten = None if known else self._unclaimed.edited_into(material)
        if not (known := known or rewritten):
            return self._add(material, content)

        is_home = bool(own or self._unclaimed.rows.pop(known.id, None)) or is_gone(known.origin)
        self._is_whole &= is_home or known.origin == incoming.origin
        is_twin = any(twin.id == known.id for twin in twins)
        if is_twin and not is_home and len(incoming.materials) == 1:
            self._report.notices.append(copy_notice(incoming.name, known.file))
        columns = self._columns(material)
        if origins.is_overridden(known, content):
            place = {name: columns[name] for name in _PLACE if is_home}
            return self._describe(known, material, place, False)
        revised = not is_twin and self._revise(known, material, content, is_home, bool(rewritten))
        if is_home:
            columns["corrected"] = origins.without_override(known)
        else:
            # Only a source's own file describes it.
            columns = {"day": columns["day"]} if revised else {}
        return self._describe(known, material, columns, revised)

    def _new_version(self, material: Material, content: str) -> tuple[str, str]:
        """Store a material as a new version of the source that the user named."""
        db, incoming = self._db, self._incoming
        chosen = sources.c.id == incoming.version_of, sources.c.collection == incoming.collection
        if not (known := db.execute(select(sources).where(*chosen)).first()):
            raise LegajoError(
                "{name} was not added: its source has just been moved or removed.", name=incoming.name
            )
        is_timed = bool(merging.times(material.messages))
        merges = is_timed and not incoming.is_edit
        if merges and merging.another_chat(identity.stored_messages(db, known.id), material.messages):
            raise LegajoError(
                "{name} is another conversation than {title}, with other people and no message in common."
                " Upload it as a source of its own.",
                name=incoming.name,
                title=known.title,
            )
        columns = self._columns(material)
        del columns["key"], columns["attached_to"]
        if not origins.is_own_upload(known):
            # The source stays tied to the file in a folder, or the mail or archive, that it came from.
            del columns["origin"], columns["file_digest"]
            columns["corrected"] = origins.overriding(db, known)
        current = select(versions.c.digest, versions.c.original).where(versions.c.source == known.id)
        original = self._original(material)
        is_same = db.execute(current.where(identity.CURRENT)).all() == [
            (content, original and digest(original))
        ]
        if is_same or not self._revise(known, material, content, True, outright=not merges):
            return self._describe(known, material, {}, False)
        if incoming.is_edit and is_timed:
            # The dates in the text that was edited are the ones meant.
            marks = [mark for mark in known.corrected if mark not in DATE_COLUMNS]
            unmarked = update(sources).where(*chosen).returning(sources)
            known = db.execute(unmarked, {"corrected": marks, "moved_days": None}).one()
        return self._describe(known, material, columns, True)

    def _under_its_key(self, material: Material, twins: list[SourceRow]) -> SourceRow | None:
        """The source with this material's key. If that is a different chat, its key is freed instead."""
        known = self._by_key.get(stored_key(material))
        if not known or not material.messages or any(twin.id == known.id for twin in twins):
            return known
        if not merging.another_chat(identity.stored_messages(self._db, known.id), material.messages):
            return known
        aside = {"key": f"{known.key}#{known.id}", "file_digest": None}
        self._db.execute(update(sources).where(sources.c.id == known.id), aside)
        return None

    def _add(self, material: Material, content: str) -> tuple[str, str]:
        source, (_, collection) = secrets.token_hex(6), self._parent(material)
        new = {"id": source, "collection": collection, "corrected": [], "revision": self._batch.revision}
        self._db.execute(_NEW_SOURCE, self._columns(material) | new)
        self._version(source, content, material, self._incoming.analyses[material.key])
        self._report.added += 1
        self._batch.counted.add(source)
        if self._is_renamed and material.kind == "document" and not material.file:
            renamed = Change("renamed", source, material.title, self._incoming.name, collection)
            self._report.changes.append(renamed)
        return source, collection

    def _revise(
        self, known: SourceRow, material: Material, content: str, is_home: bool, outright: bool
    ) -> bool:
        """Write a version that replaces or continues `known`. False if there is nothing new.

        `is_home` says that this is the source's own file. `outright` replaces messages instead of merging.
        """
        db, supersedes, analysis = self._db, True, self._incoming.analyses[material.key]
        stored = identity.stored_messages(db, known.id) if material.messages and not outright else []
        times = merging.times(material.messages)
        redated = not times and "day" not in known.corrected and known.day != first_day(material)
        is_whole = True
        if stored and not redated:
            before = select(versions.c.id).where(versions.c.source == known.id, versions.c.digest == content)
            outdated = not is_home and (times[-1:] < merging.times(stored)[-1:] or bool(db.scalar(before)))
            new, supersedes = merging.merge(stored, material.messages, outdated)
            if not new:
                return False
            if new != material.messages or not supersedes:
                material, is_whole = replace(material, messages=new), False
                analysis = analyse(material, self._batch.region, () if supersedes else stored)
        if supersedes:
            supersede(db, known)
        self._version(known.id, content, material, analysis, is_whole)
        self._note_change(known, "replaced" if supersedes else "continued")
        return True

    def _note_change(self, known: SourceRow, what: Literal["replaced", "continued"]) -> None:
        number = self._db.scalar(select(func.count()).where(versions.c.source == known.id))
        self._report.changes.append(Change(what, known.id, known.title, known.file, known.collection, number))

    def _describe(
        self, known: SourceRow, material: Material, columns: dict[str, Any], revised: bool
    ) -> tuple[str, str]:
        """Update a source's columns, except those that a user has corrected, and count it in the report."""
        db = self._db
        if "day" in columns and (times := merging.times(material.messages)):
            earlier = versions.c.source == known.id, identity.CURRENT, versions.c.first < times[0]
            if db.scalar(select(versions.c.id).where(*earlier).limit(1)):
                del columns["day"]
        changes = {
            name: value
            for name, value in columns.items()
            if name not in known.corrected and value != known._mapping[name]
        }
        if changes or revised:
            marked = changes | {"revision": self._batch.revision}
            db.execute(update(sources).where(sources.c.id == known.id), marked)
        if revised and {"day", "attached_to"} & {*known.corrected}:
            resolve_mentions_again(db, known.id, self._batch.region)
        if "title" in changes:
            self._batch.retitled.append(known)
        if not (revised or "title" in changes):
            self._report.unchanged += 1
        elif known.id not in self._batch.counted:
            self._report.updated += 1
            self._batch.counted.add(known.id)
        return known.id, known.collection

    def _original(self, material: Material) -> bytes | None:
        """The source's own file, to keep. A file that holds other sources would outlive their erasure."""
        if material.thread and self._shares_mail:
            return None
        if not material.file:
            return self._incoming.data if len(self._incoming.materials) == 1 else None
        is_alone = self._holding[material.file[1]] == 1 and material.key not in self._with_attachments
        return material.file[1] if is_alone or material.kind == "document" else None

    def _version(
        self, source: str, content: str, material: Material, analysis: Analysis, is_whole: bool = True
    ) -> None:
        original = self._original(material) if is_whole else None
        columns = {"digest": content, "file": self._file(material), "edition": self._incoming.edition}
        version = write_version(self._db, source, material, analysis, original, **columns)
        self._batch.written.append((source, version))
        self._report.fragments += len(analysis.fragments)

    def _parent(self, material: Material) -> tuple[str | None, str]:
        found = None if material.attached_to is None else self._stored.get(material.attached_to)
        return found or (None, self._incoming.collection)

    def _file(self, material: Material) -> str:
        return material.file[0] if material.file else self._incoming.name

    def _columns(self, material: Material) -> dict[str, Any]:
        return description(material) | {
            "origin": self._incoming.origin,
            "key": stored_key(material),
            "file": self._file(material),
            "file_digest": self._digest,
            "attached_to": self._parent(material)[0],
        }
