"""Finding SQL in a message or a reply. Apart from the parser, which is too slow to load for every message."""

import json
import re

FENCED = re.compile(r"```(?:\w*[ \t]*\n|sql\b)?(.*?)(?:```|\Z)", re.DOTALL | re.IGNORECASE)
_COMMENTS = r"(?:\s|--[^\n]*\n|/\*(?:(?!\*/).)*\*/)*+"
_READ = r"[(\s]*select\b|with\s+(?:recursive\s+)?\S+\s*(?:\([^)]*\)\s*)?as\b"
_OTHER = (
    r"(?:insert|replace|merge)\s+(?:or\s+\w+\s+)?into\b|delete\s+from\b|update\s+\S+\s+(?:\w+\s+){0,2}set\b"
    r"|(?:create|drop|alter|truncate)\s+(?:\w+\s+){0,2}(?:table|view|index|database|schema|trigger|function)\b"
    r"|pragma\s|vacuum\s*(?:;|$|into\b)|attach\s+(?:database\s+)?'|copy\s.+\s(?:to|from)\s+(?:'|program\b)"
    r"|grant\s+(?:all|select)\b|truncate\s+\S+\s*$|(?:call|exec)\s+[\w.]+\(|(?:install|load)\s+\S+\s*$"
    r"|set\s+(?:\w+\s+)?[\w@.]+\s*=|explain\s+(?:analyze|select|query)\b"
)
OPENS_READ = re.compile(f"{_COMMENTS}(?:{_READ})", re.DOTALL | re.IGNORECASE)
OPENS_OTHER = re.compile(f"{_COMMENTS}(?:{_OTHER})", re.DOTALL | re.IGNORECASE)
_LATER_START = re.compile(rf"(?:^|(?<=:))[ \t]*(?:{_READ}|{_OTHER})", re.MULTILINE | re.IGNORECASE)


def written_sql(reply: str) -> str | None:
    """The SQL in a model's reply: fenced, bare, after a few words, or in a JSON object."""
    fenced = FENCED.search(reply)
    text = (fenced[1] if fenced else reply).strip()
    if text.startswith("{"):
        try:
            found = json.loads(text)
        except ValueError:
            return None
        text = str(found.get("sql") or found.get("query") or "")
    if OPENS_READ.match(text) or OPENS_OTHER.match(text):
        return text
    later = _LATER_START.search(text)
    return text[later.start() :].strip() if later else None
