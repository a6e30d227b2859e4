"""Asking the user's approval before a search with private words is sent, and reading their answer."""

import uuid
from typing import Any

from tools.messages import say
from tools.result import Language, Pending, Result
from tools.task import Decision
from tools.text.markdown import plain

Verdict = dict[str, str]
"""Each query that was shown, and what may be sent in its place: itself, the user's edit, or nothing."""


def ask_approval(
    queries: list[str], private: list[str], provider: str, language: Language, **resume: Any
) -> Result:
    """Show the queries and wait for a yes. `resume` comes back in `task.pending.details`."""
    queries = list(dict.fromkeys(queries))
    named = plain(", ".join(dict.fromkeys(private)))
    lead = say(
        language,
        "This search holds words that may be private ({named}). It would go to {provider}:",
        named=named,
        provider=provider,
    )
    prompt = _prompt(lead, queries, language)
    details = {"queries": queries, "private": private, **resume}
    pending = Pending(agent="web", id=uuid.uuid4().hex, confirm=True, prompt=prompt, details=details)
    return Result(answer=prompt, pending=pending, language=language)


def keep_edits(decision: Decision, pending: Pending, language: Language) -> Result:
    """Show the edited queries for approval. They replace the earlier ones, which no later yes can send."""
    verdict = read_verdict(decision, pending)
    queries = list(verdict.values())
    lead = say(language, "I have sent nothing yet. The search is now:")
    prompt = _prompt(lead, queries, language)
    details = pending.details | {"queries": queries, "first_shown": list(verdict)}
    edited = pending.model_copy(update={"version": pending.version + 1, "prompt": prompt, "details": details})
    return Result(answer=prompt, pending=edited, language=language)


def read_verdict(decision: Decision, pending: Pending) -> Verdict:
    """What may be sent for each query. A yes may carry edits; if those do not match up, nothing is sent."""
    shown: list[str] = pending.details["queries"]
    first: list[str] = pending.details.get("first_shown", shown)
    unedited = decision.action == "approve" and not decision.values
    wanted = shown if unedited else decision.values.get("queries")
    if decision.action == "reject" or not isinstance(wanted, list) or len(wanted) != len(shown):
        return dict.fromkeys(first, "")
    return {query: str(edit or "").strip() for query, edit in zip(first, wanted, strict=True)}


def _prompt(lead: str, queries: list[str], language: Language) -> str:
    listed = "\n".join(f"- {plain(query)}" for query in queries if query)
    nothing = say(language, "(empty)")
    question = say(language, "Shall I send it? Answer yes or no.")
    return f"{lead}\n\n{listed or nothing}\n\n{question}"
