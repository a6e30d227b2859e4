"""Checking and surveying a database that is being connected, so that it never replaces another unasked."""

import re
import uuid
from dataclasses import replace
from pathlib import Path

from sqlalchemy import make_url

from tools.errors import LegajoError
from tools.scope import DEFAULT_COLLECTION, Scope
from tools.sql.addresses import (
    Credentials,
    endpoint,
    location,
    read_address,
    secrets_not_in,
    shown_address,
    split_secrets,
)
from tools.sql.catalog import Database, Limits
from tools.sql.failures import NameInUse, PasswordLocked, Unreachable
from tools.sql.names import SHEETS_SUFFIX
from tools.sql.passwords import PasswordNotKept, in_clear
from tools.sql.queries.engines import CONNECT_SECONDS, READ_ONLY_DIALECTS, connect
from tools.sql.registry import DatabaseRegistry
from tools.sql.setup.upkeep import surveyed
from tools.storage.access import collection_meant, require_place
from tools.storage.transactions import DATABASE_FILE


def register(
    registry: DatabaseRegistry,
    scope: Scope,
    name: str,
    url: str,
    collection: str | None,
    password: str | None,
    replacing: bool,
) -> Database:
    """The surveyed database, not yet stored. Under a name in use, it keeps that collection and limits."""
    scope.require_admin()
    if not re.fullmatch(r"\w[\w-]{0,62}", name) or name.lower().endswith(SHEETS_SUFFIX):
        raise LegajoError(
            "A database's name has only letters, digits, - and _, and does not end in {sheets_suffix}.",
            sheets_suffix=SHEETS_SUFFIX,
        )
    typed = read_address(url, password)
    if Path(make_url(typed).database or "") == registry.workspace.folder / DATABASE_FILE:
        raise LegajoError("That is the workspace's own database, which holds everyone's private material.")
    known = next((one for one in registry.connected() if one.name.lower() == name.lower()), None)
    if known and known.collection not in scope.readable:
        raise LegajoError("The name {name} is in use. Choose another.", name=name)
    address, secrets = _credentials(registry, typed, known)
    database = known or registry.new(name, DEFAULT_COLLECTION, address, uuid.uuid4().hex)
    database = replace(database, url=address, saved_secrets=lambda: secrets)
    database.collection = collection_meant(collection, scope.readable) if collection else database.collection
    require_place(scope, database.collection)
    if not known:
        # Warehouses charge for what is scanned.
        database.limits = Limits(match_values=database.dialect in READ_ONLY_DIALECTS, send_rows=True)
    database = surveyed(database)
    if known and not (replacing or _is_the_same(known, database)):
        raise NameInUse(known.name, shown_address(known.url))
    return database


def _credentials(registry: DatabaseRegistry, typed: str, known: Database | None) -> tuple[str, Credentials]:
    """The URL to store, and its secrets. Secrets saved for this very address need not be typed again."""
    address, secrets = split_secrets(typed)
    if secrets and not registry.passwords.can_be_kept():
        raise PasswordNotKept
    if not known or endpoint(known.url) != endpoint(address):
        return address, secrets
    if in_clear(known):
        saved = split_secrets(known.url)[1]
        if not secrets and secrets_not_in(address, saved) == saved:
            return known.url, {}
    else:
        try:
            saved = registry.passwords.saved(known.name, address)
        except PasswordLocked:
            # A locked password is no obstacle if a new one, or a `${NAME}`, was typed.
            if typed == endpoint(typed):
                raise
            saved = {}
    return address, secrets_not_in(address, saved) | secrets


def _is_the_same(known: Database, given: Database) -> bool:
    """Whether `given` is the known database: in the same place, or plainly moved.

    It has moved if it has all the known tables and nothing answers at the old address.
    """
    # The catalog is compared too, as a connection string with a password is kept whole as a secret, and so
    # hides the place that it names.
    if location(known.url) == location(given.url) and known.survey.catalog in (None, given.survey.catalog):
        return True
    before, now = ({table.name.lower() for table in one.survey.tables} for one in (known, given))
    if not before <= now or known.collection != given.collection:
        return False
    try:
        with connect(known, CONNECT_SECONDS):
            return False
    except PasswordLocked:
        return False
    except Unreachable:
        return True
