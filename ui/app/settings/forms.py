"""The forms that can be filled in the chat."""

import json
from functools import partial

import streamlit as st

from graph.facade.forms import FormSummary
from ui.app import safe
from ui.app.pieces import empty, quiet
from ui.app.visit import complain, done, explained, language, legajo, t
from ui.app.widgets import choose_collection, confirmed, download
from ui.app.wording import collection_name


def draw() -> None:
    forms, admin = legajo().forms.list(language()), legajo().scope.admin
    if not forms:
        next_step = t(
            "Un administrador los añade como JSON Schema. Después se rellenan conversando.",
            "An administrator adds them as JSON Schema. They are then filled in by conversation.",
        )
        empty("assignment", t("Aún no hay formularios", "No forms yet"), next_step)
    for form in forms:
        with st.expander(safe.label(form.title)), explained():
            _form(form, admin)
    if admin:
        with st.expander(t("Añadir un formulario", "Add a form"), not forms, icon=":material/add:"):
            _add()


def _form(form: FormSummary, admin: bool) -> None:
    forms = legajo().forms
    target = t("Se envía a ", "Sent to ") + form.target if form.target else t("Se guarda aquí", "Kept here")
    safe.show(
        form.description,
        quiet(form.name, collection_name(form.collection), target),
        quiet(", ".join(form.fields)),
    )
    with st.container(horizontal=True, gap="xsmall"):
        download(
            t("Envíos en Excel", "Submissions in Excel"),
            f"{form.name}.xlsx",
            partial(forms.export, form.name, "xlsx"),
            f"{form.name}-xlsx",
        )
        download("CSV", f"{form.name}.csv", partial(forms.export, form.name, "csv"), f"{form.name}-csv")
        if not admin:
            return
        download(
            t("Definición", "Definition"),
            f"{form.name}.json",
            lambda: json.dumps(forms.definition(form.name), indent=2, ensure_ascii=False),
            f"{form.name}-json",
        )
        kept = t(
            "Nadie podrá rellenarlo. Lo ya enviado se conserva.",
            "Nobody can then fill it in. What was submitted is kept.",
        )
        if confirmed(t("Eliminar", "Remove"), kept, f"form-{form.name}"):
            forms.remove(form.name)
            done(t("Formulario eliminado.", "Form removed."))


def _add() -> None:
    with st.form("new-form", border=False, clear_on_submit=True):
        file = st.file_uploader(
            t("Su JSON Schema, en JSON o YAML", "Its JSON Schema, as JSON or YAML"), ["json", "yaml", "yml"]
        )
        collection = choose_collection("form-collection")
        if not st.form_submit_button(t("Añadir", "Add"), type="primary"):
            return
    if file is None:
        complain(t("No has elegido ningún archivo. Elige uno.", "No file is chosen. Choose one."))
        return
    with explained():
        legajo().forms.upload(file.name, file.getvalue(), collection)
        done(t("Formulario añadido.", "Form added."))
