"""Telling SQL, and an order to save it, from any other message."""

import re

from tools.sql.queries.recognition import FENCED, OPENS_OTHER, OPENS_READ

_SAVE = re.compile(
    r"(?:\w+[,.!] ){0,2}(?:please )?(?:save|approve|keep|guardar?|aprueba|apruebo)"
    r" (?:(?:this|that|the|esta|esa|la) )?(?:last |última )?(?:query|sql|consulta)"
    r"(?: (?:as|como):? (?P<title>.+)|(?:,? (?:please|por favor))?[.!]?)",
    re.IGNORECASE,
)
_PROSE = re.compile(r"select\s+(?:the|a|an|me|those|every|each|all (?:the|of))\s+(?!from\b|as\b)[a-z]", re.I)


def typed_sql(message: str) -> str | None:
    """The message's SQL, or None if it is not SQL. "Select the oldest singer" is a question."""
    fenced = FENCED.search(message)
    text = (fenced[1] if fenced else re.sub(r"(?i)^\s*(run|ejecuta|sql)\b:?", "", message)).strip()
    if OPENS_OTHER.match(text):
        return text
    if not OPENS_READ.match(text) or _PROSE.match(text):
        return None
    return text if re.search(r"(?i)\bfrom\b|[(*=,;'\d]", text) and not text.endswith("?") else None


def asks_to_save(message: str) -> str | None:
    """The question to save the last query under: empty for its own, None if that is not what is asked."""
    found = _SAVE.fullmatch(message.strip())
    return found and (found["title"] or "").strip(' "“”«»')
