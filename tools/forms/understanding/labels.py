"""What a field's name, titles and description say about the values that it takes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from tools.forms.definition import spaced
from tools.forms.form import Field, Form
from tools.forms.understanding import vocabulary as known
from tools.forms.understanding.message import phrase_words
from tools.forms.understanding.vocabulary import roots
from tools.language.words import words

_NAME = frozenset(words("name title nombre título"))
_RETURN = frozenset(words("return back vuelta vuelvo volver volvemos regreso"))
_JOURNEY = frozenset(words("arrival departure leaving llegada salida"))


@dataclass(frozen=True)
class FieldLabel:
    named: frozenset[str]
    """The roots of its name, its titles and its other words."""
    described: frozenset[str]
    about: str | None
    """A unit or a subject from the vocabulary."""
    is_title: bool
    """The field takes the name of a thing, which may be any phrase."""
    role: str | None
    """FROM or TO, for a field that is a start or origin, or an end or destination."""
    past: bool
    """The field's dates are expected to lie in the past."""
    currency: str | None


@lru_cache(maxsize=512)
def labels_of(form: Form) -> dict[str, FieldLabel]:
    roles = {name: _group(_names(field), known.ROLES_IN_LABELS) for name, field in form.fields.items()}
    for kind in {field.kind for field in form.fields.values()}:
        pair = [field for field in form.fields.values() if field.kind == kind and not field.read_only]
        if len(pair) == 2 and kind in ("date", "time", "date-time", "choice"):
            first, second = (roles[field.name] for field in pair)
            travel = all(_JOURNEY.intersection(_names(field)) for field in pair)
            # The other half of a pair needs no label of its own: "date" beside "return date".
            if travel or (first, second) in ((None, known.TO), (known.FROM, None)):
                roles |= {pair[0].name: known.FROM, pair[1].name: known.TO}
    return {name: _label(form, field, roles[name]) for name, field in form.fields.items()}


@lru_cache(maxsize=512)
def own_roots(form: Form) -> frozenset[str]:
    """The stems of the form's own wording. Such words talk about the form, and are not values for it."""
    own = roots(" ".join((*form.title.both, *form.description.both, *form.words)))
    return own.union(*(label.named | label.described for label in labels_of(form).values()))


def fields_named(text: str, form: Form, among: Iterable[str]) -> list[str]:
    """The fields in `among` that a few words, such as "the last day", name best."""
    labels, said = labels_of(form), phrase_words(text)
    role = _group([word for word in said if word not in ("to", "from")], known.ROLES_IN_LABELS)
    scores = {
        name: len(roots(" ".join(said)) & labels[name].named)
        + (role is not None and role == labels[name].role)
        for name in among
    }
    return [name for name, score in scores.items() if score == max(scores.values()) > 0]


def _names(field: Field) -> list[str]:
    return phrase_words(". ".join((spaced(field.name), *field.title.both, *field.words)))


def _group(said: list[str], groups: dict[str, frozenset[str]]) -> str | None:
    return next((name for word in said for name, members in groups.items() if word in members), None)


def _label(form: Form, field: Field, role: str | None) -> FieldLabel:
    names, described = _names(field), phrase_words(". ".join(field.description.both))
    if field.kind in ("integer", "number"):
        about = _group(names, known.UNITS) or _group(described, known.UNITS)
        if about is None and any(word.endswith("ers") for word in names):
            about = known.HEADCOUNT  # A plural in -ers counts people: learners, diners.
    else:
        about = _group(names, known.SUBJECTS)
        if _NAME.intersection(names) and about != known.PERSON:
            about = about if {"city", "ciudad"} & {*names} else None
        elif about is None:
            about = _group(described[:2], known.SUBJECTS)
    ahead = bool({"due", "deadline", "expected", "plazo", "limite", "prevista"} & {*names})
    backward = bool(known.PAST.intersection(names + phrase_words(". ".join(form.title.both))))
    return FieldLabel(
        roots(" ".join([*names, *(_RETURN if _RETURN & {*names} else ())])),
        roots(" ".join(described)),
        about,
        about is None and bool(_NAME.intersection(names)),
        role,
        field.tense == "past" if field.tense else backward and not ahead,
        _group(names + described, known.CURRENCIES),
    )
