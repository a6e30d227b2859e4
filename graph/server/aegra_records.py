"""The threads that Aegra holds, in the workspace's own PostgreSQL database."""

from collections.abc import Sequence

from sqlalchemy.dialects.postgresql import insert

from graph.server.records import Record
from tools.services import Services
from tools.storage.served import aegra_threads


class AegraRecords:
    def __init__(self, services: Services) -> None:
        self._workspace = services.workspace

    def update(self, records: Sequence[Record]) -> None:
        rows = [
            {
                "thread_id": str(record.id),
                "user_id": record.owner,
                "metadata_json": record.metadata,
                "status": record.status,
                "created_at": record.created,
                "updated_at": record.updated,
            }
            for record in sorted(records, key=lambda record: record.id)
        ]
        if not rows:
            return
        held, row = aegra_threads.c, insert(aegra_threads)
        new = row.excluded
        merged = held.metadata_json.concat(new.metadata_json)
        changes = {"status": new.status, "updated_at": new.updated_at, "metadata_json": merged}
        changed_elsewhere = (held.status != "busy") & (held.updated_at < new.updated_at)
        with self._workspace.write() as db:
            db.execute(row.on_conflict_do_update(None, ["thread_id"], None, changes, changed_elsewhere), rows)
