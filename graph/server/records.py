"""What a server must know of a thread."""

import datetime as dt
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol
from uuid import UUID

from sqlalchemy import Row


@dataclass
class Record:
    id: UUID
    owner: str
    metadata: dict[str, Any]
    created: dt.datetime
    updated: dt.datetime
    status: str
    begun: bool
    running: bool
    values: dict[str, Any] | None = None

    @classmethod
    def of(cls, row: Row[Any]) -> "Record | None":
        """None for a thread that the CLI gave a name of its own, which no server can address."""
        try:
            thread = UUID(row.id)
        except ValueError:
            return None
        if str(thread) != row.id:
            return None
        return cls(
            thread,
            row.owner,
            (row.given or {}) | {"owner": row.owner, "graph_id": "legajo"},
            dt.datetime.fromtimestamp(row.created, dt.UTC),
            dt.datetime.fromtimestamp(row.updated, dt.UTC),
            "interrupted" if row.waiting and row.waiting[-1]["confirm"] else "idle",
            begun=row.length > 0,
            running=row.held_until > time.time(),
        )


class Records(Protocol):
    def update(self, records: Sequence[Record]) -> None:
        """Add those that the server lacks, and set the status of those that changed elsewhere."""
