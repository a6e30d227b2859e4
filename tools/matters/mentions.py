"""The future dates that sources mention, which are all that the agenda has of what no model has read."""

import datetime as dt
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection


class MentionedDate(NamedTuple):
    id: str
    """The same at every reading, so that a calendar and a person's edit find it again."""
    what: str
    who: str
    due: dt.date
    collection: str
    fragments: list[str]
    added_at: float


def mentioned_dates(db: Connection, collections: Collection[str], today: dt.date) -> list[MentionedDate]:
    return []
