"""Passages as a model reads them, and as a person does."""

import re
from collections.abc import Collection, Sequence

from tools.citations.rows import as_markdown
from tools.dates.spelling import spell_day, spell_window
from tools.result import Evidence, Language
from tools.scope import DEFAULT_COLLECTION, collection_title
from tools.text.flat import flatten
from tools.text.language import say
from tools.text.markdown import bold, plain
from tools.timeline.gist import last_heading
from tools.timeline.names import file_words
from tools.timeline.vocabulary import DRAFT

_OWN_TAG = re.compile(r"<(?=\s*/?\s*passage)", re.IGNORECASE)
_LOOKS_CITED = re.compile(r"\[(\d+)\]")


def describe(piece: Evidence, language: Language) -> str:
    """Where a passage comes from, as plain text: title, date, collection and page."""
    parts = [" ".join(piece.title.split())]
    if piece.date:
        parts.append(spell_day(piece.date, language, piece.precision))
    elif piece.period:
        period = spell_window(piece.period, language)
        parts.append(say(language, es=f"periodo: {period}", en=f"period: {period}"))
    elif not piece.url:
        parts.append(say(language, es="sin fecha", en="undated"))
    if piece.collection != DEFAULT_COLLECTION and not piece.url:
        parts.append(collection_title(piece.collection).shown(language))
    if piece.query and piece.heading:
        parts.append(piece.heading)
    if piece.page:
        page = say(language, es=f"pág. {piece.page}", en=f"p. {piece.page}")
        if piece.page_label and piece.page_label != str(piece.page):
            page += say(language, es=f" (impresa: {piece.page_label})", en=f" (printed {piece.page_label})")
        parts.append(page)
    if DRAFT.search(file_words(piece)) and not DRAFT.search(flatten(piece.title.replace("_", " "))):
        parts.append(say(language, es="borrador", en="draft"))
    if piece.superseded:
        parts.append(say(language, es="versión anterior", en="earlier version"))
    return " · ".join(parts)


def for_prompt(evidence: Sequence[Evidence], first: int = 1) -> str:
    """Each passage inside a tag that its own text cannot close."""
    return "\n".join(_tagged(piece, number) for number, piece in enumerate(evidence, first))


def quote(
    text: str, piece: Evidence, number: int | None, language: Language, marked: Collection[str] = ()
) -> str:
    """`text`, taken from `piece`, as a block quotation above its citation, with `marked` words in bold."""
    heading = last_heading(piece)
    where = describe(piece, language) + (
        f" · {heading}" if heading and heading not in text + piece.title else ""
    )
    quoted = "\n".join(f"> {line}" if line else ">" for line in bold(as_markdown(text), marked).split("\n"))
    return f"{quoted}\n\n{f'[{number}] ' if number else ''}{plain(where)}"


def _tagged(piece: Evidence, number: int) -> str:
    about = [describe(piece, "en"), piece.heading, piece.url, piece.standing and f"status: {piece.standing}"]
    body = f"Source: {' · '.join(filter(None, about))}\n{piece.text}"
    inert = _LOOKS_CITED.sub(r"(\1)", _OWN_TAG.sub("‹", body))
    return f"<passage [{number}]>\n{inert}\n</passage>"
