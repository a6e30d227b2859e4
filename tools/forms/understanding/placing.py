"""Running the finders over a message, surest first, and turning the assigned mentions into values."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from typing import Any

from tools.forms.form import Field, Values
from tools.forms.understanding.assignment import FieldFit, assign
from tools.forms.understanding.choices import find_choices, find_yes_or_no
from tools.forms.understanding.corrections import apply_corrections
from tools.forms.understanding.dates import anchored_date, find_dates_and_times
from tools.forms.understanding.message import FormContext, Mention, Message
from tools.forms.understanding.names import find_names
from tools.forms.understanding.quantities import find_quantities
from tools.forms.understanding.texts import find_named, find_phrases, find_shaped
from tools.forms.understanding.vagueness import is_vague

LONGEST_SEARCHED = 2000
"""Past this many characters, a message can be a description, but is not searched for other values."""


@dataclasses.dataclass
class FoundValues:
    """What one message gave for a form."""

    values: Values = dataclasses.field(default_factory=dict)
    doubts: dict[str, list[Any]] = dataclasses.field(default_factory=dict)
    """Fields for which something was said that has several readings, or none that fits."""
    unplaced: Values = dataclasses.field(default_factory=dict)
    """One value, under each of the fields that it might be meant for."""
    unexplained: int = 0
    """How many of the message's words meant nothing here."""

    def __bool__(self) -> bool:
        return bool(self.values or self.doubts or self.unplaced)

    def keep(self, tied: list[FieldFit], message: Message, situation: FormContext) -> None:
        """Record an assigned mention as a value, a doubt, or a value whose field is still unclear."""
        mention, field = tied[0].mention, situation.form.fields[tied[0].field]
        readings = list(dict.fromkeys(mention.readings[field.name]))
        said, known = message.flat[mention.start : mention.end], situation.values | self.values

        def value_for(name: str) -> Any:
            return (
                anchored_date(said, situation.form.fields[name], known, situation)
                or mention.readings[name][0]
            )

        if field.name in self.values and not field.many:
            return
        if len(readings) != 1:
            self.doubts[field.name] = readings
        elif len(tied) > 1:
            self.unplaced = {fit.field: value_for(fit.field) for fit in tied if mention.readings[fit.field]}
        elif field.many:
            self.values[field.name] = list(dict.fromkeys([*self.values.get(field.name, []), *readings]))
        else:
            self.values[field.name] = value_for(field.name)


def place(message: Message, situation: FormContext, only: str | None = None) -> list[list[FieldFit]]:
    """Find and assign the mentions, in the message's order. What is not understood stays free in it."""
    if not message.words or len(message.text) > LONGEST_SEARCHED:
        return []
    found = sorted(_mentions(message, situation), key=lambda mention: mention.start)
    mentions = apply_corrections(message, found, situation)
    if only:
        for mention in mentions:
            mention.readings = {name: said for name, said in mention.readings.items() if name == only}
            mention.leaning = {only: 3}
    placed = sorted(assign(message, mentions, situation), key=lambda tied: tied[0].mention.start)
    for mention in mentions:
        message.take(mention.start, mention.end, mention.kind not in ("text", "choice"))
    for tied in placed:
        message.take(tied[0].mention.start, tied[0].mention.end)
    return placed


def read_as(field: Field, text: str, situation: FormContext) -> list[Any]:
    """The readings of a text that is known to be for `field`."""
    text = text.strip()
    if field.kind in ("text", "prose"):
        text = re.sub(r"^[\"“«]([^\"”»]*)[\"”»]$", r"\1", text)
        return [re.split(r"\s*[,;]\s*", text) if field.many else text]
    exact = [c.value for c in situation.choices[field.name] if text in (str(c.value), *c.label.both)]
    if exact and not field.many:
        return exact
    alone = dataclasses.replace(situation, asked=[field.name])
    message, found = Message(text), FoundValues()
    for tied in place(message, alone, only=field.name):
        found.keep(tied, message, alone)
    return [found.values[field.name]] if found.values else found.doubts.get(field.name, [])


def _mentions(message: Message, situation: FormContext) -> list[Mention]:
    mentions: list[Mention] = []
    has_text = bool(situation.fields("text"))

    def claim(found: Iterable[Mention]) -> None:
        for mention in list(found):
            if message.is_free(mention.start, mention.end):
                message.take(mention.start, mention.end)
                mentions.append(mention)

    def definite(found: Iterable[Mention]) -> Iterator[Mention]:
        for mention in found if has_text else ():
            for name in [*mention.readings]:
                if is_vague(message, mention.start, mention.end, name, situation):
                    del mention.readings[name]
            yield mention

    claim(find_shaped(message, situation))
    choices = find_choices(message, situation)
    sure = [mention for mention in choices if max(mention.leaning.values()) >= 0]
    # A choice of several words may hold a date or a number, as in "Audit 2025".
    claim(mention for mention in sure if " " in message.text[mention.start : mention.end])
    mentions += find_dates_and_times(message, situation)
    claim(find_named(message, situation) if has_text else [])
    claim(sure)
    claim(find_quantities(message, situation))
    claim(find_yes_or_no(message, situation))
    claim(mention for mention in choices if mention.readings.keys() & situation.asked)
    claim(definite(find_names(message, situation)))
    doubtful = [mention for mention in choices if message.is_free(mention.start, mention.end)]
    return [*mentions, *doubtful, *definite(find_phrases(message, situation))]
