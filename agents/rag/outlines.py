"""Whole documents with no model: an outline with extracts, or two of them side by side."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from tools.citations.extracts import clip, extract, keywords, run_together, without_headings
from tools.citations.passages import describe
from tools.language.dates.spelling import spell_day
from tools.language.sentences import split_sentences
from tools.messages import say
from tools.result import Evidence, Language
from tools.text.asides import is_aside
from tools.text.markdown import plain, table
from tools.timeline.gist import last_heading

MOST_SECTIONS = 40
EXTRACT_WORDS = 45
KEY_WORDS = 12

_NUMBERING = re.compile(
    r"(?i)^(?:(?:cl[aá]usula|clause|art[ií]culo|article|section)\s+)?(?:[\dIVX.]+|\w+[ao])\s*[.:)–-]+\s*"
)


@dataclass(frozen=True)
class OutlineSection:
    heading: str
    extract: str
    number: int
    """The citation number of the piece that the extract comes from."""
    size: int


def outline(documents: list[list[Evidence]], language: Language) -> str:
    """An extract of each document's sections. Citations are numbered through all the documents' pieces."""
    blocks = []
    for pieces, sections in zip(documents, _sections_of_each(documents, language), strict=True):
        longest = set(sorted(sections, key=lambda each: -each.size)[:MOST_SECTIONS])
        shown = [each for each in sections if each in longest]
        lines = [
            f"- {f'**{plain(each.heading)}**: ' if each.heading else ''}{plain(each.extract)} [{each.number}]"
            for each in shown
        ]
        blocks += [f"**{plain(_document_name(pieces[0], language))}**", "\n".join(lines)]
        if len(shown) < len(sections):
            count, total = len(shown), len(sections)
            blocks.append(
                say(language, "These are the {count} longest sections, of {total}.", count=count, total=total)
            )
    return "\n\n".join(blocks)


def side_by_side(documents: list[list[Evidence]], language: Language) -> str:
    """A table with a row for each heading. Documents that share no headings are outlined instead."""
    rows: dict[frozenset[str], dict[int, OutlineSection]] = {}
    for column, sections in enumerate(_sections_of_each(documents, language)):
        for section in sections:
            key = keywords(_NUMBERING.sub("", section.heading))
            alike = (known for known in rows if known and key and (known <= key or key <= known))
            free = next((known for known in alike if column not in rows[known]), None)
            rows.setdefault(free or (key if key not in rows else key | {str(section.number)}), {})[column] = (
                section
            )
    if len(rows) > MOST_SECTIONS or all(len(row) < 2 for row in list(rows.values())[1:]):
        return outline(documents, language)
    heads = [
        say(language, "Section"),
        *(_document_name(each[0], language) for each in documents),
    ]
    missing = say(language, "— (no such section)")
    lines = [table(heads, [])]
    for row in rows.values():
        cells = [
            f"{plain(row[column].extract)} [{row[column].number}]" if column in row else missing
            for column in range(len(documents))
        ]
        label = _NUMBERING.sub("", next(iter(row.values())).heading)
        lines.append(f"| {plain(label)} | {' | '.join(cells)} |")
    return "\n".join(lines)


def _document_name(piece: Evidence, language: Language) -> str:
    return describe(piece.model_copy(update={"page": None}), language)


def _sections_of_each(documents: list[list[Evidence]], language: Language) -> list[list[OutlineSection]]:
    first, found = 1, []
    for pieces in documents:
        counts = Counter(word for piece in pieces for word in keywords(piece.text))
        # With no question to guide the extracts, prefer the document's most frequent words and its figures.
        theme = " ".join(word for word, _ in counts.most_common(KEY_WORDS)) + " amount"
        groups = groupby(enumerate(pieces, first), _part_of)
        found.append(
            [_section(list(group), theme, language, at == 0) for at, (_, group) in enumerate(groups)]
        )
        first += len(pieces)
    return found


def _part_of(numbered: tuple[int, Evidence]) -> object:
    """A piece's section: its heading or, where the title is the only heading, its page or its number."""
    number, piece = numbered
    return piece.heading if piece.heading not in (None, piece.title) else (piece.page, piece.page or number)


def _section(
    numbered: list[tuple[int, Evidence]], theme: str, language: Language, is_first: bool
) -> OutlineSection:
    number, piece = numbered[0]
    body = without_headings(piece)
    body = "\n".join(line for line in body.split("\n") if not is_aside(line)) or body
    opening = next((sentence.text for sentence in split_sentences(body)), "")
    if len(body.split()) > EXTRACT_WORDS:
        body = extract(body, f"{theme} {opening}", EXTRACT_WORDS)
    text = clip(run_together(body), EXTRACT_WORDS + 15)
    size = sum(len(each.text) for _, each in numbered)
    return OutlineSection(_label(piece, language, is_first), text, number, size)


def _label(piece: Evidence, language: Language, is_first: bool) -> str:
    if heading := last_heading(piece):
        return heading
    if is_first:
        return say(language, "Opening")
    if piece.page:
        return say(language, "Page {page}", context="short", page=piece.page)
    return spell_day(piece.date, language) if piece.speakers and piece.date else ""
