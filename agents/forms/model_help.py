"""A language model's reading of freer wording. It proposes values, and can neither approve nor send."""

from typing import Any

from pydantic import BaseModel

from agents.forms.dialogue import Dialogue
from tools.forms.form import Values
from tools.forms.understanding.placing import read_as
from tools.models.failures import ModelError
from tools.models.prompts import render
from tools.text.words import words

MOST_CHOICES = 40


class Proposal(BaseModel):
    field: str
    quote: str
    value: str


class Proposals(BaseModel):
    values: list[Proposal]


def ask_model(dialogue: Dialogue, message: str) -> Values:
    """Only values that quote the message, and that read as their field's kind, are kept."""
    situation, model = dialogue.situation, dialogue.turn.model
    if model is None:
        return {}
    fields = {field.name: field for field in situation.fields()}
    system = render("agents.forms", "extract", situation=situation, most_choices=MOST_CHOICES)
    try:
        proposals = model.decide(system, message, Proposals).values
    except ModelError as error:
        dialogue.notices.append(error.told(dialogue.task.language))
        return {}
    values: dict[str, Any] = {}
    said = f" {' '.join(words(message))} "
    for proposal in proposals:
        if proposal.field in fields and f" {' '.join(words(proposal.quote))} " in said:
            readings = read_as(fields[proposal.field], proposal.value, situation)
            if len(readings) == 1 and readings[0] not in ("", dialogue.draft.values.get(proposal.field)):
                values[proposal.field] = readings[0]
    return values
