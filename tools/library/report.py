"""The report of an import: its counts, failures, notices and changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from tools.library.catalogue import Source
from tools.messages import Text

Progress = Callable[[Literal["reading", "moving", "indexing"], int, int], None]
"""Called with the stage, how much of it is done and its total."""


@dataclass(frozen=True)
class Failure:
    path: str
    reason: Text


@dataclass(frozen=True)
class Change:
    """What became of a source, where it was not simply added."""

    what: Literal["replaced", "continued", "renamed", "shortened", "removed"]
    """A chat is continued by new messages. An upload is renamed when another has its name. A thread is
    shortened by the mails whose files are gone."""
    source: str
    title: str
    """The title and the file name are those from before the change."""
    file: str
    collection: str
    version: int | None = None
    """The number of the version that was added."""


class Removed(Source):
    quoted_in: list[Source]
    """The mails that still quote it."""

    @property
    def still_quoted(self) -> Text | None:
        named = ", ".join(f"{one.title} ({one.file})" for one in self.quoted_in)
        told = Text(
            "“{title}” is still quoted in {named}. To erase its text wholly, remove that too.",
            title=self.title,
            named=named,
        )
        return told if named else None


def copy_notice(name: str, original: str) -> Text:
    return Text("{name} is a copy of {original}, and was not added again.", name=name, original=original)


@dataclass
class ImportReport:
    """The counts are of sources, of which one file can hold many."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    fragments: int = 0
    seconds: float = 0.0
    failed: list[Failure] = field(default_factory=list)
    notices: list[Text] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
