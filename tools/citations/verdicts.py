"""Judging one sentence or table cell, and repairing, marking or removing what fails."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal

from tools.citations import formulas
from tools.citations.extracts import keywords
from tools.citations.facts import LARGEST_COUNT, Date, Fact, Figure, Verbatim
from tools.citations.formulas import CONSTANTS, FORMULA, Formula, Value
from tools.citations.marks import Mark
from tools.citations.numbering import CITATION, cite, cited, renumber
from tools.citations.support import Claim, Passage, Support
from tools.citations.tables import scales_noted
from tools.language.dates.calendar import CALENDAR_WORDS
from tools.language.names import sure_name_words
from tools.language.quantities import MONEY, end_of_unit
from tools.language.words import fold, words
from tools.messages import Text, say
from tools.result import Evidence, Language, Working
from tools.storage.preferences import Region

SHORTEST_NAME = 3
SAME_SUBJECT = 0.6
"""The share of a claim's words that a passage must hold to be cited in place of the model's choice."""

_SCALE_NOTES = {
    10**3: Text("in thousands"),
    10**6: Text("in millions"),
    10**9: Text("in billions"),
}
_QUOTE_MARKS = '"“”«»> .'

Edit = tuple[int, int, str]


@dataclass(frozen=True)
class ShownToModel:
    """Everything that a model was shown, against which its answer is checked."""

    passages: Sequence[Evidence]
    region: Region = field(default_factory=Region)
    today: dt.date | None = None
    asked: str = ""
    """The user's own words, whose figures may be worked with."""
    settled: str = ""
    """Text that is trusted, because code wrote it or has checked it before."""
    earlier: str = ""
    """The thread's answers, which may be repeated but not cited."""
    calculated: Sequence[str] = ()
    """The formulas whose results the model has been told."""
    pictured: Collection[str] = ()
    """The sources that the model saw as pictures, whose content code cannot check."""


@dataclass(frozen=True)
class Fault:
    said: str
    """The part of the sentence that no source supports."""
    sentence: str
    cause: str


class Unsupported(Exception):
    def __init__(self, said: str, cause: str) -> None:
        self.said, self.cause = said.strip(_QUOTE_MARKS)[:80], cause


class ClaimChecker:
    """Checks one answer's claims. It remembers those that held, as later sums build on earlier figures."""

    def __init__(self, material: ShownToModel, language: Language) -> None:
        self.language, self._region, self._today = language, material.region, material.today
        self.mark: Mark | None = None
        """The tag around the text being examined, if any."""
        day_first = material.region.day_first
        scales: defaultdict[str, set[Decimal]] = defaultdict(set)
        for piece in (piece for piece in material.passages if piece.page):
            scales[piece.source].update(scales_noted(piece.text))
        self._passages = {
            number: Passage(piece, day_first, scales[piece.source])
            for number, piece in enumerate(material.passages, 1)
        }
        self._asked, self._settled, self._earlier = (
            Passage(
                Evidence(fragment="", source="", collection="", title="", text=text, date=self._today),
                day_first,
            )
            for text in (material.asked, material.settled, material.earlier)
        )
        self._pictured = material.pictured
        self._asked_names = sure_name_words(material.asked, SHORTEST_NAME)
        self._figures: list[Figure] = []
        self._days: list[dt.date] = []
        self._operands: set[Value] = set()
        self._results: dict[Value, Working | None] = {}
        self.begin_again()
        for expression in material.calculated:
            with suppress(Unsupported):
                self.work_out(expression, [])
        self.workings.clear()

    def begin_again(self) -> None:
        """Forget the verdicts for a second pass, but keep the figures and days that were verified."""
        self._lead: frozenset[str] = frozenset()
        self.faults: list[Fault] = []
        self.marked: list[str] = []
        self.from_pictures: list[str] = []
        self.workings: list[Working] = []

    def examine(self, text: str, nearby: list[int], heads: str = "") -> str:
        """`text` as it may be shown: repaired, marked as unverified, or removed.

        If it cites nothing, it is checked against the passages `nearby`. `heads` are a table cell's row label
        and column head.
        """
        own = cited(text)
        sources = [number for number in own or nearby if number in self._passages]
        shown = renumber(text, {number: number for number in sources})
        blanked = FORMULA.sub(lambda found: "~" * len(found[0]), shown)
        claim = Claim(blanked, self.language, self._region.day_first, heads, self._lead)
        self._lead = frozenset() if claim.figures or heads else claim.keywords
        try:
            if own or (heads and sources and not self.mark):
                return self._cited(shown, claim, sources, invented=not sources)
            return self._uncited(shown, claim, sources)
        except Unsupported as failure:
            self.faults.append(Fault(failure.said, text, failure.cause))
            return self._unverified if heads else ""

    def work_out(self, expression: str, sources: list[int], written: bool = False) -> tuple[Value, Working]:
        """A formula's value and working. The passages that its operands come from are added to `sources`."""
        notation = self.language if written else "en"
        read = formulas.read_formula(
            expression, notation, lambda value: self._holder(value, sources) is not None
        )
        formula = read and Formula(*read, self.language, self._region)
        if not formula or (value := formula.value()) is None:
            raise Unsupported(expression, "is not a formula that code can work out")
        for operand in dict.fromkeys(formula.operands if self.mark != "general" else ()):
            is_count = isinstance(operand, Decimal) and operand <= LARGEST_COUNT and not operand % 1
            if is_count and (operand not in formula.lengths or self.mark):
                continue
            if (holder := self._holder(operand, sources)) is None:
                raise Unsupported(expression, f"uses {operand}, which is in no passage or message")
            sources += [holder] if holder and holder not in sources else []
        value = formulas.rounded(value)
        return value, self._established(value, formula)

    @property
    def _unverified(self) -> str:
        return say(self.language, "(⚠ unverified)")

    def _cited(self, text: str, claim: Claim, sources: list[int], invented: bool) -> str:
        added = self._better_sources(claim, sources, invented)
        if invented and not added:
            raise Unsupported(text, "cites a passage that does not exist")
        supports = {fact: self._support(fact, claim, sources + added) for fact in claim.facts}
        self._note(fact for fact in claim.facts if supports[fact].holds)
        if added and len(sources) == 1 and not self._bears_on(claim, sources[0]):
            sources = []
        sources = sources + added
        edits = [self._worked_out(found, claim, sources) for found in FORMULA.finditer(text)]
        edits += [
            edit for fact in claim.facts for edit in self._repairs(fact, supports[fact], claim, sources)
        ]
        if cited(text) and not self.mark:
            edits += self._check_names(claim, sources, has_formula=bool(FORMULA.search(text)))
        text = renumber(_edited(text, edits), {number: number for number in sources})
        return cite(text, [number for number in sources if number not in cited(text)])

    def _uncited(self, text: str, claim: Claim, nearby: list[int]) -> str:
        """Check a sentence that cites nothing: outside a tag, its amounts and dates still need a source."""
        sources = list(nearby)
        edits = [self._worked_out(found, claim, sources) for found in FORMULA.finditer(text)]
        facts = [
            fact
            for fact in (claim.facts if not self.mark else ())
            if isinstance(fact, Date) or (isinstance(fact, Figure) and fact.is_amount)
        ]
        if facts and not sources:
            sources += self._evident_source(claim, facts)
        for fact in facts:
            others = (self._asked, self._earlier, *self._passages.values())
            if self._support(fact, claim, nearby).holds or any(
                one.supports(fact, claim) > Support.SCALE_UNKNOWN for one in others
            ):
                self._note([fact])
            elif not self._is_worked_out(fact):
                raise Unsupported(claim.text[fact.start : fact.end], "is in no passage, row or message")
        return cite(_edited(text, edits), sources[len(nearby) :] if not self.mark else [])

    def _evident_source(self, claim: Claim, facts: Sequence[Fact]) -> list[int]:
        """The number of the passage that the claim repeats without citing it, as weak models do, if any."""
        alike = self._better_sources(claim, [], invented=True) if self._passages else []
        wording = {word for word in claim.keywords if not word.isdigit()}
        return [
            number
            for number in alike[:1]
            if len(wording & self._passages[number].keywords) >= SAME_SUBJECT * len(wording) > 0
            and all(self._passages[number].supports(fact, claim).holds for fact in facts)
        ]

    def _support(self, fact: Fact, claim: Claim, sources: list[int]) -> Support:
        passages = [self._settled, *(self._passages[number] for number in sources)]
        # Outside a draft, the user's own figure must not pass for a source's.
        if (
            self.mark
            or isinstance(fact, Verbatim)
            or (isinstance(fact, Figure) and fact.is_year)
            or (isinstance(fact, Date) and not fact.day[2])
        ):
            passages.append(self._asked)
        if (
            isinstance(fact, Date)
            and not fact.day[2]
            and self._was_asked_about(claim.text[fact.start : fact.end])
        ):
            return Support.FOUND
        if any(value in self._results for value in self._values(fact)):
            self.workings += [
                working
                for value in self._values(fact)
                if (working := self._results.get(value)) and working not in self.workings
            ]
            return Support.FOUND
        return max(passage.supports(fact, claim) for passage in passages)

    def _was_asked_about(self, month: str) -> bool:
        """Whether the question names this month, in which case the answer may add its year."""
        return any(
            word.isalpha() and word in CALENDAR_WORDS and word in words(self._asked.piece.text)
            for word in words(month)
        )

    def _values(self, fact: Fact) -> list[Value]:
        if isinstance(fact, Figure):
            return [value / by for value in fact.values for by in (fact.scale, 1)]
        return [*fact.days(self._today or dt.date.min)] if isinstance(fact, Date) else []

    def _note(self, facts: Iterable[Fact]) -> None:
        """Remember verified figures and days, from which later ones may have been worked out."""
        for fact in facts:
            if isinstance(fact, Figure) and not (fact.is_year or fact.is_count):
                self._figures.append(fact)
            elif isinstance(fact, Date):
                self._days += [
                    day for day in fact.days(self._today or dt.date.min)[:1] if day not in self._days
                ]

    def _bears_on(self, claim: Claim, number: int) -> bool:
        return any(self._passages[number].supports(fact, claim).holds for fact in claim.facts)

    def _better_sources(self, claim: Claim, sources: list[int], invented: bool) -> list[int]:
        """The passages that the model should have cited.

        Holding the figure is not enough, as it may be someone else's: a passage must also adjoin a cited one,
        or share the claim's names and words.
        """
        failing = [
            fact
            for fact in claim.facts
            if not fact.is_count and not self._support(fact, claim, sources).holds
        ]
        if not failing and not invented:
            return []
        names, wording = (
            keywords(" ".join(self._names(claim))),
            {w for w in claim.keywords if not w.isdigit()},
        )
        shares = {
            n: len(wording & each.keywords) / max(len(wording), 1) for n, each in self._passages.items()
        }
        floor = min(SAME_SUBJECT, max((shares[n] for n in sources), default=0)) if failing else SAME_SUBJECT
        # A page's table and a mail are cut in several passages, and models cite one for all of them.
        beside = [
            n for n, each in self._passages.items() if any(each.adjoins(self._passages[s]) for s in sources)
        ]
        alike = (n for n in shares if shares[n] >= floor and names <= self._passages[n].keywords)
        others = [n for n in sorted({*beside, *alike}, key=lambda n: (-shares[n], n)) if n not in sources]
        chosen = [] if failing else others[:1]
        for fact in failing:
            if not self._support(fact, claim, chosen).holds:
                holders = (number for number in others if self._support(fact, claim, [number]).holds)
                chosen += filter(None, [next(holders, 0)])
        return chosen

    def _repairs(self, fact: Fact, support: Support, claim: Claim, sources: list[int]) -> list[Edit]:
        """The edits that a fact needs, given its support. Raises `Unsupported` if the claim must go."""
        is_a_tally = isinstance(fact, Figure) and fact.in_words and (fact.is_count or fact.values[0] == 1)
        if support is Support.FOUND or is_a_tally or (fact.is_count and support is not Support.MISPLACED):
            return []
        said, after = claim.text[fact.start : fact.end], end_of_unit(claim.text, fact.end)
        passages = [self._passages[number] for number in sources]
        if any(passage.piece.source in self._pictured for passage in passages):
            self.from_pictures.append(f"«{said}»")
            return []
        if support is Support.MISPLACED:
            raise Unsupported(said, "is under another row, column or scale in the table cited")
        if isinstance(fact, Verbatim) and fact.quoted and said[0] != ">":
            if passages and all(passage.language != self.language for passage in passages):
                # A translation is no quotation.
                return [(fact.start, fact.start + 1, ""), (fact.end - 1, fact.end, "")]
        elif isinstance(fact, Figure) and support is Support.SCALE_MISSING:
            matches = (
                match
                for each in (*passages, self._settled, self._asked)
                for match in each.matches(fact, claim)
            )
            scale = _SCALE_NOTES[int(max(matches)[1])].shown(self.language)
            return [(after, after, f" ({scale})")]
        elif support is Support.ABSENT and self._is_worked_out(fact):
            return []
        if support is not Support.SCALE_UNKNOWN and not self._asked.supports(fact, claim):
            raise Unsupported(said, "is not in the passages cited")
        if support is Support.ABSENT and not self._operands.isdisjoint(self._values(fact)):
            # The user's own figure, from which something was worked out.
            return []
        # "It is 950, not 900" gives the source's figure beside the user's.
        if any(
            type(other) is type(fact) and self._support(other, claim, sources).holds for other in claim.facts
        ) and (support is Support.ABSENT):
            return []
        self.marked.append(f"«{said}»")
        return [(after, after, f" {self._unverified}")]

    def _is_worked_out(self, fact: Fact) -> bool:
        """Whether the model did a simple sum itself, and got it right."""
        days = [*self._days[-8:], *filter(None, [self._today])]
        if isinstance(fact, Figure) and not fact.is_year:
            ways = formulas.ways_to_a_figure(fact, self._figures, days)
        elif isinstance(fact, Date):
            ways = formulas.ways_to_a_day(self._figures, days)
        else:
            return False
        for way in ways:
            formula = Formula(*way, self.language, self._region)
            value = formula.value()
            near = (
                isinstance(fact, Figure) and isinstance(value, Decimal) and fact.equals((value,), fact.scale)
            )
            if value is not None and (near or value in self._values(fact)):
                self._established(formulas.rounded(value), formula)
                self._results.setdefault(self._values(fact)[0], None)
                return True
        return False

    def _established(self, value: Value, formula: Formula) -> Working:
        """Record a formula's result, so that later claims may state it or build on it."""
        working = formula.working(value)
        self._operands.update(formula.operands if len(formula.operands) > 1 else ())
        if len(formula.operands) > 1 and working not in self.workings:
            self.workings.append(working)
        forms = [value] if isinstance(value, dt.date) else [abs(round(value, places)) for places in (4, 1, 0)]
        self._results |= {form: working if len(formula.operands) > 1 else None for form in forms}
        self._days += [value] if isinstance(value, dt.date) else []
        return working

    def _holder(self, operand: Value, sources: list[int]) -> int | None:
        """The number of a passage that holds an operand, 0 if it needs none, and None if nothing does."""
        if operand in CONSTANTS or operand in self._results or operand == self._today:
            return 0
        order = [*sources, 0, *self._passages]
        unnumbered = (self._asked, self._settled, self._earlier)
        holds = (n for n in order for one in ([self._passages[n]] if n else unnumbered) if one.holds(operand))
        return next(holds, 0 if any(operand in figure.values for figure in self._figures) else None)

    def _worked_out(self, found: re.Match[str], claim: Claim, sources: list[int]) -> Edit:
        value, working = self.work_out(found["asked"] or found["written"], sources, bool(found["written"]))
        around = claim.text[max(found.start() - 2, 0) : found.end() + 2]
        result = formulas.spell(value, self.language, money=any(sign in around for sign in MONEY))
        if found["written"]:
            self.workings = [other for other in self.workings if other != working]
            result = f"{working.steps} = {found['sign']}{result}"
        return found.start(), found.end(), result

    def _names(self, claim: Claim) -> list[str]:
        asked = [
            name for name in self._asked_names if re.search(rf"\b{name}\b", f"{claim.heads} {claim.text}")
        ]
        found = dict.fromkeys([*asked, *sure_name_words(claim.without_facts, SHORTEST_NAME)])
        return [name for name in found if fold(name) not in CALENDAR_WORDS]

    def _check_names(self, claim: Claim, sources: list[int], has_formula: bool) -> Iterator[Edit]:
        """Mark names that no passage mentions, and reject a claim that shares no word with those cited."""
        passages = [self._passages[number] for number in sources]
        # Only names survive translation, and capitals do not tell which words those are.
        translated = any(passage.language != self.language or passage.piece.query for passage in passages)
        if any(passage.piece.source in self._pictured for passage in passages):
            return
        unrelated = not any(claim.keywords & passage.keywords for passage in (*passages, self._settled))
        worked_from = has_formula and any(one.holds(value) for one in passages for value in self._operands)
        if (
            unrelated
            and not (translated or claim.heads or claim.facts or worked_from)
            and len(claim.keywords) > 4
        ):
            raise Unsupported(CITATION.sub("", claim.text), "shares no word with the passages cited")
        known = (*passages, self._settled, *self._passages.values())
        for name in self._names(claim):
            at = claim.without_facts.find(name)
            suspect = at >= 0 and (name in self._asked_names or not translated)
            if suspect and not any(fold(name)[:5] in passage.wording for passage in known):
                self.marked.append(f"«{name}»")
                yield at + len(name), at + len(name), f" {self._unverified}"


def _edited(text: str, edits: list[Edit]) -> str:
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text
