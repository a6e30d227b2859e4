"""Writing the audit log. It holds ids only, so that erasing a source leaves nothing of it here."""

import time

from sqlalchemy import Connection, insert

from tools.storage.tables.workspace import audit


def record(db: Connection, user: str, action: str, *subjects: str) -> None:
    act = {"at": time.time(), "user": user, "action": action}
    if subjects:
        db.execute(insert(audit), [act | {"subject": subject} for subject in subjects])
