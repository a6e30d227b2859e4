"""A draft in words: its values, where they came from, and the next question."""

import datetime as dt
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from babel.dates import format_date
from babel.numbers import format_decimal

from tools.forms.drafts import Origin
from tools.forms.form import Field, FieldChoice, Form, Values
from tools.forms.validation import fault_in
from tools.language.dates.spelling import spell_day
from tools.messages import Text, say
from tools.result import Language
from tools.text.markdown import plain

MOST_LISTED = 15
_ORIGINS = {
    "user": Text("you said so"),
    "model": Text("as the model worked it out"),
    "login": Text("from your login"),
    "default": Text("by default"),
    "memory": Text("from your memory"),
    "conversation": Text("from this conversation"),
    "erased": Text("from a removed source"),
}


def origin_in_words(origin: Origin, language: Language) -> str:
    if origin.kind == "evidence":
        title = origin.evidence and origin.evidence.title
        return say(language, "from “{title}”", title=title)
    return _ORIGINS[origin.kind].shown(language)


def listed(items: Sequence[str], language: Language, either: bool = False) -> str:
    link = say(language, " or ") if either else say(language, " and ")
    return link.join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def shown(field: Field, value: Any, choices: Sequence[FieldChoice], language: Language) -> str:
    """A valid value as Markdown, in full, with dates spelt out so that day and month cannot be confused."""
    if isinstance(value, list):
        return ", ".join(shown(field, item, choices, language) for item in value)
    if field.kind == "choice":
        label = next((choice.label(language) for choice in choices if choice.value == value), str(value))
        twins = sum(choice.label(language) == label for choice in choices) > 1
        return plain(f"{label} ({value})" if twins else label)
    if isinstance(value, bool):
        return say(language, "yes") if value else "no"
    if field.kind in ("integer", "number"):
        pattern = "0" if field.kind == "integer" else "#,##0" if value == int(value) else "#,##0.00"
        return format_decimal(Decimal(str(value)), pattern, language, decimal_quantization=False)
    if field.kind in ("date", "date-time"):
        day = dt.date.fromisoformat(value[:10])
        hour = f", {value[11:16]}" if field.kind == "date-time" else ""
        return f"{format_date(day, 'EEEE', language)} {spell_day(day, language)}{hour}"
    return "  \n  ".join(filter(None, plain(str(value)).splitlines()))


def values_listed(
    form: Form | None, values: Values, language: Language, looked_up: Mapping[str, Sequence[FieldChoice]] = {}
) -> str:
    """Submitted values as a Markdown list. Their form may have changed since, or be gone."""

    def line(name: str, value: Any) -> str:
        field = form and form.fields.get(name)
        if form and field and not fault_in(form, field, value):
            text = shown(field, value, looked_up.get(name, field.choices), language)
        else:
            parts = value if isinstance(value, list) else [value]
            text = plain(" ".join(", ".join(map(str, parts)).split()))
        return f"- {plain(field.title(language) if field else name)}: {text}"

    return "\n".join(line(name, value) for name, value in values.items())


def question_for(field: Field, options: Sequence[str], choices: int, language: Language) -> str:
    """The question for a field, with `options` numbered. If too many to list, `choices` is their count."""
    title, description = plain(field.title(language)), plain(field.description(language))
    if field.question(language):
        question = plain(field.question(language))
    elif field.kind == "boolean":
        question = say(language, "**{title}**: yes or no?", title=title)
    else:
        question = say(language, "What should I put for **{title}**?", title=title)
    if description and not field.question(language):
        question += f" ({description.rstrip('.')})"
    if options:
        return question + "\n\n" + "\n".join(f"{n}. {option}" for n, option in enumerate(options, 1))
    if choices > MOST_LISTED:
        question += say(language, " There are {choices} choices: type part of the name.", choices=choices)
    return question
