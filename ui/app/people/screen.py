"""The People screen, for administrators: users, their tokens, and who reads and edits each collection."""

from collections.abc import Callable
from typing import Any

import htpy as h
import streamlit as st

from legajo.accounts import Collection
from tools.errors import Busy, LegajoError
from tools.messages import Text
from tools.storage.accounts import User
from ui.app import safe
from ui.app.components.html_pieces import badge, empty, heading, notice, quiet
from ui.app.components.widgets import confirmed, paged, tabs
from ui.app.people import audit_log
from ui.app.visit import complain, done, explained, legajo, session, t, told
from ui.app.wording import collection_name, moment

TOKEN_DAYS = 90


def draw() -> None:
    legajo().scope.require_admin()
    heading(
        t("People"),
        t("Who gets in, and what they may read and change."),
    )
    with st.container():
        if secret := st.session_state.get("secret"):
            once = t("Copy this token now: it cannot be shown again. Its user signs in with it.")
            safe.show(notice(once), h.pre(".secret")[secret])
            st.button(t("I have copied it"), on_click=st.session_state.pop, args=["secret"])
    views = {
        t("Users"): _users,
        t("Collections"): _collections,
        "Tokens": _tokens,
        t("Audit log"): audit_log.draw,
    }
    tabs("people-tab", views)


def _users() -> None:
    if users := legajo().accounts.users():
        columns = [t("Login"), t("Name"), t("Email"), t("Access")]
        paged(
            "users-page", users, columns, lambda user: [user.name, user.full_name, user.email, _access(user)]
        )
        with st.expander(t("Change a user")):
            named = {user.name: user for user in users}
            _change(named[st.selectbox(t("User to change"), named, key="changed-user")])
    else:
        alone = t(
            "With no users, whoever uses this machine sees everything. Once you add the first, an"
            " administrator, everyone must sign in, and your present threads, drafts and review tables stay"
            " with the command line."
        )
        empty("group", t("It is only you"), alone)
    with st.expander(t("Add a user"), expanded=not users):
        _add(first=not users)


def _access(user: User) -> h.Node:
    if user.disabled:
        return badge(t("Disabled"), "bad")
    role = badge(t("Administrator"), "good") if user.admin else badge(t("Member"))
    if _has_provider() and not (user.email or user.identity):
        return [role, " ", badge(t("Needs an email to sign in"), "warn")]
    return role


def _has_provider() -> bool:
    return bool(legajo().settings.oidc_issuer)


def _add(first: bool) -> None:
    added = st.session_state.get("users_added", 0)
    with st.form(f"new-user-{added}", border=False):
        left, middle, right = st.columns(3)
        name = left.text_input(t("Login"), key=f"login-{added}")
        full_name = middle.text_input(t("Full name"), key=f"full-name-{added}")
        email = right.text_input(t("Email they sign in with"), key=f"email-{added}")
        admin = st.checkbox(t("Administrator"), first, disabled=first)
        if st.form_submit_button(t("Add"), type="primary"):
            with explained():
                if first:
                    _add_first(name, full_name, email)
                else:
                    legajo().accounts.add_user(name, full_name=full_name, email=email, admin=admin)
                st.session_state.users_added = added + 1
                done(t("User added."))


def _add_first(name: str, full_name: str, email: str) -> None:
    """Add the first user, who stays signed in, with a token in case the provider does not know that email."""
    if _has_provider() and not email.strip():
        raise LegajoError("Give the email that they sign in with. Without it, nobody could sign in.")
    if not session():
        raise LegajoError(
            "This browser keeps no cookies, so you would be locked out. Allow them, and reload."
        )
    st.session_state.secret = legajo().accounts.add_first_user(session(), name, full_name, email)


def _save_button(place: str, save: Callable[[], None]) -> None:
    """A form's Save button. `save` runs before the redraw, so it sees the form as it was shown."""

    def press() -> None:
        try:
            save()
            st.session_state.news = t("Saved.")
        except LegajoError as error:
            st.session_state[f"refused-{place}"] = told(error.text)

    st.form_submit_button(t("Save"), type="primary", on_click=press)
    if refusal := st.session_state.pop(f"refused-{place}", None):
        complain(refusal)


def _change(user: User) -> None:
    # A box is drawn anew when its stored value changes, and the others keep what was typed.
    keys = {field: f"user-{user.name}-{field}-{value}" for field, value in user if field != "name"}

    def save() -> None:
        typed = {field: st.session_state[key] for field, key in keys.items()}
        edits: Any = {
            field: new for field, new in typed.items() if (new or None) != (getattr(user, field) or None)
        }
        try:
            legajo().accounts.update_user(user.name, seen=user, **edits)
        except Busy as error:
            yours = ", ".join(new for new in edits.values() if new and isinstance(new, str))
            typed_too = Text("You typed: {yours}", yours=yours)
            raise Busy(
                "Nothing was saved: another administrator changed the same detail, and theirs is now shown."
                " Check it, and save again.",
                remedy=typed_too if yours else None,
            ) from error

    with st.form(f"user-{user.name}", border=False):
        left, middle, right = st.columns(3)
        left.text_input(t("Their name"), user.full_name or "", key=keys["full_name"])
        middle.text_input(t("Their email"), user.email or "", key=keys["email"])
        right.text_input(
            t("Their identity at the provider"),
            user.identity or "",
            key=keys["identity"],
            placeholder=t("Set by their first sign-in"),
        )
        st.checkbox(t("Is an administrator"), user.admin, key=keys["admin"])
        st.checkbox(
            t("Disabled: their access ends at once"),
            user.disabled,
            key=keys["disabled"],
        )
        _save_button("user", save)


def _collections() -> None:
    accounts = legajo().accounts
    collections, names = accounts.collections(), [user.name for user in accounts.users()]
    about = t("Every source, database and form is in one collection. Readers ask; editors change things too.")
    safe.show(quiet(about))
    paged(
        "collections-page",
        collections,
        [t("Collection"), t("Readers"), t("Editors")],
        lambda one: [collection_name(one.name), quiet(", ".join(one.readers)), quiet(", ".join(one.editors))],
    )
    with st.expander(t("Change a collection")), explained():
        named = {one.name: one for one in collections}
        chosen = st.selectbox(
            t("Collection to change"),
            named,
            format_func=collection_name,
            key="changed-collection",
        )
        _grants(named[chosen], names)
    made = st.session_state.get("collections_made", 0)
    with (
        st.form(f"new-collection-{made}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        name = st.text_input(t("New collection"), width=320)
        if st.form_submit_button(t("Create")):
            with explained():
                accounts.add_collection(name)
                st.session_state.collections_made = made + 1
                done()


def _grants(collection: Collection, names: list[str]) -> None:
    accounts, nobody = legajo().accounts, t("Nobody")
    granted = {"reader": collection.readers, "editor": collection.editors}
    keys = {role: f"{role}-{collection.name}-{given}" for role, given in granted.items()}

    def save() -> None:
        """Save only the roles that this administrator changed: another may have changed the rest."""
        readers, editors = ({*st.session_state[key]} for key in keys.values())
        for name in sorted(readers ^ {*collection.readers} | editors ^ {*collection.editors}):
            accounts.grant(
                collection.name, name, "editor" if name in editors else "reader" if name in readers else None
            )

    with st.form(f"grants-{collection.name}", border=False):
        labels = t("Readers"), t("Editors")
        for place, label, role in zip(st.columns(2), labels, granted, strict=True):
            place.multiselect(label, names, granted[role], placeholder=nobody, key=keys[role])
        _save_button("grants", save)
    only_empty = t("It is deleted only if it is empty.")
    if confirmed(t("Delete"), only_empty, f"collection-{collection.name}"):
        accounts.remove_collection(collection.name)
        done(t("Collection deleted."))


def _tokens() -> None:
    accounts = legajo().accounts
    if not (holders := [user.name for user in sorted(accounts.users(), key=lambda user: user.disabled)]):
        next_step = t("A token lets a program act as a user. Add a user first.")
        empty("key", t("No tokens yet"), next_step)
        return
    for token in accounts.tokens():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False), explained():
            until = (
                t("expires {expires}", expires=moment(token.expires)) if token.expires else t("never expires")
            )
            safe.show(h.b[token.user], " ", token.label, quiet(token.id, moment(token.created), until))
            stops = t("Whatever uses this token stops working.")
            if confirmed(t("Revoke"), stops, token.id):
                accounts.revoke_token(token.id)
                done(t("Token revoked."))
    with st.form("new-token"):
        left, middle, right = st.columns(3)
        # Disabled users stay listed: a choice that leaves the list would become its first name.
        holder = left.selectbox(t("For"), holders, key="token-holder")
        label = middle.text_input(t("What it is for"))
        days = right.number_input(t("Days that it lasts"), 1, None, TOKEN_DAYS)
        if st.form_submit_button(t("Create a token"), type="primary"):
            with explained():
                st.session_state.secret = accounts.create_token(holder, label, days)[1]
                st.rerun()
