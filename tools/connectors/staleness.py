"""Telling an answer's reader that a connector which feeds its collections is behind."""

import datetime as dt
import time
from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import Row, bindparam, select

from tools.connectors.connector import Kinds
from tools.connectors.registry import STALE_SECONDS, as_connector, visible_to
from tools.messages import Text, joined
from tools.remedies import LIST_CONNECTORS
from tools.scope import Scope, collection_title
from tools.storage.tables.connectors import connectors
from tools.storage.workspace import Workspace

MOST_NAMED = 3

_BEHIND = select(connectors).where(
    connectors.c.failure.is_not(None)
    | (connectors.c.waiting > 0)
    | connectors.c.current_at.is_(None)
    | (connectors.c.current_at < bindparam("long_ago"))
)


def behind(workspace: Workspace, kinds: Kinds, scope: Scope, relied_on: Collection[str]) -> Iterator[Text]:
    """A notice for each. One that the user may not see is known only by the collections relied on."""
    with workspace.read() as db:
        if not (rows := db.execute(_BEHIND, {"long_ago": time.time() - STALE_SECONDS}).all()):
            return
        seen = set(db.scalars(select(connectors.c.id).where(visible_to(scope))))
        fed = [kinds[row.kind]().collections(db, as_connector(row)) for row in rows]
    for row, own in zip(rows, fed, strict=True):
        if row.options.get("per_folder") and row.current_at is None:
            # Any shared collection may turn out to have a subfolder.
            own |= {name for name in relied_on if not name.startswith("~")}
        if not (touched := sorted(own.intersection(relied_on))):
            continue
        if row.id in seen:
            what = Text("The connector {name}", name=row.name)
        elif len(touched) > MOST_NAMED:
            what = Text("A connector that feeds your collections")
        else:
            what = Text("A connector that feeds {names}", names=joined(", ", map(collection_title, touched)))
        yield Text(
            "{what} is behind, so recent material may be missing: {why}.",
            what=what,
            why=_why(workspace, row),
            remedy=LIST_CONNECTORS if row.id in seen else None,
        )


def _why(workspace: Workspace, row: Row[Any]) -> Text:
    if row.current_at is None:
        return Text("it has not finished its first sync")
    if row.waiting and not row.failure and not row.paused:
        return Text("it is still catching up")
    moment = workspace.local_time(dt.datetime.fromtimestamp(row.current_at, dt.UTC))
    return Text("it was last up to date on {moment}", moment=f"{moment:%Y-%m-%d %H:%M}")
