"""Adding one's own mailbox as a connector, signing in to it, and mapping its folders to matters."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import select, update

from legajo.operations import Operations
from tools.connectors.connector import Connector, secret_name
from tools.connectors.registry import ConnectorState, no_connector
from tools.errors import LegajoError
from tools.mailbox import oauth
from tools.mailbox.address import Address, parse
from tools.mailbox.credentials import Credential, as_secret, from_variable, variable_in
from tools.mailbox.listing import is_within, wanted_folders
from tools.mailbox.oauth import Grant, SignIn
from tools.storage import audit
from tools.storage.access import collection_meant, open_collection, require_place
from tools.storage.database import insert_new
from tools.storage.secrets import NowhereToKeep
from tools.storage.tables.connectors import connectors
from tools.storage.tables.mailboxes import mailbox_folders


class Mailboxes(Operations):
    def add(
        self,
        url: str,
        credential: Credential | None = None,
        *,
        collection: str | None = None,
        folders: Mapping[str, str] | None = None,
        skip: Sequence[str] = (),
        name: str | None = None,
        prune: bool = False,
    ) -> ConnectorState:
        """It is saved only if the sign-in works. `folders` has the collection of some folders.

        `credential` is a password, or what `finish_sign_in` returned. Without one, the URL has the password,
        which an administrator may write as `${NAME}` to have it read from that variable each time.
        """
        scope, (address, written) = self.scope, parse(url)
        whole = collection and self._collection(collection)
        homes = {folder: self._collection(home) for folder, home in (folders or {}).items()}
        if variable := None if credential else variable_in(written):
            scope.require_admin()
            written = from_variable(variable)
        else:
            self._require_somewhere_to_keep()
        credential, known = self._tried(address, credential or written)
        options: dict[str, Any] = {"folders": {_folder(one, known): home for one, home in homes.items()}}
        options["skip"] = [_folder(one, known) for one in skip]
        options["sign_in"] = "password" if isinstance(credential, str) else credential.provider
        options |= {"collection": whole or None, "variable": variable}
        with self.services.workspace.write() as db:
            for home in filter(None, [whole, *homes.values()]):
                open_collection(db, scope, home)
        usual = " ".join(filter(None, [address.user, address.folder]))
        added = self.services.connectors.add(
            scope,
            "imap",
            str(address),
            options,
            name=name,
            usual_name=usual,
            prune=prune,
            secret=None if variable else as_secret(credential),
        )
        with self.services.workspace.write() as db:
            insert_new(db, mailbox_folders, [{"connector": added.id, "name": one} for one in known])
        return self.services.connectors.state(scope, added.id)

    def begin_sign_in(self, url: str, application: Grant, port: int = oauth.UNUSED_PORT) -> SignIn:
        """Begin an OAuth sign-in. Google sends the browser to `port` on the user's own machine."""
        self._require_somewhere_to_keep()
        return oauth.begin(application, parse(url)[0].user, port)

    def finish_sign_in(self, started: SignIn, redirected: str = "") -> Grant:
        """Raises `NotYet` while the user has still to sign in. `redirected` is where Google sent them."""
        return oauth.finish(started, redirected)

    def sign_in_again(self, name: str, credential: Credential) -> ConnectorState:
        """Replace a mailbox's password or grant, if the new one works."""
        connector = self._own(name)
        address = parse(connector.place)[0]
        credential, _ = self._tried(address, credential)
        self.services.mailboxes.credentials.keep(secret_name(connector.id), address, credential)
        way = "password" if isinstance(credential, str) else credential.provider
        return self._changed(connector, sign_in=way, variable=None)

    def folders(self, name: str) -> dict[str, str | None]:
        """The folders that are read, each with the collection that it is mapped to."""
        connector = self._own(name)
        with self.services.workspace.read() as db:
            found = db.scalars(select(mailbox_folders.c.name).filter_by(connector=connector.id)).all()
        homes = connector.options["folders"]
        return {folder: homes.get(folder) for folder in sorted({*found, *homes}, key=str.casefold)}

    def map_folder(self, name: str, folder: str, collection: str | None) -> ConnectorState:
        """The next sync files the folder's private mail there. None ends the mapping, and moves nothing."""
        connector = self._own(name)
        folder = _folder(folder, self.folders(name))
        homes = {one: home for one, home in connector.options["folders"].items() if one != folder}
        if collection:
            homes[folder], scope = self._collection(collection), self.scope
            with self.services.workspace.write() as db:
                open_collection(db, scope, homes[folder])
        return self._changed(connector, folders=homes)

    def _changed(self, connector: Connector, **options: object) -> ConnectorState:
        with self.services.workspace.write() as db:
            changes = {"options": {**connector.options, **options}, "due_at": 0}
            db.execute(update(connectors).filter_by(id=connector.id), changes)
            audit.record(db, self.user, "change mailbox", connector.id)
        return self.services.connectors.state(self.scope, connector.id)

    def _own(self, name: str) -> Connector:
        connector = self.services.connectors.named(self.scope, name)
        if connector.kind != "imap" or connector.owner != self.user:
            raise no_connector(name)
        return connector

    def _collection(self, typed: str) -> str:
        scope = self.scope
        require_place(scope, collection := collection_meant(typed, scope.readable))
        return collection

    def _require_somewhere_to_keep(self) -> None:
        if not self.services.secrets.place():
            raise NowhereToKeep

    def _tried(self, address: Address, credential: Credential | None) -> tuple[Credential, list[str]]:
        """Log in. Returns the credential to keep, and the names of the folders."""
        if not credential:
            raise LegajoError("Give the mailbox's password, or sign in with Microsoft or Google.")
        kind = self.services.mailboxes
        login, credential = kind.credentials.use(credential)
        with kind.open(self.scope, address, login) as client:
            names = [folder.name for folder in wanted_folders(client, address.folder)]
        _folder(address.folder or "INBOX", names)
        return credential, names


def _folder(typed: str, known: Collection[str]) -> str:
    """The folder, or the parent of folders, as the server spells it."""
    typed = typed.strip().strip("/")
    if typed in known:
        return typed
    if found := next((name for name in known if typed and is_within(name, typed)), None):
        return "/".join(found.split("/")[: typed.count("/") + 1])
    raise LegajoError("The mailbox has no folder called {name}.", name=typed)
