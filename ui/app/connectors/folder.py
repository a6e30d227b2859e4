"""The form that connects a folder."""

import streamlit as st

from ui.app.components.widgets import choose_collection
from ui.app.visit import done, explained, legajo, t


def draw() -> None:
    # Its keys change with each folder that is added, which empties the form.
    key = f"folder-{st.session_state.setdefault('folders-added', 0)}"
    with st.form(key, border=False):
        path = st.text_input(
            t("Folder"),
            placeholder=t("Its full path on the machine that runs Legajo"),
            key=f"{key}-path",
        ).strip()
        left, right = st.columns(2)
        with left:
            collection = choose_collection(f"{key}-collection")
        name = right.text_input(t("Name"), placeholder=t("That of the folder"), key=f"{key}-name").strip()
        per_folder = st.checkbox(t("Make a collection of each folder inside it"), key=f"{key}-each")
        prune = st.checkbox(t("Erase what disappears, instead of marking it as missing"), key=f"{key}-prune")
        if st.form_submit_button(t("Connect the folder"), type="primary"):
            with explained():
                connectors = legajo().connectors
                connectors.sync_soon(
                    connectors.add_folder(path, collection, per_folder, prune, name or None).id
                )
                st.session_state["folders-added"] += 1
                done(t("Connected. It is being read."))
