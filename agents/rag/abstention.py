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
EMPTY_WORKSPACE = Text(
    es="Todavía no hay material en el que buscar.",
    en="There is no material to search yet.",
    remedy=ADD_SOURCES,
)


def abstention(found: Findings, task: Task, quotation: str = "") -> str:
    """The "not found" answer. It cites nothing: near matches are named or quoted, and marked as such."""
    filters, language = task.filters, task.language
    when = f" ({spell_window(found.window, language)})" if found.window else ""
    said = [
        say(
            language,
            es=f"No lo encontré en tu material{when}.",
            en=f"I did not find that in your material{when}.",
        )
    ]
    if terms := ", ".join(map(plain, found.searched)):
        said.append(say(language, es=f"Busqué: {terms}.", en=f"I searched for: {terms}."))
    chosen = say(language, es="las fuentes elegidas", en="the chosen sources") if filters.sources else None
    collections = (collection_title(name).shown(language) for name in filters.collections)
    if limits := ", ".join(
        plain(str(each))
        for each in (*collections, chosen, filters.title, filters.year, filters.person)
        if each
    ):
        said.append(
            say(
                language, es=f"La búsqueda se limitó a: {limits}.", en=f"The search was limited to: {limits}."
            )
        )
    blocks = [" ".join(said)]

    nearest = list({piece.source: piece for piece in found.outside}.values())[:NEAREST]
    if quotation:
        es, en = "Lo más cercano, que quizá no responda:", "The nearest, which may not answer it:"
        blocks += [say(language, es=es, en=en), quotation]
    elif nearest:
        window = found.window
        if window and all(piece.date and not window.holds(piece.date) for piece in nearest):
            blocks.append(
                say(
                    language,
                    es="Lo más cercano, fuera de ese periodo:",
                    en="The nearest, outside that period:",
                )
            )
        else:
            blocks.append(
                say(
                    language,
                    es="Lo más cercano, que no responde a la pregunta:",
                    en="The nearest, which does not answer it:",
                )
            )
        blocks.append("\n".join(f"- {plain(describe(piece, language))}" for piece in nearest))
    if found.unread:
        blocks.append(
            say(language, es="Puede estar en lo que no pude leer:", en="It may be in what I could not read:")
        )
        lines = [f"- {plain(task.told(sentence))}" for sentence in found.unread[:UNREAD]]
        if (more := len(found.unread) - UNREAD) > 0:
            lines.append(say(language, es=f"- Y {more} más.", en=f"- And {more} more."))
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
