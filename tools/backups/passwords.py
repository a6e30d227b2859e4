"""Secrets in backups: none is saved in clear, and a restore lists those that must be entered again."""

import shlex

from sqlalchemy import Connection, delete, insert, make_url, update

from tools.backups.merge import Merge, rows_of
from tools.backups.report import Item
from tools.models.choice import SECRET
from tools.sql.addresses import editable_address, endpoint, split_secrets
from tools.storage.secrets import Locked, Secrets
from tools.storage.tables.databases import databases
from tools.storage.tables.workspace import preferences
from tools.storage.workspace import Workspace

LEFT_OUT = "left-out"
"""The id given to a secret that was left out. No keyring holds it, so it is asked for like a locked one."""
_SECRET = "secret:"


def secret_section(name: str) -> str:
    return _SECRET + name


def database_secret(database: str) -> str:
    return f"database {database}"


def leave_out_passwords(copy: Connection) -> None:
    """Strip the passwords from the databases' addresses, where release 0.2.0 kept them."""
    for name, row in rows_of(copy, databases).items():
        address, secrets = split_secrets(row["url"])
        if secrets:
            section = secret_section(database_secret(name))
            copy.execute(update(databases).filter_by(name=name), {"url": address})
            copy.execute(delete(preferences).filter_by(section=section))
            record = {"endpoint": endpoint(address), "id": LEFT_OUT}
            copy.execute(insert(preferences), {"section": section, "values": record})


def keep_secrets(merge: Merge) -> None:
    """Prefer the workspace's secret for the same endpoint: it is the later one, and is known to open here."""
    saved = _records(merge.saved)
    present = {name: one for name, one in _records(merge.present).items() if one["id"] != LEFT_OUT}
    for name, record in present.items():
        if saved.get(name, record)["endpoint"] == record["endpoint"]:
            merge.keep_preference(secret_section(name))
    connected, before = merge.both(databases)
    for name, now in before.items():
        secret = database_secret(name)
        # The password may also be in the address, in clear or as a variable.
        has_password = secret in present or now["url"] != endpoint(now["url"])
        if name not in connected:
            merge.saved.execute(delete(preferences).filter_by(section=secret_section(secret)))
        elif has_password and endpoint(now["url"]) == endpoint(connected[name]["url"]):
            merge.put(databases, connected[name] | {"url": now["url"]})
            merge.keep_preference(secret_section(secret))


def secrets_to_enter(workspace: Workspace, secrets: Secrets) -> list[Item]:
    with workspace.read() as db:
        records, connected = _records(db), rows_of(db, databases)
    remedies = {SECRET: "The key of the language model: `legajo setup`."}
    for name, row in connected.items():
        remedies[database_secret(name)] = _remedy(name, row["url"])
    items = []
    for name, record in records.items():
        try:
            secrets.get(name, record["endpoint"])
        except Locked as locked:
            text = remedies.get(name, str(locked))
            if name in remedies and "encrypted" in record:
                text += " Or set the LEGAJO_SECRET_KEY that it was saved under."
            items.append(Item(kind="secret", id=name, text=text))
    return items


def _remedy(name: str, address: str) -> str:
    if make_url(address).username is None:
        return f"The secret options of the database {name}: `legajo connect {name} URL`, with its whole URL."
    command = shlex.join(["legajo", "connect", name, editable_address(address), "--ask-password"])
    return f"The password of the database {name}: `{command}`."


def _records(db: Connection) -> dict[str, dict[str, str]]:
    """The stored record of each secret, by the secret's name."""
    rows = rows_of(db, preferences).items()
    return {key.removeprefix(_SECRET): row["values"] for key, row in rows if key.startswith(_SECRET)}
