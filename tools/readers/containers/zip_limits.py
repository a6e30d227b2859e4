"""Opening zip files, office documents among them, with limits on how far they may expand and nest."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from zipfile import ZipFile

from tools.messages import figure
from tools.readers.options import MAX_DEPTH, MAX_EXPANDED_BYTES, MAX_MEMBERS, MAX_XML_BYTES, MB, Unreadable

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass
class _Spent:
    depth: int = 0
    size: int = 0
    members: int = 0


_spent: ContextVar[_Spent | None] = ContextVar("spent", default=None)


@contextmanager
def nesting_level() -> Iterator[None]:
    """Count one level of nesting. Inner files share the outer one's limits, or they would multiply them."""
    spent = _spent.get() or _Spent()
    if spent.depth > MAX_DEPTH:
        raise Unreadable(
            "is inside more than {max_depth} other files. Take it out and add it.", max_depth=MAX_DEPTH
        )
    token = _spent.set(spent)
    spent.depth += 1
    try:
        yield
    finally:
        spent.depth -= 1
        _spent.reset(token)


def open_package(data: bytes) -> ZipFile:
    """The zip, if it is within the limits. Declared sizes can be trusted: `zipfile` never gives more."""
    if data.startswith(OLE_SIGNATURE):
        raise Unreadable(
            "is protected by a password, or is in an old Office format. Save a new, unlocked copy."
        )
    package = ZipFile(io.BytesIO(data))
    members = package.infolist()
    spent = _spent.get() or _Spent()
    size, count = spent.size + sum(member.file_size for member in members), spent.members + len(members)
    if size > MAX_EXPANDED_BYTES or count > MAX_MEMBERS:
        raise Unreadable(
            "expands to more than {size} MB or {count} files. Add it in parts.",
            size=figure(MAX_EXPANDED_BYTES // MB),
            count=figure(MAX_MEMBERS),
        )
    if any(member.file_size > MAX_XML_BYTES and member.filename.endswith(".xml") for member in members):
        megabytes = MAX_XML_BYTES // MB
        raise Unreadable(
            "holds more than {megabytes} MB of text. Split it and add the parts.", megabytes=megabytes
        )
    if any(member.flag_bits & 1 for member in members):
        raise Unreadable(
            "is protected by a password. Unpack it and add its files.",
            cli="is protected by a password. Unpack it and add the folder.",
        )
    spent.size, spent.members = size, count
    return package


def parse_xml(data: bytes) -> Any:
    from lxml import etree

    return etree.fromstring(data, etree.XMLParser(resolve_entities=False))
