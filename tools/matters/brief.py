"""A matter's brief: its lines as they are stored, and as they are shown with their citations."""

import datetime as dt
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from pydantic import BaseModel

from tools.citations.numbering import CITATION
from tools.language.dates.spelling import spell_day
from tools.matters.facts import Fact
from tools.messages import Text, say
from tools.result import Evidence, Language, Result, Working
from tools.text.markdown import plain

Section = Literal["people", "standing", "money", "open", "terms"]
HEADINGS: dict[Section, Text] = {
    "standing": Text("Where it stands"),
    "open": Text("What is open"),
    "money": Text("The money"),
    "terms": Text("Terms in force"),
    "people": Text("Who is who"),
}
CHANGES = Text("What has changed")


class Change(BaseModel):
    subject: str
    old: str
    new: str
    day: dt.date | None
    source: str
    """The id of the source that made the change."""


class BriefLine(BaseModel):
    section: Section
    text: str
    """As it is stored, `[n]` cites `facts[n - 1]`. In a `Brief`, it cites `evidence[n - 1]`."""
    facts: list[str]
    workings: list[Working] = []
    change: Change | None = None
    written_at: float
    causes: list[str] = []
    """The ids of the new sources that brought it."""
    was: str | None = None
    """The line whose place it took."""


class Brief(BaseModel):
    collection: str
    language: Language
    lines: list[BriefLine] = []
    evidence: list[Evidence] = []
    written: dt.datetime | None = None
    """None until a model has written one."""
    keep_current: bool = False
    unread: int = 0
    """How many of the matter's sources have something that it does not reflect yet."""
    is_updating: bool = False
    failure: Text | None = None
    """Why the last update stopped."""

    def as_result(self) -> Result:
        """Its lines under their headings, with the changes last and in order of date."""
        language, titles = self.language, {piece.source: piece.title for piece in self.evidence}
        groups = {
            heading: [line.text for line in self.lines if line.section == section and not line.change]
            for section, heading in HEADINGS.items()
        }
        changes = [(line.change, line.text) for line in self.lines if line.change]
        groups[CHANGES] = []
        for change, text in sorted(changes, key=lambda pair: pair[0].day or dt.date.min):
            day = spell_day(change.day, language) if change.day else say(language, "undated")
            groups[CHANGES].append(f"{text} ({day}, {plain(titles.get(change.source, ''))})")
        blocks = (
            f"### {heading.shown(language)}\n\n" + "\n".join(f"- {text}" for text in texts)
            for heading, texts in groups.items()
            if texts
        )
        workings = [working for line in self.lines for working in line.workings]
        return Result(
            answer="\n\n".join(blocks),
            route=["rag"],
            evidence=self.evidence,
            workings=workings,
            language=language,
        )


def with_evidence(
    lines: Sequence[BriefLine],
    facts: Mapping[str, Fact],
    read: Callable[[Sequence[str]], Mapping[str, Evidence]],
) -> tuple[list[BriefLine], list[Evidence]]:
    """The lines, citing the passages behind their facts. One whose facts cannot all be read is left out."""
    wanted = [one for line in lines for fact in line.facts if fact in facts for one in facts[fact].fragments]
    passages = read(list(dict.fromkeys(wanted)))
    numbers: dict[str, int] = {}
    shown = []
    for line in sorted(lines, key=lambda line: (bool(line.change), [*HEADINGS].index(line.section))):
        if not all(fact in facts and passages.keys() >= {*facts[fact].fragments} for fact in line.facts):
            continue
        marks = [
            [f"[{numbers.setdefault(one, len(numbers) + 1)}]" for one in facts[fact].fragments]
            for fact in line.facts
        ]
        shown.append(line.model_copy(update={"text": _with_marks(line.text, marks)}))
    return shown, [passages[fragment] for fragment in numbers]


def _with_marks(text: str, marks: Sequence[Sequence[str]]) -> str:
    """Each run of citations of facts as one of passages, with none twice."""

    def replaced(run: re.Match[str]) -> str:
        return "".join(
            dict.fromkeys(one for number in CITATION.findall(run[0]) for one in marks[int(number) - 1])
        )

    return re.sub(rf"(?:{CITATION.pattern})+", replaced, text)
