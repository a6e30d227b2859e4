"""Who did what, and when. It holds ids only, so that erasing a source leaves nothing of it here."""

import time

from sqlalchemy import Connection, insert

from tools.storage.tables.workspace import audit


def record(db: Connection, user: str, action: str, subject: str) -> None:
    db.execute(insert(audit), {"at": time.time(), "user": user, "action": action, "subject": subject})
