"""What `legajo doctor` says of connectors: which are failing, and why."""

from collections.abc import Iterator

from sqlalchemy import select

from tools.checks import Check
from tools.connectors.registry import visible_to, whose_mailbox
from tools.messages import Text, joined, restored
from tools.remedies import LIST_CONNECTORS
from tools.scope import Scope
from tools.storage.tables.connectors import connectors
from tools.storage.workspace import Workspace

NAME = Text("Connectors")


def check_connectors(workspace: Workspace, scope: Scope) -> Iterator[Check]:
    with workspace.read() as db:
        listed = select(connectors, visible_to(scope).label("is_seen")).where(~connectors.c.paused)
        rows = [row for row in db.execute(listed.order_by(connectors.c.name)) if row.is_seen or scope.admin]
    for row in rows:
        if row.failure:
            told = (row.name, restored(row.failure)) if row.is_seen else whose_mailbox(row.owner)
            yield Check(NAME, False, joined(": ", told))
    if well := sum(not row.failure for row in rows):
        yield Check(NAME, True, Text("With no failure: {count}.", remedy=LIST_CONNECTORS, count=well))
