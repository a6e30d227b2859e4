"""Who the visitor is. Only a verified sign-in or a token says so."""

import streamlit as st

from graph.facade import Legajo
from tools.errors import LegajoError
from ui.app.host import Host
from ui.app.pieces import heading
from ui.app.visit import complain, language, t
from ui.app.widgets import language_switch


def identify(host: Host) -> Legajo | None:
    """The facade as the visitor; or None, after drawing the way in."""
    legajo, state, problem = host.legajo, st.session_state, None
    if host.private and not legajo.accounts.users_exist():
        return legajo
    try:
        if st.user.get("is_logged_in"):
            if "user" not in state:
                state.user = legajo.accounts.sign_in(st.user.to_dict())
            visitor = legajo.as_user(state.user)
            visitor.accounts.me()  # Refuses someone who has since been disabled.
            return visitor
        if state.get("token"):
            return legajo.as_user(legajo.accounts.authenticate(state.token))
    except LegajoError as error:
        problem = str(error)
    with st.container(horizontal_alignment="center"), st.container(width=420, key="sign-in"):
        _way_in(legajo, problem)
    return None


def sign_out() -> None:
    spoken = language()
    st.session_state.clear()
    st.session_state.language = spoken
    if st.user.get("is_logged_in"):
        st.logout()


def _way_in(legajo: Legajo, problem: str | None) -> None:
    purpose = t("Inicia sesión para consultar lo que sabe tu firma.", "Sign in to ask what your firm knows.")
    with st.container(horizontal=True, wrap=False):
        heading("Legajo", purpose)
        language_switch()
    if problem:
        complain(problem)
    if st.user.get("is_logged_in"):
        st.button(t("Cerrar sesión", "Sign out"), on_click=sign_out, width="stretch")
    elif legajo.services.settings.oidc_issuer:
        st.button(t("Iniciar sesión", "Sign in"), on_click=st.login, type="primary", width="stretch")
    else:
        with st.form("token-form", border=False):
            token = st.text_input(t("Tu token de acceso", "Your access token"), type="password")
            if st.form_submit_button(t("Iniciar sesión", "Sign in"), type="primary", width="stretch"):
                st.session_state.token = token
                st.rerun()
        st.caption(
            t(
                "Te lo da un administrador, o `legajo tokens create` en esta máquina.",
                "An administrator gives you one, or `legajo tokens create` on this machine does.",
            )
        )
