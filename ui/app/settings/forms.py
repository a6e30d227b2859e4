"""The Forms tab of Settings: adding, replacing and removing the forms that are filled in the chat."""

import json

import streamlit as st

from legajo.forms import FormSummary
from ui.app import safe
from ui.app.activity import submissions
from ui.app.components.html_pieces import empty, notice, quiet
from ui.app.components.widgets import choose_collection, confirmed, download, editable_collections
from ui.app.visit import complain, done, explained, language, legajo, t
from ui.app.wording import collection_name, count


def draw() -> None:
    forms, admin = legajo().forms.list(language()), legajo().scope.admin
    if not forms:
        next_step = t("An administrator adds them as JSON Schema. They are then filled in by conversation.")
        empty("assignment", t("No forms yet"), next_step)
    for form in forms:
        with st.expander(safe.label(form.title)), explained():
            _form(form, admin)
    present = {form.name for form in forms}
    for name, sent in legajo().forms.submission_counts().items():
        if name not in present:
            with st.expander(safe.label(submissions.unavailable_title(name)), icon=":material/archive:"):
                kept = t("It can no longer be filled in. Kept: ")
                safe.show(quiet(kept + count(sent, t("submission|submissions"))))
                with st.container(horizontal=True, gap="xsmall"):
                    submissions.downloads(name)
    if admin:
        title, unfolded = (
            t("Add a form"),
            not forms or "form_file" in st.session_state,
        )
        with st.expander(title, unfolded, icon=":material/add:", key="new-form"), explained():
            _add()


def _form(form: FormSummary, admin: bool) -> None:
    forms = legajo().forms
    target = t("Sent to {target}", target=form.target) if form.target else t("Kept here")
    safe.show(
        form.description,
        quiet(form.name, collection_name(form.collection), target),
        quiet(", ".join(form.fields)),
    )
    with st.container(horizontal=True, gap="xsmall"):
        submissions.downloads(form.name)
        if not admin:
            return
        download(
            t("Definition"),
            f"{form.name}.json",
            lambda: json.dumps(forms.definition(form.name), indent=2, ensure_ascii=False),
            f"{form.name}-json",
        )
        kept = t("Nobody can then fill it in. What was submitted is kept.")
        if confirmed(t("Remove"), kept, f"form-{form.name}"):
            forms.remove(form.name)
            done(t("Form removed."))


def _add() -> None:
    state, forms = st.session_state, legajo().forms
    key = f"new-form-{state.get('forms_added', 0)}"
    file = _chosen_file(f"{key}-file")
    name = st.text_input(
        t("Name"),
        placeholder=t("As the file gives it"),
        key=f"{key}-name",
        persist_state="session",
    ).strip()
    earlier = forms.would_replace(*file, name, language()) if file else None
    # Each form that could be replaced has its own widgets, so nothing chosen or pressed for another counts.
    key += f"-{earlier and earlier.name}"
    collection = _collection(f"{key}-collection", earlier)
    if earlier:
        safe.show(notice(_consequence(earlier, collection)))
    if not st.button(t("Replace it") if earlier else t("Add"), key=key, type="primary"):
        return
    if file is None:
        complain(t("No file is chosen. Choose one."))
        return
    added = forms.upload(*file, collection, name)
    state.forms_added = state.get("forms_added", 0) + 1
    for kept in ("form_file", "form_collection"):
        state.pop(kept, None)
    done(t("Form replaced.") if added.replaced else t("Form added."))


def _chosen_file(key: str) -> tuple[str, bytes] | None:
    """The uploaded file's name and bytes, kept in the session as Streamlit drops them when the tab closes."""
    state = st.session_state

    def keep() -> None:
        state.pop("form_file", None)
        if state[key]:
            state.form_file = state[key].name, state[key].getvalue()

    label = t("Its JSON Schema, as JSON or YAML")
    uploaded = st.file_uploader(label, ["json", "yaml", "yml"], key=key, on_change=keep)
    file: tuple[str, bytes] | None = state.get("form_file")
    if file and not uploaded:
        safe.show(quiet(t("Chosen file: ") + file[0]))
    return file


def _collection(key: str, earlier: FormSummary | None) -> str:
    """Draw the choice of collection. One chosen by hand stays; otherwise a replaced form keeps its own."""
    state, usual = st.session_state, editable_collections()
    current = state.get("form_collection") or (earlier.collection if earlier else usual[0])
    collection = choose_collection(key, [*dict.fromkeys([*usual, current])], current)
    if collection != current:
        state.form_collection = collection
    return collection


def _consequence(earlier: FormSummary, collection: str) -> str:
    was, now = collection_name(earlier.collection), collection_name(collection)
    taken = t(
        "There is already a form called {name}: “{title}”. This one will replace it",
        name=earlier.name,
        title=earlier.title,
    )
    if collection == earlier.collection:
        place = t(", and stay in {was}.", was=was)
    else:
        place = t(", and move from {was} to {now}, whose readers can then fill it in.", was=was, now=now)
    return taken + place + t(" To keep both, type another name.")
