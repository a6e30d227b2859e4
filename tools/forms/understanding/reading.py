"""Reading one message: labelled parts first, then descriptions, then every other mention."""

import dataclasses
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from tools.forms.definition import spaced
from tools.forms.form import Field, Form, Values
from tools.forms.understanding.assignment import Fit, assign
from tools.forms.understanding.choices import find_choices, find_switches
from tools.forms.understanding.message import Mention, Message, Situation
from tools.forms.understanding.moments import anchored, find_moments
from tools.forms.understanding.quantities import find_quantities
from tools.forms.understanding.texts import find_names, find_phrases, find_shaped, leftovers
from tools.text.flat import flatten

LONGEST_MINED = 2000
"""Past this many characters, a message is taken as a description and no longer searched for values."""
_DENIED = re.compile(
    r"\b(not( on| at| for| in| to)?|instead of|rather than|en (vez|lugar) del?|y no( el| a)?)( the| a)? $"
)
_EITHER = re.compile(r",? (or|o|u) ")
_EXPLAINING = re.compile(
    r"(?<!\d): +|\b(?P<why>because( of)?|due to|porque|debido a) |\b(?P<weak>about|for|that|sobre|por|de que) |[.\n] *"
)


@dataclasses.dataclass
class Understood:
    values: Values = dataclasses.field(default_factory=dict)
    doubts: dict[str, list[Any]] = dataclasses.field(default_factory=dict)
    """Fields for which something was said that has several readings, or none that fits."""
    unplaced: dict[str, Any] = dataclasses.field(default_factory=dict)
    """One value, under each of the fields that it might be meant for."""
    unexplained: int = 0
    """How many of its words meant nothing here."""

    def __bool__(self) -> bool:
        return bool(self.values or self.doubts or self.unplaced)


def understand(text: str, situation: Situation, cautious: bool = False) -> Understood:
    """`cautious` is for text that was not written for the form: a value counts only beside its label."""
    message, found = Message(text), Understood()
    _read_labelled(message, situation, found)
    situation = dataclasses.replace(situation, values=situation.values | found.values)
    if not message.words:
        return found
    opened = _copy(message)
    fits = _place(message, situation)
    if not cautious and (written := _written_answer(message, opened, situation, fits)):
        field, start, end = written
        found.values[field.name] = message.text[start:end].strip(" \n,;:")
        fits = [
            tied for tied in fits if not start <= tied[0].mention.start < end or _stands_out(tied, situation)
        ]
        fits = [tied for tied in fits if tied[0].field != field.name]
        message.take(start, end)
    for tied in fits:
        if not cautious or _stands_out(tied, situation):
            _keep(tied, message, situation, found)
    found.unexplained = len(leftovers(message, situation))
    return found


def read_as(field: Field, text: str, situation: Situation) -> list[Any]:
    """The readings of a text that is known to be for `field`."""
    text = text.strip()
    if field.kind in ("text", "prose"):
        text = re.sub(r"^[\"“«](.*)[\"”»]$", r"\1", text)
        return [re.split(r"\s*[,;]\s*", text) if field.many else text]
    if field.kind == "choice" and not field.many:
        exact = [c.value for c in situation.choices[field.name] if text in (str(c.value), *c.label.both)]
        if exact:
            return exact
    alone = dataclasses.replace(situation, asked=[field.name])
    message, found = Message(text), Understood()
    for tied in _place(message, alone, only=field.name) if message.words else ():
        _keep(tied, message, alone, found)
    return [found.values[field.name]] if found.values else found.doubts.get(field.name, [])


def _copy(message: Message) -> list[tuple[int, int]]:
    return [(word.start, word.end) for word in message.words if message.is_free(word.start, word.end)]


@lru_cache(maxsize=512)
def _label_pattern(form: Form) -> tuple[re.Pattern[str], dict[str, Field]]:
    named = {
        flatten(text): field
        for field in reversed(form.fields.values())
        for title in (field.name, spaced(field.name), *field.title.both, *field.words)
        for text in (title, re.sub(r" \(.*", "", title))
    }
    labels = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
    links = r"\"?\s*[:=]\s*| (?:is|should be|will be|es|sera|debe ser) | (?P<change>to|a|por) "
    verbs = r"(?P<verb>(?:change|set|update|cambia|cambiar|corrige) )?(?:(?:the|my|el|la|mi) )?"
    return re.compile(rf"(?<!\w){verbs}\"?(?P<label>{labels})(?P<link>{links})"), named


def _read_labelled(message: Message, situation: Situation, found: Understood) -> None:
    """ "Amount: 300", "the reason is ..." and "change the name to ..."."""
    pattern, named = _label_pattern(situation.form)
    matches = [match for match in pattern.finditer(message.flat) if match["verb"] or not match["change"]]
    for match, following in zip(matches, [*matches[1:], None][: len(matches)], strict=True):
        field, start = named[match["label"]], match.end()
        limit = following.start() if following else len(message.text)
        marked = bool(re.search("[:=]", match["link"]))
        opens_clause = re.search(r"(^|[,;.\n] *|\b(but|and|no|pero|y) )$", message.flat[: match.start()])
        # Without a colon, only a description needs this: other values are found by their shape.
        if field.read_only or not (marked or (field.kind == "prose" and opens_clause)):
            continue
        ends = (
            r"\n\n|$"
            if field.kind == "prose"
            else r"[;\n]|$"
            if field.many or following
            else r"[;\n]|(?<=\w{3})\. |$"
        )
        end = start + next(re.finditer(ends, message.text[start:limit])).start()
        text = re.sub(r"(\s+(and|y))?[\s,;}]*$", "", message.text[start:end])
        if field.kind != "prose":
            text = re.sub(r"(?<=\w\w)\.$", "", text)
        if field.kind == "text" and not following:
            text = _up_to_another_value(text, situation)
        if not text:
            continue
        readings = read_as(
            field, text, dataclasses.replace(situation, values=situation.values | found.values)
        )
        if len(readings) == 1:
            found.values[field.name] = readings[0]
        else:
            found.doubts[field.name] = readings
        whole = (
            field.kind in ("text", "prose")
            or "," not in text.replace(", ", ",").rstrip("0123456789,")
            or following
        )
        message.take(match.start(), start + (len(text) if whole or field.many else text.index(",")))


def _up_to_another_value(text: str, situation: Situation) -> str:
    head, _, tail = text.partition(", ")
    rest = Message(tail)
    others = _place(rest, dataclasses.replace(situation, asked=[])) if rest.words else []
    return head if any(tied[0].mention.kind not in ("name", "words") for tied in others) else text


def _place(message: Message, situation: Situation, only: str | None = None) -> list[list[Fit]]:
    if len(message.text) > LONGEST_MINED:
        return []
    mentions: list[Mention] = []

    def claim(found: Iterable[Mention]) -> None:
        for mention in found:
            if message.is_free(mention.start, mention.end):
                message.take(mention.start, mention.end)
                mentions.append(mention)

    claim(find_shaped(message, situation))
    choices = find_choices(message, situation)
    # A choice of several words may hold a date or a number, as in "Audit 2025".
    claim(mention for mention in choices if " " in message.text[mention.start : mention.end] or only)
    mentions += find_moments(message, situation)
    claim(mention for mention in choices if min(mention.leaning.values()) >= 0)
    claim(list(find_quantities(message, situation)))
    claim(find_switches(message, situation))
    weak = [m for m in choices if message.is_free(m.start, m.end)]
    claim(m for m in weak if {*m.readings} & {*situation.asked})
    claim(list(find_names(message, situation)) if situation.fields("text") else [])
    mentions += [m for m in weak if message.is_free(m.start, m.end)]
    mentions += find_phrases(message, situation)

    mentions.sort(key=lambda mention: mention.start)
    mentions = [m for m in mentions if not _DENIED.search(message.flat, 0, m.start)]
    for earlier, later in zip(mentions, mentions[1:], strict=False):
        if earlier.kind == later.kind and _EITHER.fullmatch(message.flat, earlier.end, later.start):
            for name in earlier.readings.keys() & later.readings.keys():
                earlier.readings[name] = earlier.readings[name] + later.readings.pop(name)
    for mention in mentions if only else ():
        mention.readings = {name: said for name, said in mention.readings.items() if name == only}
        mention.leaning = dict.fromkeys(mention.readings, 3)
    placed = list(assign(message, mentions, situation))
    taken = [tied[0].mention for tied in placed]
    for mention in mentions:
        message.take(
            mention.start,
            mention.end,
            any(mention is other for other in taken) or mention.kind not in ("name", "words", "choice"),
        )
    return sorted(placed, key=lambda tied: tied[0].mention.start)


def _stands_out(tied: list[Fit], situation: Situation) -> bool:
    """Inside a description, a value counts only beside its label, or as the name of something listed."""
    fit = tied[0]
    field = situation.form.fields[fit.field]
    listed = field.choices_from and fit.mention.leaning[fit.field] >= 0
    return len(tied) == 1 and fit.field not in situation.values and bool(fit.labelled or listed)


def _written_answer(
    message: Message, opened: list[tuple[int, int]], situation: Situation, fits: list[list[Fit]]
) -> tuple[Field, int, int] | None:
    """The stretch that is a description, or a title, in the user's own words."""
    if not opened:
        return None
    start, fields = opened[0][0], situation.form.fields
    # It ends where a labelled part begins.
    end = next(
        (w.start for w in message.within(start, len(message.text)) if (w.start, w.end) not in set(opened)),
        len(message.text),
    )
    unexplained = [word for word in leftovers(message, situation) if word.start < end]
    asked = fields[situation.asked[0]] if len(situation.asked) == 1 else None
    if asked and asked.kind == "prose":
        answered = unexplained or any(t[0].mention.kind in ("name", "words") for t in fits)
        return (asked, 0 if start == message.words[0].start else start, end) if answered else None
    if asked and asked.kind == "text" and not asked.many and not message.is_common(message.words[0]):
        news = [
            t[0].mention.start
            for t in fits
            if t[0].field not in situation.values
            and t[0].field != asked.name
            and any(t[0].mention.readings.values())
            and t[0].mention.kind != "name"
        ]
        clause = [w for w in message.within(start, min([end, *news])) if w.clause == message.words[0].clause]
        while clause and message.is_common(clause[-1]):
            clause.pop()
        lower = [w for w in clause[1:] if w in unexplained and message.text[w.start].islower()]
        if (lower and not news) or (
            clause and len(clause) == len(message.words) and not news and unexplained
        ):
            return asked, start, clause[-1].end
    empty = [field for field in situation.fields("prose") if field.name not in situation.values]
    required = [field for field in empty if field.name in situation.form.schema.get("required", [])]
    for marker in _EXPLAINING.finditer(message.flat, start, end):
        candidates = empty if marker["why"] else required
        told = [word for word in unexplained if word.start >= marker.end()]
        first = next((w for w in message.within(marker.end(), end) if not message.is_common(w)), None)
        if marker["weak"] and (not first or not message.is_free(first.start, first.end)):
            continue
        if candidates and len(told) >= (1 if marker["why"] else 2):
            return candidates[0], marker.end(), end
    return None


def _keep(tied: list[Fit], message: Message, situation: Situation, found: Understood) -> None:
    mention, name = tied[0].mention, tied[0].field
    field, readings = situation.form.fields[name], list(dict.fromkeys(mention.readings[name]))
    if name in found.values and not field.many:
        return
    if len(readings) != 1:
        found.doubts[name] = readings
        return
    said = message.flat[mention.start : mention.end]

    def value(fit: Fit) -> Any:
        target = situation.form.fields[fit.field]
        known = situation.values | found.values
        return (target.kind == "date" and anchored(said, target, known, situation)) or mention.readings[
            fit.field
        ][0]

    if len(tied) > 1:
        found.unplaced = {fit.field: value(fit) for fit in tied if mention.readings[fit.field]}
    elif field.many:
        found.values[name] = list(dict.fromkeys([*found.values.get(name, []), readings[0]]))
    else:
        found.values[name] = value(tied[0])
