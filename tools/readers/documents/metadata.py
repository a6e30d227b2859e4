"""A document's title, date and period, from its content and its name. The file's own times are never used."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import PurePosixPath

from tools.language.dates.written import WrittenDate, order_notice, written_dates
from tools.language.words import fold
from tools.readers.documents.dates import (
    CLOSING,
    FILED,
    OPENING,
    SIGN_OFF,
    TITLE,
    dates_in_name,
    is_dating,
    sign_offs,
    stated_dates,
)
from tools.readers.documents.periods import period_of
from tools.readers.documents.titles import own_title, registrant, with_clause_headings
from tools.readers.material import Block, Material
from tools.readers.options import ReadOptions
from tools.text.asides import is_aside

_MOST_ROWS = 30
_WHICH_DATE = re.compile(r"(?i)fecha \w.*|\w+ date|date of \w+")

_OPENING_LINES = 30
_FIRST_PAGES_LINES = 150
_CLOSING_LINES = 12
_LINE_CHARS = 1200
_QUOTING_LINES = 8
_REGULATOR = "securitiesandexchangecommission"
_FORM = re.compile(r"(?i)\bf ?orm\s+(\d{1,2}-[KQF](?:/A)?)\b")


def describe(
    name: str, blocks: list[Block], options: ReadOptions, title: str | None = None, stated_date: str = ""
) -> Material:
    """The blocks as a document, with its title, date and period worked out.

    `title` and `stated_date` are what the format itself declares, if anything.
    """
    lines = [fold(line) for line in islice(_lines(blocks), _FIRST_PAGES_LINES)]
    if _REGULATOR in "".join(lines[:8]).replace(" ", "")[:300] and (
        filing := _sec_filing(name, blocks, lines)
    ):
        return filing
    own = own_title(title, blocks, name)
    material = Material("document", own or title_from_name(name), blocks=list(with_clause_headings(blocks)))
    stem = fold(PurePosixPath(name).stem)
    material.period = period_of(f"{fold(own)} | {stem.replace('_', ' ')}", " ".join(lines), options.day_first)
    if written := next(_dates(own, stem, stated_date, blocks, options.day_first), None):
        material.date = written.date
        if written.ambiguous:
            material.notices.append(order_notice(written.spelling, written.date.day, options.day_first))
    return material


def title_from_name(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name


def words_of_name(name: str) -> str:
    stem = PurePosixPath(title_from_name(name)).stem
    return " ".join(re.sub(r"_| \(\d+\)$", " ", stem).split()) or stem


def _dates(
    title: str, stem: str, declared: str, blocks: list[Block], day_first: bool
) -> Iterator[WrittenDate]:
    """The candidates for the document's date, the surest first."""
    opening = list(islice(_lines(blocks[:_OPENING_LINES], _prose_and_particulars), _OPENING_LINES))
    yield from stated_dates(map(fold, [declared.partition("T")[0], title, *opening]), OPENING, day_first)
    # A sheet is titled by its file's name, and headed by the line above its table.
    is_named = fold(PurePosixPath(title).stem) == stem and len(blocks) == 1
    yield from stated_dates(map(fold, opening[:1] if is_named else [title]), TITLE, day_first)
    yield from dates_in_name(stem, day_first)
    closing = list(_lines(blocks[-_OPENING_LINES:], _prose_and_particulars))[-_CLOSING_LINES:]
    yield from stated_dates(map(fold, closing), CLOSING, day_first)
    # The end comes first, as a dateline further up may be that of a letter which it quotes.
    run_in = (found for line in (*closing[-2:], *opening[:_QUOTING_LINES]) for found in sign_offs(line))
    yield from stated_dates(run_in, SIGN_OFF, day_first)


def _prose_and_particulars(block: Block) -> list[str]:
    """The lines of a block that may date the document: its prose, and its tables' labelled dates."""
    lines = [line for line in f"{block.header}\n{block.text}".split("\n") if line]
    # A PDF's rows may have no bars.
    is_table = block.kind == "table"
    rows = [line for line in lines if is_table or "|" in line][:_MOST_ROWS]
    prose = [line for line in lines if not is_table and "|" not in line]
    return [*prose, *_particulars([[cell.strip() for cell in row.split("|")] for row in rows])]


def _particulars(rows: list[list[str]]) -> Iterator[str]:
    """The cells that may date the document. A date that recurs in another row or column is only data."""
    whole = [cells for row in rows if (cells := list(filter(is_dating, row)))]
    if len({cells[0].partition(":")[0] if ":" in cells[0] else "" for cells in whole}) == len(whole):
        yield from (cell for cells in whole for cell in cells)
    counts = Counter(cell for row in rows for cell in row)
    for row in rows:
        for label, value, beyond in zip(row, row[1:], [*row[2:], ""], strict=False):
            is_series = counts[label] > 1 or any(
                date.start == 0 for date in written_dates(fold(beyond), True)
            )
            if not is_series and is_dating(f"{label}: {value}") and not is_dating(value):
                yield f"{label}: {value}"
    barred = [row for row in rows if len(row) > 1]
    if len(barred) == 2:  # An invoice's particulars, side by side under their heads.
        pairs = zip(*barred, strict=False)
        yield from (f"{head}: {value}" for head, value in pairs if _WHICH_DATE.fullmatch(head))


def _sec_filing(name: str, blocks: list[Block], lines: list[str]) -> Material | None:
    """An SEC filing, titled by company, form and year or day. None if its cover names no form.

    Filings all have the same heading, and a cover full of dates that are not their own.
    """
    cover = "\n".join(_lines(blocks[:40]))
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
    if company := registrant(cover, blocks, name):
        material.title = f"{company} {form[1].upper()} {when}".strip()
    return material


def _every_line(block: Block) -> list[str]:
    return f"{block.header}\n{block.text}".split("\n")


def _lines(blocks: list[Block], lines_of: Callable[[Block], list[str]] = _every_line) -> Iterator[str]:
    lines = (line.strip() for block in blocks for line in lines_of(block))
    return (_clipped(line) for line in lines if line and not is_aside(line))


def _clipped(line: str) -> str:
    """A long paragraph cut to its two ends, where the document's date would be."""
    return line if len(line) <= _LINE_CHARS else f"{line[:_LINE_CHARS]} … {line[-_LINE_CHARS // 10 :]}"
