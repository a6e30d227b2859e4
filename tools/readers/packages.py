"""Opening zip files, office documents among them, without letting one expand past reason."""

import io
from zipfile import ZipFile

from tools.readers.options import MAX_EXPANDED_BYTES, MAX_MEMBERS, MB, Unreadable

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def open_package(data: bytes) -> ZipFile:
    """`zipfile` never gives more than a member's declared size, so checking those is enough."""
    if data.startswith(OLE_SIGNATURE):
        raise Unreadable(
            "is protected by a password, or is in an old Office format. Save an unlocked copy in the current one."
        )
    package = ZipFile(io.BytesIO(data))
    members = package.infolist()
    if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_EXPANDED_BYTES:
        raise Unreadable(
            f"expands to more than {MAX_EXPANDED_BYTES // MB:,} MB or {MAX_MEMBERS:,} files. Add it in parts."
        )
    if any(member.flag_bits & 1 for member in members):
        raise Unreadable("is protected by a password. Unpack it and add the folder.")
    return package
