"""Settings. An administrator sees the workspace's, and everyone sees their own."""

import htpy as h
import streamlit as st

from legajo.configuration import ServerLimits
from tools.storage.preferences import Region
from tools.web.settings import WebSettings
from ui.app import safe
from ui.app.components.html_pieces import badge, heading, quiet, table
from ui.app.components.widgets import tabs
from ui.app.settings import databases, forms, glossary, model, personal, sections
from ui.app.visit import legajo, t, told


def draw() -> None:
    admin = legajo().scope.admin
    purpose = (
        t("Con qué trabaja Legajo, y cómo.", "What Legajo works with, and how.")
        if admin
        else t(
            "Lo tuyo. El resto lo decide un administrador.",
            "What is yours. An administrator decides the rest.",
        )
    )
    heading(t("Ajustes", "Settings"), purpose)
    views = {
        t("Modelo", "Model"): admin and model.tab,
        t("Bases de datos", "Databases"): databases.draw,
        t("Formularios", "Forms"): forms.draw,
        t("Esquemas", "Outlines"): personal.outlines,
        t("Glosario", "Glossary"): admin and glossary.draw,
        t("Memoria", "Memory"): personal.memory,
        "Web": admin and _web,
        t("Espacio de trabajo", "Workspace"): admin and _workspace,
    }
    tabs("settings-tab", {label: view for label, view in views.items() if view})


def _web() -> None:
    how = t(
        "Una búsqueda que contenga nombres de tus fuentes espera tu aprobación antes de salir.",
        "A search that holds names from your sources waits for your approval before it leaves.",
    )
    safe.show(quiet(how))
    sections.edit(WebSettings)


def _workspace() -> None:
    safe.show(quiet(t("Se guarda en ", "It is kept in ") + str(legajo().folder)))
    sections.edit(Region)
    safe.show(h.h4[t("Límites de la API", "Limits of the API")])
    sections.edit(ServerLimits)
    safe.show(h.h4[t("Diagnóstico", "Health")])
    if st.button(t("Comprobarlo todo", "Check everything")):
        with st.spinner(t("Comprobando…", "Checking…")):
            rows: list[list[h.Node]] = [
                [
                    (
                        h.b[told(check.name)],
                        quiet(told(check.detail)),
                        quiet(check.sends and t("Envía: ", "Sends: ") + told(check.sends)),
                    ),
                    badge(t("Bien", "Fine"), "good") if check.ok else badge(t("Revisar", "To fix"), "bad"),
                ]
                for check in legajo().configuration.doctor()
            ]
        safe.show(table([t("Comprobación", "Check"), t("Estado", "Status")], rows))
