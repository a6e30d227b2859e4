"""Showing queries before they leave, and reading the user's answer."""

import uuid
from typing import Any

from tools.result import Language, Pending, Result
from tools.task import Task
from tools.text.consent import OUTRIGHT, read_consent
from tools.text.language import say
from tools.text.markdown import plain
from tools.text.words import fold

Verdict = dict[str, str]
"""Each query that was shown, and what may be sent in its place: itself, the user's edit, or nothing."""


def ask_approval(
    queries: list[str], private: list[str], provider: str, language: Language, **resume: Any
) -> Result:
    """`resume` comes back in `task.pending.details`."""
    queries = list(dict.fromkeys(queries))
    named = plain(", ".join(dict.fromkeys(private)))
    listed = "\n".join(f"- {plain(query)}" for query in queries)
    prompt = say(
        language,
        es=f"Esta búsqueda contiene datos que pueden ser privados ({named}). Se enviaría a {provider}:"
        f"\n\n{listed}\n\n¿La envío? Responde sí o no.",
        en=f"This search holds words that may be private ({named}). It would go to {provider}:"
        f"\n\n{listed}\n\nShall I send it? Answer yes or no.",
    )
    details = {"queries": queries, "private": private, **resume}
    pending = Pending(agent="web", id=uuid.uuid4().hex, confirm=True, prompt=prompt, details=details)
    return Result(answer=prompt, pending=pending, language=language)


def read_verdict(task: Task, pending: Pending) -> Verdict | None:
    """None when the message is about something else, or the button belongs to other queries."""
    shown: list[str] = pending.details["queries"]
    decision = task.decision
    if decision is None:
        consent = read_consent(task.message)
        digressed = task.previous and not task.previous.answer.startswith(pending.prompt)
        if consent == "yes" and digressed and not OUTRIGHT.search(fold(task.message)):
            return None
        return None if consent is None else {query: query if consent == "yes" else "" for query in shown}
    if (decision.id, decision.version) != (pending.id, pending.version):
        return None
    if decision.action != "edit":
        return {query: query if decision.action == "approve" else "" for query in shown}
    edited = decision.values.get("queries")
    if not isinstance(edited, list) or len(edited) != len(shown):
        return None
    return {query: str(edit or "").strip() for query, edit in zip(shown, edited, strict=True)}
