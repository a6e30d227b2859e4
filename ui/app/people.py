"""For administrators: users, their tokens, and who reads and edits each collection."""

import htpy as h
import streamlit as st

from graph.facade.accounts import Collection
from tools.storage.accounts import User
from ui.app import safe
from ui.app.pieces import badge, empty, heading, notice, quiet
from ui.app.visit import done, explained, legajo, t
from ui.app.widgets import confirmed, paged, tabs
from ui.app.wording import collection_name, moment

TOKEN_DAYS = 90


def draw() -> None:
    legajo().scope.require_admin()
    heading(
        t("Personas", "People"),
        t("Quién entra, y qué puede leer y cambiar.", "Who gets in, and what they may read and change."),
    )
    with st.container():
        if secret := st.session_state.get("secret"):
            once = t(
                "Copia este token ahora: no se puede volver a mostrar.",
                "Copy this token now: it cannot be shown again.",
            )
            safe.show(notice(once), h.pre(".secret")[secret])
            st.button(
                t("Ya lo he copiado", "I have copied it"), on_click=st.session_state.pop, args=["secret"]
            )
    views = {
        t("Usuarios", "Users"): _users,
        t("Colecciones", "Collections"): _collections,
        "Tokens": _tokens,
        t("Registro", "Audit log"): _audit,
    }
    tabs("people-tab", views)


def _users() -> None:
    if users := legajo().accounts.users():
        columns = [t("Usuario", "Login"), t("Nombre", "Name"), t("Correo", "Email"), t("Acceso", "Access")]
        paged(
            "users-page", users, columns, lambda user: [user.name, user.full_name, user.email, _access(user)]
        )
        with st.expander(t("Cambiar un usuario", "Change a user")):
            named = {user.name: user for user in users}
            _change(named[st.selectbox(t("Usuario que cambia", "User to change"), named)])
    else:
        alone = t(
            "Sin usuarios, quien use esta máquina lo ve todo. Al crear el primero, que será administrador,"
            " todos tendrán que iniciar sesión, y tus conversaciones quedarán solo en la línea de órdenes.",
            "With no users, whoever uses this machine sees everything. Once you add the first, an"
            " administrator, everyone must sign in, and your present threads stay with the command line.",
        )
        empty("group", t("Solo estás tú", "It is only you"), alone)
    with st.expander(t("Añadir un usuario", "Add a user"), expanded=not users):
        _add(len(users))


def _access(user: User) -> h.Element:
    if user.disabled:
        return badge(t("Desactivado", "Disabled"), "bad")
    return badge(t("Administrador", "Administrator"), "good") if user.admin else badge(t("Miembro", "Member"))


def _add(others: int) -> None:
    accounts = legajo().accounts
    with st.form(f"new-user-{others}", border=False):
        left, middle, right = st.columns(3)
        name = left.text_input(t("Usuario", "Login"))
        full_name = middle.text_input(t("Nombre completo", "Full name"))
        email = right.text_input(t("Correo con el que entra", "Email they sign in with"))
        admin = st.checkbox(t("Administrador", "Administrator"), not others, disabled=not others)
        if st.form_submit_button(t("Añadir", "Add"), type="primary"):
            with explained():
                user = accounts.add_user(name, full_name=full_name, email=email, admin=admin)
                if not others and not legajo().services.settings.oidc_issuer:
                    # Or whoever made the first user would be locked out by it.
                    _, secret = accounts.create_token(user.name, "app")
                    st.session_state.token = st.session_state.secret = secret
                done(t("Usuario añadido.", "User added."))


def _change(user: User) -> None:
    with st.form(f"user-{user.model_dump_json()}", border=False):
        left, middle, right = st.columns(3)
        full_name = left.text_input(t("Su nombre", "Their name"), user.full_name or "")
        email = middle.text_input(t("Su correo", "Their email"), user.email or "")
        identity = right.text_input(
            t("Su identidad en el proveedor", "Their identity at the provider"),
            user.identity or "",
            placeholder="issuer#subject",
        )
        admin = st.checkbox(t("Es administrador", "Is an administrator"), user.admin)
        disabled = st.checkbox(
            t("Desactivado: pierde el acceso al momento", "Disabled: their access ends at once"),
            user.disabled,
        )
        if st.form_submit_button(t("Guardar", "Save"), type="primary"):
            with explained():
                legajo().accounts.update_user(
                    user.name,
                    full_name=full_name,
                    email=email,
                    identity=identity,
                    admin=admin,
                    disabled=disabled,
                )
                done()


def _collections() -> None:
    accounts = legajo().accounts
    collections, names = accounts.collections(), [user.name for user in accounts.users()]
    about = t(
        "Cada fuente, base de datos y formulario está en una colección."
        " Los lectores consultan; los editores también cambian.",
        "Every source, database and form is in one collection. Readers ask; editors change things too.",
    )
    safe.show(quiet(about))
    paged(
        "collections-page",
        collections,
        [t("Colección", "Collection"), t("Lectores", "Readers"), t("Editores", "Editors")],
        lambda one: [collection_name(one.name), quiet(", ".join(one.readers)), quiet(", ".join(one.editors))],
    )
    with st.expander(t("Cambiar una colección", "Change a collection")), explained():
        named = {one.name: one for one in collections}
        chosen = st.selectbox(
            t("Colección que cambia", "Collection to change"), named, format_func=collection_name
        )
        _grants(named[chosen], names)
    with (
        st.form("new-collection", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input(t("Nueva colección", "New collection"), width=320)
        if st.form_submit_button(t("Crear", "Create")):
            with explained():
                accounts.add_collection(name)
                done()


def _grants(collection: Collection, names: list[str]) -> None:
    accounts, nobody = legajo().accounts, t("Nadie", "Nobody")
    with st.form(f"grants-{collection.model_dump_json()}", border=False):
        left, right = st.columns(2)
        readers = left.multiselect(t("Lectores", "Readers"), names, collection.readers, placeholder=nobody)
        editors = right.multiselect(t("Editores", "Editors"), names, collection.editors, placeholder=nobody)
        if st.form_submit_button(t("Guardar", "Save"), type="primary"):
            for name in {*readers} ^ {*collection.readers} | {*editors} ^ {*collection.editors}:
                accounts.grant(
                    collection.name,
                    name,
                    "editor" if name in editors else "reader" if name in readers else None,
                )
            done()
    only_empty = t("Solo se borra si está vacía.", "It is deleted only if it is empty.")
    if confirmed(t("Borrar", "Delete"), only_empty, f"collection-{collection.name}"):
        accounts.remove_collection(collection.name)
        done(t("Colección borrada.", "Collection deleted."))


def _tokens() -> None:
    accounts = legajo().accounts
    if not (holders := [user.name for user in accounts.users() if not user.disabled]):
        next_step = t(
            "Un token deja a un programa actuar como un usuario. Añade antes un usuario.",
            "A token lets a program act as a user. Add a user first.",
        )
        empty("key", t("Aún no hay tokens", "No tokens yet"), next_step)
        return
    for token in accounts.tokens():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False), explained():
            until = (
                t("caduca el ", "expires ") + moment(token.expires)
                if token.expires
                else t("no caduca", "never expires")
            )
            safe.show(h.b[token.user], " ", token.label, quiet(token.id, moment(token.created), until))
            stops = t("Lo que use este token deja de funcionar.", "Whatever uses this token stops working.")
            if confirmed(t("Revocar", "Revoke"), stops, token.id):
                accounts.revoke_token(token.id)
                done(t("Token revocado.", "Token revoked."))
    with st.form("new-token"):
        left, middle, right = st.columns(3)
        holder = left.selectbox(t("Para", "For"), holders)
        label = middle.text_input(t("Para qué es", "What it is for"))
        days = right.number_input(t("Días que dura", "Days that it lasts"), 1, None, TOKEN_DAYS)
        if st.form_submit_button(t("Crear un token", "Create a token"), type="primary"):
            with explained():
                st.session_state.secret = accounts.create_token(holder, label, days)[1]
                st.rerun()


def _audit() -> None:
    if not (acts := legajo().accounts.audit(1000)):
        next_step = t(
            "Aquí se anota quién añade, cambia o borra algo.",
            "Who adds, changes or deletes anything is noted here.",
        )
        empty("receipt_long", t("Aún no hay cambios", "No changes yet"), next_step)
        return
    columns = [t("Acción", "Action"), t("Cuándo", "When"), t("Quién", "Who")]
    paged(
        "audit-page", acts, columns, lambda act: [f"{act.action} · {act.subject}", moment(act.at), act.user]
    )
