"""A connector, and what each kind of connector must do."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from sqlalchemy import Connection

from tools.library.heirs import Heirs
from tools.library.report import Failure, Progress
from tools.messages import Text
from tools.scope import Scope

KindName = Literal["folder", "imap"]


@dataclass(frozen=True)
class Connector:
    id: str
    owner: str
    name: str
    kind: KindName
    place: str
    options: Mapping[str, Any]
    """Each run first checks that the owner may still put things in the `collection` here, if there is one."""
    prune: bool = False


@dataclass
class Outcome:
    """What one run did, counted in files or mails."""

    added: int = 0
    updated: int = 0
    missing: int = 0
    erased: int = 0
    waiting: int = 0
    """Seen, and left for the next run."""
    failed: list[Failure] = field(default_factory=list)
    """The items that this run could not read."""
    failure: Text | None = None
    """Why a part of the place could not be synced, though the rest was."""


@dataclass(frozen=True)
class Run:
    connector: Connector
    scope: Scope
    """Its owner's, as of now."""
    stop: threading.Event
    """Set when the process ends, or the connector is paused, changed, removed or taken by another."""
    erase: Callable[[list[str], Mapping[str, set[str]], Heirs], None]
    """Erases whole sources by id, and mails by their source's id, with the work that no heir takes over."""
    seconds: float | None = None
    """How long to fetch for before giving way to other connectors. None fetches everything."""
    progress: Progress | None = None
    move: Callable[[list[str], str], None] = field(kw_only=True)
    """Moves sources, by id, to a collection."""


@dataclass
class Holdings:
    """What a connector has brought in so far."""

    items: int = 0
    missing: int = 0
    failed: list[Failure] = field(default_factory=list)
    """Items that could not be read, and are tried again when they change."""


class Kind(Protocol):
    def sync(self, run: Run) -> Outcome:
        """May be killed at any point. A place that cannot be reached is a `LegajoError`."""

    def holdings(self, db: Connection, connector: Connector) -> Holdings: ...

    def collections(self, db: Connection, connector: Connector) -> set[str]:
        """Where it puts things, and so whose answers rely on it."""


Kinds = Mapping[str, Callable[[], Kind]]
"""By name. `Services.connector_kinds` lists them."""


def secret_name(connector: str) -> str:
    """The name in `Secrets` of the secret of the connector with this id. Its endpoint is the `place`."""
    return f"connector {connector}"
