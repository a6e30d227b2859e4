"""Settings. An administrator sees the workspace's, and everyone sees their own."""

import htpy as h
import streamlit as st

from legajo.configuration import ServerLimits
from tools.storage.preferences import Region
from tools.web.settings import WebSettings
from ui.app import safe
from ui.app.components.html_pieces import badge, heading, quiet, table
from ui.app.components.widgets import tabs
from ui.app.settings import channels, databases, forms, glossary, model, personal, sections
from ui.app.visit import legajo, t, told


def draw() -> None:
    admin = legajo().scope.admin
    purpose = (
        t("What Legajo works with, and how.")
        if admin
        else t("What is yours. An administrator decides the rest.")
    )
    heading(t("Settings"), purpose)
    views = {
        t("Model"): admin and model.tab,
        t("Databases"): databases.draw,
        t("Forms"): forms.draw,
        t("Outlines"): personal.outlines,
        t("Glossary"): admin and glossary.draw,
        t("Memory"): personal.memory,
        t("Channels"): channels.draw,
        "Web": admin and _web,
        t("Workspace"): admin and _workspace,
    }
    tabs("settings-tab", {label: view for label, view in views.items() if view})


def _web() -> None:
    how = t("A search that holds names from your sources waits for your approval before it leaves.")
    safe.show(quiet(how))
    sections.edit(WebSettings)


def _workspace() -> None:
    safe.show(quiet(t("It is kept in ") + str(legajo().folder)))
    sections.edit(Region)
    safe.show(h.h4[t("Limits of the API")])
    sections.edit(ServerLimits)
    safe.show(h.h4[t("Health")])
    if st.button(t("Check everything")):
        with st.spinner(t("Checking…")):
            rows: list[list[h.Node]] = [
                [
                    (
                        h.b[told(check.name)],
                        quiet(told(check.detail)),
                        quiet(check.sends and t("Sends: ") + told(check.sends)),
                    ),
                    badge(t("Fine"), "good") if check.ok else badge(t("To fix"), "bad"),
                ]
                for check in legajo().configuration.doctor()
            ]
        safe.show(table([t("Check"), t("Status")], rows))
