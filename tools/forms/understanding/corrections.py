"""Values that a message names without meaning them: ruled out, taken back, replaced, or one of several."""

import re
from itertools import pairwise

from tools.forms.understanding.labels import fields_named, labels_of
from tools.forms.understanding.message import FormContext, Mention, Message
from tools.forms.understanding.vocabulary import FROM, MONEY

_NEGATION = (
    r"\b((?<!why )not|(do|does|did|is|are|was|wo|ca|would|could|should)n.?t|cannot|never|nothing|neither|nor"
    r"|(have|with) no|without|except|any\w+ but|instead of|(rather|other) than|y no|sin|ni|nada|nunca|salvo"
    r"|excepto|tampoco|en (vez|lugar)|mejor que|no (es|son|era|fue|sera|voy|tengo|quiero|puedo|necesito"
    r"|creo|\w+mos|me (gusta|va|sirve)n?))|, no"
)
# A negation reaches a value across these words alone: in "that's not right I want Tuesday", it does not.
_BRIDGE = (
    r"on|at|for|in|to|by|from|the|an?|very|so|too|really|be|want|need|like|do|go|going|take|use|have"
    r"|(make|call) it|(think|say)( that)?( it.?s| it is)?"
    r"|el|la|los|las|un|una|al|en|del?|por|para|desde|muy|tan|ir|que|sean?"
)
_DENIED = re.compile(rf"({_NEGATION})( ({_BRIDGE})){{0,5}} $")
_RULED_OUT = re.compile(
    r" ((does|wo|is)(n.?t| not) (work|suit|good|possible)|is (too|no good|impossible)|ni hablar"
    r"|no (puedo|podemos|puede ser|me (va|viene|sirve))|es (demasiado|imposible))\b| no([,.;!]|$)"
)
_TAKING_BACK = re.compile(
    r"[,.]*( (no|wait|sorry|i mean|make that|actually|digo|perdon|mejor( dicho)?),?)+( \w{1,3})? "
)
_EITHER = re.compile(r",? (or|o|u) ")
_BEYOND = re.compile(
    r"(?<!\bno )(?<!not )\b((more|less|fewer|later|earlier) than|after|before"
    r"|(mas|menos) de|(antes|despues)( de( las?)?)?) $"
)
_CHANGING = re.compile(r"\b(change|move|switch|replace|swap|cambia|mueve|pasa|sustituye|reemplaza)\w{0,4}\b")
_INTO = re.compile(r" (to|for|with|into|al?|por) ")
_SINCE = re.compile(r"(?<!\d )\b(from|del?|desde)\b")


def apply_corrections(message: Message, found: list[Mention], situation: FormContext) -> list[Mention]:
    """The mentions that the user means, from `found`, which is in the message's order.

    A withdrawn value tells which field its replacement is for.
    """
    denied = [mention for mention in found if _is_denied(message, mention)]
    meant = [mention for mention in found if mention not in denied]
    for earlier, later in pairwise([*meant]):
        if earlier.kind != later.kind:
            continue
        if _EITHER.fullmatch(message.flat, earlier.end, later.start):
            for name in earlier.readings.keys() & later.readings.keys():
                earlier.readings[name] = earlier.readings[name] + later.readings.pop(name)
        elif _TAKING_BACK.fullmatch(message.flat, earlier.end, later.start):
            meant.remove(earlier)
            later.leaning |= {n: max(lean, later.leaning.get(n, 0)) for n, lean in earlier.leaning.items()}
        elif field := _changed(message, earlier, later, situation):
            meant.remove(earlier)
            later.readings, later.leaning = {field: later.readings[field]}, {field: 3}
    for mention in meant:
        for field in {_holder(old, situation) for old in denied if old.kind == mention.kind}:
            if field:
                mention.leaning[field] = mention.leaning.get(field, 0) + 2
        # "After 4" is not 4. Money is the exception, as "less than 500" is how a budget is given.
        if mention.kind in ("number", "time") and _precedes(_BEYOND, message, mention):
            labels = labels_of(situation.form)
            mention.readings |= {name: [] for name in mention.readings if labels[name].about != MONEY}
    return meant


def _precedes(pattern: re.Pattern[str], message: Message, mention: Mention) -> bool:
    return bool(pattern.search(message.flat, max(mention.start - 60, 0), mention.start))


def _is_denied(message: Message, mention: Mention) -> bool:
    """Whether the message rules a value out. A yes-or-no mention has already read its own negation."""
    ruled_out = _precedes(_DENIED, message, mention) or _RULED_OUT.match(message.flat, mention.end)
    return mention.kind != "boolean" and bool(ruled_out)


def _holder(mention: Mention, situation: FormContext) -> str | None:
    """The one field that has this value now. People name a date that they can see by its day alone."""

    def said(value: object) -> str:
        return str(value)[8:10] if mention.kind == "date" else str(value).lower()

    holders = [
        name
        for name, readings in mention.readings.items()
        if name in situation.values and said(situation.values[name]) in map(said, readings)
    ]
    return holders[0] if len(holders) == 1 else None


def _changed(message: Message, old: Mention, new: Mention, situation: FormContext) -> str | None:
    """The field that "change Leeds to York" is about."""
    verb, field = _CHANGING.search(message.flat, 0, old.start), _holder(old, situation)
    linked = _INTO.search(message.flat, old.end - 4, new.start + 3) and new.start - old.end < 20
    if not (verb and linked and field in new.readings):
        return None
    # "Change it from Leeds to York" may be a whole new journey.
    opening = _SINCE.search(message.flat, verb.end(), old.end)
    labelled = fields_named(message.text[verb.end() : old.start], situation.form, old.readings) == [field]
    return None if opening and labels_of(situation.form)[field].role == FROM and not labelled else field
