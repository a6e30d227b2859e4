"""Reading a JSON Schema, with Legajo's `x-` keywords, as a form."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import ConfigDict, ValidationError
from pydantic import Field as Declared

from tools.errors import LegajoError, first_fault
from tools.forms.form import Bilingual, Field, FieldChoice, Form, Kind, Query, Rule, Strict, Target
from tools.language.words import words
from tools.messages import Text

Schema = dict[str, Any]
MOST_FIELDS = 200
MOST_PARTS = 50_000

_FORMATS: dict[str, Kind] = {
    "date": "date", "time": "time", "date-time": "date-time", "email": "email", "idn-email": "email",
    "uri": "uri", "url": "uri", "tel": "phone", "phone": "phone", "textarea": "prose", "markdown": "prose",
}  # fmt: skip
_KINDS_BY_NAME: dict[Kind, frozenset[str]] = {
    "email": frozenset(words("email mail correo")),
    "phone": frozenset(words("phone telephone mobile teléfono móvil celular")),
    "prose": frozenset(
        words("""description details summary comment comments note notes reason justification purpose message
        explanation remarks observations cause problem issue feedback descripción detalle detalles resumen
        comentario comentarios nota notas motivo razón justificación mensaje explicación observaciones causa
        problema concepto subject asunto""")
    ),
}
_AFTER_THE_NOUN = frozenset(words("de del of for number address electrónico contacto"))


class BadDefinition(LegajoError):
    def __init__(self, place: str, cause: Text) -> None:
        where = place if isinstance(place, Text) else place.strip(".") or Text("its top")
        super().__init__("at {where}: {cause}", where=where, cause=cause)


class _Wording(Strict):
    title: str = ""
    description: str = ""
    question: str = ""
    labels: dict[str, str | Annotated[list[str], Declared(min_length=1)]] = Declared({})
    """For each choice, its label, or a list of its label and other words for it."""
    words: tuple[str, ...] = ()


class _Keywords(Strict):
    model_config = ConfigDict(alias_generator=lambda name: f"x-{name}")
    es: _Wording = _Wording()
    en: _Wording = _Wording()


class _FieldKeywords(_Keywords):
    choices: Query | None = None
    login: Literal["user", "full_name", "email"] | None = None
    when: str | None = None
    tense: Literal["past", "future"] | None = None


class _FormKeywords(_Keywords):
    name: str = ""
    target: Target | None = None
    rules: tuple[Rule, ...] = ()
    lookups: dict[str, Query] = Declared({})
    examples: tuple[str, ...] = ()


K = TypeVar("K", bound=_Keywords)


@lru_cache(maxsize=512)
def read_form(name: str, definition: str) -> Form:
    """`definition` is the schema as JSON text. The form is called `name` unless it names itself."""
    root = json.loads(definition)
    schema = _inline(root, root, "", iter(range(MOST_PARTS)), ())
    own = _keywords(_FormKeywords, schema, "")
    fields: dict[str, Field] = {}
    for field in _fields(schema, "", ""):
        known = fields.setdefault(field.name, field)
        if known.branches and known is not field:
            fields[field.name] = replace(known, branches=known.branches + field.branches)
    if not 0 < len(fields) <= MOST_FIELDS:
        raise BadDefinition(
            "properties",
            Text("a form needs from 1 to {most_fields} fields", most_fields=MOST_FIELDS),
        )
    name = own.name or name
    title, description = _titles(name, schema, own)
    return Form(
        name, schema, title, description, fields, own.target, own.rules, own.lookups,
        own.examples, (*own.es.words, *own.en.words),
    )  # fmt: skip


def spaced(name: str) -> str:
    """An identifier as a title: `startDate` and `start_date` are both "Start date"."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", name).split()).capitalize()


def _inline(node: Any, root: Schema, place: str, budget: Iterator[int], within: tuple[str, ...]) -> Any:
    """The schema with its references written out. Nothing is ever fetched."""
    if next(budget, None) is None:
        raise BadDefinition(place, Text("the definition is too large"))
    if isinstance(node, list):
        return [_inline(item, root, f"{place}.{n}", budget, within) for n, item in enumerate(node)]
    if not isinstance(node, dict):
        return node
    if not isinstance(reference := node.get("$ref"), str):
        kept = {key: item for key, item in node.items() if place or key not in ("$defs", "definitions")}
        return {key: _inline(item, root, f"{place}.{key}", budget, within) for key, item in kept.items()}
    found: Any = root if reference.startswith("#/") and reference not in within else None
    for step in reference.split("/")[1:]:
        found = found.get(step) if isinstance(found, dict) else None
    if not isinstance(found, dict):
        raise BadDefinition(
            f"{place}.$ref",
            Text("{reference} must be another part of this same file", reference=reference),
        )
    rest = {key: item for key, item in node.items() if key != "$ref"}
    return _inline(found | rest, root, place, budget, (*within, reference))


def _keywords(kind: type[K], schema: Schema, place: str) -> K:
    try:
        return kind.model_validate({key: item for key, item in schema.items() if key.startswith("x-")})
    except ValidationError as error:
        where, cause = first_fault(error)
        if error.errors()[0]["type"] == "extra_forbidden":
            cause = Text("it is not a keyword of forms")
        raise BadDefinition(".".join([place, *where]), cause) from error


def _titles(name: str, schema: Schema, own: _Keywords) -> tuple[Bilingual, Bilingual]:
    title, description = schema.get("title") or spaced(name), schema.get("description", "")
    return (
        Bilingual(es=own.es.title or title, en=own.en.title or title),
        Bilingual(es=own.es.description or description, en=own.en.description or description),
    )


def _fields(schema: Schema, prefix: str, place: str, branch: Schema | None = None) -> Iterator[Field]:
    for key, declared in schema.get("properties", {}).items():
        where = f"{place}.properties.{key}"
        if "." in key or not key:
            raise BadDefinition(
                where,
                Text("a field needs a name, without full stops"),
            )
        part = _without_null(declared) if isinstance(declared, dict) else {}
        if "properties" in part:
            yield from _fields(part, f"{prefix}{key}.", where, branch)
        else:
            yield _field(prefix + key, part, where, branch)
    for number, part in enumerate(schema.get("allOf", [])):
        if isinstance(part, dict):
            yield from _fields(part, prefix, f"{place}.allOf.{number}", branch)
    for key, condition in (("then", schema.get("if")), ("else", {"not": schema.get("if")})):
        if "if" in schema and isinstance(schema.get(key), dict):
            for parent in reversed(prefix.split(".")[:-1]):
                condition = {"properties": {parent: condition}, "required": [parent]}
            yield from _fields(schema[key], prefix, f"{place}.{key}", {"allOf": [branch or {}, condition]})


def _without_null(schema: Schema) -> Schema:
    """The schema without its null alternative: a field that may be null is one that may be left out."""
    options = [option for option in schema.get("anyOf", []) if option != {"type": "null"}]
    if len(options) == 1 and isinstance(options[0], dict):
        schema = options[0] | {key: item for key, item in schema.items() if key != "anyOf"}
    if isinstance(schema.get("type"), list):
        schema = schema | {"type": next((kind for kind in schema["type"] if kind != "null"), "null")}
    return schema


def _field(name: str, schema: Schema, place: str, branch: Schema | None) -> Field:
    own = _keywords(_FieldKeywords, schema, place)
    many = schema.get("type") == "array"
    item = schema["items"] if many and isinstance(schema.get("items"), dict) else {} if many else schema
    if item.get("type") in ("object", "array", "null") or "properties" in item:
        raise BadDefinition(
            place,
            Text("a field holds text, a number, yes or no, or a list of those"),
        )
    title, description = _titles(name, schema, own)
    choices = tuple(_choices(item, own))
    unknown = {*own.es.labels, *own.en.labels} - {str(choice.value) for choice in choices}
    if unknown:
        value = min(unknown)
        raise BadDefinition(
            place,
            Text("{value} has a label but is not one of its choices", value=value),
        )
    return Field(
        name, _kind(name, item, choices, own), schema, title, description,
        Bilingual(es=own.es.question, en=own.en.question), (*own.es.words, *own.en.words), many, choices,
        own.choices, own.login, own.when, (branch,) if branch else (), own.tense,
    )  # fmt: skip


def _choices(schema: Schema, own: _FieldKeywords) -> Iterator[FieldChoice]:
    titled = schema.get("oneOf") or schema.get("anyOf") or []
    options = [(value, None) for value in schema.get("enum", [])]
    options += [(o["const"], o.get("title")) for o in titled if isinstance(o, dict) and "const" in o]
    for value, title in options:
        if value is not None:
            fallback = title or str(value).replace("_", " ")
            given = [wording.labels.get(str(value)) or fallback for wording in (own.es, own.en)]
            es, en = ([labels] if isinstance(labels, str) else labels for labels in given)
            yield FieldChoice(value, Bilingual(es=es[0], en=en[0]), (*es[1:], *en[1:]))


def _kind(name: str, schema: Schema, choices: tuple[FieldChoice, ...], own: _FieldKeywords) -> Kind:
    # A numeric enum without labels is read as a number, which the schema then checks against its list.
    counted = all(choice.label.both == [str(choice.value)] for choice in choices)
    declared: Kind | None = schema.get("type")
    if declared in ("boolean", "integer", "number") and counted and not own.choices:
        return declared
    if choices or own.choices:
        return "choice"
    if schema.get("format") in _FORMATS:
        return _FORMATS[schema["format"]]
    if "pattern" not in schema and (named := words(spaced(name))):
        # The noun comes last in "contact email", and first in "correo de contacto" and "phone number".
        noun = named[0] if {*named[1:2]} & _AFTER_THE_NOUN else named[-1]
        for kind, names in _KINDS_BY_NAME.items():
            if noun in names and (kind != "prose" or "number" not in named):
                return kind
    return "prose" if schema.get("maxLength", 0) > 255 else "text"
