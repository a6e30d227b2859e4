"""The outlines that a report can follow: bundled, saved by a user, or typed for the occasion."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from pydantic import BaseModel
from sqlalchemy import delete, select

from tools.errors import LegajoError, NotFound
from tools.language.words import words
from tools.remedies import LIST_OUTLINES
from tools.result import Language
from tools.storage.database import upsert
from tools.storage.tables.web import outlines
from tools.storage.workspace import Workspace

COMPANY, EXECUTIVE, TOPIC = "company screening", "executive profile", "topic briefing"
MOST_SECTIONS = 12
LONGEST_SECTION = 1000
_MARKER = re.compile(r"\s*(?:(#+)|[-*•]|\d+(?:\.\d+)*[.)]|[a-z]\))\s+")


class OutlineSection(BaseModel):
    """One section of an outline."""

    heading: str
    brief: str = ""
    """What it should cover."""

    @property
    def line(self) -> str:
        return f"{self.heading}: {self.brief}" if self.brief else self.heading


class Outline(BaseModel):
    name: str
    sections: list[OutlineSection]
    bundled: bool = False

    @property
    def text(self) -> str:
        """The outline as `parse_outline` reads it, one section a line."""
        return "\n".join(section.line for section in self.sections)


def parse_outline(lines: Iterable[str], name: str = "") -> Outline:
    """Read an outline with one section a line, as `Heading: what to cover`.

    Lines that are indented, or lie under a Markdown heading, add to what the section should cover.
    """
    found = [line.expandtabs() for text in lines for line in text.splitlines() if words(line)]
    levels = [len(line) - len(line.lstrip("#")) for line in found]
    if levels[:1] == [1] and levels.count(1) == 1 and len(levels) > 1:  # The file's own title.
        found, levels = found[1:], levels[1:]
    depths = [level or 10 + len(line) - len(line.lstrip()) for level, line in zip(levels, found, strict=True)]
    sections: list[OutlineSection] = []
    for depth, line in zip(depths, found, strict=True):
        marker = _MARKER.match(line)
        text = " ".join(line[marker.end() if marker else 0 :].replace("**", "").split())
        if sections and depth > min(depths):
            sections[-1].brief = f"{sections[-1].brief}; {text}".removeprefix("; ")
        else:
            heading, _, brief = f"{text} ".lstrip(": ").partition(": ")
            sections.append(OutlineSection(heading=heading.strip(), brief=brief.strip()))
    if not 1 <= len(sections) <= MOST_SECTIONS:
        raise LegajoError(
            "The outline has {count} sections. Give 1 to {most_sections}, one a line.",
            count=len(sections),
            most_sections=MOST_SECTIONS,
        )
    if any(len(section.line) > LONGEST_SECTION for section in sections):
        raise LegajoError(
            "A section of the outline is over {longest_section} characters. Shorten it.",
            longest_section=LONGEST_SECTION,
        )
    return Outline(name=name, sections=sections)


@cache
def bundled() -> dict[str, dict[Language, Outline]]:
    import yaml

    texts = yaml.safe_load(files(__package__).joinpath("outlines.yaml").read_bytes())
    return {
        key: {language: Outline(**outline, bundled=True) for language, outline in versions.items()}
        for key, versions in texts.items()
    }


@cache
def bundled_words() -> frozenset[str]:
    """They come with Legajo, so they tell nothing of a firm."""
    every = (outline for versions in bundled().values() for outline in versions.values())
    return frozenset(word for outline in every for word in words(outline.text))


class Outlines:
    """One user's outlines. A name is found whatever its case and accents."""

    def __init__(self, workspace: Workspace, user: str) -> None:
        self._workspace, self._user = workspace, user

    def saved(self) -> list[Outline]:
        own = select(outlines.c.outline).where(outlines.c.user == self._user).order_by(outlines.c.key)
        with self._workspace.read() as db:
            return [Outline.model_validate(outline) for outline in db.scalars(own)]

    def all(self, language: Language) -> list[Outline]:
        """The saved and the bundled outlines. A saved one replaces the bundled one of its name."""
        saved = self.saved()
        taken = [words(outline.name) for outline in saved]
        standard = (versions[language] for versions in bundled().values())
        return [*saved, *(outline for outline in standard if words(outline.name) not in taken)]

    def find(self, name: str, language: Language) -> Outline | None:
        for outline in self.saved():
            if words(outline.name) == words(name):
                return outline
        for versions in bundled().values():
            if any(words(outline.name) == words(name) for outline in versions.values()):
                return versions[language]
        return None

    def named(self, name: str, language: Language) -> Outline:
        if outline := self.find(name, language):
            return outline
        known = ", ".join(outline.name for outline in self.all(language))
        raise NotFound("There is no outline called {name}. Choose one of: {known}.", name=name, known=known)

    def save(self, outline: Outline) -> None:
        if not words(outline.name):
            raise LegajoError("An outline needs a name.")
        row = {"user": self._user, "key": " ".join(words(outline.name)), "outline": outline.model_dump()}
        with self._workspace.write() as db:
            insert = upsert(db, outlines).values(row)
            db.execute(insert.on_conflict_do_update(index_elements=["user", "key"], set_=row))

    def delete(self, name: str) -> None:
        own = delete(outlines).where(outlines.c.user == self._user, outlines.c.key == " ".join(words(name)))
        with self._workspace.write() as db:
            if not db.execute(own).rowcount:
                raise NotFound("You have no saved outline called {name}.", remedy=LIST_OUTLINES, name=name)
