"""A database's password and secret options, which are kept apart from its URL and bound to it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, select, update

from tools.errors import Busy, LegajoError
from tools.sql.addresses import Credentials, endpoint, secrets_not_in, split_secrets
from tools.sql.catalog import Database
from tools.sql.failures import PasswordLocked
from tools.storage.secrets import SHORTEST_SECRET_KEY, Locked, NowhereToKeep, Secrets
from tools.storage.tables.databases import databases
from tools.storage.workspace import Workspace


class PasswordNotKept(LegajoError):
    def __init__(self) -> None:
        super().__init__(
            "The password cannot be saved, as this machine has no unlocked keyring. Start Legajo with a"
            " random phrase of {shortest_secret_key} characters or more in LEGAJO_SECRET_KEY, and it is"
            " saved encrypted.",
            cli="The password cannot be saved, as this machine has no unlocked keyring. Set"
            " LEGAJO_SECRET_KEY to a random phrase of {shortest_secret_key} characters or more wherever"
            " Legajo runs. Or write ${{NAME}} as the password, and set that variable.",
            shortest_secret_key=SHORTEST_SECRET_KEY,
        )


def in_clear(database: Database) -> bool:
    """Whether the stored URL still holds its secrets, as release 0.2.0 stored them."""
    return bool(split_secrets(database.url)[1])


class Passwords:
    def __init__(self, workspace: Workspace, secrets: Secrets) -> None:
        self._workspace, self._secrets = workspace, secrets
        # URLs whose secrets could not be moved. They are not retried, as a locked keyring may prompt its
        # owner at every attempt.
        self._refused: set[str] = set()

    def can_be_kept(self) -> bool:
        return self._secrets.place() is not None

    def saved(self, name: str, address: str) -> Credentials:
        if split_secrets(address)[1]:
            return {}
        try:
            saved = self._secrets.get(_secret(name), endpoint(address))
        except Locked:
            raise PasswordLocked(name) from None
        return secrets_not_in(address, json.loads(saved or "{}"))

    @contextmanager
    def writing(self, name: str, address: str, secrets: Credentials) -> Iterator[Connection]:
        """A transaction that leaves the database with just these secrets, and erases any in clear."""
        value = json.dumps(secrets) if secrets else None
        try:
            with self._secrets.writing(_secret(name), endpoint(address), value) as db:
                before = db.scalar(select(databases.c.url).filter_by(name=name))
                yield db
        except NowhereToKeep:
            raise PasswordNotKept from None
        if before and split_secrets(before)[1]:
            self._workspace.flush_log()

    def move_out_of_addresses(self, connected: Sequence[Database]) -> None:
        """Move the secrets that release 0.2.0 left in URLs to the secret store.

        A URL whose secrets cannot be moved yet keeps working as it is.
        """
        for database in connected:
            if database.url not in self._refused and in_clear(database):
                try:
                    with suppress(Busy):
                        self._move(database)
                except PasswordNotKept:
                    self._refused.add(database.url)

    def _move(self, database: Database) -> None:
        if not self._secrets.reach_every_machine():
            raise PasswordNotKept
        address, secrets = split_secrets(database.url)
        change = update(databases).filter_by(name=database.name, url=database.url).values(url=address)
        with self.writing(database.name, address, secrets) as db:
            if not db.execute(change).rowcount:
                raise Busy("{name} was changed by someone else meanwhile.", name=database.name)


def _secret(name: str) -> str:
    return f"database {name}"
