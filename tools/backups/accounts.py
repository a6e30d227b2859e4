"""Restoring users, grants and tokens: nobody gets back a sign-in or a right that was taken from them."""

from typing import Any

from sqlalchemy import delete, update

from tools.backups.merge import Merge
from tools.storage.tables.access import grants, tokens, users

# These columns decide who can sign in as a user, and which rows of a database are that user's own.
_DETAILS = {"full_name": "full name", "email": "email address", "identity": "sign-in"}


def keep_users(merge: Merge) -> None:
    saved, present = merge.both(users)
    for name, now in present.items():
        if name not in saved:
            # A later user is kept, disabled. Otherwise someone could inherit the name, and a workspace left
            # with no user is open to everyone.
            _store(merge, now | {"disabled": True, "admin": False})
            remedy = f"`legajo users enable {name}` lets them in"
            merge.hold("user", name, f"{name} is not in the backup, and is kept disabled: {remedy}.")
        elif merge.history.touched(name):
            _narrow(merge, saved[name], now)


def keep_grants_revoked(merge: Merge) -> None:
    saved, present = merge.both(grants)
    closed = merge.history.removed("remove collection")
    for (user, collection), old in saved.items():
        subject, now = f"{user} on {collection}", present.get((user, collection))
        if not merge.history.touched(subject) and collection not in closed:
            continue
        if now is None:
            merge.saved.execute(delete(grants).filter_by(user=user, collection=collection))
            merge.hold("grant", subject, f"{user} stays without access to {collection}.")
        elif old["editor"] and not now["editor"]:
            merge.put(grants, now)
            merge.hold("grant", subject, f"{user} stays a reader of {collection}, not an editor.")


def keep_tokens_revoked(merge: Merge) -> None:
    saved, present = merge.both(tokens)
    for token, old in saved.items():
        if token not in present and merge.history.touched(token):
            merge.saved.execute(delete(tokens).filter_by(id=token))
            merge.hold("token", token, f"The token {token} of {old['user']} stays revoked.")


def _narrow(merge: Merge, old: dict[str, Any], now: dict[str, Any]) -> None:
    """Keep a user's present details, with only the rights that both the backup and the workspace give."""
    name = now["name"]
    _store(
        merge, now | {"disabled": old["disabled"] or now["disabled"], "admin": old["admin"] and now["admin"]}
    )
    if now["disabled"] and not old["disabled"]:
        merge.hold("user", name, f"{name} stays disabled.")
    if old["admin"] and not now["admin"]:
        merge.hold("user", name, f"{name} stays without an administrator's rights.")
    if changed := [words for column, words in _DETAILS.items() if old[column] != now[column]]:
        merge.hold("user", name, f"{name} keeps their present {' and '.join(changed)}.")


def _store(merge: Merge, user: dict[str, Any]) -> None:
    """Save a user. An email or a sign-in is unique, so whoever else had it in the backup loses it."""
    for column in ("email", "identity"):
        if user[column]:
            earlier = update(users).where(users.c[column] == user[column], users.c.name != user["name"])
            for other in merge.saved.scalars(earlier.values({column: None}).returning(users.c.name)).all():
                merge.hold(
                    "user", other, f"The {_DETAILS[column]} that {other} had stays with {user['name']}."
                )
    merge.put(users, user)
