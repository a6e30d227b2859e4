"""One finished turn in the chat: the message, the answer, its sources, and its downloads."""

from functools import partial

import htpy as h
import streamlit as st

from tools.result import Evidence, SqlPart, Working
from tools.storage.threads import PastTurn
from tools.task import BUTTONS
from tools.text.markdown import plain
from ui.app import safe
from ui.app.chat import speech, trace
from ui.app.components import clicks
from ui.app.components.html_pieces import icon, notice
from ui.app.components.widgets import download
from ui.app.graph import pictures
from ui.app.panels import reports
from ui.app.panels.passages import standing_badge, whereabouts
from ui.app.visit import done, explained, language, legajo, t
from ui.app.wording import count, database_name

ROWS_IN_ANSWER = 25
SOURCES_UNFOLDED = 4
TURNS_WITH_CHARTS = 10


def pressed(action: str) -> str:
    """The label of a card's button, which is also how the thread shows a press on it."""
    return {
        "approve": t("Confirm"),
        "edit": t("Save changes"),
        "reject": t("Cancel"),
    }[action]


def in_words(message: str) -> str:
    """A stored message as it is shown: the label of its button, if it was a press."""
    return next((pressed(action) for action, sign in BUTTONS.items() if sign == message), message)


def why_withheld() -> str:
    return t("This turn is not shown: it used something that was removed or that you can no longer read.")


def bubble(message: str, files: list[str] | None = None) -> h.Node:
    message = in_words(message)
    attached = [h.div(".file")[icon("attach_file"), name] for name in files or []]
    return (message or attached) and h.div(".asked")[h.div[attached, message]]


def draw(turn: PastTurn, names: dict[str, str], files: list[str], age: int) -> None:
    """Draw a turn. `age` is how many turns came after it, and `names` are the agents' names."""
    result, latest = turn.result, age == 0
    text, footer = _text(turn, files, latest), _footer(turn, names, latest)
    rows = result.sql if result.sql and result.sql.rows else None
    if not (rows or result.downloads):
        safe.show(text, _stopped_report(turn), footer)
        return
    safe.show(text)
    if rows:
        _rows(rows, turn.id, recent=age < TURNS_WITH_CHARTS)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        _downloads(turn, rows)
    safe.show(footer)


def citations(turn: PastTurn) -> safe.Cite:
    evidence = turn.result.evidence

    def cite(number: int) -> h.Node:
        if not 0 < number <= len(evidence):
            return None
        label = t("Citation {number}", number=number)
        named = {"title": evidence[number - 1].title, "aria-label": label}
        return clicks.button("cite", "citation", turn.id, number, **named)[number]

    return cite


def _text(turn: PastTurn, files: list[str], latest: bool) -> h.Node:
    result, cite, pending = turn.result, citations(turn), turn.result.pending
    # The card below shows the same values, ready to edit.
    carded = latest and pending is not None and pending.confirm and result.route == [pending.agent]
    classes = {"failed": result.failed, "withheld": turn.withheld, "carded": carded}
    text = h.div(class_=["answer", classes], data_turn=turn.id)[
        h.p[why_withheld()] if turn.withheld else safe.markdown(result.answer, cite),
        [
            notice(line)
            for line in result.notices
            if plain(line) not in result.answer and line not in result.answer
        ],
        _workings(result.workings),
        _sources(turn, cite),
        _nearest_matches(result.outside),
    ]
    return bubble(turn.message, files), _filters(turn), text


def _filters(turn: PastTurn) -> h.Node:
    named = legajo().threads.filters_in_words(turn.result, language())
    return named and h.div(".quiet.filtered")[icon("filter_list"), " ", named]


def _stopped_report(turn: PastTurn) -> h.Node:
    """A link to resume the report that a stopped or failed turn had begun.

    Such a turn has no report in its result, so the report's id is read from its trace.
    """
    begun = next((event.details.get("report") for event in turn.trace if event.step == "outline"), None)
    pending = turn.result.pending
    if not begun or (pending and pending.details.get("report") == begun):
        return None
    report = next((one for one in legajo().reports.list() if one.id == begun), None)
    if report is None or report.finished:
        return None
    unfinished = t("“{title}” is unfinished. ", title=report.title)
    return notice([unfinished, clicks.button("link", "resume", report.id)[t("Resume")]], "plain")


def _workings(workings: list[Working]) -> h.Node:
    listed = [h.li[h.span[h.b[working.result], " = ", working.steps]] for working in workings]
    title = t("How it was worked out")
    return bool(listed) and h.details(".sources")[h.summary[title], h.ul[listed]]


def _sources(turn: PastTurn, cite: safe.Cite) -> h.Node:
    """The list of cited passages: web pages, and those whose titles the answer does not give."""
    answer = turn.result.answer
    listed = [
        h.li[
            cite(number),
            h.span[piece.title, " ", h.small[whereabouts(piece) or piece.url], " ", standing_badge(piece)],
        ]
        for number, piece in enumerate(turn.result.evidence, 1)
        if plain(piece.title) not in answer or piece.url
    ]
    return (
        bool(listed)
        and h.details(".sources", open=len(listed) <= SOURCES_UNFOLDED)[
            h.summary[count(len(listed), t("cited passage|cited passages"))],
            h.ul[listed],
        ]
    )


def _nearest_matches(pieces: list[Evidence]) -> h.Node:
    listed = [
        h.li[
            h.span[
                clicks.button("link", "fragment", piece.fragment)[piece.title],
                " ",
                h.small[whereabouts(piece)],
            ]
        ]
        for piece in pieces
        if not piece.url
    ]
    title = t("Open the nearest matches, which are not evidence")
    return bool(listed) and h.details(".sources")[h.summary[title], h.ul[listed]]


def _footer(turn: PastTurn, names: dict[str, str], latest: bool) -> h.Node:
    if turn.withheld:
        return None
    helpful = turn.feedback and turn.feedback.helpful
    thumbs = [
        clicks.button(
            "thumb",
            "rate",
            turn.id,
            int(up),
            title=label,
            **{"aria-label": label, "aria-pressed": str(helpful is up).lower()},
        )[icon("thumb_up" if up else "thumb_down")]
        for up, label in ((True, t("Helpful")), (False, t("Not helpful")))
    ]
    why = clicks.button("link", "why", turn.id)[t("Why this answer")]
    steps = h.details(open=latest and not turn.result.pending)[
        h.summary[trace.summary(turn.result, names)], trace.steps(turn.trace, names)
    ]
    return h.footer[steps, h.div[why, speech.button(turn), thumbs]]


def _rows(part: SqlPart, key: str, recent: bool) -> None:
    if part.chart and (recent or st.toggle(t("Show the chart"), key=f"unfold-{key}")):
        pictures.rows_chart(part, part.chart, f"chart-{key}")
    if len(part.rows) > ROWS_IN_ANSWER:
        rows = count(len(part.rows), t("row|rows"))
        label = t("See {rows}", rows=rows)
        if (every := st.expander(label, key=f"rows-{key}", on_change="rerun", type="compact")).open:
            # Numbered, since a query may give two columns one name.
            cells = {f"c{at}": [row[at] for row in part.rows] for at in range(len(part.columns))}
            every.dataframe(cells, column_config=dict(zip(cells, part.columns, strict=True)), hide_index=True)


def _downloads(turn: PastTurn, rows: SqlPart | None) -> None:
    # If the report has since been deleted, the file that this turn made is offered instead.
    if report := turn.result.report and {one.id: one for one in legajo().reports.list()}.get(
        turn.result.report
    ):
        reports.actions(report.id, turn.id)
        if not report.finished:
            safe.show(clicks.button("link", "resume", report.id)[t("Resume")])
    else:
        for at, file in enumerate(turn.result.downloads):
            download(safe.label(file.name), file.name, partial(str, file.text), f"{turn.id}-{at}")
    if rows:
        _query_actions(rows, turn.id)


def _query_actions(rows: SqlPart, key: str) -> None:
    databases, name = legajo().databases, database_name(rows.database)
    download("Excel", f"{name}.xlsx", partial(databases.export, rows, "xlsx"), f"{key}-xlsx")
    download("CSV", f"{name}.csv", partial(databases.export, rows, "csv"), f"{key}-csv")
    label = t("Save this query")
    # Each save changes the popover's key, which closes it.
    saved = st.session_state.setdefault("queries_saved", 0)
    save = st.popover(
        label, icon=":material/bookmark_add:", key=f"{key}-save-{saved}", on_change="rerun", size="small"
    )
    if save.open:
        with save, st.form(f"{key}-query", border=False):
            question = st.text_input(t("The question it answers"), rows.question or "")
            if st.form_submit_button(t("Save"), type="primary"):
                with explained():
                    databases.approve(rows, question)
                    st.session_state.queries_saved += 1
                    done(t("Query saved."))
