"""The Audit log tab of the People screen: who changed what, and when."""

import htpy as h

from tools.messages import Text
from tools.storage.audit_log import AuditEntry, AuditTarget
from ui.app.components import clicks
from ui.app.components.html_pieces import empty, quiet
from ui.app.components.widgets import paged
from ui.app.visit import legajo, t, told
from ui.app.wording import collection_name, moment, user_name

MOST_ACTS = 1000
ACTIONS = {
    "add": Text("Added a source"),
    "correct": Text("Corrected a source"),
    "restore version": Text("Restored an earlier version"),
    "prune": Text("Removed deleted mails from a thread"),
    "remove": Text("Removed a source"),
    "recover source": Text("Recovered a source from a backup"),
    "recover database": Text("Recovered a database from a backup"),
    "recover form": Text("Recovered a form from a backup"),
    "set up database": Text("Set up a database"),
    "disconnect database": Text("Disconnected a database"),
    "add connector": Text("Added a connector"),
    "pause connector": Text("Paused a connector"),
    "resume connector": Text("Resumed a connector"),
    "start pruning": Text("Had a connector erase what disappears"),
    "stop pruning": Text("Had a connector keep what disappears"),
    "remove connector": Text("Removed a connector"),
    "change mailbox": Text("Changed a mailbox's sign-in or folders"),
    "add filing rule": Text("Added a rule to file mail"),
    "remove filing rule": Text("Removed a rule to file mail"),
    "save query": Text("Saved a query"),
    "remove query": Text("Removed a query"),
    "add form": Text("Added a form"),
    "remove form": Text("Removed a form"),
    "confirm form": Text("Confirmed a submission"),
    "form submitted": Text("Their submission arrived"),
    "form rejected": Text("Their submission was rejected"),
    "form failed": Text("Their submission failed"),
    "form unknown": Text("Their submission went unconfirmed"),
    "update brief": Text("Updated a brief"),
    "keep current": Text("Had a matter kept current"),
    "stop keeping current": Text("Stopped keeping a matter current"),
    "edit agenda": Text("Changed the agenda"),
    "delete review": Text("Deleted a review table"),
    "delete thread": Text("Deleted a thread"),
    "delete report": Text("Deleted a report"),
    "delete draft": Text("Deleted a draft"),
    "add user": Text("Added a user"),
    "add administrator": Text("Added an administrator"),
    "first sign-in": Text("Signed in for the first time"),
    "set full_name": Text("Changed a name"),
    "set email": Text("Changed an email"),
    "set identity": Text("Changed an identity"),
    "set admin=true": Text("Made an administrator"),
    "set admin=false": Text("Demoted an administrator"),
    "set disabled=true": Text("Disabled a user"),
    "set disabled=false": Text("Enabled a user"),
    "create token": Text("Created a token"),
    "revoke token": Text("Revoked a token"),
    "add collection": Text("Created a collection"),
    "remove collection": Text("Deleted a collection"),
    "grant reader": Text("Made a reader"),
    "grant editor": Text("Made an editor"),
    "revoke": Text("Withdrew access"),
    "add channel": Text("Set up a channel"),
    "remove channel": Text("Removed a channel"),
    "create link code": Text("Created a code to link an account"),
    "link channel": Text("Linked an account"),
    "unlink channel": Text("Unlinked an account"),
    "configure": Text("Changed settings"),
    "backup": Text("Made a backup"),
    "restore": Text("Restored a backup"),
}
SETTINGS = {
    "model": Text("Model"),
    "region": Text("Language and time zone"),
    "web": Text("Web"),
    "glossary": Text("Glossary"),
    "graph": Text("The graph's parameters"),
    "server": Text("The server's limits"),
    "template": Text("Word template"),
    "workspace": Text("Workspace"),
}


def draw() -> None:
    if not (acts := legajo().accounts.audit(MOST_ACTS)):
        next_step = t("Who adds, changes or deletes anything is noted here.")
        empty("receipt_long", t("No changes yet"), next_step)
        return
    columns = [t("To what"), t("Action"), t("Who"), t("When")]
    paged("audit-page", acts, columns, _row)


def _row(act: AuditEntry) -> list[h.Node]:
    return [
        _target(act.target),
        told(ACTIONS[act.action]) if act.action in ACTIONS else act.action,
        user_name(act.user),
        moment(act.at),
    ]


def _target(target: AuditTarget) -> h.Node:
    name = target.name or ""
    if target.kind == "token":
        return [target.holder, quiet(name, target.id)]
    if target.unnamed:
        why = t("No longer exists") if target.unnamed == "removed" else t("Private")
        return [why, quiet(target.id)]
    if target.kind == "submission":
        return [name, quiet(target.id)]
    if target.kind == "settings":
        return told(SETTINGS[name]) if name in SETTINGS else name
    shown = (
        clicks.button("link", "source", target.id)[name] if target.kind == "source" and target.id else name
    )
    return [shown, target.collection and quiet(collection_name(target.collection))]
