"""The date that a document gives itself, as against the many that it only mentions."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tools.dates.calendar import WEEKDAYS
from tools.readers.written_dates import Written, written_dates
from tools.text.numbers import find_numbers

_ITSELF = "emision|expedicion|firma|aprobacion|publicacion|revision|creacion|edicion|issue|report|signature"
_KINDS = (
    "acta|reunion|sesion|junta|llamada|entrevista|informe|memorando|factura|carta|nota|notas|contrato|acuerdo|"
    "adenda|anexo|sentencia|auto|resolucion|auditoria|documento|demanda|burofax|circular|minutes|meeting|call|"
    "interview|report|memo|memorandum|invoice|letter|notes?|contract|agreement|amendment|addendum|lease|audit"
)
_WEEKDAY = rf"(?:(?:{'|'.join(WEEKDAYS)}),? )?"
_PLACE = r"[a-z][a-z .,'-]{1,60}"
# Each is the text before the date, then the text after it, and the surest come first.
_LABELLED = (
    rf"(?:^|[|;·.,\d] |[-–—] )\W*(?:fecha(?: y hora| del? (?:la )?(?:{_ITSELF}|{_KINDS}))?"
    rf"|(?:(?:{_ITSELF}|{_KINDS}|effective|publication) )?date(?: of (?:{_ITSELF}|{_KINDS})(?: ?\(.*\))?)?"
    r"|dated|issued|published|sent|(?:last )?updated|enviado(?: el)?|emitid[ao]|actualizado)"
    rf"\W* {_WEEKDAY}\W?$",
    "",
)
_DATELINE = (
    rf"^(?:{_PLACE}, ?(?:a los |a |el )?|en {_PLACE} a (?:los )?)?{_WEEKDAY}$",
    r"[ .]*$|,? (?:a las |at )?\d\d?:\d\d",
)
_RECITAL = (
    rf"^(?:(?:dado|firmado|hecho) )?en {_PLACE}(?:, siendo las [^,]+,? del?(?: dia)?|,? a(?: los)?|, el) $",
    "",
)
_PRESS = (rf"^{_PLACE}(?:, |\W+business wire\W+)$", r" ?(?:[-–—]+ ?[a-z]+\b(?! \d)|/prnewswire|\(globe)")
_PRESS_IN_BRACKETS = (rf"^{_PLACE} \($", r"\) ?[-–—]")
_OWN_LINE = (
    rf"^(?:{_KINDS})\b(?!.*\b(?:al|to the|sobre|about|vence|due|hasta|until)\b)[^.:]{{0,70}}$",
    r".{0,40}$",
)
_MADE = (
    rf"^(?:this|el presente|la presente|este|esta|acta|minutes|reunion|meeting)\b[^.]{{0,160}}?"
    r"\b(?:made|entered into|held|signed|dated|effective|se (?:celebra|firma|suscribe)|celebrada|de fecha)"
    rf"(?: en {_PLACE}| in {_PLACE})?(?: on| as of| el(?: dia)?| a)?(?: this| the)? {_WEEKDAY}$",
    "",
)
_SIGNED = (r"^(?:firmad[ao]|signed|aprobad[ao]|approved)\b[^.]{0,80}$", r"[ .]*$")

_Cue = tuple[re.Pattern[str], re.Pattern[str]]


def _cues(*cues: tuple[str, str]) -> list[_Cue]:
    return [(re.compile(before), re.compile(after)) for before, after in cues]


OPENING = _cues(_LABELLED, _RECITAL, _DATELINE, _PRESS, _PRESS_IN_BRACKETS, _MADE, _OWN_LINE)
CLOSING = _cues(_SIGNED, _RECITAL, (rf"^{_PLACE}, (?:a )?$", r"[ .]*$"), (r"^(?:fecha|dated?): $", r"[ .]*$"))
FILED = _cues((r"^dated?:? $", ""), (r"^$", r"$"))
_A_YEAR = re.compile(r"(?:1\.?9|2\.?0)\d\d|/\d\d")


def stated_dates(lines: Iterable[str], cues: list[_Cue], day_first: bool) -> Iterator[Written]:
    """The dates that follow a cue, surest first. The lines have been through `fold`."""
    found = [
        (line, written)
        for line in map(_in_figures, lines)
        if _A_YEAR.search(line)
        for written in written_dates(line, day_first)
    ]
    for before, after in cues:
        for line, written in found:
            if before.search(line, 0, written.start) and after.match(line, written.end):
                yield written


def _in_figures(line: str) -> str:
    """Judgments and deeds spell their dates out: "a treinta de junio de dos mil veinticinco"."""
    if " dos mil" not in line and " mil novecientos" not in line:
        return line
    line = line.replace(" primero de ", " 1 de ")
    for number in reversed(find_numbers(line, "es")):
        if line[number.start].isalpha():
            line = f"{line[: number.start]}{number.value:f}{line[number.end :]}"
    return line


def dates_in_name(folded: str, day_first: bool) -> Iterator[Written]:
    """A year alone is not enough: it is as often part of a reference, such as NC-2023-017."""
    stem = re.sub(r"\b(born|died|nacid[ao])\b.*", "", folded.replace("_", "-"))
    month = re.sub(r"(?:(?<![\w-])|(?<=[a-z]{5}-))((?:19|20)\d\d-[01]\d)(?![\d]|-\d)", r"\1-01", stem)
    # Zoom and others put letters right before the date.
    for text in (re.sub(r"(?<=[a-z])(?=\d{8})|(?<=[a-z])-(?=[a-z]|\d\d?-)", " ", stem), month):
        for written in written_dates(text, day_first):
            precision = "month" if text is month and month != stem else written.date.precision
            date = replace(written.date, origin="name", precision=precision)
            yield written._replace(date=date)
