"""Which rows sum up the others.

The signs are a formula, a label, figures that add up, and cells left empty that the data fill. One is
seldom enough: a client may be called Total Energies, or owe by chance the sum of the rows above.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rapidfuzz.distance import OSA

from tools.language.words import words
from tools.readers.spreadsheets.currencies import currency_named

_TOTAL = re.compile(r"\b(grand? |sub ?)?(total(es|s)?|sumas?|sum)( general)?\b")
_MAYBE = re.compile("total|sum", re.IGNORECASE)
_CENT = 0.011
_NEAR = 0.1
_SELDOM = 0.1

Verdict = Literal["data", "sum", "formula", "odd", "doubtful"]
"""Three kinds of total: one that adds up, one that only its formula shows, and one that fails to add up.

A doubtful row adds up and shows nothing else.
"""


@dataclass(slots=True)
class RowFacts:
    """What is known of a row, to judge whether it is a total."""

    figures: dict[int, float]
    """By column, less zeros and percentages."""
    labels: dict[int, str]
    """Its words and its dates."""
    empty: list[int]
    formulas: int = 0
    """How many of its cells sum up other rows of the table."""
    stands_out: bool = False
    """It is in bold, where the data are not."""
    is_misplaced: bool = False
    """It starts with a word, in a column of numbers or of dates."""
    after_gap: bool = False
    qualifier: list[str] | None = None
    """If a label has the word "total": its other words."""


class _Signs(NamedTuple):
    """The signs that a row is a total, from comparing it with the rows above."""

    is_last: bool
    """No plain data follow it."""
    blanks: int
    """How many cells it leaves empty that the data fill. 0 if it has most of their labels."""
    some_add_up: bool
    main_adds_up: bool
    """Its largest figure adds up. A small one often does by chance."""
    adds_up: bool
    """All its figures add up."""
    sums_several: bool
    """It is not just equal to the one row above it, which would prove nothing."""
    names: set[str]
    """Its labels, less "Total" and those that the row above has too."""


def qualifier_of(label: str) -> list[str] | None:
    """The other words of a label that says "total" or "sum". None for any other label."""
    if not _MAYBE.search(label):
        return None
    rest, found = _TOTAL.subn("", " ".join(words(label)))
    return rest.split() if found else None


def find_totals(entries: Sequence[RowFacts], heads: Sequence[str], title: str) -> dict[int, Verdict]:
    """The verdict on each row of totals, by its index in `entries`."""
    context = set(words(f"{title} {' '.join(heads)}"))
    everything = range(len(entries))
    labelled = {at for at in everything if entries[at].qualifier is not None}

    def scan(order: Sequence[int], trusted: Container[int] = ()) -> dict[int, Verdict]:
        return dict(_TotalsScan(len(heads), context).run(entries, order, trusted))

    def believed(found: dict[int, Verdict], trusted: Container[int] = ()) -> dict[int, Verdict]:
        return {at: verdict for at, verdict in found.items() if verdict != "doubtful" or at in trusted}

    def having(found: dict[int, Verdict], *verdicts: Verdict) -> list[int]:
        return [at for at in found if found[at] in verdicts]

    first = scan(everything)
    found = believed(first)
    # Doubtful rows are totals if others add up only without them, or if "Total East" has a "Total West".
    may_be_totals = having(first, "doubtful") and (labelled or found or entries[-1].empty)
    for trusted in (labelled, everything) if may_be_totals else ():
        other = believed(scan(everything, trusted), trusted)
        names = {str(entries[at].qualifier) for at in labelled & other.keys() if entries[at].qualifier}
        are_a_series = trusted is labelled and len(names) > 1 and len(having(other, "odd")) <= 1
        if are_a_series or len(having(other, "sum")) > len(having(found, "sum")):
            found = other
    # Statistics put each total above its rows.
    if labelled - found.keys() or having(found, "odd"):
        upwards = scan([at for at in reversed(everything) if found.get(at, "odd") == "odd"])
        for at in labelled.intersection(having(upwards, "sum")):
            if not entries[at].qualifier or entries[at].empty or entries[at].stands_out:
                found[at] = "sum"
    # So does a pivot table, under the group's bare name. Its grand total adds up only without them.
    if having(found, "odd", "formula"):
        above = scan([at for at in reversed(everything) if at not in found], everything)
        other = believed(scan([at for at in everything if at not in above]))
        if len(having(other, "sum")) > len(having(found, "sum")):
            found = other | above
    return found if len(found) < len(entries) else {}


class _TotalsScan:
    """Goes through the rows once, with the running sum of each column."""

    def __init__(self, width: int, context: set[str]) -> None:
        self._context = context
        """The words of the title and the heads, which a total may repeat: "Total sales"."""
        self._count = 0
        self._sums = [0.0] * width
        self._largest = [0.0] * width
        self._gaps = [0] * width
        self._starts = [{0.0} for _ in range(width)]
        """The running sums at each place that a total may count from."""
        self._at_last_total = [0.0] * width
        self._group: list[RowFacts] = []
        """The data since the last total."""
        self._sections: set[str] = set()
        self._clients: set[str] = set()
        """Labels with "Total" in them that have been met on rows of data."""

    def run(
        self, entries: Sequence[RowFacts], order: Sequence[int], trusted: Container[int]
    ) -> Iterator[tuple[int, Verdict]]:
        plain = (step for step in reversed(range(len(order))) if _is_plain(entries[order[step]]))
        end = next(plain, -1)
        for step, at in enumerate(order):
            entry = entries[at]
            if entry.after_gap or not entry.figures:
                self._mark_start()
            verdict = self._judge(entry, is_last=step >= end)
            if verdict != "data":
                yield at, verdict
            if verdict != "data" and (verdict != "doubtful" or at in trusted):
                self._mark_start()
                self._at_last_total, self._group = list(self._sums), []
            elif entry.figures or len(entry.labels) > 1:
                self._add(entry)
            else:
                self._sections.update(" ".join(words(label)) for label in entry.labels.values())

    def _add(self, entry: RowFacts) -> None:
        self._count += 1
        self._group.append(entry)
        if entry.qualifier:
            self._clients.update(filter(qualifier_of, entry.labels.values()))
        for column, figure in entry.figures.items():
            self._sums[column] += figure
            if abs(figure) > self._largest[column]:
                self._largest[column] = abs(figure)
        for column in entry.empty:
            self._gaps[column] += 1

    def _mark_start(self) -> None:
        for starts, total in zip(self._starts, self._sums, strict=True):
            starts.add(round(total, 2))

    def _judge(self, entry: RowFacts, is_last: bool) -> Verdict:
        if _is_plain(entry) and not (entry.empty or entry.stands_out or is_last):
            # Nearly every row is plain, so checking one figure settles most of them.
            column = next(reversed(entry.figures))
            if not self._adds_up(column, entry.figures[column]):
                return "data"
        signs = self._signs(entry, is_last)
        is_mostly_formulas = 2 * entry.formulas > len(entry.figures)
        if is_mostly_formulas or (entry.formulas and (entry.qualifier is not None or signs.blanks)):
            return "sum" if signs.some_add_up else "formula"
        if not self._count:
            return "data"
        if entry.qualifier is None:
            return self._judge_unlabelled(entry, signs) if entry.figures else "data"
        if not entry.qualifier or self._names_group(entry.qualifier):
            return self._judge_labelled(entry, signs)
        return self._judge_named(entry, signs) if self._clients.isdisjoint(entry.labels.values()) else "data"

    def _signs(self, entry: RowFacts, is_last: bool) -> _Signs:
        above = self._group[-1] if self._group else RowFacts({}, {}, [])
        wrong = {column for column, figure in entry.figures.items() if not self._adds_up(column, figure)}
        # A year or a code that a merged cell repeats is no figure of the row's own.
        if above.figures.get(0) == entry.figures.get(0) and wrong == {0}:
            wrong = wrong if len(entry.figures) == 1 else set()
        own = (one for column, one in entry.labels.items() if above.labels.get(column) != one)
        main = _main(entry)
        return _Signs(
            is_last=is_last,
            blanks=self._blanks(entry),
            some_add_up=len(wrong) < len(entry.figures),
            main_adds_up=main is not None and main not in wrong,
            adds_up=main is not None and not wrong,
            sums_several=self._count > 1 and entry.figures.get(main or 0) != above.figures.get(main or 0),
            names={label for label in own if entry.qualifier is None or qualifier_of(label) is None},
        )

    def _judge_labelled(self, entry: RowFacts, signs: _Signs) -> Verdict:
        """Judge a bare "Total", or one that names its group. It can be a value too: "Cover: Total"."""
        is_first = qualifier_of(next(iter(entry.labels.values()))) is not None
        if signs.names:
            return "sum" if signs.adds_up and signs.sums_several and (is_first or signs.blanks) else "data"
        if signs.some_add_up:
            return "sum"
        is_set_off = signs.blanks or entry.stands_out or entry.is_misplaced
        if not (is_set_off or len(set(entry.labels.values())) == 1):
            return "data"
        if not entry.figures:
            return "formula"
        is_likely = signs.is_last and (entry.qualifier or not self._group or self._is_largest(entry))
        return "odd" if is_set_off or is_likely or self._is_near(entry) else "data"

    def _judge_named(self, entry: RowFacts, signs: _Signs) -> Verdict:
        """Judge a label that may be a total's, as "Total billed", or a client's, as "Total Energies"."""
        label, *others = set(entry.labels.values())
        is_set_off = not signs.names and (signs.blanks or entry.stands_out or entry.is_misplaced)
        if is_set_off and signs.main_adds_up:
            return "sum" if signs.sums_several or signs.adds_up else "data"
        if others:
            return "data"
        if signs.adds_up:
            return "sum" if signs.is_last and signs.sums_several else "doubtful"
        # A name is capitalised as the other names are.
        above = (one for row in self._group[-3:] for one in row.labels.values())
        if signs.is_last and (label[1:].islower() or (label.isupper() and not any(map(str.isupper, above)))):
            return "odd" if self._is_near(entry) or (is_set_off and self._is_largest(entry)) else "data"
        return "odd" if is_set_off and self._seems_mistyped(entry, signs) else "data"

    def _judge_unlabelled(self, entry: RowFacts, signs: _Signs) -> Verdict:
        if self._group and entry.figures == {0: self._group[-1].figures.get(0, 0) + 1}:
            return "data"  # The third row of a numbered list.
        if signs.blanks and not signs.names:
            is_bare = signs.is_last and signs.sums_several and not entry.labels
            if signs.adds_up or (is_bare and signs.main_adds_up):
                return "sum" if is_bare or (signs.sums_several and signs.blanks > 1) else "doubtful"
            return "odd" if is_bare and self._seems_mistyped(entry, signs) else "data"
        if signs.is_last and signs.blanks and entry.is_misplaced:
            return "sum" if signs.adds_up else "odd"
        if not (signs.adds_up or signs.is_last):
            return "data"
        starts = (word for label in signs.names for word in words(label)[:1])
        is_misspelt = any(OSA.distance(word, "total") == 1 for word in starts)
        if not signs.adds_up:
            return "odd" if is_misspelt and signs.blanks and self._is_near(entry) else "data"
        is_set_off = len(signs.names) == 1 and (signs.blanks or is_misspelt or entry.is_misplaced)
        is_sure = signs.sums_several and (entry.stands_out or (signs.is_last and is_set_off))
        return "sum" if is_sure else "doubtful"

    def _adds_up(self, column: int, figure: float) -> bool:
        start = self._sums[column] - figure
        is_whole = abs(start) < _CENT or abs(start - self._at_last_total[column]) < _CENT
        return is_whole or round(start, 2) in self._starts[column]

    def _seems_mistyped(self, entry: RowFacts, signs: _Signs) -> bool:
        is_plain_to_see = signs.blanks > 1 or entry.stands_out
        hints = [self._is_near(entry), self._is_largest(entry), is_plain_to_see]
        return signs.sums_several and (signs.is_last or is_plain_to_see) and sum(hints) > 1

    def _is_near(self, entry: RowFacts) -> bool:
        """Whether the main figure is within a tenth of the sum, or one typing slip away from it."""
        if (column := _main(entry)) is None or self._count < 2:
            return False
        figure = entry.figures[column]
        return any(
            abs(figure - total) <= _NEAR * abs(total)
            or (abs(figure) >= 100 and OSA.distance(f"{figure:.2f}", f"{total:.2f}") == 1)
            for total in (self._sums[column], self._sums[column] - self._at_last_total[column])
        )

    def _is_largest(self, entry: RowFacts) -> bool:
        """Whether each figure is larger than any above it in its column, as a sum would be."""
        return bool(entry.figures) and all(abs(one) > self._largest[at] for at, one in entry.figures.items())

    def _blanks(self, entry: RowFacts) -> int:
        usual = {column for column, gaps in enumerate(self._gaps) if gaps <= _SELDOM * self._count}
        # Past the first column, an empty cell among figures is no sign of a total.
        missing = usual.intersection(
            column for column in entry.empty if not (column and self._largest[column])
        )
        others = {column for column in usual - missing if not self._largest[column]}
        return len(missing) if len(missing) >= len(others) - 1 else 0

    def _names_group(self, qualifier: list[str]) -> bool:
        """Whether a total's other words name a group above it, the title, a head or a currency."""
        name = " ".join(qualifier)
        above = (label for entry in (*self._group[:1], *self._group[-1:]) for label in entry.labels.values())
        is_above = name in self._sections or any(words(label) == qualifier for label in above)
        return is_above or self._context.issuperset(qualifier) or bool(currency_named(name))


def _main(entry: RowFacts) -> int | None:
    return max(entry.figures, key=lambda column: abs(entry.figures[column]), default=None)


def _is_plain(entry: RowFacts) -> bool:
    return bool(entry.figures) and not entry.formulas and entry.qualifier is None
