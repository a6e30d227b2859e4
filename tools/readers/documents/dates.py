"""Finding a document's own date, among the many that it only mentions, by the words around it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tools.language.dates.calendar import WEEKDAYS
from tools.language.dates.written import WrittenDate, written_dates
from tools.language.numbers import find_numbers
from tools.language.words import fold

_ITSELF = "emision|expedicion|firma|aprobacion|publicacion|revision|creacion|edicion|issue|report|signature"
_KINDS = (
    "acta|reunion|sesion|junta|llamada|entrevista|informe|memorando|factura|carta|nota|notas|contrato|acuerdo|"
    "adenda|anexo|sentencia|auto|resolucion|auditoria|documento|demanda|burofax|circular|minutes|meeting|call|"
    "interview|report|memo|memorandum|invoice|letter|notes?|contract|agreement|amendment|addendum|lease|audit"
)
_WEEKDAY = rf"(?:(?:{'|'.join(WEEKDAYS)}),? )?"
_DEADLINE = r"\b(?:al|to the|sobre|about|venc\w+|plazo|due|deadline|hasta|until)\b"
_PLACE = r"[a-z][a-z .,'-]{1,60}"
# A cue is two patterns: for the text before a date, and for the text after it.
_LABELLED = (
    rf"(?:^|[|;·.,\d] |[-–—] )\W*(?:fecha(?: y hora| del? (?:la )?(?:{_ITSELF}|{_KINDS}))?"
    rf"|(?:(?:{_ITSELF}|{_KINDS}|effective|publication) )?date(?: of (?:{_ITSELF}|{_KINDS})(?: ?\(.*\))?)?"
    rf"|(?:{_KINDS}) dates|dated|issued|published|sent|(?:last )?updated|last (?:saved|modified|revised)"
    r"|(?:enviad|emitid|actualizad)[ao](?: el)?)"
    rf"\W* {_WEEKDAY}(?:\d\d?(?: and | y |[-–]))?\W?$",
    "",
)
_DATELINE = (
    rf"^(?:{_PLACE}, ?(?:a los |a |el )?|en {_PLACE} a (?:los )?)?{_WEEKDAY}$",
    r"[ .]*$|,? (?:a las |at )?\d\d?:\d\d",
)
_PLACE_AND_DATE = (rf"^{_PLACE}, (?:a )?$", r"[ .]*$")
_RECITAL = (
    rf"^(?:(?:dado|firmado|hecho) )?en {_PLACE}(?:, siendo las [^,]+,? del?(?: dia)?|,? a(?: los)?|, el) $",
    "",
)
_PRESS = (rf"^{_PLACE}(?:, |\W+business wire\W+)$", r" ?(?:[-–—]+ ?[a-z]+\b(?! \d)|/prnewswire|\(globe)")
_PRESS_IN_BRACKETS = (rf"^{_PLACE} \($", r"\) ?[-–—]")
_OWN_LINE = (
    rf"^(?:{_KINDS})\b(?!.*{_DEADLINE})[^.:]{{0,70}}$",
    r".{0,40}$",
)
_MADE = (
    rf"^(?:this|el presente|la presente|este|esta|acta|minutes|reunion|meeting)\b[^.]{{0,160}}?"
    r"\b(?:made|entered into|held|signed|dated|effective|se (?:celebra|firma|suscribe)|celebrada|de fecha)"
    rf"(?: en {_PLACE}| in {_PLACE})?(?: on| as of| el(?: dia)?| a)?(?: this| the)? {_WEEKDAY}$",
    "",
)
_MADE_ON = (
    rf"^(?:made|entered into|signed|celebrado|suscrito)(?: on| el)? {_WEEKDAY}$",
    r",? (?:between|entre) ",
)
# In a title: "Visita a planta, 2 de octubre de 2026", "Draft of 2 May 2026", "Saldos al 30/06/2026".
_SET_OFF = (
    rf"^(?!.*\b(?:venc\w+|plazo|due|deadline)\b).+(?:,| [-–—]) {_WEEKDAY}$",
    r"$|, | \(| [-–—] (?![a-z]+ \d|\d)",
)
_AS_OF = (
    r"\b(?:(?:saldo|valor|estado|balance|situacion|inventario|datos)(?!.*\d).* al|as (?:of|at)"
    r"|(?:draft|version) of|(?:borrador|version) del?) $",
    r"$|, | \(",
)
_SIGNED = (r"^(?:firmad[ao]|signed|aprobad[ao]|approved)\b[^.]{0,80}$", r"[ .]*$")

_Cue = tuple[re.Pattern[str], re.Pattern[str]]


def _cues(*cues: tuple[str, str]) -> list[_Cue]:
    return [(re.compile(before), re.compile(after)) for before, after in cues]


OPENING = _cues(_LABELLED, _RECITAL, _DATELINE, _PRESS, _PRESS_IN_BRACKETS, _MADE, _MADE_ON, _OWN_LINE)
TITLE = _cues(_SET_OFF, _AS_OF)
CLOSING = _cues(_SIGNED, _RECITAL, _PLACE_AND_DATE, (r"^(?:fecha|dated?): $", r"[ .]*$"))
_NAMED = _cues(_LABELLED, _RECITAL, _PLACE_AND_DATE)
SIGN_OFF = _cues((r", (?:a |el )?$", r"[ .]*$"))
FILED = _cues((r"^dated?:? $", ""), (r"^$", r"$"))
# A place, a person or an issue, and then a date: "Santa Fe, 4 de agosto de 2026.", "Issue 5, 2 May 2026."
_NAME = r"[A-ZÁÉÍÓÚ][^\W\d]{1,20}"
_SIGNS_OFF = re.compile(
    rf"(?:^|(?<=[.:] )|(?<=[.:] [\"“«])){_NAME}(?: (?:del? |la )?{_NAME}){{0,3}}"
    r"(?: \d\d?)?, [^,;:.]{8,40}(?:\.|$)"
)
_A_YEAR = re.compile(r"(?:1\.?9|2\.?0)\d\d|/\d\d")


def stated_dates(lines: Iterable[str], cues: list[_Cue], day_first: bool) -> Iterator[WrittenDate]:
    """The dates that match a cue, in the order of `cues`. The lines have been through `fold`."""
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


def is_dating(text: str) -> bool:
    """Whether a table's cell has a date with a label or a place, which tells it from the data."""
    return any(stated_dates([fold(text)], _NAMED, True))


def sign_offs(line: str) -> list[str]:
    """The sentences, folded, that may be a dateline run into a paragraph. `line` is not folded."""
    return [fold(found[0]) for found in _SIGNS_OFF.finditer(line) if not re.search(_DEADLINE, fold(found[0]))]


def dates_in_name(folded: str, day_first: bool) -> Iterator[WrittenDate]:
    """The dates in a file's name. A year alone is none: it is as often in a reference, as NC-2023-017."""
    stem = re.sub(r"\b(born|died|nacid[ao])\b.*", "", folded.replace("_", "-"))
    month = re.sub(r"(?:(?<![\w-])|(?<=[a-z]{5}-))((?:19|20)\d\d-[01]\d)(?![\d]|-\d)", r"\1-01", stem)
    # Zoom and others put letters right before the date.
    for text in (re.sub(r"(?<=[a-z])(?=\d{8})|(?<=[a-z])-(?=[a-z]|\d\d?-)", " ", stem), month):
        for written in written_dates(text, day_first):
            precision = "month" if text is month and month != stem else written.date.precision
            date = replace(written.date, origin="name", precision=precision)
            yield written._replace(date=date)


def _in_figures(line: str) -> str:
    """The line with its numbers in digits, as deeds spell dates out: "junio de dos mil veinticinco"."""
    if " dos mil" not in line and " mil novecientos" not in line:
        return line
    line = line.replace(" primero de ", " 1 de ")
    for number in reversed(find_numbers(line, "es")):
        if line[number.start].isalpha():
            line = f"{line[: number.start]}{number.value:f}{line[number.end :]}"
    return line
