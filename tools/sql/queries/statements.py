"""Finding the SQL in a user's message or a model's reply."""

import json
import re

_FENCED = re.compile(r"```(?:\w*[ \t]*\n|sql\b)?(.*?)(?:```|\Z)", re.DOTALL | re.IGNORECASE)
_COMMENTS = r"(?:\s|--[^\n]*\n|/\*(?:(?!\*/).)*\*/)*+"
_READ = r"[(\s]*select\b|with\s+(?:recursive\s+)?\S+\s*(?:\([^)]*\)\s*)?as\b"
_OTHER = (
    r"(?:insert|replace|merge)\s+(?:or\s+\w+\s+)?into\b|delete\s+from\b|update\s+\S+\s+(?:\w+\s+){0,2}set\b"
    r"|(?:create|drop|alter|truncate)\s+(?:\w+\s+){0,2}(?:table|view|index|database|schema|trigger|function)\b"
    r"|pragma\s|vacuum\s*(?:;|$|into\b)|attach\s+(?:database\s+)?'|copy\s.+\s(?:to|from)\s+(?:'|program\b)"
    r"|grant\s+(?:all|select)\b|truncate\s+\S+\s*$|(?:call|exec)\s+[\w.]+\(|(?:install|load)\s+\S+\s*$"
    r"|set\s+(?:\w+\s+)?[\w@.]+\s*=|explain\s+(?:analyze|select|query)\b"
)
_OPENS_READ = re.compile(f"{_COMMENTS}(?:{_READ})", re.DOTALL | re.IGNORECASE)
OPENS_OTHER = re.compile(f"{_COMMENTS}(?:{_OTHER})", re.DOTALL | re.IGNORECASE)
_LATER_START = re.compile(rf"(?:^|(?<=:))[ \t]*(?:{_READ}|{_OTHER})", re.MULTILINE | re.IGNORECASE)
_SAVE = re.compile(
    r"(?:\w+[,.!] ){0,2}(?:please )?(?:save|approve|keep|guardar?|aprueba|apruebo)"
    r" (?:(?:this|that|the|esta|esa|la) )?(?:last |última )?(?:query|sql|consulta)"
    r"(?: (?:as|como):? (?P<title>.+)|(?:,? (?:please|por favor))?[.!]?)",
    re.IGNORECASE,
)
_PROSE = re.compile(r"select\s+(?:the|a|an|me|those|every|each|all (?:the|of))\s+(?!from\b|as\b)[a-z]", re.I)


def typed_sql(message: str) -> str | None:
    """The SQL that a message is. "Select the oldest singer" is a question."""
    fenced = _FENCED.search(message)
    text = (fenced[1] if fenced else re.sub(r"(?i)^\s*(run|ejecuta|sql)\b:?", "", message)).strip()
    if OPENS_OTHER.match(text):
        return text
    if not _OPENS_READ.match(text) or _PROSE.match(text):
        return None
    return text if re.search(r"(?i)\bfrom\b|[(*=,;'\d]", text) and not text.endswith("?") else None


def written_sql(reply: str) -> str | None:
    """The SQL in a model's reply: fenced, bare, after a few words, or in a JSON object."""
    fenced = _FENCED.search(reply)
    text = (fenced[1] if fenced else reply).strip()
    if text.startswith("{"):
        try:
            found = json.loads(text)
        except ValueError:
            return None
        text = str(found.get("sql") or found.get("query") or "")
    if _OPENS_READ.match(text) or OPENS_OTHER.match(text):
        return text
    later = _LATER_START.search(text)
    return text[later.start() :].strip() if later else None


def asks_to_save(message: str) -> str | None:
    """The question to save the last query under: empty for its own, None if that is not what is asked."""
    found = _SAVE.fullmatch(message.strip())
    return found and (found["title"] or "").strip(' "“”«»')
