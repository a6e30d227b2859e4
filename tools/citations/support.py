"""Whether a cited passage supports a claim's figure, date, code or quotation."""

import datetime as dt
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from functools import cached_property

from tools.citations.extracts import keywords
from tools.citations.facts import Date, Fact, Figure, Verbatim, find_facts, spaced
from tools.citations.numbering import uncited
from tools.citations.tables import Cell, is_misplaced, read_cells, scale_named
from tools.language.dates.windows import mentioned_windows
from tools.language.dates.written import Day
from tools.language.detection import detect_language
from tools.language.quantities import MONEY
from tools.language.words import blanked
from tools.result import Evidence, Language

_YEAR_AFTER = re.compile(
    r"[^\d,;.]{0,24}?(?:\b(?:in|en|for|de|para)\s|\()(?:fiscal |FY ?)?((?:19|20)\d\d)\b"
    r"(?! (?:to|a|and|y) (?:FY ?)?20)"
)
_BARE_DAY = re.compile(r"(?<=[ (])([0-3]?\d)(?:st|nd|rd|th|º)?(?![\w/:%]|[.,]\d)")
DAYS_BACK, DAYS_AHEAD = 31, 62
SPOKEN_SCALES = Decimal(10**3), Decimal(10**6)
"""What people leave out of an amount, or say in slang."""


class Support(IntEnum):
    ABSENT = 0
    MISPLACED = 1
    """The figure is in a table, but in another row or column, or at another scale."""
    SCALE_UNKNOWN = 2
    """The digits are in a table or a message that does not say their scale."""
    SCALE_MISSING = 3
    """The claim leaves out the scale that the table gives."""
    FOUND = 4

    @property
    def holds(self) -> bool:
        return self > Support.MISPLACED


@dataclass
class Claim:
    text: str
    language: Language
    day_first: bool
    heads: str = ""
    """For a table's cell, its row label and column head."""
    lead: frozenset[str] = frozenset()
    """The keywords of the previous sentence if it gave no figure, as it may have named the subject."""

    @cached_property
    def facts(self) -> list[Fact]:
        return find_facts(self.text, self.language, self.day_first)

    @cached_property
    def without_facts(self) -> str:
        return blanked(self.text, ((fact.start, fact.end) for fact in self.facts), "~")

    @cached_property
    def figures(self) -> list[Figure]:
        return [fact for fact in self.facts if isinstance(fact, Figure) and not fact.is_year]

    @cached_property
    def keywords(self) -> frozenset[str]:
        return keywords(uncited(f"{self.heads} {self.text}"))

    @cached_property
    def scale(self) -> Decimal:
        return scale_named(f"{self.heads} {self.text}") or Decimal(1)


class Passage:
    """A piece of evidence, read once for all the claims that cite it."""

    def __init__(self, piece: Evidence, day_first: bool, scales: Collection[Decimal] = ()) -> None:
        """`scales` are those that other passages of its source declare, as with "in thousands"."""
        self.piece, self._scales = piece, scales
        self._day_first = day_first
        self._about = (
            f"{piece.title} ; {piece.heading or ''} ; {piece.file or ''} ; {piece.query or ''}".replace(
                "_", " "
            )
        )

    @cached_property
    def language(self) -> Language:
        return detect_language(self.piece.text)

    @cached_property
    def wording(self) -> str:
        return spaced(f"{self.piece.text} ; {self._about} ; {self.piece.collection}")

    @cached_property
    def _facts(self) -> list[Fact]:
        return find_facts(self.piece.text, self.language, self._day_first)

    @cached_property
    def _figures(self) -> list[Figure]:
        return [fact for fact in self._facts if isinstance(fact, Figure)]

    @cached_property
    def keywords(self) -> frozenset[str]:
        return keywords(self.wording)

    @cached_property
    def cells(self) -> list[Cell]:
        return read_cells(self.piece.text, self.piece.heading or "", self._figures)

    @cached_property
    def values(self) -> set[Decimal]:
        """The operands that a formula may take from it: every figure, with and without its scale."""
        plain = {value / by for each in self._figures for value in each.values for by in (1, each.scale)}
        return plain | {cell.figure.values[0] * (cell.scale or 1) for cell in self.cells}

    def holds(self, operand: Decimal | dt.date) -> bool:
        if isinstance(operand, dt.date):
            return self._tells_the_day(Date(0, 0, (operand.year, operand.month, operand.day)))
        return operand in self.values

    def adjoins(self, other: "Passage") -> bool:
        """Whether both are from the same source, page and date, and this one is no query's result."""
        one, another = self.piece, other.piece
        return (one.source, one.page, one.date) == (
            another.source,
            another.page,
            another.date,
        ) and not one.query

    def supports(self, fact: Fact, claim: Claim) -> Support:
        if isinstance(fact, Figure) and not fact.is_year:
            return max((support for support, _ in self.matches(fact, claim)), default=Support.ABSENT)
        if isinstance(fact, Verbatim):
            found = all(piece in self.wording for piece in fact.pieces) or self._tells_the_hour(fact, claim)
        elif isinstance(fact, Date):
            found = self._tells_the_day(fact)
        else:
            assert isinstance(fact, Figure)
            found = fact.values[0] in self._years or any(self.matches(fact, claim))
        return Support.FOUND if found else Support.ABSENT

    def matches(self, claimed: Figure, claim: Claim) -> Iterator[tuple[Support, Decimal]]:
        """The support from each figure that matches `claimed`, with the scale that its table gives it."""
        cells = {cell.figure: cell for cell in self.cells}
        for figure in self._figures + self._other_figures:
            if claimed.unit and figure.unit and claimed.unit != figure.unit:
                continue
            if cell := cells.get(figure):
                if (support := self._in_table(claimed, cell, claim)) is not Support.ABSENT:
                    yield support, cell.scale or Decimal(1)
            elif any(
                claimed.equals(figure.values, by) for by in (Decimal(1), 1 / claim.scale, *self._scales)
            ):
                yield Support.FOUND, Decimal(1)
            elif (
                self.piece.speakers
                and not figure.unit
                and any(claimed.equals(figure.values, by) for by in SPOKEN_SCALES)
            ):
                yield Support.SCALE_UNKNOWN, Decimal(1)

    def _tells_the_day(self, claimed: Date) -> bool:
        if any(_within(known, claimed.day) for known in self._days):
            return True
        year, month, day = claimed.day
        said_on = self.piece.date
        # People leave out the year, and often the month: "make it the 28th".
        if (None, month, day) in self._days:
            is_resolved = any(known[0] and known[1:] == (month, day) for known in self._days)
            return not said_on or not year or (not is_resolved and abs(year - said_on.year) <= 1)
        near = said_on and any(
            -DAYS_BACK <= (one - said_on).days <= DAYS_AHEAD for one in claimed.days(said_on)
        )
        return bool(near) and day in self._bare_days

    @cached_property
    def _bare_days(self) -> set[int]:
        """Numbers that may be a day of the month, outside any date that names its month."""
        spans = ((fact.start, fact.end) for fact in self._facts if not isinstance(fact, Figure) or fact.unit)
        return set(map(int, _BARE_DAY.findall(blanked(self.piece.text, spans))))

    def _tells_the_hour(self, fact: Verbatim, claim: Claim) -> bool:
        """Whether the passage has a claimed time in any notation: "3pm" for 15:00, "09.30h" for 9:30."""
        if not (time := re.fullmatch(r"(\d\d?):(\d\d)", claim.text[fact.start : fact.end])):
            return False
        hour, minutes = int(time[1]), "(?:[:.h]00|(?![:.]\\d))" if time[2] == "00" else f"[:.h]{time[2]}"
        return bool(
            re.search(
                rf"(?<![\d:.])0?(?:{hour}|{hour % 12 or 12}|{hour + 12}){minutes}(?!\d)", self.piece.text
            )
        )

    def _in_table(self, claimed: Figure, cell: Cell, claim: Claim) -> Support:
        values, scale = cell.figure.values, cell.scale or Decimal(1)
        if claimed.equals(values, scale) or claimed.equals(values, scale / claim.scale):
            support = Support.FOUND
        elif claimed.scale == 1 and claimed.equals(values):
            wrong_scale = claim.scale > 1 and scale > 1
            needs_scale = claimed.unit in MONEY or cell.figure.unit in MONEY
            support = (
                Support.MISPLACED if wrong_scale else Support.SCALE_MISSING if needs_scale else Support.FOUND
            )
        elif claimed.scale > 1 and claimed.equals(values, claimed.scale):
            unsaid = Support.FOUND if claimed.scale in self._scales else Support.SCALE_UNKNOWN
            support = Support.MISPLACED if cell.scale else unsaid
        else:
            return Support.ABSENT
        year = _YEAR_AFTER.match(claim.text, claimed.end)
        stated = {
            other
            for other in self.cells
            for figure in claim.figures
            if any(
                figure.equals(other.figure.values, by) for by in (scale, figure.scale, scale / claim.scale)
            )
        }
        beside = frozenset([year[1]] if year else [])
        return (
            Support.MISPLACED
            if is_misplaced(cell, self.cells, claim.keywords | claim.lead, beside, stated)
            else support
        )

    @cached_property
    def _other_figures(self) -> list[Figure]:
        """The figures of the title, the page number, and the days of dates, as in "del 3 al 7 de marzo"."""
        days = " ; ".join(str(fact.day[2] or "") for fact in self._facts if isinstance(fact, Date))
        text = f"{self._about} ; {self.piece.page or ''} ; {self.piece.page_label or ''} ; {days}"
        figures = (fact for fact in find_facts(text, self.language) if isinstance(fact, Figure))
        return [
            Figure(0, 0, each.values, each.scale, each.step, each.unit or "label", False) for each in figures
        ]

    @cached_property
    def _days(self) -> set[Day]:
        """The dates written in the passage, its own date, and the days that words like "yesterday" meant."""
        piece = self.piece
        facts = self._facts + find_facts(self._about, self.language, self._day_first)
        written = {fact.day for fact in facts if isinstance(fact, Date)}
        said_on = piece.date if piece.precision == "day" else None
        meant = {said_on} if said_on else set()
        if said_on and piece.speakers and not any(isinstance(fact, Date) for fact in self._facts):
            # There are more ways to say "yesterday" and "tomorrow" than code knows.
            meant |= {said_on - dt.timedelta(1), said_on + dt.timedelta(1)}
        for window in mentioned_windows(piece.text, said_on, self._day_first):
            first, last = window.start, window.end and window.end - dt.timedelta(1)
            if first and last and (last - first).days >= 27:
                written |= {(first.year, first.month, None)} if (last - first).days < 31 else set()
            else:
                meant |= {day for day in (first, last) if day}
        if piece.date and piece.precision == "month":
            written.add((piece.date.year, piece.date.month, None))
        # A table's heads give the day once, and then a year over each column.
        written |= {
            (year, month, day)
            for own, month, day in written
            for year in self._listed_years
            if not own or self.cells
        }
        return written | {(day.year, day.month, day.day) for day in meant}

    @cached_property
    def _listed_years(self) -> set[int]:
        return {int(word) for word in keywords(self.wording) if re.fullmatch(r"(19|20)\d\d", word)}

    @cached_property
    def _years(self) -> set[int]:
        named = {int(year) for year in re.findall(r"(?<!\d)20\d\d(?!\d)", self._about)}
        own = {self.piece.date.year} if self.piece.date else set()
        return self._listed_years | named | own | {year for year, _, _ in self._days if year}


def _within(known: Day, claimed: Day) -> bool:
    return all(part is None or part == given for given, part in zip(known, claimed, strict=True))
