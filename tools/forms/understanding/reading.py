"""Reading one message: its labelled parts, then a description or title if it has one, then the rest."""

import dataclasses
import re
from collections import Counter
from typing import NamedTuple

from tools.forms.understanding.assignment import FieldFit
from tools.forms.understanding.labelled_values import read_labelled
from tools.forms.understanding.labels import labels_of
from tools.forms.understanding.message import FormContext, Message, MessageWord
from tools.forms.understanding.placing import FoundValues, place
from tools.forms.understanding.texts import leftovers
from tools.forms.understanding.vagueness import is_vague
from tools.language.words import words

MOST_UNEXPLAINED = 2
_SPOKEN = frozenset(words("i me my we us it is be you es mi"))
_ALSO_NOUNS = frozenset(words("""
    order plan report request purchase travel update change search new first last final compra reserva viaje
    ayuda nuevo nueva primer inicio entrada salida
    """))  # fmt: skip
"""Words that usually lead up to a value, but begin a title such as "Order tracking"."""
_EXPLAINING = re.compile(
    r"(?<!\d): +|[.\n] +|\b(?P<why>because( of)?|due to|porque|debido a) "
    r"|\b(?P<loose>about|for|that|sobre|por|de que) "
)


class _FreeText(NamedTuple):
    """A stretch that is taken whole, in the user's own words."""

    field: str
    start: int
    end: int


def understand(text: str, situation: FormContext, cautious: bool = False) -> FoundValues:
    """Read a message's values. With `cautious`, a value counts only beside its label.

    `cautious` is for text that was not written for the form.
    """
    message, found = Message(text), FoundValues()
    read_labelled(message, situation, found)
    situation = dataclasses.replace(
        situation,
        values=situation.values | found.values,
        asked=[name for name in situation.asked if name not in found.values],
    )
    end = next(
        (word.start for word in message.words if not message.is_free(word.start, word.end)), len(message.text)
    )
    fits = place(message, situation)
    written = None
    if not cautious and message.within(0, end):
        written = _answer(message, end, situation, fits) or _explanation(message, end, situation)
    wordy = Counter(word.clause for word in leftovers(message, situation))
    if written:
        found.values[written.field] = message.text[written.start : written.end].strip(" \n,;:")
        message.take(written.start, written.end)
    for tied in fits:
        mention, field = tied[0].mention, situation.form.fields[tied[0].field]
        unexplained = sum(wordy[word.clause] for word in message.within(mention.start, mention.end)[:1])
        inside = written and written.start <= mention.start < written.end and (unexplained or not wordy)
        replaces = field.name in situation.values or "default" in field.schema
        # A sentence that is mostly about something else overwrites nothing.
        passing = replaces and unexplained > MOST_UNEXPLAINED and field.name not in situation.asked
        if not (cautious or inside or (passing and not tied[0].labelled)) or _stands_out(tied, situation):
            found.keep(tied, message, situation)
    found.unexplained = len(leftovers(message, situation))
    return found


def _stands_out(tied: list[FieldFit], situation: FormContext) -> bool:
    """Whether a value counts even amid other matter: it is beside its label, or names a queried choice."""
    fit = tied[0]
    listed = situation.form.fields[fit.field].choices_from and fit.mention.leaning[fit.field] > 0
    return len(tied) == 1 and fit.field not in situation.values and bool(fit.labelled or listed)


def _answer(
    message: Message, end: int, situation: FormContext, fits: list[list[FieldFit]]
) -> _FreeText | None:
    """The reply to a question for a description or a title, unless it only gives other values."""
    if len(situation.asked) != 1:
        return None
    asked, unexplained = situation.form.fields[situation.asked[0]], leftovers(message, situation)
    mentions = [tied[0].mention for tied in fits]
    if asked.kind == "prose":
        terse = not fits and not all(word.is_common for word in message.words)
        says_more = unexplained or terse or any(mention.kind == "text" for mention in mentions)
        return _FreeText(asked.name, 0, end) if says_more else None
    first = message.words[0]
    label = labels_of(situation.form)[asked.name]
    opens_title = label.is_title and first.text in _ALSO_NOUNS
    if asked.kind != "text" or asked.many or (first.is_common and not opens_title):
        return None
    # A title may hold a date or a number when the form already has its own. A person or a place holds none.
    settled = (asked.name, *(() if label.about else situation.values))
    others = [fit.mention for fit, *_ in fits if fit.field not in settled and fit.mention.readings[fit.field]]
    title = [word for word in message.within(0, end) if word.clause == first.clause]
    fitted = [message.text[fit.mention.start] for fit, *_ in fits if fit.field == asked.name]
    named = (label.about or not unexplained) and any(not opens_title or one.isupper() for one in fitted)
    if not title or named or any(mention.start < title[-1].end for mention in others):
        return None
    while title[-1].text in ("please", "por", "favor", "thanks", "gracias") and len(title) > 1:
        title.pop()
    if is_vague(message, first.start, first.end, asked.name, situation):
        return None
    # "Contract review for March" is a title. "Drive me to Leeds" and "Leeds is fine" only hold one.
    return _FreeText(asked.name, 0, title[-1].end) if _is_a_title(title, fits, unexplained) else None


def _is_a_title(title: list[MessageWord], fits: list[list[FieldFit]], unexplained: list[MessageWord]) -> bool:
    spoken = _SPOKEN.intersection(word.text for word in title)
    corrects = any(tied[0].mention.kind != "text" for tied in fits) and not unexplained
    return not spoken and not corrects and not title[-1].is_common


def _explanation(message: Message, end: int, situation: FormContext) -> _FreeText | None:
    """A description that was not asked for yet: what follows a colon, a full stop or "because"."""
    empty = [field.name for field in situation.fields("prose") if field.name not in situation.values]
    required = [name for name in empty if name in situation.form.schema.get("required", [])]
    unexplained = leftovers(message, situation) if empty else []
    for marker in _EXPLAINING.finditer(message.flat, 0, end):
        fields = required or empty if marker["why"] else required
        told = [word for word in unexplained if marker.end() <= word.start < end]
        first = next((word for word in message.within(marker.end(), end) if not word.is_common), None)
        # In "for Harbor Foods", what follows is another field's value.
        if marker["loose"] and not (first and message.is_free(first.start, first.end)):
            continue
        if fields and len(told) >= (1 if marker["why"] else 2):
            return _FreeText(fields[0], marker.end(), end)
    return None
