"""Saying that there is no answer, and why: what was searched, when, and the nearest thing found."""

from tools.citations.passages import describe
from tools.context.query import Findings
from tools.language.dates.spelling import spell_window
from tools.messages import Text, say
from tools.remedies import ADD_SOURCES
from tools.scope import collection_title
from tools.task import Task
from tools.text.markdown import plain

NEAREST = 3
UNREAD = 5
EMPTY_WORKSPACE = Text("There is no material to search yet.", remedy=ADD_SOURCES)


def abstention(found: Findings, task: Task, quotation: str = "") -> str:
    """The "not found" answer. It cites nothing: near matches are named or quoted, and marked as such."""
    filters, language = task.filters, task.language
    when = f" ({spell_window(found.window, language)})" if found.window else ""
    said = [say(language, "I did not find that in your material{when}.", when=when)]
    if terms := ", ".join(map(plain, found.searched)):
        said.append(say(language, "I searched for: {terms}.", terms=terms))
    chosen = say(language, "the chosen sources") if filters.sources else None
    collections = (collection_title(name).shown(language) for name in filters.collections)
    if limits := ", ".join(
        plain(str(each))
        for each in (*collections, chosen, filters.title, filters.year, filters.person)
        if each
    ):
        said.append(say(language, "The search was limited to: {limits}.", limits=limits))
    blocks = [" ".join(said)]

    nearest = list({piece.source: piece for piece in found.outside}.values())[:NEAREST]
    if quotation:
        blocks += [say(language, "The nearest, which may not answer it:"), quotation]
    elif nearest:
        window = found.window
        if window and all(piece.date and not window.holds(piece.date) for piece in nearest):
            blocks.append(say(language, "The nearest, outside that period:"))
        else:
            blocks.append(say(language, "The nearest, which does not answer it:"))
        blocks.append("\n".join(f"- {plain(describe(piece, language))}" for piece in nearest))
    if found.unread:
        blocks.append(say(language, "It may be in what I could not read:"))
        lines = [f"- {plain(task.told(sentence))}" for sentence in found.unread[:UNREAD]]
        if (more := len(found.unread) - UNREAD) > 0:
            lines.append(say(language, "- And {more} more.", more=more))
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
