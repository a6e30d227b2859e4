"""Users, and the two ways in which one proves who they are: an API token, or an OpenID Connect sign-in."""

import datetime as dt
import hashlib
import re
import secrets
import time
import unicodedata
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from sqlalchemy import Connection, insert, select, update

from tools.errors import LegajoError, NotAllowed, NotFound
from tools.remedies import LIST_USERS
from tools.scope import LOCAL_USER
from tools.storage import audit
from tools.storage.tables.access import tokens, users

NAME = re.compile(r"[a-z0-9][a-z0-9._@+-]{0,99}")
EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


class User(BaseModel):
    name: str
    full_name: str | None = None
    email: str | None = None
    identity: str | None = None
    """Who they are to the sign-in provider, as `issuer#subject`. Their first sign-in sets it."""
    admin: bool = False
    disabled: bool = False


class Token(BaseModel):
    id: str
    user: str
    label: str
    created: dt.datetime
    expires: dt.datetime | None


class UnknownSignIn(NotAllowed):
    """The provider knows this person, but no user of the workspace has their sign-in."""

    def __init__(self, identity: str, email: str | None, verified: bool) -> None:
        super().__init__(
            "No user here has your sign-in. Ask an administrator to add it: {identity}", identity=identity
        )
        self.identity, self.email, self.verified = identity, email, verified


def any_users(db: Connection) -> bool:
    """Whether there are users. Disabled ones count, or disabling the last would open the workspace to all."""
    return db.scalar(select(users.c.name).limit(1)) is not None


def find_user(db: Connection, name: str) -> User:
    row = db.execute(select(users).where(users.c.name == name.strip().lower())).first()
    if row is None:
        raise NotFound("There is no user called {name}.", remedy=LIST_USERS, name=name)
    return User.model_validate(row._mapping)


def checked(db: Connection, user: User) -> User:
    """The user as they are stored: in lower case, and sharing no email or sign-in with another."""
    name, email = user.name.strip().lower(), _as_seen(user.email).lower() or None
    if name == LOCAL_USER:
        raise LegajoError(
            'The name "{name}" is reserved. Choose another.',
            cli="{name} is the name of whoever runs the commands. Choose another.",
            name=name,
        )
    if not NAME.fullmatch(name):
        raise LegajoError(
            '"{name}" cannot be a login. Use up to 100 of a-z, 0-9 and . _ @ + -.', name=user.name
        )
    if email and not EMAIL.fullmatch(email):
        raise LegajoError(
            '"{email}" is not an email address. Write it as name@firm.example.', email=user.email
        )
    identity = _as_seen(user.identity) or None
    for column, value in ((users.c.email, email), (users.c.identity, identity)):
        if value and (other := db.scalar(select(users.c.name).where(column == value, users.c.name != name))):
            raise LegajoError(
                "{value} already belongs to {other}. Take it from them first.", value=value, other=other
            )
    tidied = {"name": name, "email": email, "identity": identity, "full_name": user.full_name or None}
    return user.model_copy(update=tidied)


def issue_token(db: Connection, user: str, label: str, days: float | None) -> tuple[Token, str]:
    """A new token and its secret. Only a digest is stored; the secret is random, so needs no slow hash."""
    secret, now = f"lgj_{secrets.token_urlsafe(32)}", time.time()
    expires = None if days is None else now + days * 86_400
    row = {"id": secrets.token_hex(4), "user": user, "label": label, "created": now, "expires": expires}
    db.execute(insert(tokens), row | {"digest": digest(secret)})
    return Token.model_validate(row), secret


def live_token(db: Connection, secret: str) -> Token:
    live = tokens.c.expires.is_(None) | (tokens.c.expires > time.time())
    held = select(tokens).join(users).where(tokens.c.digest == digest(secret))
    if row := db.execute(held.where(live, ~users.c.disabled)).first():
        return Token.model_validate(row._mapping)
    raise NotAllowed("This token is unknown, expired or revoked, or its user is disabled. Ask for a new one.")


def signed_in(db: Connection, claims: Mapping[str, Any]) -> str:
    """The user behind the claims of a verified ID token.

    An email address links a sign-in to a user only the first time, and only if the provider vouches for it:
    addresses are reassigned, and some providers let people type their own.
    """
    if not (claims.get("iss") and claims.get("sub")):
        raise NotAllowed("The sign-in does not say who you are. Sign out, and sign in again.")
    identity = f"{claims['iss']}#{claims['sub']}"
    email, verified = str(claims.get("email") or "").lower() or None, _vouches_for_email(claims)
    if email and verified and not _known_as(db, identity):
        invited = (users.c.email == email) & users.c.identity.is_(None)
        if name := db.scalar(update(users).where(invited).values(identity=identity).returning(users.c.name)):
            audit.record(db, name, "first sign-in", name)
    if name := _known_as(db, identity):
        return name
    raise UnknownSignIn(identity, email, verified)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()


def _vouches_for_email(claims: Mapping[str, Any]) -> bool:
    """Whether the provider has verified the email address.

    Microsoft Entra ID says so in `xms_edov`. Its docs warn against trusting `preferred_username`.
    """
    return claims.get("email_verified", claims.get("xms_edov")) in (True, "true", "1")


def _known_as(db: Connection, identity: str) -> str | None:
    name: str | None = db.scalar(select(users.c.name).where(users.c.identity == identity))
    return name


def _as_seen(pasted: str | None) -> str:
    """Strip the invisible characters that mail and chat programs put into long addresses."""
    return "".join(letter for letter in pasted or "" if unicodedata.category(letter) != "Cf").strip()
