"""A form for any section of the settings, drawn from its fields' types."""

from importlib.resources import files
from typing import Any, Literal, get_args, get_origin

import htpy as h
import streamlit as st
import yaml

from tools.storage.preferences import Region, Section
from ui.app import safe
from ui.app.components.edits import Edits
from ui.app.components.html_pieces import quiet
from ui.app.components.widgets import grid
from ui.app.visit import LANGUAGES, done, explained, language, legajo, t
from ui.app.wording import name_of

LABELS = yaml.safe_load(files(__package__).joinpath("labels.yaml").read_text(encoding="utf-8"))
ACROSS = 3


def edit(kind: type[Section], save: str = "", keep: tuple[str, ...] = ()) -> None:
    """Draw and save a section's form. Restoring the defaults leaves the fields in `keep` as they are."""
    configuration = legajo().configuration
    stored, overrides = configuration.get(kind), configuration.overrides()
    labels = {name: both[LANGUAGES.index(language())] for name, both in LABELS[kind.section].items()}
    tables = [name for name in labels if isinstance(getattr(stored, name), dict)]
    single = [name for name in labels if name not in tables]
    kinds = {name: kind.model_fields[name].annotation for name in single}
    held = {name: _as_held(kinds[name], getattr(stored, name)) for name in single}
    held |= {f"{name}.{entry}": float(one) for name in tables for entry, one in getattr(stored, name).items()}
    edits, values = Edits(f"section-{kind.section}", held), {}
    for name, place in zip(single, grid(len(single), ACROSS, vertical_alignment="bottom"), strict=True):
        with place:
            values[name] = _input(labels[name], kinds[name], name, edits)
    for name in tables:
        safe.show(h.h4[labels[name]])
        entries = getattr(stored, name)
        values[name] = dict(entries)
        for entry, place in zip(entries, st.columns(len(entries) or 1), strict=False):
            values[name][entry] = place.number_input(
                name_of(entry), format="%g", **edits.field(f"{name}.{entry}")
            )
    for name in labels:
        if variable := overrides.get(f"{kind.section}.{name}"):
            label = labels[name]
            note = t('{variable} overrides "{label}".', variable=variable, label=label)
            safe.show(quiet(note))
    kept = stored.model_dump(include={*keep}, exclude_unset=True)
    initial = Region.of_this_machine() if kind is Region else kind(**kept)
    with st.container(horizontal=True, vertical_alignment="center"):
        saved = edits.submitted(save)
        reset = _reset(stored, initial, labels)
        edits.reminder()
    with explained(labels):
        if saved:
            touched = {name.partition(".")[0] for name in edits.changes()}
            configuration.update(kind, **{name: values[name] for name in touched})
        if reset:
            configuration.set(initial)
        if saved or reset:
            edits.clear()
            done()


def _reset(stored: Section, initial: Section, labels: dict[str, str]) -> bool:
    """Draw "Restore the defaults", which names what would be lost. Returns whether it was confirmed."""
    lost = "; ".join(
        label for name, label in labels.items() if getattr(stored, name) != getattr(initial, name)
    )
    action = t("Restore the defaults")
    # The popover's key changes once the defaults are restored, which closes it.
    with st.popover(
        action, type="tertiary", disabled=not lost, key=f"ask-reset-{stored.section}-{bool(lost)}"
    ):
        st.text(t("This loses what was chosen for: {lost}.", lost=lost))
        return st.button(t("Yes, go ahead"), f"reset-{stored.section}", type="primary")


def _as_held(annotation: Any, stored: Any) -> Any:
    """A setting's value as its widget holds it."""
    kinds = get_args(annotation) or (annotation,)
    if bool in kinds:
        return stored if annotation is bool else str(stored)
    if stored is None:
        return "" if str in kinds else None
    return float(stored) if float in kinds else stored


def _input(label: str, annotation: Any, name: str, edits: Edits) -> Any:
    kinds, automatic = get_args(annotation) or (annotation,), t("Automatic")
    if annotation is bool:
        return st.checkbox(label, **edits.field(name))
    if bool in kinds:
        answers = {"None": automatic, "True": t("Yes"), "False": "No"}
        chosen = st.selectbox(label, format_func=answers.__getitem__, **edits.choice(name, answers))
        return None if chosen == "None" else chosen == "True"
    if get_origin(annotation) is Literal:
        return st.selectbox(label, format_func=name_of, **edits.choice(name, kinds))
    if get_origin(annotation) is list:
        known = get_args(kinds[0])
        return st.multiselect(
            label,
            format_func=name_of,
            accept_new_options=not known,
            placeholder=t("None"),
            **edits.choices(name, known),
        )
    if int in kinds:
        return st.number_input(label, step=1, placeholder=automatic, **edits.field(name))
    if float in kinds:
        step = 1.0 if edits.first(name) is None or edits.first(name) > 2.5 else 0.05
        return st.number_input(label, step=step, format="%g", placeholder=automatic, **edits.field(name))
    return (st.text_input(label, **edits.field(name)) or "").strip() or None
