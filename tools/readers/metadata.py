"""A document's title, date and period, from its content and its name. The file's own times are never used."""

import datetime as dt
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath

from tools.readers.clauses import with_clause_headings
from tools.readers.dating import CLOSING, FILED, OPENING, dates_in_name, stated_dates
from tools.readers.material import Block, Material
from tools.readers.options import ReadOptions
from tools.readers.periods import period_of
from tools.readers.written_dates import Written, order_notice
from tools.text.words import fold

_OPENING_LINES = 30
_FIRST_PAGES_LINES = 150
_CLOSING_LINES = 12
_LINE_CHARS = 1200
_NOT_A_TITLE = re.compile(
    r"(table of )?contents|indice|confiden[ct]ial|draft|borrador|introduc(tion|cion)|(news|press) release"
    r"|for immediate release|nota de prensa|exhibit [\d.]+|(1|i)[.)] .*|\W*"
)
_REGULATOR = "securities and exchange commission"
_FORM = re.compile(r"(?i)\bform\s+(\d{1,2}-[KQF](?:/A)?)\b")
_REGISTRANT = re.compile(r"(?im)^(?:.*file (?:number|no)\D*[\d-]+\s*)?(.{2,80}?)\s*\(exact name of")


def title_from_name(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name


def words_of_name(name: str) -> str:
    stem = PurePosixPath(title_from_name(name)).stem
    return " ".join(re.sub(r"_| \(\d+\)$", " ", stem).split()) or stem


def describe(
    name: str, blocks: list[Block], options: ReadOptions, title: str | None = None, stated_date: str = ""
) -> Material:
    """`title` and `stated_date` are what the format itself declares, if anything."""
    lines = list(islice(_folded_lines(blocks), _FIRST_PAGES_LINES))
    if _REGULATOR in " ".join(lines[:8])[:300] and (filing := _filing(name, blocks, lines)):
        return filing
    own = title or next((block.text for block in blocks[:1] if _is_title(block)), "")
    own = "" if _NOT_A_TITLE.fullmatch(fold(own)) else own
    material = Material("document", own or title_from_name(name), blocks=list(with_clause_headings(blocks)))
    stem = fold(PurePosixPath(name).stem)
    material.period = period_of(f"{fold(own)} | {stem.replace('_', ' ')}", " ".join(lines), options.day_first)

    def dates() -> Iterator[Written]:
        opening = [stated_date.partition("T")[0], fold(own), *lines[:_OPENING_LINES]]
        yield from stated_dates(opening, OPENING, options.day_first)
        yield from dates_in_name(stem, options.day_first)
        closing = list(_folded_lines(blocks[-_CLOSING_LINES:]))[-_CLOSING_LINES:]
        yield from stated_dates(closing, CLOSING, options.day_first)

    if written := next(dates(), None):
        material.date = written.date
        if written.ambiguous:
            material.notices.append(order_notice(written.spelling, written.date.day, options.day_first))
    return material


def _is_title(block: Block) -> bool:
    """Many documents have no styles, and open with a line in capitals."""
    in_capitals = (
        block.text.isupper() and 2 < len(block.text.split()) < 16 and not re.search(r"[\n:]", block.text)
    )
    return block.kind == "heading" or (block.kind == "paragraph" and in_capitals)


def _filing(name: str, blocks: list[Block], lines: list[str]) -> Material | None:
    """Filings with that regulator all have one heading, and a cover full of dates that are not their own."""
    cover = "\n".join(f"{block.header}\n{block.text}" for block in blocks[:40])
    form = _FORM.search(cover)
    if form is None:
        return None
    material = Material("document", words_of_name(name), blocks=blocks)
    is_periodic = form[1][0] in "124"
    material.period = period_of("report", " ".join(lines[:_OPENING_LINES]), False) if is_periodic else None
    if material.period and (end := material.period.end):
        short = (
            fold(line)
            for block in blocks
            for line in block.text.split("\n")
            if len(line) < 60 and ", 20" in line
        )
        signed = (found.date for found in stated_dates(short, FILED, False))
        material.date = next((date for date in signed if 14 < (date.day - end).days < 130), None)
        # A year of 52 weeks may spill a few days into the next.
        when = str(
            end - dt.timedelta(days=1) if "Q" in form[1].upper() else (end - dt.timedelta(days=8)).year
        )
    else:
        material.date = next((found.date for found in stated_dates(lines, OPENING, False)), None)
        when = str(material.date.day) if material.date else ""
    if company := _REGISTRANT.search(cover):
        material.title = f"{company[1].strip()} {form[1].upper()} {when}".strip()
    return material


def _folded_lines(blocks: list[Block]) -> Iterator[str]:
    lines = (line.strip() for block in blocks for line in f"{block.header}\n{block.text}".split("\n"))
    return (fold(line[:_LINE_CHARS]) for line in lines if line)
