"""The sessions of signed-in browsers. A cookie holds a random secret, valid only while it has a row here."""

import secrets
import time

from sqlalchemy import Connection, bindparam, delete, insert, select

from tools.storage.accounts import Token, digest
from tools.storage.tables.access import sessions, users

TOKEN_SECONDS = 30 * 86_400
PROVIDER_SECONDS = 12 * 3600
"""A sign-in provider does not say when it closes an account, so it is asked again each working day."""

# Every open tab runs this each second, and building a statement takes longer than running it.
_HOLDER = (
    select(users.c.name)
    .join(sessions)
    .where(sessions.c.digest == bindparam("digest"), sessions.c.expires > bindparam("now"), ~users.c.disabled)
)


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def begin_with_token(db: Connection, secret: str, token: Token) -> None:
    """Begin a session that never outlasts the token. Revoking the token deletes it."""
    expires = time.time() + TOKEN_SECONDS
    if token.expires:
        expires = min(expires, token.expires.timestamp())
    _begin(db, secret, user=token.user, token=token.id, expires=expires)


def begin_with_provider(db: Connection, secret: str, user: str, id_token: str) -> None:
    _begin(db, secret, user=user, id_token=id_token, expires=time.time() + PROVIDER_SECONDS)


def holder(db: Connection, secret: str) -> str | None:
    """The name of the user whose live session this is."""
    name: str | None = db.scalar(_HOLDER, {"digest": digest(secret), "now": time.time()})
    return name


def end(db: Connection, secret: str) -> str | None:
    """End a session. Returns its ID token, if it came from the sign-in provider."""
    ended = delete(sessions).where(sessions.c.digest == digest(secret))
    id_token: str | None = db.scalar(ended.returning(sessions.c.id_token))
    return id_token


def end_all(db: Connection, user: str) -> None:
    db.execute(delete(sessions).where(sessions.c.user == user))


def end_those_from_provider(db: Connection, user: str) -> None:
    db.execute(delete(sessions).where(sessions.c.user == user, sessions.c.token.is_(None)))


def _begin(db: Connection, secret: str, **row: object) -> None:
    db.execute(delete(sessions).where(sessions.c.expires <= time.time()))
    db.execute(insert(sessions), {"digest": digest(secret), **row})
