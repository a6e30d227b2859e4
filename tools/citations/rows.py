"""A passage's lines as Markdown, with its rows set out as a table where their cells line up."""

import re

from tools.text.markdown import plain, table

_FIGURE = r"(?:[$€£] ?)?(?:\(?-?[$€£]?\d(?:[\d.,]*\d)?\)?(?: ?%| €)?\)?|[—–])"
_FIGURES = re.compile(rf"(?:(?:^| ){_FIGURE}){{2,12}}$")
_DATE = r"(?:[A-Z][a-z]{2,8} \d\d?, )?(?:19|20)\d\d"
_DATES = re.compile(rf"(?:(?:^| ){_DATE}){{2,12}}$")
_SUBHEAD = re.compile(r"\D{2,60}[^\d.]")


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


def _leading_table(lines: list[str]) -> list[list[str]]:
    """Heads and rows. A figure is never put under a head that may not be its own."""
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
    """Parted by bars or, in a PDF, a label and the figures that end the line."""
    if "|" in line:
        return [cell.strip() for cell in line.split("|")]
    figures = _FIGURES.search(line)
    return [line[: figures.start()], *re.findall(_FIGURE, figures[0])] if figures else []
