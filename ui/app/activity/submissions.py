"""The Submissions tab of Activity: forms that are being filled, and those that were confirmed."""

from functools import partial

import htpy as h
import streamlit as st

from tools.forms.outbox import Submission
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import badge, empty, quiet, table
from ui.app.components.widgets import PAGE, download, page_start
from ui.app.visit import language, legajo, t, told
from ui.app.wording import moment, name_of, number, user_name

TONES = {"submitted": "good", "failed": "bad", "rejected": "bad"}


def draw() -> None:
    forms = legajo().forms
    counts, drafts = forms.submission_counts(), forms.drafts()
    titles = {name: unavailable_title(name) for name in counts}
    titles |= {form.name: form.title for form in forms.list(language())}
    if not (counts or drafts):
        next_step = t("Ask for a form in the chat. Nothing is sent until you confirm it.")
        empty("outbox", t("No submissions yet"), next_step)
    if drafts:
        rows = [
            [
                clicks.button("link", "thread", one.thread)[titles.get(one.form, one.form)],
                badge(name_of(one.status), "warn"),
            ]
            for one in drafts
        ]
        safe.show(table([t("Unfinished"), t("Status")], rows))
    if counts:
        _confirmed(counts, titles)


def unavailable_title(form: str) -> str:
    """The title for a form that was removed, or moved to where the visitor cannot read it."""
    return t("{form} (no longer available)", form=form)


def downloads(form: str) -> None:
    export = partial(legajo().forms.export, form)
    label = t("Submissions in Excel")
    download(label, f"{form}.xlsx", partial(export, "xlsx"), f"{form}-xlsx")
    download("CSV", f"{form}.csv", partial(export, "csv"), f"{form}-csv")


def _confirmed(counts: dict[str, int], titles: dict[str, str]) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        form = st.selectbox(
            t("Form"),
            counts,
            0 if len(counts) == 1 else None,
            format_func=titles.__getitem__,
            placeholder=t("Choose a form to download it"),
            label_visibility="collapsed",
            width=340,
        )
        if form:
            downloads(form)
    total = counts[form] if form else sum(counts.values())
    listing, start = st.container(), page_start(f"submissions-page {form}", total)
    columns = [
        t("Form"),
        t("Confirmed"),
        t("By"),
        t("Status"),
        t("Attempts"),
        t("Receipt"),
    ]
    page = legajo().forms.submissions(form, PAGE, start)
    with listing:
        safe.show(table(columns, (_row(sent, titles.get(sent.form, sent.form)) for sent in page)))


def _row(sent: Submission, title: str) -> list[h.Node]:
    values = safe.markdown(legajo().forms.values_in_words(sent, language()))
    return [
        (h.details[h.summary[title], h.div(".quiet")[values]], quiet(sent.problem and told(sent.problem))),
        moment(sent.confirmed),
        user_name(sent.user),
        badge(name_of(sent.status), TONES.get(sent.status, "warn")),
        number(sent.attempts),
        sent.receipt or sent.reference,
    ]
