"""Judging one sentence or table cell, and repairing, marking or removing what fails."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from tools.citations.arithmetic import CONSTANTS, SUM, explain, read_sum, rounded, spell
from tools.citations.extracts import extract, keywords, run_together, without_headings
from tools.citations.facts import Date, Fact, Figure, Wording, end_of_unit
from tools.citations.numbering import CITATION, cite, cited, renumber
from tools.citations.support import Claim, Passage, Support
from tools.result import Evidence, Language
from tools.text.language import say
from tools.text.markdown import plain
from tools.text.words import fold

SAME_SUBJECT = 0.6
"""The share of a claim's words that a passage must hold to be cited in place of the model's choice."""

_NAME = re.compile(r"(?<=[a-záéíóúñ,] )[A-ZÁÉÍÓÚÑ][a-záéíóúñ]{2,}\b")
_SCALE_NOTES = {
    10**3: ("en miles", "in thousands"),
    10**6: ("en millones", "in millions"),
    10**9: ("en miles de millones", "in billions"),
}
_QUOTE_MARKS = '"“”«»> .'

Edit = tuple[int, int, str]


class Unsupported(Exception):
    """Its message is the part of the claim that no passage bears out."""


class Examiner:
    """Holds what one answer has established so far, as later sums build on earlier figures."""

    def __init__(
        self, evidence: Sequence[Evidence], language: Language, day_first: bool, asked: str, settled: str
    ) -> None:
        self.language, self.day_first = language, day_first
        self.removed: list[str] = []
        self.marked: list[str] = []
        self.recited = 0
        self._mark = say(language, es="(⚠ sin verificar)", en="(⚠ unverified)")
        self._passages = {number: Passage(piece, day_first) for number, piece in enumerate(evidence, 1)}
        self._asked, self._settled = (
            Passage(Evidence(fragment="", source="", collection="", title="", text=text), day_first)
            for text in (asked, settled)
        )
        self._asked_names = _NAME.findall(asked)
        self._checked: list[Figure] = []
        self._results: set[Decimal] = set()

    def examine(self, text: str, nearby: list[int], heads: str = "") -> str:
        """`text` as it may be shown. It rests on `nearby` if it cites nothing. `heads` are a table cell's."""
        own = cited(text)
        sources = [number for number in own or nearby if number in self._passages]
        text = renumber(text, {number: number for number in sources})
        claim = Claim(SUM.sub(lambda found: "~" * len(found[0]), text), self.language, self.day_first, heads)
        try:
            return self._examined(text, claim, sources, invented=bool(own and not sources))
        except Unsupported as failure:
            self.removed.append(f"«{str(failure).strip(_QUOTE_MARKS)[:80]}»")
            return self._mark if heads else self._own_words(text, sources)

    def _examined(self, text: str, claim: Claim, sources: list[int], invented: bool) -> str:
        added = self._better_sources(claim, sources, invented)
        if invented and not added:
            raise Unsupported(text)
        self.recited += bool(added and (invented or cited(text)))
        supports = {fact: self._support(fact, claim, sources + added) for fact in claim.facts}
        self._checked += [figure for figure in claim.figures if supports[figure].holds]
        if added:
            sources = [n for n in sources if any(self._support(f, claim, [n]).holds for f in claim.figures)]
        sources += added
        edits = [self._worked_out(found, claim, sources) for found in SUM.finditer(text)]
        edits += [edit for fact in claim.facts for edit in self._mended(fact, supports[fact], claim, sources)]
        edits += self._strangers(claim, sources) if cited(text) else []
        for start, end, replacement in sorted(edits, reverse=True):
            text = text[:start] + replacement + text[end:]
        if added or cited(text) or claim.heads:
            text = renumber(text, {number: number for number in sources})
            return cite(text, [number for number in sources if number not in cited(text)])
        return text

    def _support(self, fact: Fact, claim: Claim, sources: list[int]) -> Support:
        passages = [self._settled, *(self._passages[number] for number in sources)]
        if isinstance(fact, Figure) and not fact.is_year:
            if self._results & {value / fact.scale for value in fact.values}:
                return Support.FOUND
        elif not (isinstance(fact, Date) and fact.day[2] and cited(claim.text)):
            passages.append(self._asked)
        return max(passage.supports(fact, claim) for passage in passages)

    def _better_sources(self, claim: Claim, sources: list[int], invented: bool) -> list[int]:
        """What the model should have cited. Holding the figure is not enough: it may be someone else's."""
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
        others = [
            number
            for number in sorted(shares, key=lambda number: -shares[number])
            if number not in sources and shares[number] >= floor and names <= self._passages[number].keywords
        ]
        chosen = [] if failing else others[:1]
        for fact in failing:
            if not self._support(fact, claim, chosen).holds:
                chosen += [number for number in others if self._support(fact, claim, [number]).holds][:1]
        return chosen

    def _mended(self, fact: Fact, support: Support, claim: Claim, sources: list[int]) -> list[Edit]:
        if support is Support.FOUND:
            return []
        said, after = claim.text[fact.start : fact.end], end_of_unit(claim.text, fact.end)
        passages = [self._passages[number] for number in sources]
        if support is Support.MISPLACED:
            raise Unsupported(said)
        if isinstance(fact, Wording) and fact.quoted and said[0] != ">":
            if passages and all(passage.language != self.language for passage in passages):
                # A translation is no quotation.
                return [(fact.start, fact.start + 1, ""), (fact.end - 1, fact.end, "")]
        elif isinstance(fact, Figure) and support is Support.SCALE_MISSING:
            _, scale = max(
                match for each in (*passages, self._settled) for match in each.matches(fact, claim)
            )
            es, en = _SCALE_NOTES[int(scale)]
            return [(after, after, f" ({say(self.language, es=es, en=en)})")]
        elif isinstance(fact, Figure) and support is Support.ABSENT and not fact.is_year:
            tallies = (len(sources), len(self._passages), 2 if fact.in_words and not cited(claim.text) else 0)
            if (fact.in_words and fact.values[0] == 1) or (fact.is_count and fact.values[0] in tallies):
                return []
            if working := explain(fact, self._checked):
                self._results.add(fact.values[0] / fact.scale)
                return [(after, after, f" ({working.spelt(self.language)})")]
        if not (fact.is_count or support is Support.SCALE_UNKNOWN or self._asked.supports(fact, claim)):
            raise Unsupported(said)
        self.marked.append(f"«{said}»")
        return [(after, after, f" {self._mark}")]

    def _worked_out(self, found: re.Match[str], claim: Claim, sources: list[int]) -> Edit:
        """A sum with its true result. The passages that its operands come from are added to `sources`."""
        expression = found["asked"] or found["written"]
        free = CONSTANTS | self._results | self._asked.values | self._settled.values
        total = read_sum(
            expression, self.language, free.union(*(each.values for each in self._passages.values()))
        )
        if not total or total.value is None:
            raise Unsupported(expression)
        for operand in set(total.operands) - free:
            holders = [
                number for number in (*sources, *self._passages) if operand in self._passages[number].values
            ]
            if not holders:
                raise Unsupported(expression)
            sources += [] if holders[0] in sources else holders[:1]
        value = rounded(total.value)
        self._results |= {abs(value), abs(round(value, 0)), abs(round(value, 1))}
        result, working = spell(value, self.language), total.spelt(self.language)
        if found["written"]:
            return found.start(), found.end(), f"{working} = {found['sign']}{result}"
        after = end_of_unit(claim.text, found.end())
        shown = f" ({working})" if len(total.operands) > 1 else ""
        return found.start(), after, f"{result}{claim.text[found.end() : after]}{shown}"

    def _names(self, claim: Claim) -> list[str]:
        asked = [
            name for name in self._asked_names if re.search(rf"\b{name}\b", f"{claim.heads} {claim.text}")
        ]
        return list(dict.fromkeys([*asked, *_NAME.findall(claim.without_facts)]))

    def _strangers(self, claim: Claim, sources: list[int]) -> Iterator[Edit]:
        """A claim must not be about someone, or something, that the passages never mention."""
        passages = [self._passages[number] for number in sources]
        # Only names survive translation, and capitals do not tell which words those are.
        translated = any(passage.language != self.language for passage in passages)
        unrelated = not any(claim.keywords & passage.keywords for passage in (*passages, self._settled))
        if unrelated and not translated and len(claim.keywords) > 4 and not claim.heads:
            raise Unsupported(CITATION.sub("", claim.text))
        known = "".join(passage.wording for passage in (*self._passages.values(), self._settled))
        for name in self._names(claim):
            at = claim.without_facts.find(name)
            if at >= 0 and fold(name)[:5] not in known and (name in self._asked_names or not translated):
                self.marked.append(f"«{name}»")
                yield at + len(name), at + len(name), f" {self._mark}"

    def _own_words(self, text: str, sources: list[int]) -> str:
        """What the passage does say, in place of a claim that it does not bear out."""
        shared = {number: len(keywords(text) & self._passages[number].keywords) for number in sources}
        if not cited(text) or not any(shared.values()):
            return ""
        number = max(shared, key=lambda each: shared[each])
        words = extract(
            without_headings(self._passages[number].piece), f"{text} {self._asked.piece.text}", 30
        )
        template = say(self.language, es="La fuente dice: «{}» [{}].", en="The source says: “{}” [{}].")
        return template.format(plain(run_together(words).rstrip(".")), number)
