"""Bytes to text."""

from charset_normalizer import from_bytes

from tools.errors import LegajoError

# Left to choose among every encoding, the library reads a short Windows "Muñoz" as "Muńoz".
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str:
    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=0.9).best()
    if match is None:
        raise LegajoError("It is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 and try again.")
    return str(match)
