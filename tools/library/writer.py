"""Storing files inside the caller's transaction. A mail joins its thread, less what the collection holds."""

from dataclasses import replace
from pathlib import PurePath

from sqlalchemy import select, update

from tools.library import identity, mail, mail_files, merging
from tools.library.batch import Batch, IncomingFile
from tools.library.corrections import retire_titles
from tools.library.dependants import mark_dependants
from tools.library.fragments.analysis import analyse
from tools.library.identity import SourceRow, stored_key
from tools.library.source_writer import SourceWriter
from tools.library.versions import (
    content_digest,
    date_by_first_message,
)
from tools.messages import Text, joined
from tools.readers.mail.copies import is_typed_into
from tools.readers.material import Material, Message
from tools.storage import audit
from tools.storage.database import batches
from tools.storage.tables.sources import sources


def write_files(batch: Batch, files: list[IncomingFile]) -> list[int]:
    """Store the files, and return the ids of the versions that were written."""
    # Oldest mail first: a reply that comes after what it quotes is stored once, and never rewritten.
    for incoming in sorted(files, key=lambda one: _sent(one.materials[0])):
        _FileWriter(batch, incoming).store()
    retire_titles(batch.db, batch.retitled)
    mark_dependants(batch.db, batch.revision)
    audit.record(batch.db, batch.scope.user, "add", *(source for source, _ in batch.written))
    return [version for _, version in batch.written]


class _FileWriter(SourceWriter):
    def __init__(self, batch: Batch, incoming: IncomingFile) -> None:
        super().__init__(batch, incoming)
        self._holdings: list[mail_files.MailInFile] = []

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
        for some in batches(stale):
            these = sources.c.id.in_(some), sources.c.origin == self._incoming.origin
            self._db.execute(update(sources).where(*these), {"file_digest": None})
        incoming, known_by = self._incoming, self._digest if self._is_whole else None
        is_all = PurePath(incoming.origin).is_absolute() and not any(one.unread for one in incoming.materials)
        mail_files.record(self._db, incoming.origin, known_by, self._holdings, is_all)

    def _mail(self, material: Material) -> tuple[str, str]:
        """Store a thread of mail, less what the collection already holds. Returns its id and collection."""
        db, batch = self._db, self._batch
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
            self._incoming.analyses[material.key] = analyse(material, batch.region)
        if not mail.sent(said):
            source = held[mails[0].id]
            self._report.unchanged += 1
        else:
            is_new = thread and not own and not self._shares_a_mail(thread, said)
            source, collection = (
                self._join(thread, material) if thread and is_new else self._source(material, thread)
            )
            mail.note_quotations(db, source, quoted)
            if changed := mail.drop_copies(db, collection, source, material, batch.region):
                db.execute(update(sources).where(sources.c.id.in_(changed)), {"revision": batch.revision})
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
        if thread.id not in self._batch.counted:
            self._note_change(thread, "continued")
        date_by_first_message(self._db, thread.id)
        return self._describe(thread, material, {}, True)


def _sent(material: Material) -> str:
    """A sort key: when a thread's last mail was sent.

    It is empty for other sources, which keep their order.
    """
    return max(merging.times(material.messages), default="") if material.thread else ""
