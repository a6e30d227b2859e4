"""For administrators: who did what to what."""

import htpy as h

from tools.storage.audit_log import Act, Target
from ui.app import clicks
from ui.app.html_pieces import empty, quiet
from ui.app.visit import legajo, t
from ui.app.widgets import paged
from ui.app.wording import collection_name, moment, user_name

MOST_ACTS = 1000
ACTIONS = {
    "add": ("Añadió una fuente", "Added a source"),
    "correct": ("Corrigió una fuente", "Corrected a source"),
    "restore version": ("Restauró una versión anterior", "Restored an earlier version"),
    "prune": ("Quitó de un hilo los correos borrados", "Removed deleted mails from a thread"),
    "remove": ("Quitó una fuente", "Removed a source"),
    "recover source": ("Recuperó una fuente de una copia", "Recovered a source from a backup"),
    "recover database": ("Recuperó una base de datos de una copia", "Recovered a database from a backup"),
    "recover form": ("Recuperó un formulario de una copia", "Recovered a form from a backup"),
    "set up database": ("Configuró una base de datos", "Set up a database"),
    "disconnect database": ("Desconectó una base de datos", "Disconnected a database"),
    "save query": ("Guardó una consulta", "Saved a query"),
    "remove query": ("Quitó una consulta", "Removed a query"),
    "add form": ("Añadió un formulario", "Added a form"),
    "remove form": ("Quitó un formulario", "Removed a form"),
    "confirm form": ("Confirmó un envío", "Confirmed a submission"),
    "form submitted": ("Su envío llegó", "Their submission arrived"),
    "form rejected": ("Su envío fue rechazado", "Their submission was rejected"),
    "form failed": ("Su envío falló", "Their submission failed"),
    "form unknown": ("Su envío quedó sin confirmar", "Their submission went unconfirmed"),
    "delete thread": ("Borró una conversación", "Deleted a thread"),
    "delete report": ("Borró un informe", "Deleted a report"),
    "add user": ("Añadió un usuario", "Added a user"),
    "add administrator": ("Añadió un administrador", "Added an administrator"),
    "first sign-in": ("Entró por primera vez", "Signed in for the first time"),
    "set full_name": ("Cambió un nombre", "Changed a name"),
    "set email": ("Cambió un correo", "Changed an email"),
    "set identity": ("Cambió una identidad", "Changed an identity"),
    "set admin=true": ("Nombró un administrador", "Made an administrator"),
    "set admin=false": ("Retiró a un administrador", "Demoted an administrator"),
    "set disabled=true": ("Desactivó un usuario", "Disabled a user"),
    "set disabled=false": ("Activó un usuario", "Enabled a user"),
    "create token": ("Creó un token", "Created a token"),
    "revoke token": ("Revocó un token", "Revoked a token"),
    "add collection": ("Creó una colección", "Created a collection"),
    "remove collection": ("Borró una colección", "Deleted a collection"),
    "grant reader": ("Nombró un lector", "Made a reader"),
    "grant editor": ("Nombró un editor", "Made an editor"),
    "revoke": ("Retiró un acceso", "Withdrew access"),
    "configure": ("Cambió los ajustes", "Changed settings"),
    "backup": ("Hizo una copia de seguridad", "Made a backup"),
    "restore": ("Restauró una copia de seguridad", "Restored a backup"),
}
SETTINGS = {
    "model": ("Modelo", "Model"),
    "region": ("Idioma y zona horaria", "Language and time zone"),
    "web": ("Web", "Web"),
    "glossary": ("Glosario", "Glossary"),
    "graph": ("Parámetros del grafo", "The graph's parameters"),
    "server": ("Límites del servidor", "The server's limits"),
    "workspace": ("Espacio de trabajo", "Workspace"),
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


def _row(act: Act) -> list[h.Node]:
    return [
        _target(act.target),
        t(*ACTIONS[act.action]) if act.action in ACTIONS else act.action,
        user_name(act.user),
        moment(act.at),
    ]


def _target(target: Target) -> h.Node:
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
        return t(*SETTINGS[name]) if name in SETTINGS else name
    shown = (
        clicks.button("link", "source", target.id)[name] if target.kind == "source" and target.id else name
    )
    return [shown, target.collection and quiet(collection_name(target.collection))]
