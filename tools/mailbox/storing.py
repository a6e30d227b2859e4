"""Storing downloaded mail where it belongs. A mail and the note that it is stored share one commit."""

import datetime as dt
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select, update
from sqlalchemy.exc import DBAPIError

from tools.connectors.connector import Outcome, Run
from tools.errors import LegajoError
from tools.filing.placing import Placer
from tools.filing.writing import ORIGIN, write_mail
from tools.library.batch import IncomingFile
from tools.library.importing import Import
from tools.library.library import Library
from tools.library.mail import already_held, sent
from tools.library.report import Failure
from tools.library.versions import content_digest
from tools.mailbox.fetching import LARGEST_MEGABYTES, Waiting
from tools.mailbox.headers import Headers, read_headers
from tools.messages import Text
from tools.stopping import Stopped
from tools.storage.access import resolve_scope
from tools.storage.preferences import Region
from tools.storage.revision import next_revision
from tools.storage.tables.connectors import connectors
from tools.storage.tables.mailboxes import seen_mails, stored_mails
from tools.storage.workspace import Workspace
from tools.text.digest import digest

RETRY_SECONDS = 3600
_NOT_IN_A_NAME = re.compile(r"[^\w ,()-]+")


@dataclass
class _Read:
    mail: Waiting
    headers: Headers
    incoming: IncomingFile


class Storer:
    def __init__(self, workspace: Workspace, library: Library, run: Run, outcome: Outcome) -> None:
        self._workspace, self._run, self._outcome = workspace, run, outcome
        self._library, self._owner = library, run.connector.owner

    def store(
        self, batch: Sequence[Waiting], bodies: Mapping[str, bytes | None], is_late: Callable[[], bool]
    ) -> None:
        """Stores as many as there is time to read, and at least one."""
        with self._library.importing(self._run.scope, embeds=False) as importing:
            read = list(self._read_all(importing, batch, bodies, is_late))
        region = self._workspace.region
        with self._workspace.write() as db:
            # It takes the workspace's lock, so that access and filing are as they stand at the commit.
            next_revision(db)
            options = db.scalar(select(connectors.c.options).filter_by(id=self._run.connector.id))
            if options is None:
                raise Stopped
            placer = Placer(db, resolve_scope(db, self._owner), options)
            for one in read:
                try:
                    with db.begin_nested():
                        self._write(db, placer, one, region)
                except (LegajoError, DBAPIError, UnicodeError):
                    unstored = Text("{name} could not be stored.", name=one.incoming.name)
                    self._fail(db, one.mail, unstored, retry=True)

    def give_up(self, mail: Waiting) -> None:
        refused = Text(
            "The server did not hand over mail {uid} of {folder}. It will be asked again.",
            uid=mail.uid,
            folder=mail.folder,
        )
        with self._workspace.write() as db:
            self._fail(db, mail, refused, retry=True)

    def _read_all(
        self,
        importing: Import,
        batch: Sequence[Waiting],
        bodies: Mapping[str, bytes | None],
        is_late: Callable[[], bool],
    ) -> Iterator[_Read]:
        for mail in batch:
            if data := bodies[mail.key]:
                try:
                    yield self._read(importing, mail, data)
                except LegajoError as error:
                    with self._workspace.write() as db:
                        self._fail(db, mail, error.text, retry=False)
            else:
                self.give_up(mail)
            if is_late():
                return

    def _read(self, importing: Import, mail: Waiting, data: bytes) -> _Read:
        headers = read_headers(data)
        day = dt.date(1970, 1, 1) + dt.timedelta(seconds=max(mail.sent_at, 0))
        subject = _NOT_IN_A_NAME.sub(" ", headers.letter.subject)[:60].split()
        name = " ".join([str(day), *subject]) + ".eml"
        if mail.is_too_large:
            raise LegajoError(
                "{name} is over {megabytes} MB. Save its attachments, and add them as files.",
                name=name,
                megabytes=LARGEST_MEGABYTES,
            )
        origin = f"{ORIGIN}{digest(f'{self._owner} {mail.key}')}/{name}"
        return _Read(mail, headers, importing.parsed("", origin, data))

    def _write(self, db: Connection, placer: Placer, one: _Read, region: Region) -> None:
        own, incoming = {"owner": self._owner, "key": one.mail.key}, one.incoming
        if db.scalar(select(seen_mails.c.state).filter_by(**own)) == "stored":
            return
        thread, *attachments = incoming.materials
        incoming.collection = placer.place(one.mail.key, one.mail.folders, one.headers, thread)
        if attachments and already_held(db, incoming.collection, thread.messages, None):
            # Its attachments came with the first copy, and one that is not there now was removed.
            incoming.materials = [thread]
        source = write_mail(db, placer.scope, region, incoming)
        described = {"mail": sent(thread.messages)[0].id, "people": one.headers.people}
        described |= {"attachments": [*map(content_digest, attachments)], "origin": incoming.origin}
        db.execute(delete(stored_mails).filter_by(**own))
        db.execute(insert(stored_mails), {**own, **described, "source": source})
        done = {"state": "stored", "failure": None, "collection": incoming.collection}
        db.execute(update(seen_mails).filter_by(**own), done)
        self._outcome.added += 1

    def _fail(self, db: Connection, mail: Waiting, reason: Text, retry: bool) -> None:
        noted = {"failure": reason.stored(), "retry_at": time.time() + RETRY_SECONDS if retry else None}
        own = update(seen_mails).filter_by(owner=self._owner, key=mail.key)
        db.execute(own.where(seen_mails.c.state != "stored"), {"state": "failed", **noted})
        self._outcome.failed.append(Failure(mail.folder, reason))
