"""Filling what the user's message left empty from cited evidence, the conversation and their memory."""

import dataclasses
import re
from collections.abc import Iterator

from agents.forms.dialogue import Dialogue
from tools.forms.drafts import Origin
from tools.forms.understanding.reading import understand
from tools.language.words import fold
from tools.result import Evidence

RECENT_MESSAGES = 3
MOST_PASSAGES = 5
LONGEST_QUOTE = 600
_POINTING_BACK = re.compile(
    r"\b(for|about|from|on|with|sobre|por|con|para|de) (this|that|it|esto|eso|ello)\W*($|[,:])"
)
_POINTER = re.compile(
    r"\b(?:for|about|from|on|with|sobre|por|con|para|de) (?:what|lo que|lo de)\b[^,;.]*", re.IGNORECASE
)


def own_part(message: str) -> str:
    """The message without "for what we discussed yesterday", whose date is for the search, not the form."""
    return _POINTER.sub("", message)


def prefill(dialogue: Dialogue) -> None:
    draft, situation = dialogue.draft, dataclasses.replace(dialogue.situation, asked=[])
    cited = _cited(dialogue)
    for texts in _texts(dialogue, cited):
        proposed: dict[str, list[tuple[object, Origin]]] = {}
        for text, origin in texts:
            for name, value in understand(text, situation, cautious=True).values.items():
                # Take a date only from a text with a year: "tomorrow" counted from when it was said.
                if not situation.form.fields[name].kind.startswith("date") or re.search(r"\d{4}", text):
                    proposed.setdefault(name, []).append((value, origin))
        for name, offers in proposed.items():
            free = name not in draft.origins and name not in dialogue.doubts
            if free and all(value == offers[0][0] for value, _ in offers):
                dialogue.put({name: offers[0][0]}, offers[0][1])
    required = situation.form.schema.get("required", [])
    described = [f for f in situation.fields("prose") if f.name in required and f.name not in draft.origins]
    if cited and described:
        quote = _shortened(
            cited[0].text, min(LONGEST_QUOTE, described[0].schema.get("maxLength", LONGEST_QUOTE))
        )
        dialogue.put({described[0].name: quote}, Origin(kind="evidence", evidence=cited[0]))


def _cited(dialogue: Dialogue) -> list[Evidence]:
    """The evidence found for this request, or else the last answer's, if the request points back at it."""
    task = dialogue.task
    pointing = _POINTING_BACK.search(fold(task.message)) or _POINTER.search(task.message)
    results = task.earlier or ([task.previous] if pointing and task.previous else [])
    return [piece for result in results for piece in result.evidence if not piece.superseded][:MOST_PASSAGES]


def _texts(dialogue: Dialogue, cited: list[Evidence]) -> Iterator[list[tuple[str, Origin]]]:
    """Groups of texts to fill from, the most trusted first. A group must agree on a field to fill it."""
    task = dialogue.task
    yield [(f"{piece.title}.\n{piece.text}", Origin(kind="evidence", evidence=piece)) for piece in cited]
    # Messages that filled an earlier form are not reused for this one.
    if not (task.previous and task.previous.form):
        for exchange in reversed(task.history[-RECENT_MESSAGES:]):
            yield [(exchange.message, Origin(kind="conversation"))]
    yield [(note, Origin(kind="memory")) for note in task.memory]


def _shortened(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1].rsplit(" ", 1)[0] + "…"
