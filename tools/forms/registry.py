"""The forms of a workspace. Each belongs to a collection, whose readers may fill it."""

from sqlalchemy import delete, select, update

from tools.errors import LegajoError, NotFound
from tools.forms.definition import read_form
from tools.forms.form import Form
from tools.remedies import LIST_FORMS
from tools.scope import DEFAULT_COLLECTION, Scope
from tools.storage import access, audit
from tools.storage.access import collection_meant
from tools.storage.database import upsert
from tools.storage.tables.forms import drafts, forms
from tools.storage.workspace import Workspace


def visible_forms(workspace: Workspace, scope: Scope) -> dict[str, Form]:
    query = select(forms).where(forms.c.collection.in_(scope.readable)).order_by(forms.c.name)
    with workspace.read() as db:
        return {row.name: read_form(row.name, row.definition) for row in db.execute(query)}


def find_form(workspace: Workspace, scope: Scope, name: str) -> tuple[Form, str]:
    """The form and its collection."""
    query = select(forms).where(forms.c.name == name, forms.c.collection.in_(scope.readable))
    with workspace.read() as db:
        row = db.execute(query).first()
    if row is None:
        raise NotFound("There is no form called {name}.", remedy=LIST_FORMS, name=name)
    return read_form(row.name, row.definition), row.collection


def save_form(workspace: Workspace, scope: Scope, name: str, definition: str, collection: str | None) -> None:
    """Add or replace a form. Without `collection`, a form that is replaced stays where it was.

    Only administrators may, as a definition decides where values and the server's credentials go.
    """
    scope.require_admin()
    collection = collection and collection_meant(collection, scope.readable)
    with workspace.write() as db:
        earlier = db.execute(
            select(forms.c.collection, forms.c.definition).where(forms.c.name == name)
        ).first()
        if earlier and earlier.collection not in scope.readable:
            raise LegajoError(
                "Someone else has a private form called {name}. Give yours another name.", name=name
            )
        collection = collection or (earlier.collection if earlier else DEFAULT_COLLECTION)
        access.open_collection(db, scope, collection)
        row = {"collection": collection, "definition": definition}
        if earlier and earlier._asdict() == row:
            return
        db.execute(
            upsert(db, forms)
            .values(name=name, **row)
            .on_conflict_do_update(index_elements=["name"], set_=row)
        )
        # A summary shown under the earlier definition can no longer be approved.
        shown = (drafts.c.form == name) & (drafts.c.status == "confirming")
        db.execute(update(drafts).where(shown).values(version=drafts.c.version + 1))
        audit.record(db, scope.user, "add form", name)


def remove_form(workspace: Workspace, scope: Scope, name: str) -> None:
    """Remove a form and its drafts. Confirmed submissions stay."""
    scope.require_admin()
    find_form(workspace, scope, name)
    with workspace.write() as db:
        db.execute(delete(forms).where(forms.c.name == name))
        audit.record(db, scope.user, "remove form", name)
