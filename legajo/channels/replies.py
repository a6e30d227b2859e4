"""An answer as a channel sends it: Markdown that reads on a phone, its buttons, and its files."""

import datetime as dt
from contextlib import suppress
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from agents.rag.matter_steps import agenda_answer
from agents.sql.figures import SHOWN_COLUMNS, SHOWN_ROWS
from legajo import Legajo
from legajo.chat import SUPERVISOR
from legajo.transcript import with_citations
from tools.channels.adapter import Button
from tools.errors import NotFound
from tools.messages import say
from tools.result import Language, Pending, Result, Window
from tools.text.markdown import plain

SUMMARY_DAYS, MOST_OVERDUE, MOST_COMING = 7, 5, 20


@dataclass
class Reply:
    blocks: list[str] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    files: list[tuple[str, bytes]] = field(default_factory=list)


def reply_of(result: Result, legajo: Legajo) -> Reply:
    language = result.language or "en"
    reply = Reply([tables_as_lists(with_citations(result, with_speakers=True))])
    if result.pending:
        # A button names its turn, whose pending id and version never change.
        labels = _labels(result.pending, language).items()
        reply.buttons = [Button(label, f"{action}:{result.turn}") for action, label in labels]
    reply.files = [(file.name, file.text.encode()) for file in result.downloads]
    # The report or the draft may have been deleted since.
    with suppress(NotFound):
        if result.report:
            reply.files = [legajo.reports.export(result.report, "docx")]
    with suppress(NotFound):
        if result.draft:
            draft = legajo.drafts.export(result.draft.id)
            reply.files.append((draft.name, draft.data))
            reply.blocks += [f"**{plain(warning.text.shown(language))}**" for warning in draft.warnings]
    if result.sql and (len(result.sql.rows) > SHOWN_ROWS or len(result.sql.columns) > SHOWN_COLUMNS):
        reply.files.append(
            (f"{say(language, 'rows', context='file')}.xlsx", legajo.databases.export(result.sql, "xlsx"))
        )
    return reply


def summary_of(legajo: Legajo, language: Language) -> Reply:
    """What is overdue, and what is due within a week. It is empty if nothing is."""
    today = legajo.local_time().date()
    items = legajo.agenda.list(window=Window(end=today + dt.timedelta(SUMMARY_DAYS + 1)))
    if not items:
        return Reply()
    overdue = [item for item in items if item.due < today]
    shown = [*overdue[-MOST_OVERDUE:], *items[len(overdue) :][:MOST_COMING]]
    result = agenda_answer(shown, len(items), Window(), today, language)
    return reply_of(result.model_copy(update={"language": language}), legajo)


def tables_as_lists(markdown: str) -> str:
    """Each row of a table as an item that names its columns, since a phone cannot show them side by side."""
    lines = markdown.split("\n")
    blocks = SyntaxTreeNode(MarkdownIt().enable("table").parse(markdown)).children
    for table in reversed(blocks):
        if table.type == "table" and table.map:
            rows = [row for part in table.children for row in part.children]
            names, *body = ([cell.children[0].content for cell in row.children] for row in rows)
            lines[slice(*table.map)] = ["", *(_item(names, cells) for cells in body), ""]
    return "\n".join(lines).replace("\n\n\n", "\n\n").strip()


def _item(names: list[str], cells: list[str]) -> str:
    named = (f"{name}: {cell}" if name else cell for name, cell in zip(names, cells, strict=True) if cell)
    return "- " + "  \n  ".join(named)


def _labels(pending: Pending, language: Language) -> dict[str, str]:
    """By action, or by the place of a choice."""
    if "queries" in pending.details:
        return {"approve": say(language, "Send the search"), "reject": say(language, "Do not send")}
    if pending.confirm:
        return {"approve": say(language, "Confirm"), "reject": say(language, "Cancel")}
    if pending.agent == SUPERVISOR:
        return {"approve": say(language, "Yes"), "reject": "No"}
    return {str(at): str(option) for at, option in enumerate(pending.details.get("options", ()))}
