"""A small office for tests of the whole assistant: two documents, three meetings, a form and a database."""

import json
import sqlite3
from contextlib import closing

from sqlalchemy import delete, insert

from tools.storage.database import upsert
from tools.storage.tables.access import grants, users

LEASE = """# Lease of the Olmedo warehouse

Signed on 10 January 2024.

The monthly rent of the warehouse is 900 euros. The gate code is zanzibar.
"""
POLICY = "# Travel policy\n\nStaff may claim 40 euros a day for meals when they travel.\n"
MEETINGS = [
    (
        "Despido de Marín",
        "2023-08-03",
        "Marín: Me despidieron sin preaviso.\nAna: Reclamaremos por el despido.",
    ),
    ("Despido de Soto", "2024-05-21", "Soto: Recibí la carta de despido.\nAna: Impugnaremos el despido."),
    (
        "Plazo perdido",
        "2025-03-11",
        "Ana: Se nos pasó el plazo del recurso de Lagar.\nLuis: Hay que revisarlo.",
    ),
]
LEAVE = {
    "title": "Request leave",
    "x-es": {"title": "Solicitar vacaciones"},
    "type": "object",
    "required": ["start", "end"],
    "properties": {
        "start": {"type": "string", "format": "date", "title": "First day"},
        "end": {"type": "string", "format": "date", "title": "Last day"},
    },
}
FINDING = {
    "title": "Report a finding",
    "x-es": {"title": "Registrar un hallazgo"},
    "type": "object",
    "required": ["description"],
    "properties": {"description": {"type": "string", "title": "Description"}},
}
TAKE_LEAVE = "I want to request leave from 7 April to 9 April"
RENT = "What is the rent of the Olmedo warehouse?"


def add_documents(legajo):
    """Returns the lease's id. It alone is in the collection `olmedo`."""
    listed = [{"titulo": title, "fecha": day, "contenido": text} for title, day, text in MEETINGS]
    legajo.sources.upload("reuniones.json", json.dumps({"conversaciones": listed}).encode())
    legajo.sources.upload("policy.md", POLICY.encode())
    return legajo.sources.upload("lease.md", LEASE.encode(), collection="olmedo").sources[0]


def add_forms(legajo):
    for name, form in (("leave", LEAVE), ("finding", FINDING)):
        legajo.forms.upload(f"{name}.json", json.dumps(form).encode())


def add_database(legajo, folder):
    path = folder / "quality.sqlite"
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            "CREATE TABLE findings (id INTEGER PRIMARY KEY, status TEXT, process TEXT);"
            "INSERT INTO findings (status, process) VALUES ('open', 'billing'), ('closed', 'billing');"
        )
    legajo.databases.connect("quality", f"sqlite:///{path}")
    open_ones = "SELECT count(*) AS findings FROM findings WHERE status = 'open'"
    legajo.databases.save("quality", "How many findings are open?", open_ones)


def reader_of(legajo, user, *collections):
    """`user`, who from now on reads these collections and no others."""
    with legajo.services.workspace.write() as db:
        db.execute(upsert(db, users).values(name=user).on_conflict_do_nothing())
        db.execute(delete(grants).where(grants.c.user == user))
        for collection in collections:
            db.execute(insert(grants), {"user": user, "collection": collection, "editor": False})
    return legajo.as_user(user)


def files_holding(folder, text):
    return [path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]
