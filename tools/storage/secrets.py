"""Keys and passwords, each kept for the one endpoint that it was entered for.

A secret goes in the system's keyring. It is instead encrypted under LEGAJO_SECRET_KEY and kept in the
workspace if there is no keyring, and by preference if several machines may share the workspace. Callers look
in the environment first: it always wins.
"""

import base64
import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING, Literal

from sqlalchemy import Connection, delete, select

from tools.errors import LegajoError
from tools.remedies import for_admins
from tools.storage.database import upsert
from tools.storage.tables.workspace import preferences
from tools.storage.workspace import Workspace

if TYPE_CHECKING:
    from cryptography.fernet import Fernet
    from keyring.backend import KeyringBackend


SERVICE = "legajo"
SHORTEST_SECRET_KEY = 16

Place = Literal["keyring", "workspace"]


class NowhereToKeep(LegajoError):
    def __init__(self) -> None:
        super().__init__(
            "The secret was not saved: this machine has no unlocked keyring.",
            remedy=for_admins(
                "Set LEGAJO_SECRET_KEY to a random phrase of {shortest_secret_key} characters or more"
                " wherever Legajo runs, and try again.",
                shortest_secret_key=SHORTEST_SECRET_KEY,
            ),
        )


class Locked(LegajoError):
    def __init__(self, name: str) -> None:
        super().__init__(
            "The saved secret for {name} cannot be read.",
            remedy=for_admins(
                "Unlock the keyring or set the LEGAJO_SECRET_KEY that it was saved under, or enter it again."
            ),
            name=name,
        )


class Secrets:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        given = workspace.settings.secret_key
        self._is_shared = workspace.settings.database_url is not None
        self._secret_key = given.get_secret_value() if given else ""
        # Opened secrets by id, as opening needs the keyring or a slow hash. Each save has a new id, so none
        # goes stale.
        self._opened: dict[str, dict[str, str]] = {}

    def place(self) -> Place | None:
        """Where a secret would be kept, if anywhere."""
        if self._is_shared and self._can_encrypt:
            return "workspace"
        return "keyring" if _keyring() else "workspace" if self._can_encrypt else None

    def reach_every_machine(self) -> bool:
        """Whether every machine that uses the workspace could read a secret that is saved now."""
        return self._can_encrypt if self._is_shared else self.place() is not None

    def get(self, name: str, endpoint: str) -> str | None:
        record = self._record(name)
        if not record or record["endpoint"] != endpoint:
            return None
        if record["id"] not in self._opened:
            self._opened[record["id"]] = self._open(name, record)
        secret = self._opened[record["id"]]
        # The copy of the endpoint inside the secret counts, since the row could have been edited.
        return secret["value"] if secret["endpoint"] == endpoint else None

    def set(self, name: str, endpoint: str, value: str) -> Place:
        """Replaces any secret of that name."""
        record = self._seal(name, endpoint, value)
        with self._replacing(name, record):
            return "workspace" if "encrypted" in record else "keyring"

    def forget(self, name: str, *, unless_for: str | None = None) -> None:
        record = self._record(name)
        if record and record["endpoint"] != unless_for:
            with self._replacing(name, None):
                pass

    def writing(self, name: str, endpoint: str, value: str | None) -> AbstractContextManager[Connection]:
        """A transaction that also sets the secret, or with None forgets it. If it fails, neither is done."""
        return self._replacing(name, None if value is None else self._seal(name, endpoint, value))

    def _seal(self, name: str, endpoint: str, value: str) -> dict[str, str]:
        secret = json.dumps({"endpoint": endpoint, "value": value})
        record = {"endpoint": endpoint, "id": uuid.uuid4().hex}
        if not (self.place() == "keyring" and _put_in_keyring(_account(name, record), secret)):
            if not self._can_encrypt:
                raise NowhereToKeep
            record["salt"] = os.urandom(16).hex()
            record["encrypted"] = self._cipher(record["salt"]).encrypt(secret.encode()).decode()
        return record

    @contextmanager
    def _replacing(self, name: str, record: dict[str, str] | None) -> Iterator[Connection]:
        unused = record
        try:
            with self._workspace.write() as db:
                old = delete(preferences).filter_by(section=_row(name)).returning(preferences.c["values"])
                earlier = db.scalar(old)
                if record:
                    new = upsert(db, preferences).values(section=_row(name), values=record)
                    db.execute(new.on_conflict_do_update(index_elements=["section"], set_={"values": record}))
                yield db
            unused = earlier
        finally:
            _remove_from_keyring(name, unused)

    @property
    def _can_encrypt(self) -> bool:
        return len(self._secret_key) >= SHORTEST_SECRET_KEY

    def _record(self, name: str) -> dict[str, str] | None:
        with self._workspace.read() as db:
            record = db.scalar(select(preferences.c["values"]).where(preferences.c.section == _row(name)))
        return dict(record) if record else None

    def _open(self, name: str, record: dict[str, str]) -> dict[str, str]:
        from cryptography.fernet import InvalidToken

        secret = None
        if "encrypted" in record:
            with suppress(InvalidToken):
                secret = self._cipher(record["salt"]).decrypt(record["encrypted"]).decode()
        elif keyring := _keyring():
            with suppress(Exception):
                secret = keyring.get_password(SERVICE, _account(name, record))
        if secret is None:
            raise Locked(name)
        return dict(json.loads(secret))

    def _cipher(self, salt: str) -> "Fernet":
        from cryptography.fernet import Fernet

        key = hashlib.scrypt(self._secret_key.encode(), salt=salt.encode(), n=2**14, r=8, p=5, dklen=32)
        return Fernet(base64.urlsafe_b64encode(key))


def _row(name: str) -> str:
    return f"secret:{name}"


def _account(name: str, record: dict[str, str]) -> str:
    """A secret's account name in the keyring. The id keeps workspaces that share a keyring apart."""
    return f"{name} {record['id']}"


def _keyring() -> "KeyringBackend | None":
    import keyring

    chosen = keyring.get_keyring()
    # The library ranks below 1 the stand-ins that fail, keep nothing or write plain text.
    return next((one for one in getattr(chosen, "backends", [chosen]) if one.priority >= 1), None)


def _put_in_keyring(account: str, secret: str) -> bool:
    if keyring := _keyring():
        # A locked keyring raises whatever its platform does: D-Bus and Windows errors are not wrapped.
        with suppress(Exception):
            keyring.set_password(SERVICE, account, secret)
            return keyring.get_password(SERVICE, account) == secret
    return False


def _remove_from_keyring(name: str, record: dict[str, str] | None) -> None:
    if record and "encrypted" not in record and (keyring := _keyring()):
        with suppress(Exception):
            keyring.delete_password(SERVICE, _account(name, record))
