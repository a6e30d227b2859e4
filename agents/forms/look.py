"""The forms' part of the model's first look: their names, fields and choices."""

from collections.abc import Mapping, Sequence

from agents.forms.draft_lookup import current_draft
from tools.forms.drafts import OPEN
from tools.forms.form import Field, FieldChoice, Form
from tools.forms.registry import visible_forms
from tools.language.words import stems
from tools.models.chat import count_tokens
from tools.result import Language
from tools.services import Services
from tools.task import Glimpse, Task
from tools.turn import Turn

MOST_CHOICES = 40
TOKENS = 700
"""The budget for describing fields. Forms that do not fit in it are only named."""


def look(services: Services, task: Task, turn: Turn) -> Glimpse:
    forms, language = visible_forms(services.workspace, turn.scope), task.language
    draft = current_draft(services, turn, None)
    draft = draft if draft and draft.status in OPEN else None
    said, room = set(stems(task.question, language)), TOKENS
    detailed: dict[str, str] = {}

    def fit(form: Form) -> tuple[bool, int]:
        called = stems(" ".join([form.name, *form.title.both, *form.words]), language)
        return bool(draft and draft.form == form.name), len(said.intersection(called))

    for form in sorted(forms.values(), key=fit, reverse=True):
        text = describe(form, language)
        if (room := room - count_tokens(text)) >= 0 or not detailed:
            detailed[form.name] = text
    lines = [detailed.get(name) or f"Form {name}: {form.title(language)}" for name, form in forms.items()]
    if draft:
        asked = f" The user was asked for: {', '.join(draft.asked)}." * bool(draft.asked)
        lines.append(f"The form {draft.form} is open, and not sent.{asked}")
    return Glimpse(text="\n".join(lines), shows={"forms": list(forms)})


def describe(
    form: Form, language: Language, looked_up: Mapping[str, Sequence[FieldChoice]] | None = None
) -> str:
    required = form.schema.get("required", [])

    def line(field: Field) -> str:
        choices = (looked_up or {}).get(field.name) or field.choices
        kind = (
            "|".join(choice.label(language) for choice in choices)
            if 0 < len(choices) <= MOST_CHOICES
            else field.kind
        )
        notes = ", ".join(filter(None, [kind, "list" * field.many, "required" * (field.name in required)]))
        return f"- {field.name} ({notes}): {field.title(language)}. {field.description(language)}".rstrip(
            ". "
        )

    fields = (line(field) for field in form.fields.values() if not field.read_only)
    return "\n".join(
        [f"Form {form.name}: {form.title(language)}. {form.description(language)}".rstrip(". "), *fields]
    )
