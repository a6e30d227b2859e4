"""A mailbox's password or OAuth grant, kept as a secret that is bound to its URL."""

import json
import os
import re
import time
from dataclasses import asdict

from tools.errors import LegajoError
from tools.mailbox import oauth
from tools.mailbox.address import Address
from tools.mailbox.connection import Login
from tools.mailbox.oauth import Grant
from tools.storage.secrets import Secrets

Credential = str | Grant
"""A password, or a grant that has its refresh token."""
SPARE_SECONDS = 300


def variable_in(password: str | None) -> str | None:
    """The name in a password that is written as `${NAME}`."""
    found = re.fullmatch(r"\$\{(\w+)\}", password or "")
    return found[1] if found else None


def from_variable(name: str) -> str:
    if not (password := os.environ.get(name)):
        raise LegajoError("The variable {name} has no password. Set it wherever Legajo runs.", name=name)
    return password


def as_secret(credential: Credential) -> str:
    return json.dumps(credential if isinstance(credential, str) else asdict(credential))


class Credentials:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._tokens: dict[Grant, tuple[str, float]] = {}

    def keep(self, name: str, address: Address, credential: Credential) -> None:
        self._secrets.set(name, str(address), as_secret(credential))

    def login(self, name: str, address: Address) -> Login:
        """From the secret of that name. A refresh token that the provider replaces is saved at once."""
        if not (saved := self._secrets.get(name, str(address))):
            raise LegajoError("No password is saved for {mailbox}. Enter it again.", mailbox=address.account)
        value = json.loads(saved)
        credential = value if isinstance(value, str) else Grant(**value)
        login, kept = self.use(credential)
        if kept != credential:
            self.keep(name, address, kept)
        return login

    def use(self, credential: Credential) -> tuple[Login, Credential]:
        """What to log in with, and the credential to keep from now on."""
        if isinstance(credential, str):
            return Login(credential), credential
        token, expires = self._tokens.get(credential, ("", 0.0))
        if expires < time.time() + SPARE_SECONDS:
            self._tokens.pop(credential, None)
            token, expires, credential = oauth.refresh(credential)
            self._tokens[credential] = token, expires
        return Login(token, is_token=True), credential
