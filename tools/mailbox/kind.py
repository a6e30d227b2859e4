"""The kind of connector that keeps in step with a mailbox. It only ever reads it."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from imapclient import IMAPClient
from sqlalchemy import Connection, func, select

from tools.connectors.connector import Connector, Holdings, Outcome, Run, secret_name
from tools.filing import folders
from tools.library.report import Failure
from tools.mailbox import fetching, vanished
from tools.mailbox.address import Address, parse
from tools.mailbox.connection import Login, Unreachable, connect
from tools.mailbox.credentials import Credentials, from_variable
from tools.mailbox.listing import Listing
from tools.mailbox.rows import IS_ON_A_SERVER, same_mail
from tools.messages import Text, restored
from tools.scope import Scope, private_collection
from tools.stopping import Stopped
from tools.storage.secrets import Secrets
from tools.storage.tables.mailboxes import (
    filing_rules,
    mail_places,
    mailbox_folders,
    seen_mails,
    stored_mails,
)
from tools.storage.tables.sources import sources
from tools.storage.workspace import Workspace
from tools.web.settings import WebSettings

if TYPE_CHECKING:
    from tools.library.library import Library

LOOK_AGAIN_SECONDS = 10.0
PAUSE_SECONDS = 1.0
MOST_DROPS = 3
"""How often the connection may be lost over the same work."""


class Mailboxes:
    def __init__(self, workspace: Workspace, secrets: Secrets, library: Callable[[], "Library"]) -> None:
        self.workspace, self.library = workspace, library
        self.credentials = Credentials(secrets)

    def open(self, scope: Scope, address: Address, login: Login) -> AbstractContextManager[IMAPClient]:
        """A member reaches a private host only if an administrator has allowed it, as on the web."""
        allowed = self.workspace.preferences.get(WebSettings).allowed_hosts
        is_allowed = scope.admin or address.host in allowed or f"{address.host}:{address.port}" in allowed
        return connect(address, login, public_only=not is_allowed)

    def login(self, connector: Connector, address: Address) -> Login:
        if variable := connector.options.get("variable"):
            return Login(from_variable(variable))
        return self.credentials.login(secret_name(connector.id), address)

    def sync(self, run: Run) -> Outcome:
        return _Sync(self, run).to_the_end()

    def holdings(self, db: Connection, connector: Connector) -> Holdings:
        own = seen_mails.c.connector == connector.id
        here = select(func.count(mail_places.c.key.distinct())).filter_by(connector=connector.id)
        present = db.execute(here.join(stored_mails, same_mail(stored_mails, mail_places))).scalar_one()
        missing = len(db.execute(vanished.MISSING.where(own)).all())
        failed = [
            Failure(name, Text("The folder {name} could not be opened.", name=name))
            for name in _refused(db, connector)
        ]
        unread = select(seen_mails.c.failure).filter_by(owner=connector.owner, state="failed")
        reasons = db.scalars(unread.where(own, IS_ON_A_SERVER))
        failed += [Failure(connector.place, restored(reason)) for reason in reasons]
        return Holdings(present + missing, missing, failed)

    def collections(self, db: Connection, connector: Connector) -> set[str]:
        owner, options = connector.owner, connector.options
        ruled = select(filing_rules.c.collection).filter_by(owner=owner)
        filled = select(sources.c.collection).join(stored_mails).where(stored_mails.c.owner == owner)
        found = {*options.get("folders", {}).values(), *db.scalars(ruled), *db.scalars(filled.distinct())}
        return {options.get("collection") or private_collection(owner), *found}


class _Sync:
    def __init__(self, kind: Mailboxes, run: Run) -> None:
        self._kind, self._run, self._workspace = kind, run, kind.workspace
        self._outcome, self._began = Outcome(), time.monotonic()
        self._drops: Counter[str] = Counter()
        self._work = ""
        """The keys of the mails that are being downloaded."""

    def to_the_end(self) -> Outcome:
        run, connector = self._run, self._run.connector
        listing = self._fetch_all()
        with self._workspace.read() as db:
            self._outcome.waiting = fetching.count_waiting(db, connector) + listing.unlisted
            misplaced, refused = folders.misplaced(db, run.scope, connector.id), _refused(db, connector)
            has_leftovers = bool(folders.leftovers(db, run.scope.user))
        if misplaced or has_leftovers:
            from tools.filing.moving import Mover

            with self._kind.library().importing(run.scope, embeds=False) as importing:
                mover = Mover(self._workspace, importing, run.scope, run.erase)
                self._outcome.updated += mover.follow_folders(misplaced, self._is_late)
        if listing.is_settled:
            with self._workspace.write() as db:
                self._outcome.missing = vanished.mark(db, connector)
            # What is missing may be in a folder that could not be opened.
            if connector.prune and not refused:
                self._outcome.erased = vanished.prune(self._workspace, run)
        return self._outcome

    def _fetch_all(self) -> Listing:
        connector, address = self._run.connector, parse(self._run.connector.place)[0]
        while True:
            listing, login = None, self._kind.login(connector, address)
            try:
                with self._kind.open(self._run.scope, address, login) as client:
                    listing = Listing(self._workspace, connector, client)
                    self._fetch(client, listing)
                    return listing
            except Unreachable:
                work = self._work if listing else ""
                self._drops[work] += 1
                if not (listing or self._drops.total() > 1) or self._drops[""] > MOST_DROPS:
                    raise
                if self._run.stop.wait((self._drops[work] - 1) * PAUSE_SECONDS):
                    raise Stopped from None

    def _fetch(self, client: IMAPClient, listing: Listing) -> None:
        look_at, storer, self._work = 0.0, None, ""

        def is_time_to_look() -> bool:
            return self._is_late() or time.monotonic() > look_at

        while True:
            if is_time_to_look():
                listing.update(self._is_late)
                look_at = time.monotonic() + LOOK_AGAIN_SECONDS
            with self._workspace.read() as db:
                batch = fetching.next_batch(db, self._run.connector)
            if not batch:
                return
            if storer is None:
                from tools.mailbox.storing import Storer

                storer = Storer(self._workspace, self._kind.library(), self._run, self._outcome)
            # After a drop the first mail goes alone, in case it is what breaks the connection.
            self._work = batch[0].key
            if self._drops[self._work] >= MOST_DROPS:
                storer.give_up(batch[0])
            else:
                batch = batch[:1] if self._drops[self._work] else batch
                bodies = fetching.download(client, listing.folders, batch)
                self._drops[""] = 0
                storer.store(batch, bodies, is_time_to_look)
            self._work = ""
            if progress := self._run.progress:
                done = self._outcome.added + len(self._outcome.failed)
                with self._workspace.read() as db:
                    progress("reading", done, done + fetching.count_waiting(db, self._run.connector))
            if self._is_late():
                return

    def _is_late(self) -> bool:
        if self._run.stop.is_set():
            raise Stopped
        return self._run.seconds is not None and time.monotonic() > self._began + self._run.seconds


def _refused(db: Connection, connector: Connector) -> list[str]:
    return list(db.scalars(select(mailbox_folders.c.name).filter_by(connector=connector.id, is_refused=True)))
