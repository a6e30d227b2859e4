"""Writing one version of a source: its messages, fragments, passages and original file."""

import time

from sqlalchemy import Connection, insert, update

from tools.library.fragments.analysis import Analysis
from tools.library.merging import fingerprint
from tools.readers.material import Material
from tools.storage.database import insert_new
from tools.storage.tables.sources import fragments, messages, originals, passages, versions
from tools.text.digest import digest

_NEW_VERSION = insert(versions).returning(versions.c.id)
_PARTS = insert(messages), insert(fragments), insert(passages)


def content_digest(material: Material) -> str:
    """A file's name is no part of it, so a renamed copy has the same one."""
    title = material.title if material.kind == "conversation" else None
    return digest(repr((title, material.date and material.date.day, material.messages, material.blocks)))


def supersede(db: Connection, source: str) -> None:
    current = update(versions).where(versions.c.source == source, versions.c.superseded_at.is_(None))
    db.execute(current, {"superseded_at": time.time()})


def write_version(
    db: Connection, source: str, content: str, material: Material, analysis: Analysis, original: bytes | None
) -> int:
    moments = sorted(message.moment for message in material.messages if message.moment)
    summary = {
        "source": source,
        "digest": content,
        "original": digest(original) if original else None,
        "day": material.date and material.date.day,
        "first": moments[0] if moments else None,
        "last": moments[-1] if moments else None,
        "messages": len(material.messages),
        "fragments": len(analysis.fragments),
        "passages": len(analysis.passages),
        "added_at": time.time(),
        "leased_until": 0,
    }
    if original:
        insert_new(db, originals, [{"digest": summary["original"], "data": original}])
    version = int(db.execute(_NEW_VERSION, summary).scalar_one())
    said = [
        {
            "position": position,
            "given_id": message.id,
            "speaker": message.speaker,
            "time": message.time and message.time.isoformat(),
            "text": message.text,
            "fingerprint": fingerprint(message),
        }
        for position, message in enumerate(material.messages)
    ]
    for statement, rows in zip(_PARTS, (said, analysis.fragments, analysis.passages), strict=True):
        if rows:
            db.execute(statement, [row | {"version": version} for row in rows])
    return version
