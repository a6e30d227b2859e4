"""What a user may read and edit, and which collection a typed name means."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from sqlalchemy import Connection, bindparam, select

from tools.errors import LegajoError, NotAllowed, NotFound
from tools.language.words import fold
from tools.messages import Text, joined
from tools.remedies import LIST_COLLECTIONS
from tools.scope import (
    DEFAULT_COLLECTION,
    DEFAULT_SHOWN_AS,
    LOCAL_USER,
    Scope,
    collection_title,
    private_collection,
)
from tools.storage.database import upsert
from tools.storage.tables.access import collections, grants, users

LONGEST_NAME = 255

# Every call runs these, and building a statement takes longer than running it.
_ACCOUNT = select(users).where(users.c.name == bindparam("user"))
_GRANTS = select(grants).where(grants.c.user == bindparam("user"))
_COLLECTIONS = select(collections.c.name)


def resolve_scope(db: Connection, user: str) -> Scope:
    """What a user may read and edit. The local user can open the workspace's files, so administers it."""
    own = {private_collection(user)}
    account = db.execute(_ACCOUNT, {"user": user}).first()
    if user != LOCAL_USER and (account is None or account.disabled):
        raise NotAllowed("{user} has no access to this workspace. Ask an administrator for it.", user=user)
    admin = account is None or account.admin
    if admin:
        shared = {name for name in db.scalars(_COLLECTIONS) if not name.startswith("~")}
        readable = editable = shared | {DEFAULT_COLLECTION}
    else:
        granted = db.execute(_GRANTS, {"user": user}).all()
        readable = {grant.collection for grant in granted}
        editable = {grant.collection for grant in granted if grant.editor}
    return Scope(
        user,
        frozenset(readable | own),
        frozenset(editable | own),
        admin,
        full_name=account.full_name if account else None,
        email=account.email if account else None,
    )


def collection_meant(typed: str, known: Collection[str]) -> str:
    """The known collection that `typed` names, whatever its case, accents and spacing; or else a new name.

    Pass only the collections that the user reads, so that the answer reveals no other.
    """
    for spelling in (typed, typed.strip()):
        if spelling in known:
            return spelling
    alike = namesakes(typed, known)
    if len(alike) > 1:
        # Earlier releases let such names stand apart, and each may have its own readers.
        quoted = (Text('"{name}"', name=collection_title(name)) for name in alike)
        raise LegajoError(
            'The collection "{typed}" could be {listed}. Write the one you mean exactly.',
            typed=typed,
            listed=joined(Text(" or "), quoted),
        )
    if alike:
        return alike[0]
    return DEFAULT_COLLECTION if _plain(typed) == DEFAULT_COLLECTION else typed.strip()


def no_collection(name: str) -> NotFound:
    return NotFound(
        "You have no collection called {name}.", remedy=LIST_COLLECTIONS, name=collection_title(name)
    )


def namesakes(name: str, known: Iterable[str]) -> list[str]:
    plain = _plain(name)
    return sorted(other for other in known if _plain(other) == plain)


def require_place(scope: Scope, name: str) -> None:
    """Check that the user may put things in a collection. An administrator makes one by naming it."""
    if not name.strip():
        raise LegajoError("A collection needs a name.")
    if not name.isprintable() or len(name) > LONGEST_NAME:
        raise LegajoError(
            "A collection's name is up to {longest_name} printable characters. Choose another.",
            longest_name=LONGEST_NAME,
        )
    if not scope.admin or name.startswith("~"):
        scope.require_editor(name)


def open_collection(db: Connection, scope: Scope, name: str) -> None:
    """Check that the user may put things in a collection, and make it if it is new."""
    require_place(scope, name)
    # Callers resolve what was typed, but someone else may have made its namesake since.
    meant = collection_meant(
        name, {*db.scalars(_COLLECTIONS), DEFAULT_COLLECTION, private_collection(scope.user)}
    )
    if meant != name:
        raise LegajoError(
            'There is already a collection called "{name}". Use that name.', name=collection_title(meant)
        )
    db.execute(upsert(db, collections).values(name=name).on_conflict_do_nothing())


@lru_cache(maxsize=20_000)
def _plain(name: str) -> str:
    plain = " ".join(fold(name).casefold().split())
    return DEFAULT_COLLECTION if plain == DEFAULT_SHOWN_AS.casefold() else plain
