"""Working new facts into a matter's brief, and linking them to earlier ones. It is one call to the model."""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from tools.citations.numbering import cite, cited, renumber, uncited
from tools.citations.passages import inert
from tools.matters.brief import BriefLine, Change, Section
from tools.matters.checking import Checker, Statement
from tools.matters.facts import Fact, Link, LinkKind
from tools.models.chat import Model, count_tokens
from tools.models.prompts import render
from tools.result import Evidence, Language
from tools.storage.preferences import Region
from tools.text.digest import digest

MOST_NEW_TOKENS, MOST_EARLIER_TOKENS = 14_000, 24_000
INSTRUCTION_TOKENS = 1500


class WrittenLine(BaseModel):
    section: Section
    text: str
    replaces: int | None = Field(None, description="A line's number, without its L.")


class WrittenChange(BaseModel):
    subject: str
    old: str
    new: str
    old_fact: int
    new_fact: int


class WrittenLink(BaseModel):
    earlier: int
    later: int
    kind: LinkKind


class WrittenDeadline(BaseModel):
    what: str
    who: str = ""
    due: str
    facts: list[int]
    closed_by: int | None = Field(None, description="The fact that shows it done, if one does.")


class Edits(BaseModel):
    lines: list[WrittenLine] = []
    remove: list[int] = []
    changes: list[WrittenChange] = []
    links: list[WrittenLink] = []
    deadlines: list[WrittenDeadline] = []


@dataclass(frozen=True)
class Revised:
    lines: list[BriefLine]
    deadlines: list[Fact]
    links: list[tuple[Fact, Fact, LinkKind]]


def room_for_new_facts(model: Model) -> int:
    return min(MOST_NEW_TOKENS, model.context_tokens // 3)


def size_of(facts: Sequence[Fact]) -> int:
    return sum(count_tokens(_listed(0, fact, is_new=True)) for fact in facts)


def revise(
    lines: Sequence[BriefLine],
    known: Sequence[Fact],
    links: Sequence[Link],
    new: Sequence[Fact],
    model: Model,
    region: Region,
    language: Language,
) -> Revised:
    """`known` are the facts that the brief and `links` were made from."""
    room = (
        model.context_tokens
        - INSTRUCTION_TOKENS
        - size_of(new)
        - count_tokens(repr([one.text for one in lines]))
    )
    earlier = _most_needed(known, lines, links, min(room, MOST_EARLIER_TOKENS))
    shown = sorted([*earlier, *new], key=lambda fact: fact.order)
    numbers, fresh = {fact.id: at for at, fact in enumerate(shown, 1)}, {fact.id for fact in new}
    settled = {link.earlier: link.kind for link in links if link.kind != "repeats"}
    request = render(
        __package__,
        "facts",
        lines=[_line_listed(at, line, numbers) for at, line in enumerate(lines, 1)],
        facts=[_listed(numbers[fact.id], fact, fact.id in fresh, settled.get(fact.id)) for fact in shown],
    )
    model.allow(2)
    edits = model.decide(render(__package__, "revision", language=language), request, Edits)
    return _Revision(shown, fresh, region, language).applied(edits, lines, known)


class _Revision:
    """Checks the model's edits against the facts, which were themselves checked against their passages."""

    def __init__(
        self, shown: Sequence[Fact], fresh: Collection[str], region: Region, language: Language
    ) -> None:
        self._shown, self._fresh, self._now = dict(enumerate(shown, 1)), fresh, time.time()
        self._checker = Checker([_as_passage(fact) for fact in shown], region, language)

    def applied(self, edits: Edits, lines: Sequence[BriefLine], known: Sequence[Fact]) -> Revised:
        withdrawn = {fact.id for fact in known if fact.superseded}
        # The record of changes only grows. Any other line goes when all its sources have a new version.
        kept = {
            at: [line] if line.change or not (at in edits.remove or withdrawn.issuperset(line.facts)) else []
            for at, line in enumerate(lines, 1)
        }
        added = []
        for written in edits.lines:
            old = lines[written.replaces - 1] if written.replaces in kept and written.replaces else None
            line = self._line(written, old)
            if line and old and written.replaces and not old.change:
                kept[written.replaces] = [*(one for one in kept[written.replaces] if one is not old), line]
            elif line:
                added.append(line)
        added += filter(None, map(self._change, edits.changes))
        deadlines = [(written, fact) for written in edits.deadlines if (fact := self._deadline(written))]
        closed: list[tuple[Fact, Fact, LinkKind]] = [
            (fact, self._shown[written.closed_by], "closes")
            for written, fact in deadlines
            if written.closed_by and written.closed_by in self._shown
        ]
        return Revised(
            [*(line for some in kept.values() for line in some), *added],
            [fact for _, fact in deadlines],
            [*self._links(edits.links), *closed],
        )

    def _line(self, written: WrittenLine, old: BriefLine | None) -> BriefLine | None:
        statement = self._checker.statement(written.text)
        if statement is None:
            # The new facts' own words stand in, or what the line meant to replace would live on.
            meant = [
                at for at in cited(written.text) if at in self._shown and self._shown[at].id in self._fresh
            ]
            statement = Statement(" ".join(cite(_in_words(self._shown[at]), [at]) for at in meant), [])
        if not statement.numbers:
            return None
        line = self._stored(written.section, statement)
        return line.model_copy(update={"was": uncited(old.text)}) if old else line

    def _change(self, written: WrittenChange) -> BriefLine | None:
        subject, old, new = (
            self._checker.statement(written.subject, [written.old_fact, written.new_fact]),
            self._checker.statement(written.old, [written.old_fact]),
            self._checker.statement(written.new, [written.new_fact]),
        )
        if not (subject and old and new) or written.new_fact not in self._shown:
            return None
        cause = self._shown[written.new_fact]
        change = Change(
            subject=subject.plain, old=old.plain, new=new.plain, day=cause.said, source=cause.source
        )
        both = Statement(f"{change.subject}: {old.text} → {new.text}", [*old.workings, *new.workings])
        return self._stored("terms", both).model_copy(update={"change": change})

    def _stored(self, section: Section, statement: Statement) -> BriefLine:
        facts = [self._shown[number] for number in statement.numbers]
        return BriefLine(
            section=section,
            text=renumber(statement.text, {old: new for new, old in enumerate(statement.numbers, 1)}),
            facts=[fact.id for fact in facts],
            workings=statement.workings,
            written_at=self._now,
            causes=list(dict.fromkeys(fact.source for fact in facts if fact.id in self._fresh)),
        )

    def _deadline(self, written: WrittenDeadline) -> Fact | None:
        what, due = (
            self._checker.statement(written.what, written.facts),
            self._checker.due(written.due, written.facts),
        )
        if not (what and due):
            return None
        grounds = [self._shown[number] for number in sorted({*what.numbers, *due.numbers})]
        counted = {
            "id": digest(repr(([fact.id for fact in grounds], due.day)))[:12],
            "stored_at": self._now,
            "kind": "commitment",
            "text": what.plain,
            "fragments": list(dict.fromkeys(one for fact in grounds for one in fact.fragments)),
            "who": " ".join(written.who.split()),
            "due": due.day,
            "time": "",
            "lapses": False,
            "is_sure": due.is_sure,
            "working": due.working,
            "derived": True,
        }
        return grounds[-1].model_copy(update=counted)

    def _links(self, written: Sequence[WrittenLink]) -> Iterator[tuple[Fact, Fact, LinkKind]]:
        for link in written:
            earlier, later = self._shown.get(link.earlier), self._shown.get(link.later)
            if not earlier or not later or earlier is later:
                continue
            if link.kind in ("moves", "repeats") and not (earlier.due and later.due):
                if link.kind == "moves":
                    # Postponed to no known day: the old day must not stay open.
                    yield earlier, later, "cancels" if earlier.due else "replaces"
            elif link.kind == "replaces" and earlier.due and later.due:
                yield earlier, later, "moves"
            else:
                yield earlier, later, link.kind


def _most_needed(
    known: Sequence[Fact], lines: Sequence[BriefLine], links: Sequence[Link], room: int
) -> list[Fact]:
    """The earlier facts that fit: open commitments, then what the brief cites, then the latest."""
    settled = {link.earlier for link in links if link.kind != "repeats"}
    in_the_brief = {one for line in lines for one in line.facts}
    chosen, latest_first = [], known[::-1]
    for fact in sorted(
        latest_first, key=lambda fact: (not fact.due or fact.id in settled, fact.id not in in_the_brief)
    ):
        if (room := room - size_of([fact])) < 0:
            break
        chosen.append(fact)
    return chosen


def _in_words(fact: Fact) -> str:
    if not fact.due:
        return fact.text
    return (
        f"{fact.text.rstrip('.')} ({', '.join(filter(None, [fact.who, f'{fact.due} {fact.time}'.strip()]))})."
    )


def _as_passage(fact: Fact) -> Evidence:
    return Evidence(
        fragment=fact.id,
        source=fact.source,
        collection=fact.collection,
        title=fact.title,
        date=fact.said,
        text=_in_words(fact),
    )


def _listed(number: int, fact: Fact, is_new: bool, settled: LinkKind | None = None) -> str:
    about = [
        "NEW" * is_new,
        str(fact.said or "undated"),
        " ".join(fact.title.split())[:50],
        "from a version since replaced" * fact.superseded,
        fact.kind,
        f"a later fact {settled} it" if settled else "",
    ]
    return f"[{number}] {inert(' · '.join(filter(None, about)))}: {inert(_in_words(fact))}"


def _line_listed(number: int, line: BriefLine, numbers: dict[str, int]) -> str:
    shown = {at: numbers[fact] for at, fact in enumerate(line.facts, 1) if fact in numbers}
    return f"L{number} ({'change' if line.change else line.section}): {renumber(line.text, shown)}"
