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
    "add": Text(es="Añadió una fuente", en="Added a source"),
    "correct": Text(es="Corrigió una fuente", en="Corrected a source"),
    "restore version": Text(es="Restauró una versión anterior", en="Restored an earlier version"),
    "prune": Text(es="Quitó de un hilo los correos borrados", en="Removed deleted mails from a thread"),
    "remove": Text(es="Quitó una fuente", en="Removed a source"),
    "recover source": Text(es="Recuperó una fuente de una copia", en="Recovered a source from a backup"),
    "recover database": Text(
        es="Recuperó una base de datos de una copia", en="Recovered a database from a backup"
    ),
    "recover form": Text(es="Recuperó un formulario de una copia", en="Recovered a form from a backup"),
    "set up database": Text(es="Configuró una base de datos", en="Set up a database"),
    "disconnect database": Text(es="Desconectó una base de datos", en="Disconnected a database"),
    "save query": Text(es="Guardó una consulta", en="Saved a query"),
    "remove query": Text(es="Quitó una consulta", en="Removed a query"),
    "add form": Text(es="Añadió un formulario", en="Added a form"),
    "remove form": Text(es="Quitó un formulario", en="Removed a form"),
    "confirm form": Text(es="Confirmó un envío", en="Confirmed a submission"),
    "form submitted": Text(es="Su envío llegó", en="Their submission arrived"),
    "form rejected": Text(es="Su envío fue rechazado", en="Their submission was rejected"),
    "form failed": Text(es="Su envío falló", en="Their submission failed"),
    "form unknown": Text(es="Su envío quedó sin confirmar", en="Their submission went unconfirmed"),
    "delete thread": Text(es="Borró una conversación", en="Deleted a thread"),
    "delete report": Text(es="Borró un informe", en="Deleted a report"),
    "add user": Text(es="Añadió un usuario", en="Added a user"),
    "add administrator": Text(es="Añadió un administrador", en="Added an administrator"),
    "first sign-in": Text(es="Entró por primera vez", en="Signed in for the first time"),
    "set full_name": Text(es="Cambió un nombre", en="Changed a name"),
    "set email": Text(es="Cambió un correo", en="Changed an email"),
    "set identity": Text(es="Cambió una identidad", en="Changed an identity"),
    "set admin=true": Text(es="Nombró un administrador", en="Made an administrator"),
    "set admin=false": Text(es="Retiró a un administrador", en="Demoted an administrator"),
    "set disabled=true": Text(es="Desactivó un usuario", en="Disabled a user"),
    "set disabled=false": Text(es="Activó un usuario", en="Enabled a user"),
    "create token": Text(es="Creó un token", en="Created a token"),
    "revoke token": Text(es="Revocó un token", en="Revoked a token"),
    "add collection": Text(es="Creó una colección", en="Created a collection"),
    "remove collection": Text(es="Borró una colección", en="Deleted a collection"),
    "grant reader": Text(es="Nombró un lector", en="Made a reader"),
    "grant editor": Text(es="Nombró un editor", en="Made an editor"),
    "revoke": Text(es="Retiró un acceso", en="Withdrew access"),
    "configure": Text(es="Cambió los ajustes", en="Changed settings"),
    "backup": Text(es="Hizo una copia de seguridad", en="Made a backup"),
    "restore": Text(es="Restauró una copia de seguridad", en="Restored a backup"),
}
SETTINGS = {
    "model": Text(es="Modelo", en="Model"),
    "region": Text(es="Idioma y zona horaria", en="Language and time zone"),
    "web": Text(es="Web", en="Web"),
    "glossary": Text(es="Glosario", en="Glossary"),
    "graph": Text(es="Parámetros del grafo", en="The graph's parameters"),
    "server": Text(es="Límites del servidor", en="The server's limits"),
    "workspace": Text(es="Espacio de trabajo", en="Workspace"),
}


def draw() -> None:
    if not (acts := legajo().accounts.audit(MOST_ACTS)):
        next_step = t(
            "Aquí se anota quién añade, cambia o borra algo.",
            "Who adds, changes or deletes anything is noted here.",
        )
        empty("receipt_long", t("Aún no hay cambios", "No changes yet"), next_step)
        return
    columns = [t("Sobre qué", "To what"), t("Acción", "Action"), t("Quién", "Who"), t("Cuándo", "When")]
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
        why = (
            t("Ya no existe", "No longer exists") if target.unnamed == "removed" else t("Privada", "Private")
        )
        return [why, quiet(target.id)]
    if target.kind == "submission":
        return [name, quiet(target.id)]
    if target.kind == "settings":
        return told(SETTINGS[name]) if name in SETTINGS else name
    shown = (
        clicks.button("link", "source", target.id)[name] if target.kind == "source" and target.id else name
    )
    return [shown, target.collection and quiet(collection_name(target.collection))]
