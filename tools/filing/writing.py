"""Writing one mail into one collection, and no other."""

from dataclasses import replace

from sqlalchemy import Connection

from tools.library.batch import Batch, IncomingFile
from tools.library.report import ImportReport
from tools.library.writer import write_files
from tools.scope import Scope
from tools.storage.access import open_collection
from tools.storage.preferences import Region
from tools.storage.revision import next_revision

ORIGIN = "imap:/"
"""How the origin of a mail from a mailbox begins. It is no path, so a mail never follows a moved thread."""


def write_mail(db: Connection, scope: Scope, region: Region, incoming: IncomingFile) -> str:
    """Returns the id of its source."""
    open_collection(db, scope, incoming.collection)
    confined = replace(scope, editable=frozenset([incoming.collection]))
    write_files(Batch(db, confined, region, ImportReport(), set(), next_revision(db)), [incoming])
    return next(iter(incoming.sources.values()))
