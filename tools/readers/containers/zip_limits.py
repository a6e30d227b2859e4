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
            es=f"está dentro de más de {MAX_DEPTH} archivos. Sácalo y añádelo.",
            en=f"is inside more than {MAX_DEPTH} other files. Take it out and add it.",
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
            es="está protegido con contraseña, o tiene un formato antiguo de Office. Guarda una copia nueva,"
            " sin contraseña.",
            en="is protected by a password, or is in an old Office format. Save a new, unlocked copy.",
        )
    package = ZipFile(io.BytesIO(data))
    members = package.infolist()
    spent = _spent.get() or _Spent()
    size, count = spent.size + sum(member.file_size for member in members), spent.members + len(members)
    if size > MAX_EXPANDED_BYTES or count > MAX_MEMBERS:
        raise Unreadable(
            es="ocupa descomprimido más de {size} MB, o tiene más de {count} archivos. Añádelo por partes.",
            en="expands to more than {size} MB or {count} files. Add it in parts.",
            size=figure(MAX_EXPANDED_BYTES // MB),
            count=figure(MAX_MEMBERS),
        )
    if any(member.file_size > MAX_XML_BYTES and member.filename.endswith(".xml") for member in members):
        megabytes = MAX_XML_BYTES // MB
        raise Unreadable(
            es=f"contiene más de {megabytes} MB de texto. Divídelo y añade las partes.",
            en=f"holds more than {megabytes} MB of text. Split it and add the parts.",
        )
    if any(member.flag_bits & 1 for member in members):
        raise Unreadable(
            es="está protegido con contraseña. Descomprímelo y añade sus archivos.",
            en="is protected by a password. Unpack it and add its files.",
            cli="is protected by a password. Unpack it and add the folder.",
        )
    spent.size, spent.members = size, count
    return package


def parse_xml(data: bytes) -> Any:
    from lxml import etree

    return etree.fromstring(data, etree.XMLParser(resolve_entities=False))
