"""A passage's lines as Markdown, with its rows set out as a table where their cells line up."""

import re

from tools.text.markdown import plain, table

_FIGURE = r"(?:[$€£] ?)?(?:\(?-?[$€£]?\d(?:[\d.,]*\d)?\)?(?: ?%| €)?\)?|[—–])"
_FIGURES = re.compile(rf"(?:(?:^| ){_FIGURE}){{2,12}}$")
_YEAR = re.compile(r"(?:19|20)\d\d")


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
    heads = _cells(lines[0])
    barred = " | " in lines[0]
    if not heads or not (barred or all(map(_YEAR.fullmatch, heads[1:]))):
        return []
    rows = [heads]
    for line in lines[1:]:
        cells = _cells(line)
        if not cells or ("|" in line) != barred or len(cells) > len(heads):
            break
        if not barred and len(cells) < len(heads):
            break
        rows.append(cells + [""] * (len(heads) - len(cells)))
    return rows if len(rows) > 1 else []


def _cells(line: str) -> list[str]:
    """Parted by bars or, in a PDF, a label and the figures that end the line."""
    if "|" in line:
        return [cell.strip() for cell in line.split("|")]
    figures = _FIGURES.search(line)
    return [line[: figures.start()], *re.findall(_FIGURE, figures[0])] if figures else []
