"""Files that come inside another: attachments, and the members of an archive."""

import datetime as dt
from collections.abc import Iterable
from pathlib import PurePosixPath

from tools.errors import LegajoError
from tools.language.dates.written import Dated
from tools.messages import Text
from tools.readers import progress
from tools.readers.material import Material
from tools.readers.options import ReadOptions
from tools.readers.reading import read


def read_enclosed(path: str, data: bytes, options: ReadOptions, unread: list[Text]) -> list[Material]:
    """The sources in an inner file, with `path` before their keys.

    A failure is added to `unread` instead of raised, so that the other files are still read.
    """
    name = PurePosixPath(path).name
    progress.advance()
    try:
        materials = read(name, data, options)
    except LegajoError as error:
        unread.append(error.text)
        return []
    for material in materials:
        material.key = _under(path, material.key)
        if material.attached_to is not None:
            material.attached_to = _under(path, material.attached_to)
        material.file = material.file or (name, data)
    return materials


def attach(materials: Iterable[Material], conversation: Material, sent: dt.datetime | None) -> None:
    """Mark the sources as attachments of `conversation`. An undated one takes the day it was sent."""
    for material in materials:
        if material.attached_to is None:
            material.attached_to = conversation.key
        if sent and not material.date and not any(message.time for message in material.messages):
            material.date = Dated(sent.date(), origin="metadata")


def _under(path: str, key: str) -> str:
    return f"{path}|{key}" if key else path
