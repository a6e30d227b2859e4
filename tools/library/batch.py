"""The files of one commit, and what their writers share."""

from dataclasses import dataclass, field
from pathlib import PurePath

from sqlalchemy import Connection

from tools.library.fragments.analysis import Analysis
from tools.library.identity import SourceRow
from tools.library.report import ImportReport
from tools.readers.material import Material
from tools.readers.reading import EDITION
from tools.scope import Scope
from tools.storage.preferences import Region


@dataclass
class IncomingFile:
    """A file that has been read, on its way into a collection."""

    collection: str
    origin: str
    data: bytes
    materials: list[Material]
    analyses: dict[str, Analysis]
    """By material's key. They are worked out before the transaction begins, to keep it short."""
    replaces: bool = True
    """Whether it is a later state of the file with the same origin."""
    version_of: str | None = None
    """The source that a user says it is a new version of."""
    is_edit: bool = False
    """Whether it is the whole text of `version_of`, so that a message which it lacks was taken out."""
    edition: int = EDITION
    sources: dict[str, str] = field(default_factory=dict)
    """Once it is stored: its sources' ids, by key."""

    @property
    def name(self) -> str:
        return PurePath(self.origin).name


@dataclass
class Batch:
    db: Connection
    scope: Scope
    region: Region
    report: ImportReport
    counted: set[str]
    """The sources that the report already counts as added or updated."""
    revision: int
    written: list[tuple[str, int]] = field(default_factory=list)
    """The source and id of each new version."""
    retitled: list[SourceRow] = field(default_factory=list)
