"""An item of the agenda as it is shown, and what an editor's press on it does."""

import htpy as h
import streamlit as st
from babel.dates import format_date

from legajo.agenda import ItemEdit
from tools.errors import LegajoError
from tools.matters.agenda import PENDING, Item, State, Status
from tools.messages import Text
from tools.scope import LOCAL_USER
from ui.app import safe
from ui.app.components import clicks
from ui.app.components.html_pieces import badge, notice, quiet
from ui.app.matters.citations import citation, workings
from ui.app.matters.links import to_matter
from ui.app.visit import language, legajo, t, told
from ui.app.wording import user_name

STATUSES: dict[Status, tuple[Text, str]] = {
    "open": (Text("Open", context="item"), ""),
    "unconfirmed": (Text("Unconfirmed", context="item"), "warn"),
    "done": (Text("Done", context="item"), "good"),
    "moved": (Text("Moved", context="item"), ""),
    "cancelled": (Text("Cancelled", context="item"), ""),
}
# Each press: its label, what it changes, and what the user is then told. Accepting has its own operation.
ACTIONS: dict[str, tuple[Text, ItemEdit | None, Text]] = {
    "confirm": (Text("Confirm"), ItemEdit(), Text("Item confirmed.")),
    "done": (Text("Mark done"), ItemEdit(status="done"), Text("Marked as done.")),
    "dismiss": (
        Text("Dismiss", context="item"),
        ItemEdit(status="cancelled"),
        Text("Dismissed. It is now among the cancelled items."),
    ),
    "reopen": (Text("Reopen"), ItemEdit(status="open"), Text("Item reopened.")),
    "accept": (Text("Accept"), None, Text("Proposal accepted.")),
    "decline": (Text("Decline"), ItemEdit(), Text("The item stays as it was.")),
}


def act() -> None:
    """Do what this run's click asks. It is answered in a toast, as the item may be far down the page."""
    action, *ids = clicks.clicked("act") or [""]
    if action not in ACTIONS or not ids:
        return
    _, change, outcome = ACTIONS[action]
    try:
        if change is None:
            legajo().agenda.accept_proposal(ids[0])
        else:
            legajo().agenda.edit(ids[0], change)
    except LegajoError as error:
        st.toast(safe.label(told(error.text)), icon=":material/error:")
    else:
        st.session_state.news = told(outcome)


def row(
    item: Item, editable: bool, *, is_new: bool = False, names_matter: bool = True, opens_editor: bool = True
) -> h.Element:
    cites = [citation(at, piece.fragment, piece.title) for at, piece in enumerate(item.evidence, 1)]
    badges = status_badge(item), is_new and (" ", badge(t("New", context="item"), "good"))
    is_late = item.status in PENDING and item.due < legajo().local_time().date()
    return h.li(class_=["due-item", item.status])[
        h.time(class_={"wrong": is_late})[_day(item), " ", h.span[item.time]],
        h.div[
            h.div(".what")[h.span[item.what], " ", cites],
            quiet(badges, item.who, names_matter and to_matter(item.collection), _editor(item)),
            workings([item.working] if item.working else []),
            item.proposal and _proposal(item, item.proposal, editable),
            editable and _actions(item, opens_editor),
        ],
    ]


def when(state: State) -> str:
    return f"{_day(state)} {state.time}".strip()


def status_badge(item: Item) -> h.Element:
    name, tone = STATUSES[item.status]
    return badge(t("Its day has passed")) if item.lapsed else badge(told(name), tone)


def _day(state: State) -> str:
    this_year = state.due.year == legajo().local_time().year
    return format_date(state.due, "EEE d MMM" if this_year else "d MMM y", locale=language())


def _editor(item: Item) -> str | None:
    if item.edited_by == legajo().user:
        return t("Checked by you")
    if item.edited_by == LOCAL_USER:
        return t("Checked by an administrator")
    return item.edited_by and t("Checked by {name}", name=user_name(item.edited_by))


def _proposal(item: Item, proposal: State, editable: bool) -> h.Element:
    if proposal.status == "done":
        said = t("The sources now say that it is done.")
    elif proposal.status == "cancelled":
        said = t("The sources now say that it is cancelled.")
    else:
        said = t("The sources now give another date: {when}.", when=when(proposal))
    return notice([said, editable and h.span(".actions")[_button("accept", item), _button("decline", item)]])


def _actions(item: Item, opens_editor: bool) -> h.Node:
    if item.status == "moved":
        return None
    edit = opens_editor and clicks.button("link", "item", item.id)[t("Edit")]
    if item.status not in PENDING:
        return h.div(".actions")[_button("reopen", item), edit]
    confirm = item.status == "unconfirmed" and _button("confirm", item)
    return h.div(".actions")[confirm, _button("done", item), edit, _button("dismiss", item)]


def _button(action: str, item: Item) -> h.Element:
    return clicks.button("link", "act", action, item.id)[told(ACTIONS[action][0])]
