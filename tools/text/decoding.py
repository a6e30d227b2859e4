"""Decoding a file's bytes as UTF-8, UTF-16 or Windows-1252."""

from tools.errors import LegajoError

# Left to choose among every encoding, the library reads a short Windows "Muñoz" as "Muńoz".
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes  # A question, which reads no file, need not load it.

    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0)
    # Text that is valid UTF-8 is never anything else, however odd its letters look to the library.
    match = min(matches, key=lambda one: "utf_8" not in one.could_be_from_charset, default=None)
    if match is None:
        raise LegajoError("It is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 and try again.")
    return str(match)
