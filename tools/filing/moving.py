"""Filing private mail in a matter, with its attachments.

A whole thread that the matter does not have is moved, and keeps its id. Otherwise its mails are written into
the matter as if they had just arrived there, and the private copy is erased. What drew on it is kept.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, Row, select, update

from tools.errors import LegajoError, NotFound
from tools.filing.folders import Misplaced, discard, leftovers
from tools.filing.writing import write_mail
from tools.library import history, mail
from tools.library.corrections import Correction, correct
from tools.library.heirs import Heirs
from tools.library.identity import CURRENT, stored_messages, with_content
from tools.library.importing import Import
from tools.readers.mail.copies import is_typed_into
from tools.readers.material import MAIL, Material, Message
from tools.scope import Scope, private_collection
from tools.storage.access import open_collection
from tools.storage.revision import next_revision
from tools.storage.tables.mailboxes import seen_mails, stored_mails
from tools.storage.tables.sources import mail_files, messages, originals, sources, versions
from tools.storage.workspace import Workspace
from tools.text.digest import digest

Erase = Callable[[list[str], Mapping[str, set[str]], Heirs], object]


def private_thread(db: Connection, scope: Scope, source: str) -> Row[Any]:
    own = select(sources).filter_by(id=source, collection=private_collection(scope.user))
    if not (row := db.execute(own.where(sources.c.key.startswith(MAIL))).first()):
        raise _not_waiting()
    return row


def _not_waiting() -> NotFound:
    return NotFound("That mail is not waiting to be filed. It may have just been filed or removed.")


def as_material(db: Connection, thread: Row[Any]) -> Material:
    return Material("conversation", thread.title, thread.key, messages=stored_messages(db, thread.id))


class Mover:
    def __init__(self, workspace: Workspace, importing: Import, scope: Scope, erase: Erase) -> None:
        self._workspace, self._scope, self._erase = workspace, scope, erase
        self._import, self._region = importing, workspace.region
        self._today, self._private = workspace.local_time().date(), private_collection(scope.user)
        self._shortened: dict[str, set[str]] = {}
        self._heirs: dict[str, list[str]] = defaultdict(list)

    def file(self, source: str, collection: str) -> str:
        """File a whole thread, and return its id in the matter."""
        filed = self._file(source, collection, None)
        self._erase_copies()
        return filed

    def follow_folders(self, misplaced: Sequence[Misplaced], is_late: Callable[[], bool]) -> int:
        """Returns how many mails were filed."""
        count = 0
        try:
            for one in misplaced:
                with suppress(NotFound):
                    self._file(*one)
                    count += len(one.mails)
                if is_late():
                    break
        finally:
            self._erase_copies()
        return count

    def _file(self, source: str, collection: str, only: Collection[str] | None) -> str:
        with self._workspace.write() as db:
            next_revision(db)
            open_collection(db, self._scope, collection)
            thread = private_thread(db, self._scope, source)
            material = as_material(db, thread)
            left = {str(one.id) for one in mail.sent(material.messages)} - self._shortened.get(source, set())
            going = left if only is None else left.intersection(only)
            if not going:
                raise _not_waiting()
            rows = [
                row for row in db.execute(select(stored_mails).filter_by(source=source)) if row.mail in going
            ]
            is_whole = going == left
            attached = self._attachments(db, source, None if is_whole else {row.origin for row in rows})
            is_known = mail.thread_of(db, (), collection, "", material) or mail.already_held(
                db, collection, material.messages, None
            )
            if is_whole and not is_known and source not in self._shortened:
                filed = source
                db.execute(update(sources).filter_by(attached_to=source), {"attached_to": None})
                self._move(db, source, collection)
            else:
                filed = self._copy(db, thread, material, collection, going)
                if is_whole:
                    self._shortened.pop(source, None)
                    discard(db, source, dict.fromkeys(self._heirs[source]))
                else:
                    self._shortened.setdefault(source, set()).update(going)
            for attachment in attached:
                self._bring(db, attachment, filed, collection)
            for row in rows:
                own = update(seen_mails).filter_by(owner=row.owner, key=row.key)
                db.execute(own, {"collection": collection})
        for row in rows:
            for content in row.attachments:
                self._copy_shared(content, row.origin, filed, collection)
        return filed

    def _move(self, db: Connection, source: str, collection: str) -> None:
        correct(db, self._scope, source, Correction(collection=collection), self._region, self._today)

    def _copy(
        self, db: Connection, thread: Row[Any], whole: Material, collection: str, going: set[str]
    ) -> str:
        """Write these mails of a thread into the collection, each with what it quotes."""
        own = select(*mail_files.c["mail", "origin"]).filter_by(source=thread.id)
        origins, filed = {row.mail: row.origin for row in db.execute(own)}, str(thread.id)
        for one in mail.sent(whole.messages):
            if one.id not in going:
                continue
            said = [other for other in whole.messages if _mail_of(other) == one.id]
            material = Material("conversation", whole.title, whole.key, messages=said)
            data = _original(db, thread.id, said)
            incoming = self._import.analysed(collection, origins.get(one.id, thread.origin), data, [material])
            filed = write_mail(db, self._scope, self._region, incoming)
            self._heirs[thread.id].append(filed)
            db.execute(update(stored_mails).filter_by(source=thread.id, mail=one.id), {"source": filed})
        # A mail that has no file of its own is not known by a digest.
        for column in (sources.c.file_digest, mail_files.c.digest):
            db.execute(update(column.table).where(column == digest(b"")), {column.name: None})
        return filed

    def _attachments(self, db: Connection, thread: str, origins: set[str] | None) -> list[Row[Any]]:
        """Those of the thread, or only those that came with the mails of these origins."""
        rows = db.execute(select(sources).filter_by(attached_to=thread))
        return [row for row in rows if origins is None or row.origin in origins]

    def _bring(self, db: Connection, attachment: Row[Any], thread: str, collection: str) -> None:
        contents = db.scalars(select(versions.c.digest).filter_by(source=attachment.id).where(CURRENT)).all()
        has_its_own = db.scalar(select(sources.c.id).filter_by(attached_to=attachment.id).limit(1))
        twins = [with_content(db, (), collection, one) for one in contents]
        if not has_its_own and all(twins):
            discard(db, attachment.id, [found[0].id for found in twins])
            return
        # The matter may have the same mail from the same file, read differently.
        namesake = select(sources.c.id).filter_by(collection=collection, origin=attachment.origin)
        key = (
            f"{attachment.key}#{attachment.id}"
            if db.scalar(namesake.filter_by(key=attachment.key))
            else attachment.key
        )
        this = update(sources).filter_by(id=attachment.id)
        db.execute(this, {"key": key})
        self._move(db, attachment.id, collection)
        db.execute(this, {"attached_to": thread})

    def _copy_shared(self, content: str, origin: str, thread: str, collection: str) -> None:
        """Copy an attachment that was stored once, under another mail that carries it too."""
        with self._workspace.snapshot() as db:
            same = select(sources).join(versions).where(versions.c.digest == content, CURRENT)
            twins = db.execute(same.where(sources.c.collection.in_(self._scope.readable))).all()
            # One that came with this very mail, and did not go with it, was detached on purpose.
            if not twins or any(one.collection == collection or one.origin == origin for one in twins):
                return
            state = history.state(db, self._scope, twins[0].id)
            if twins[0].kind != "document" or not state.original:
                return
            name, data = history.download(db, state)
        with suppress(LegajoError):
            incoming = self._import.parsed(collection, f"{origin}/{content}/{name.rpartition('/')[2]}", data)
            with self._workspace.write() as db:
                copy = write_mail(db, self._scope, self._region, incoming)
                db.execute(
                    update(sources).filter_by(id=copy, origin=incoming.origin), {"attached_to": thread}
                )

    def _erase_copies(self) -> None:
        with self._workspace.read() as db:
            whole = leftovers(db, self._scope.user)
        if whole or self._shortened:
            self._erase(list(whole), self._shortened, self._heirs | whole)
        self._shortened = {}


def _mail_of(message: Message) -> str | None:
    """The id of the mail that a message came in."""
    return message.reply_to if is_typed_into(message) else message.quoted_by or message.id


def _original(db: Connection, source: str, said: Sequence[Message]) -> bytes:
    """The file of the one mail that these messages came in, or nothing if none is kept."""
    parts = versions.c.source == source, CURRENT, versions.c.messages == len(said)
    holding = select(originals.c.data).join(versions, versions.c.original == originals.c.digest)
    found = holding.join(messages).where(*parts, messages.c.given_id == mail.sent(said)[0].id)
    return db.scalar(found.limit(1)) or b""
