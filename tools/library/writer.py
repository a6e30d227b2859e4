"""Storing files' sources inside the caller's transaction, each as new, changed or already there."""

import secrets
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Literal

from sqlalchemy import Connection, func, insert, select, update

from tools.errors import LegajoError
from tools.library import identity, mail, mail_files, merging, origins
from tools.library.corrections import DATE_COLUMNS, resolve_mentions_again, retire_titles
from tools.library.dependants import mark_dependants
from tools.library.fragments.analysis import Analysis, analyse
from tools.library.identity import SourceRow, UnclaimedSources, stored_key
from tools.library.origins import free_origin, is_gone
from tools.library.report import Change, ImportReport, copy_notice
from tools.library.versions import (
    content_digest,
    date_by_first_message,
    description,
    first_day,
    supersede,
    write_version,
)
from tools.messages import Text, joined
from tools.readers.mail.copies import is_typed_into
from tools.readers.material import Material, Message
from tools.readers.reading import EDITION
from tools.scope import Scope
from tools.storage import audit
from tools.storage.database import batches
from tools.storage.preferences import Region
from tools.storage.revision import next_revision
from tools.storage.tables.sources import sources, versions
from tools.text.digest import digest

_NEW_SOURCE = insert(sources)
_PLACE = "origin", "key", "file_digest"


@dataclass
class IncomingFile:
    """A file that has been read, on its way into a collection."""

    collection: str
    origin: str
    data: bytes
    materials: list[Material]
    analyses: dict[str, Analysis]
    """By material's key. They are worked out before the transaction begins, to keep it short."""
    replaces: bool = True
    """Whether it is a later state of the file with the same origin."""
    version_of: str | None = None
    """The source that a user says it is a new version of."""
    is_edit: bool = False
    """Whether it is the whole text of `version_of`, so that a message which it lacks was taken out."""
    edition: int = EDITION
    sources: dict[str, str] = field(default_factory=dict)
    """Once it is stored: its sources' ids, by key."""

    @property
    def name(self) -> str:
        return PurePath(self.origin).name


class BatchWriter:
    """Stores the files of one commit."""

    def __init__(
        self, db: Connection, scope: Scope, region: Region, report: ImportReport, counted: set[str]
    ) -> None:
        """`counted` has the sources that the report already counts as added or updated."""
        self.db, self.scope, self.region, self.report, self.counted = db, scope, region, report, counted
        self.revision = next_revision(db)
        self.written: list[tuple[str, int]] = []
        """The source and id of each new version."""
        self.retitled: list[SourceRow] = []

    def files(self, batch: list[IncomingFile]) -> list[int]:
        """Store the files, and return the ids of the versions that were written."""
        # Oldest mail first: a reply that comes after what it quotes is stored once, and never rewritten.
        for incoming in sorted(batch, key=lambda one: _sent(one.materials[0])):
            _FileWriter(self, incoming).store()
        retire_titles(self.db, self.retitled)
        mark_dependants(self.db, self.revision)
        audit.record(self.db, self.scope.user, "add", *(source for source, _ in self.written))
        return [version for _, version in self.written]


class _FileWriter:
    """Stores the sources of one file."""

    def __init__(self, run: BatchWriter, incoming: IncomingFile) -> None:
        self._run, self._incoming, self._db, self._report = run, incoming, run.db, run.report
        self._digest, given = digest(incoming.data), incoming.origin
        if not incoming.replaces:
            incoming.origin = free_origin(run.db, incoming.collection, given)
        self._is_renamed = incoming.origin != given
        self._by_key = identity.from_file(run.db, run.scope.editable, incoming.collection, incoming.origin)
        keys = {stored_key(material) for material in incoming.materials}
        self._unclaimed = UnclaimedSources(
            run.db, (row for key, row in self._by_key.items() if key not in keys)
        )
        self._claimed = {row.id for key, row in self._by_key.items() if key in keys}
        self._stored: dict[str, tuple[str, str]] = {}
        """By its material's key, each source's id and collection."""
        self._is_whole = True
        self._holdings: list[mail_files.MailInFile] = []
        self._shares_mail = False
        """Whether some of the file's mails are stored from another file."""
        self._with_attachments = {material.attached_to for material in incoming.materials}
        self._holding = Counter(material.file[1] for material in incoming.materials if material.file)
        """How many sources each enclosed file holds."""

    def store(self) -> None:
        notes: dict[Text, None] = {}
        for material in sorted(
            self._incoming.materials, key=lambda one: (one.attached_to is not None, _sent(one))
        ):
            self._stored[material.key] = self._mail(material) if material.thread else self._source(material)
            self._claimed.add(self._stored[material.key][0])
            self._incoming.sources[stored_key(material)] = self._stored[material.key][0]
            notes |= dict.fromkeys((*material.unread, *material.notices))
        self._report.notices += [joined(": ", [self._incoming.name, note]) for note in notes]
        self._report.sources += [source for source, _ in self._stored.values()]
        # A file's digest spares reading it again, so it stays only on sources that add up to that file.
        stale = [*self._unclaimed.rows, *(() if self._is_whole else self._claimed)]
        for batch in batches(stale):
            these = sources.c.id.in_(batch), sources.c.origin == self._incoming.origin
            self._db.execute(update(sources).where(*these), {"file_digest": None})
        incoming, known_by = self._incoming, self._digest if self._is_whole else None
        is_all = PurePath(incoming.origin).is_absolute() and not any(one.unread for one in incoming.materials)
        mail_files.record(self._db, incoming.origin, known_by, self._holdings, is_all)

    def _mail(self, material: Material) -> tuple[str, str]:
        """Store a thread of mail, less what the collection already holds. Returns its id and collection."""
        db, run = self._db, self._run
        own, thread = self._thread(material)
        collection = thread.collection if thread else self._parent(material)[1]
        mails, is_attached = mail.sent(material.messages), material.attached_to is not None
        held = {} if is_attached else mail.already_held(db, collection, mails, own and own.id)
        self._shares_mail |= bool(held)
        replaced = {one.id for one in material.messages} if own else ()
        said, quoted = mail.without_copies(db, collection, thread and thread.id, material, replaced)
        said = [one for one in said if (one.reply_to if is_typed_into(one) else one.id) not in held]
        if thread and mail_files.holds(db, self._incoming.origin, thread.id):
            said = self._edited_in(thread, said)
        if said != material.messages:
            material = replace(material, messages=said)
            self._incoming.analyses[material.key] = analyse(material, run.region)
        if not mail.sent(said):
            source = held[mails[0].id]
            self._report.unchanged += 1
        else:
            is_new = thread and not own and not self._shares_a_mail(thread, said)
            source, collection = (
                self._join(thread, material) if thread and is_new else self._source(material, thread)
            )
            mail.note_quotations(db, source, quoted)
            if changed := mail.drop_copies(db, collection, source, material, run.region):
                db.execute(update(sources).where(sources.c.id.in_(changed)), {"revision": run.revision})
        if not is_attached:
            self._holdings += [(held.get(one.id, source), str(one.id), material.title) for one in mails]
        return source, collection

    def _thread(self, material: Material) -> tuple[SourceRow | None, SourceRow | None]:
        """The stored thread that `material` is a later state of, and the one that it belongs in."""
        incoming, own = self._incoming, self._by_key.get(stored_key(material))
        if material.attached_to is not None:
            return own, own
        if incoming.version_of:
            own = self._db.execute(select(sources).where(sources.c.id == incoming.version_of)).first()
            return own, own
        if own:
            # People save each reply over the one before, so the same file may hold a different mail.
            return own if self._shares_a_mail(own, material.messages) else None, own
        return None, mail.thread_of(self._db, self._reach, incoming.collection, incoming.origin, material)

    def _edited_in(self, thread: SourceRow, said: list[Message]) -> list[Message]:
        """`said` or, if the file has changed a mail, the whole thread with that change, for a new version."""
        stored, new = identity.stored_messages(self._db, thread.id), {one.id: one for one in said}
        if all(new.get(one.id, one).text == one.text for one in stored):
            return said
        self._shares_mail |= any(one.id not in new for one in stored)
        return [*(new.pop(one.id, one) for one in stored), *new.values()]

    def _shares_a_mail(self, thread: SourceRow, said: list[Message]) -> bool:
        stored = {one.id for one in identity.stored_messages(self._db, thread.id)}
        return any(one.id in stored for one in mail.sent(said))

    def _join(self, thread: SourceRow, material: Material) -> tuple[str, str]:
        self._version(thread.id, content_digest(material), material, self._incoming.analyses[material.key])
        if thread.id not in self._run.counted:
            self._note_change(thread, "continued")
        date_by_first_message(self._db, thread.id)
        return self._describe(thread, material, {}, True)

    @property
    def _reach(self) -> Collection[str]:
        """Other collections in which to look for a moved chat.

        None for an upload, which goes where it is put.
        """
        return self._run.scope.editable if PurePath(self._incoming.origin).is_absolute() else ()

    def _source(self, material: Material, thread: SourceRow | None = None) -> tuple[str, str]:
        """Store a material as a new, changed or unchanged source. Returns the source's id and collection."""
        db, incoming, content = self._db, self._incoming, content_digest(material)
        if incoming.version_of and material.attached_to is None:
            return self._new_version(material, content)
        editable = self._run.scope.editable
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
        new = {"id": source, "collection": collection, "corrected": [], "revision": self._run.revision}
        self._db.execute(_NEW_SOURCE, self._columns(material) | new)
        self._version(source, content, material, self._incoming.analyses[material.key])
        self._report.added += 1
        self._run.counted.add(source)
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
                analysis = analyse(material, self._run.region, () if supersedes else stored)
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
            marked = changes | {"revision": self._run.revision}
            db.execute(update(sources).where(sources.c.id == known.id), marked)
        if revised and {"day", "attached_to"} & {*known.corrected}:
            resolve_mentions_again(db, known.id, self._run.region)
        if "title" in changes:
            self._run.retitled.append(known)
        if not (revised or "title" in changes):
            self._report.unchanged += 1
        elif known.id not in self._run.counted:
            self._report.updated += 1
            self._run.counted.add(known.id)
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
        self._run.written.append((source, version))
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


def _sent(material: Material) -> str:
    """A sort key: when a thread's last mail was sent.

    It is empty for other sources, which keep their order.
    """
    return max(merging.times(material.messages), default="") if material.thread else ""
