"""Writing one mail into one collection, and no other."""

from dataclasses import replace

from sqlalchemy import Connection

from tools.library.report import ImportReport
from tools.library.writer import BatchWriter, IncomingFile
from tools.scope import Scope
from tools.storage.access import open_collection
from tools.storage.preferences import Region

ORIGIN = "imap:/"
"""How the origin of a mail from a mailbox begins. It is no path, so a mail never follows a moved thread."""


def write_mail(db: Connection, scope: Scope, region: Region, incoming: IncomingFile) -> str:
    """Returns the id of its source."""
    open_collection(db, scope, incoming.collection)
    confined = replace(scope, editable=frozenset([incoming.collection]))
    BatchWriter(db, confined, region, ImportReport(), set()).files([incoming])
    return next(iter(incoming.sources.values()))
