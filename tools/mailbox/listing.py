"""Listing a mailbox: which folders it has, and which mail is under each UID. No body is downloaded."""

import imaplib
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

from imapclient import IMAPClient
from sqlalchemy import Connection, delete, select, update

from tools.connectors.connector import Connector
from tools.errors import LegajoError
from tools.mailbox.address import parse
from tools.mailbox.headers import FIELDS, read_headers
from tools.storage.database import batches, insert_new, upsert
from tools.storage.tables.mailboxes import mail_places, mailbox_folders, seen_mails
from tools.storage.workspace import Workspace

HEADERS_AT_ONCE = 500
MOST_FOLDERS = 2000
PASSES = 3
_UNWANTED = {b"\\trash", b"\\junk", b"\\drafts"}
# For servers that do not flag their special folders.
_USUAL_NAMES = {"trash", "junk", "spam", "drafts", "deleted items", "deleted messages", "junk email"}
_NO_MAIL = {b"\\noselect", b"\\nonexistent"}
_STATUS = b"UIDVALIDITY", b"UIDNEXT", b"MESSAGES"


@dataclass(frozen=True)
class Folder:
    name: str
    """With `/` before a subfolder."""
    on_server: str
    holds_all: bool
    """As Gmail's All Mail does, drafts included."""


def is_within(name: str, parent: str) -> bool:
    return f"{name}/".casefold().startswith(f"{parent}/".casefold())


def wanted_folders(client: IMAPClient, root: str = "", skipped: Collection[str] = ()) -> list[Folder]:
    """Those at or under `root`, less the bin, spam and drafts, unless `root` is one of them."""
    found, unwanted = [], list(skipped)
    for given, separator, on_server in client.list_folders():
        flags, name = {flag.lower() for flag in given}, str(on_server)
        name = name.replace(separator.decode(), "/") if separator else name
        is_special = flags & _UNWANTED or name.casefold().removeprefix("inbox/") in _USUAL_NAMES
        if is_special and not is_within(root, name):
            unwanted.append(name)
        if not flags & _NO_MAIL and (not root or is_within(name, root)):
            found.append(Folder(name, str(on_server), b"\\all" in flags))
    found = [one for one in found if not any(is_within(one.name, parent) for parent in unwanted)]
    if len(found) > MOST_FOLDERS:
        raise LegajoError("The mailbox has over {most} folders. Name one in its address.", most=MOST_FOLDERS)
    return found


def no_folder(name: str) -> LegajoError:
    return LegajoError("The mailbox has no folder called {name}. Nothing was erased.", name=name)


class Listing:
    def __init__(self, workspace: Workspace, connector: Connector, client: IMAPClient) -> None:
        self._workspace, self._connector, self._client = workspace, connector, client
        self.folders: dict[str, Folder] = {}
        self.unlisted = 0
        """The mails whose headers there was no time to read."""
        self.is_settled = False
        """Whether a last look found nothing changed, so that no mail was on its way between two folders."""

    def update(self, is_late: Callable[[], bool]) -> None:
        self.is_settled, self.unlisted = False, 0
        for _ in range(PASSES):
            self.is_settled = not self._look(is_late)
            if self.is_settled or self.unlisted:
                return

    def _look(self, is_late: Callable[[], bool]) -> bool:
        """Returns whether anything had changed."""
        root, skipped = parse(self._connector.place)[0].folder, self._connector.options.get("skip", ())
        self.folders = {one.name: one for one in wanted_folders(self._client, root, skipped)}
        if not self.folders:
            raise no_folder(root or "INBOX")
        own = {"connector": self._connector.id}
        with self._workspace.read() as db:
            known = {row.name: row for row in db.execute(select(mailbox_folders).filter_by(**own))}
        changed = False
        for name in known.keys() - self.folders.keys():
            with self._workspace.write() as db:
                self._drop(db, name, self._uids(db, name), spare=True)
                db.execute(delete(mailbox_folders).filter_by(**own, name=name))
        for name, folder in self.folders.items():
            before = known.get(name)
            try:
                reply = self._client.folder_status(folder.on_server, _STATUS)
                status = " ".join(str(reply.get(part)) for part in _STATUS)
                if not before or before.status != status or before.is_refused:
                    self._list(folder, before, status, is_late)
                    changed = True
            except imaplib.IMAP4.abort:
                raise
            except imaplib.IMAP4.error:
                with self._workspace.write() as db:
                    self._note(db, name, is_refused=True)
        return changed

    def _list(self, folder: Folder, before: Any, status: str, is_late: Callable[[], bool]) -> None:
        opened = self._client.select_folder(folder.on_server, readonly=True)
        validity, present = opened[b"UIDVALIDITY"], set(self._client.search("ALL"))
        is_renumbered = bool(before) and before.validity != validity
        with self._workspace.write() as db:
            known = self._uids(db, folder.name)
            gone = known if is_renumbered else known - present
            self._drop(db, folder.name, gone, spare=is_renumbered or not present)
            self._note(db, folder.name, validity=validity, status=None, is_refused=False)
        known -= gone
        new = sorted(present - known, reverse=True)
        # Mail that comes to a folder which is already listed goes ahead of any backlog, whatever its date.
        recent = max(known, default=0 if before and before.status and not is_renumbered else float("inf"))
        for done, some in enumerate(batches(new, HEADERS_AT_ONCE)):
            if done and is_late():
                self.unlisted += len(new) - done * HEADERS_AT_ONCE
                break
            self._add(folder, some, recent)
        else:
            with self._workspace.write() as db:
                self._note(db, folder.name, status=status)
        self._client.close_folder()

    def _add(self, folder: Folder, uids: Sequence[int], recent: float) -> None:
        parts = ["FLAGS", "INTERNALDATE", "RFC822.SIZE", f"BODY.PEEK[HEADER.FIELDS ({FIELDS})]"]
        parts += ["X-GM-LABELS"] * (folder.holds_all and self._client.has_capability("X-GM-EXT-1"))
        places, mails, now = [], {}, time.time()
        for uid, reply in self._client.fetch(uids, parts).items():
            marks = (*reply.get(b"FLAGS", ()), *reply.get(b"X-GM-LABELS", ()))
            if b"RFC822.SIZE" not in reply or (folder.holds_all and b"\\Draft" in marks):
                continue
            headers = read_headers(body_of(reply) or b"")
            arrived = min(reply[b"INTERNALDATE"].timestamp() if reply.get(b"INTERNALDATE") else now, now)
            sent_at, size = min(headers.sent_at or arrived, arrived), reply[b"RFC822.SIZE"]
            mail = {"connector": self._connector.id, "owner": self._connector.owner, "key": headers.key(size)}
            places.append(mail | {"folder": folder.name, "uid": uid, "size": size})
            rank = arrived if uid > recent else sent_at
            mails[mail["key"]] = mail | {"thread": headers.thread, "sent_at": sent_at, "rank": rank}
        if mails:
            with self._workspace.write() as db:
                found = {"connector": self._connector.id, "is_missing": False, "retry_at": 0}
                new = upsert(db, seen_mails).values(state="waiting")
                db.execute(
                    new.on_conflict_do_update(index_elements=["owner", "key"], set_=found), [*mails.values()]
                )
                insert_new(db, mail_places, places)

    def _uids(self, db: Connection, name: str) -> set[int]:
        return set(db.scalars(select(mail_places.c.uid).filter_by(connector=self._connector.id, folder=name)))

    def _drop(self, db: Connection, name: str, uids: Collection[int], spare: bool) -> None:
        here = delete(mail_places).filter_by(connector=self._connector.id, folder=name)
        for some in batches(sorted(uids)):
            keys = db.scalars(here.where(mail_places.c.uid.in_(some)).returning(mail_places.c.key)).all()
            these = update(seen_mails).where(seen_mails.c.key.in_(keys))
            changes = {"is_spared": spare, "connector": self._connector.id}
            db.execute(these.filter_by(owner=self._connector.owner), changes)

    def _note(self, db: Connection, name: str, **values: object) -> None:
        row = upsert(db, mailbox_folders).values(connector=self._connector.id, name=name, **values)
        db.execute(row.on_conflict_do_update(index_elements=["connector", "name"], set_=values))


def body_of(reply: dict[bytes, Any]) -> bytes | None:
    """Servers repeat the part that was asked for in their own spelling."""
    return next((value for name, value in reply.items() if name.startswith(b"BODY[")), None)
