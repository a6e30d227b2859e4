"""Putting values into a draft: the user's edits on a card, or those of a call."""

import json
from contextlib import suppress
from typing import Any

from agents.forms.calls import FillForm, Value
from agents.forms.dialogue import Dialogue
from tools.forms.drafts import Origin
from tools.forms.form import Bilingual, Field, Values, unnest
from tools.forms.understanding.placing import read_as
from tools.forms.validation import expected, fault_in
from tools.language.words import words
from tools.messages import Text

_UNCLEAR = Text("That could be more than one thing.")


def apply_edits(dialogue: Dialogue, edits: Values) -> None:
    for name, given in unnest(edits).items():
        field = dialogue.form.fields.get(name)
        value = None if given in ("", []) else given
        if value == dialogue.draft.values.get(name):
            continue
        if field is None or field.read_only:
            dialogue.refuse_change(field.title(dialogue.language) if field else name)
            continue
        if isinstance(value, str) and (field.choices_from or fault_in(dialogue.form, field, value)):
            readings = read_as(field, value, dialogue.situation)
            value = readings[0] if len(readings) == 1 else value
        dialogue.put({name: value}, Origin(kind="user"))


def apply_call(dialogue: Dialogue, call: FillForm) -> None:
    for given in call.values:
        field = dialogue.form.fields[given.field]
        if given.origin:
            dialogue.put({field.name: given.value}, given.origin)
        elif not field.read_only:
            _take_from_the_model(dialogue, field, given)
    doubts = call.doubts
    dialogue.doubts |= doubts.fields
    dialogue.offered |= doubts.readings
    dialogue.remarks += doubts.remarks
    dialogue.unplaced, dialogue.question = doubts.unplaced, doubts.question


def doubt_about(field: Field, readings: list[Any]) -> Bilingual:
    """What to tell the user of a value that has several readings, or none."""
    return Bilingual.of(_UNCLEAR) if readings else expected(field)


def _take_from_the_model(dialogue: Dialogue, field: Field, given: Value) -> None:
    readings = [None] if given.value is None else _readings(dialogue, field, given.value)
    if len(readings) != 1:
        dialogue.doubts[field.name], dialogue.offered[field.name] = doubt_about(field, readings), readings
    elif readings[0] != dialogue.draft.values.get(field.name):
        dialogue.put({field.name: readings[0]}, _origin(dialogue, given))


def _readings(dialogue: Dialogue, field: Field, value: Any) -> list[Any]:
    """Parse a model's value in the format that it was asked for, or else as a person might write it."""
    text = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
    if field.kind in ("number", "integer", "boolean") and not field.many:
        with suppress(ValueError):
            parsed = json.loads(text.lower())
            if not fault_in(dialogue.form, field, parsed) or type(parsed) in (int, float):
                return [parsed]
    elif field.kind not in ("choice", "text", "prose") and not fault_in(dialogue.form, field, text):
        return [text]
    return read_as(field, text, dialogue.situation)


def _origin(dialogue: Dialogue, given: Value) -> Origin:
    """Where a model's value came from. One that its passages do not support is shown as the model's own."""
    from tools.citations.support import Claim, Passage

    task, text, day_first = dialogue.task, str(given.value), dialogue.services.region.day_first
    own = [piece for piece in task.passages if piece.collection in dialogue.turn.scope.readable]
    cited = [task.passages[number - 1] for number in given.passages if 0 < number <= len(task.passages)]
    cited = [piece for piece in cited if piece in own]
    if not cited and f" {' '.join(words(text))} " in f" {' '.join(words(task.message))} ":
        return Origin(kind="user")
    # Record the sources that the value may come from, so that erasing one erases the value too.
    sources = sorted({piece.source for piece in cited or own})
    claim, passages = (
        Claim(text, "en" if len(words(text)) < 4 else task.language, day_first),
        [Passage(one, day_first) for one in cited],
    )
    facts = [fact for fact in claim.facts if not fact.is_count]
    if cited and all(any(one.supports(fact, claim).holds for one in passages) for fact in facts):
        best = max(
            passages,
            key=lambda one: (
                sum(one.supports(fact, claim).holds for fact in facts),
                len(claim.keywords & one.keywords),
            ),
        )
        return Origin(kind="evidence", evidence=best.piece, sources=sources)
    return Origin(
        kind="model",
        sources=sources if cited or dialogue.form.fields[given.field].kind in ("text", "prose") else [],
    )
