"""Formatting passages: tagged for a model's prompt, and as Markdown quotations for a person."""

import re
from collections.abc import Collection, Sequence

from tools.language.dates.spelling import spell_day, spell_window
from tools.language.words import flatten, words
from tools.messages import say
from tools.result import Evidence, Language
from tools.scope import DEFAULT_COLLECTION, collection_title
from tools.text.asides import inner_text
from tools.text.markdown import bold, plain, table
from tools.timeline.gist import last_heading
from tools.timeline.parties import file_words
from tools.timeline.vocabulary import DRAFT

LONG_PASSAGE = 40
A_COPY = "(The same text as in another copy of this file, above.)"

_FIGURE = r"(?:[$€£] ?)?(?:\(?-?[$€£]?\d(?:[\d.,]*\d)?\)?(?: ?%| €)?\)?|[—–])"
_FIGURES = re.compile(rf"(?:(?:^| ){_FIGURE}){{2,12}}$")
_DATE = r"(?:[A-Z][a-z]{2,8} \d\d?, )?(?:19|20)\d\d"
_DATES = re.compile(rf"(?:(?:^| ){_DATE}){{2,12}}$")
_SUBHEAD = re.compile(r"\D{2,60}[^\d.]")
_OWN_TAG = re.compile(r"<(?=\s*/?\s*(?:passage|facts|brief))", re.IGNORECASE)
_LOOKS_CITED = re.compile(r"\[(\d+)\]")


def describe(piece: Evidence, language: Language) -> str:
    """Where a passage comes from, as plain text: title, date, collection and page."""
    parts = [" ".join(piece.title.split())]
    if piece.date:
        parts.append(spell_day(piece.date, language, piece.precision))
    elif piece.period:
        period = spell_window(piece.period, language)
        parts.append(say(language, "period: {period}", period=period))
    elif not piece.url:
        parts.append(say(language, "undated"))
    if piece.collection != DEFAULT_COLLECTION and not piece.url:
        parts.append(collection_title(piece.collection).shown(language))
    if piece.query and piece.heading:
        parts.append(piece.heading)
    if piece.page:
        page = say(language, "p. {page}", page=piece.page)
        if piece.page_label and piece.page_label != str(piece.page):
            page += say(language, " (printed {page_label})", page_label=piece.page_label)
        parts.append(page)
    if DRAFT.search(file_words(piece)) and not DRAFT.search(flatten(piece.title.replace("_", " "))):
        parts.append(say(language, "draft"))
    if piece.superseded:
        parts.append(say(language, "earlier version"))
    return " · ".join(parts)


def for_prompt(evidence: Sequence[Evidence], first: int = 1) -> str:
    """Each passage inside a tag that its own text cannot close."""
    return "\n".join(_tagged(piece, number) for number, piece in enumerate(evidence, first))


def inert(text: str) -> str:
    """Text that can neither close the tag around it nor pass for a passage's number."""
    return _LOOKS_CITED.sub(r"(\1)", _OWN_TAG.sub("‹", text))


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


def as_markdown(text: str) -> str:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    blocks: list[str] = []
    prose: list[str] = []
    while lines:
        rows = _leading_table(lines)
        if rows:
            blocks += ["  \n".join(prose), table(rows[0], rows[1:])]
            prose = []
        else:
            prose.append(plain(lines[0]))
        del lines[: len(rows) or 1]
    return "\n\n".join(filter(None, [*blocks, "  \n".join(prose)]))


def without_repeats(pieces: Sequence[Evidence]) -> list[str]:
    """The texts of `pieces`, which are in date order, without repeated long passages and signatures."""
    texts, signatures, whole = [], set[str](), set()
    for piece in pieces:
        said = piece.title, " ".join(words(piece.text))
        if said in whole and len(said[1].split()) >= LONG_PASSAGE:
            texts.append(A_COPY)
            continue
        whole.add(said)
        lines = [line for line in _named_once(piece).split("\n") if line not in signatures]
        signatures.update(line for line in lines if inner_text(line, "signature") != line)
        texts.append("\n".join(lines).strip())
    return texts


def _leading_table(lines: list[str]) -> list[list[str]]:
    """The heads and rows of a table that opens `lines`. It ends where figures stop lining up with heads."""
    barred = "|" in lines[0]
    heads = _cells(lines[0]) if barred else _dated_heads(lines[0])
    rows, whole = [heads], 0
    for line in lines[1:] if heads else ():
        cells = _cells(line)
        if not cells and not barred and _SUBHEAD.fullmatch(line):
            cells = [line]
        elif ("|" in line) == barred and (len(cells) == len(heads) or (barred and len(cells) < len(heads))):
            whole = len(rows) + 1
        else:
            break
        rows.append(cells + [""] * (len(heads) - len(cells)))
    return rows[:whole]


def _dated_heads(line: str) -> list[str]:
    dates = _DATES.search(line)
    return [line[: dates.start()], *re.findall(_DATE, dates[0])] if dates else []


def _cells(line: str) -> list[str]:
    """A line's cells: split at bars or, in a PDF, a label and the figures that end the line."""
    if "|" in line:
        return [cell.strip() for cell in line.split("|")]
    figures = _FIGURES.search(line)
    return [line[: figures.start()], *re.findall(_FIGURE, figures[0])] if figures else []


def _tagged(piece: Evidence, number: int) -> str:
    about = [describe(piece, "en"), piece.heading, piece.url, piece.standing and f"status: {piece.standing}"]
    body = f"Source: {' · '.join(filter(None, about))}\n{piece.text}"
    return f"<passage [{number}]>\n{inert(body)}\n</passage>"


def _named_once(piece: Evidence) -> str:
    """The text with its sender named once. A long message is stored in parts that each repeat the name."""
    if len(piece.speakers) != 1 or piece.messages:
        return piece.text
    return piece.text.replace(f"\n{piece.speakers[0]}: ", "\n")
