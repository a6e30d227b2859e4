"""Names, dates and numbers in the visitor's language."""

import datetime as dt

from babel.dates import format_date, format_datetime
from babel.numbers import format_decimal

from tools.language.dates.spelling import Precision, spell_day
from tools.messages import Text
from tools.scope import LOCAL_USER, collection_title
from tools.sql.names import database_title
from ui.app.visit import language, legajo, t, told

NAMES = {
    "supervisor": Text("Supervisor"),
    "chat": Text("Conversation"),
    "conversation": Text("Conversation"),
    "document": Text("Document"),
    "decision": Text("Decision"),
    "question": Text("Question"),
    "problem": Text("Problem"),
    "task": Text("Task"),
    "conclusion": Text("Conclusion"),
    "note": Text("Note"),
    "seed": Text("Direct match"),
    "step": Text("Step on the way"),
    "evidence": Text("Reached by propagation"),
    "attachment": Text("Attachment"),
    "shared_identifier": Text("Shared identifier"),
    "reference": Text("Reference"),
    "similarity": Text("Similarity"),
    "reply": Text("Reply"),
    "amendment": Text("Amendment to the clause"),
    "same_people": Text("The same people"),
    "update": Text("Later change"),
    "rerank": Text("Rereading the best"),
    "sequence": Text("Sequence"),
    "meeting": Text("Meeting"),
    "event": Text("Event"),
    "general": Text("General"),
    "project": Text("Project"),
    "knowledge": Text("Knowledge"),
    "exponential": Text("Exponential"),
    "linear": Text("Linear"),
    "two-speed": Text("Two-speed"),
    "dense": Text("Meaning"),
    "lexical": Text("Words"),
    "pairs": Text("Pairs of words"),
    "headings": Text("Headings"),
    "window": Text("Time window"),
    "identifiers": Text("Identifiers"),
    "speakers": Text("Speakers"),
    "named": Text("Named sources"),
    "glossary": Text("Glossary"),
    "finance": Text("Finance"),
    "legal": Text("Legal"),
    "quality": Text("Quality"),
    "typos": Text("Typos"),
    "near_words": Text("Near words"),
    "same_source": Text("Same source"),
    "current": Text("In force"),
    "earlier": Text("Earlier"),
    "later": Text("Later"),
    "proposed": Text("Proposed"),
    "disputed": Text("Disputed"),
    "queued": Text("Queued"),
    "sending": Text("Sending"),
    "submitted": Text("Submitted"),
    "rejected": Text("Rejected"),
    "failed": Text("Failed", context="form"),
    "unknown": Text("Unconfirmed"),
    "collecting": Text("Incomplete"),
    "confirming": Text("To confirm"),
    "reader": Text("Reader"),
    "editor": Text("Editor"),
    "es": Text("Español"),
    "en": Text("English"),
}


def name_of(key: str) -> str:
    return told(NAMES[key]) if key in NAMES else key


def agent_names() -> dict[str, str]:
    return {key: name_of(key) for key in ("supervisor", "chat")} | legajo().chat.agents(language())


def collection_name(name: str) -> str:
    return told(collection_title(name))


def database_name(name: str) -> str:
    return told(database_title(name))


def user_name(name: str) -> str:
    return t("This machine") if name == LOCAL_USER else name


def day(date: dt.date | None, precision: Precision = "day") -> str:
    if date is None:
        return t("Undated")
    if precision == "day":
        return format_date(date, "d MMM y", locale=language())
    return spell_day(date, language(), precision)


def moment(at: dt.datetime) -> str:
    return format_datetime(legajo().local_time(at), "d MMM y, HH:mm", locale=language())


def number(value: float, decimals: int = 0) -> str:
    return format_decimal(value, "#,##0" + ("." + "0" * decimals if decimals else ""), locale=language())


def count(value: int, forms: str) -> str:
    """A number with its noun, in the singular or the plural. `forms` is as in "source|sources"."""
    return f"{number(value)} {forms.split('|')[value != 1]}"


def date_format() -> str:
    return "DD/MM/YYYY" if legajo().region.day_first else "MM/DD/YYYY"
