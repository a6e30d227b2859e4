"""Reading a form's file, and refusing a bad one with the place and the cause."""

import datetime as dt
import json
import re
from collections.abc import Iterator, Set
from pathlib import PurePath
from typing import Any

import yaml
from jsonschema import SchemaError

from tools.errors import Invalid, LegajoError
from tools.forms.definition import MOST_PARTS, BadDefinition, read_form
from tools.forms.form import Form, Values
from tools.forms.review import Reviewer
from tools.forms.rules import PLACEHOLDER, evaluate, names_in, variables
from tools.forms.validation import describe_fault, dialect
from tools.messages import Text
from tools.scope import Scope
from tools.sql.registry import DatabaseRegistry
from tools.text.decoding import decode

MOST_BYTES = 1_000_000
_SAMPLES: dict[str, Any] = {
    "date": "2024-01-02", "time": "09:00", "date-time": "2024-01-02T09:00", "integer": 3, "number": 3.5,
    "boolean": True,
}  # fmt: skip

_SCALARS = {
    "bool": "true|false|True|False",
    "null": "null|~|",
    "int": r"-?(0|[1-9]\d*)",
    "float": r"-?\d+\.\d+",
    "merge": "<<",
}


class _JsonLikeYaml(yaml.SafeLoader):
    """YAML 1.1 reads `no` as false, `12:30` as 750 and `2025-01-02` as a date. A schema means text."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


for _tag, _pattern in _SCALARS.items():
    _JsonLikeYaml.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"^({_pattern})$"), None)


def load_form(file_name: str, data: bytes, name: str | None = None) -> tuple[Form, str]:
    """The form, and its definition as JSON. It is named by `name`, by its `x-name`, or after its file."""
    try:
        schema = _parse(file_name, data)
        if name:
            schema["x-name"] = name
        _check_schema(schema)
        definition = json.dumps(schema, ensure_ascii=False)
        form = read_form(PurePath(file_name).stem.removesuffix(".schema"), definition)
        _check_fields(form)
        _check_rules(form)
    except BadDefinition as error:
        raise LegajoError(
            "{file} is not a valid form, {fault}. Correct it and add it again.",
            file=file_name,
            fault=error.text,
        ) from error
    except RecursionError as error:
        raise LegajoError(
            "{file_name} is nested too deeply to be a form. Flatten it.", file_name=file_name
        ) from error
    return form, definition


def try_queries(databases: DatabaseRegistry, scope: Scope, form: Form, file_name: str) -> None:
    """Run each of a form's queries once, so that the administrator finds a wrong one, and not staff."""
    queries = {f"properties.{name}.x-choices": field.choices_from for name, field in form.fields.items()}
    queries |= {f"x-lookups.{name}": query for name, query in form.lookups.items()}
    reviewer = Reviewer(databases, scope, form, databases.workspace.local_time().date())
    for place, query in queries.items():
        try:
            if query:
                reviewer.rows(query, _samples(form))
        except LegajoError as error:
            raise LegajoError(
                "{file} is not a valid form, at {place}: {cause}",
                file=file_name,
                place=place,
                cause=error.text,
            ) from error


def _parse(file_name: str, data: bytes) -> dict[str, Any]:
    if len(data) > MOST_BYTES:
        raise BadDefinition("", Text("it is larger than 1 MB"))
    try:
        text = decode(data).lstrip("\ufeff")
        is_json = file_name.lower().endswith(".json")
        schema = json.loads(text) if is_json else yaml.load(text, _JsonLikeYaml)
    except json.JSONDecodeError as error:
        line, column = error.lineno, error.colno
        place = Text("line {line}, column {column}", line=line, column=column)
        # Here and below, the English is the library's own message, which has no translation.
        cause = Text("{json_error}", json_error=error.msg)
        raise BadDefinition(place, cause) from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        cause = Text("{yaml_error}", yaml_error=error.problem)
        raise BadDefinition(Text("line {line}", line=line), cause) from error
    except (yaml.YAMLError, LegajoError) as error:
        raise BadDefinition("", Text("it is not JSON or YAML text")) from error
    if not isinstance(schema, dict) or schema.get("type", "object") != "object":
        raise BadDefinition(
            "",
            Text("it must be a JSON Schema for an object, with properties"),
        )
    plain: dict[str, Any] = _as_json(schema, iter(range(MOST_PARTS)))
    return plain


def _as_json(node: Any, budget: Iterator[int]) -> Any:
    """The node as plain JSON. Parts are counted, since a few YAML aliases can stand for millions."""
    if next(budget, None) is None:
        raise BadDefinition("", Text("the definition is too large"))
    if isinstance(node, dict):
        return {str(key): _as_json(item, budget) for key, item in node.items()}
    if isinstance(node, list):
        return [_as_json(item, budget) for item in node]
    return node if isinstance(node, int | float | None) else str(node)


def _check_schema(schema: dict[str, Any]) -> None:
    try:
        dialect(schema if isinstance(schema.get("$schema"), str) else {}).check_schema(schema)
    except SchemaError as error:
        value = json.dumps(error.instance, ensure_ascii=False)[:200]
        cause = Text("{schema_error}", value=value, schema_error=error.message[:200])
        raise BadDefinition(".".join(map(str, error.absolute_path)), cause) from error


def _required(schema: Any, prefix: str, place: str) -> Iterator[tuple[str, str]]:
    """Every name that the schema can ask for, with its place."""
    if not isinstance(schema, dict):
        return
    for key in schema.get("required", []):
        yield prefix + key, f"{place}.required"
    for keys in schema.get("dependentRequired", {}).values():
        yield from ((prefix + key, f"{place}.dependentRequired") for key in keys)
    for key, part in schema.get("properties", {}).items():
        yield from _required(part, f"{prefix}{key}.", f"{place}.properties.{key}")
    for key in ("then", "else"):
        yield from _required(schema.get(key), prefix, f"{place}.{key}")
    for key in ("allOf", "anyOf", "oneOf"):
        for number, part in enumerate(schema.get(key, [])):
            yield from _required(part, prefix, f"{place}.{key}.{number}")


def _check_fields(form: Form) -> None:
    if not re.fullmatch(r"\w[\w .()-]{0,99}", form.name):
        raise BadDefinition(
            "x-name",
            Text("a name has up to 100 letters, digits, spaces, dots and dashes"),
        )
    for name, place in _required(form.schema, "", ""):
        if not any(f"{field}.".startswith(f"{name}.") for field in form.fields):
            raise BadDefinition(place, Text("{name} is not one of the fields", name=name))
    for field in form.fields.values():
        place, default = f"properties.{field.name}", field.schema.get("default")
        relative = field.kind == "date" and default == "today"
        if default is not None and not relative and (fault := describe_fault(form, field, default)):
            raise BadDefinition(
                f"{place}.default",
                Text(
                    "{default} does not fit the field. {fault}",
                    default=default,
                    fault=fault.changed(lambda sentence: sentence.removesuffix(".")),
                ),
            )
        if field.schema.get("enum") == []:
            raise BadDefinition(f"{place}.enum", Text("it needs at least one choice"))


def _samples(form: Form) -> Values:
    """A made-up value for each field, on which to try rules and queries."""
    return {
        name: []
        if field.many
        else field.choices[0].value
        if field.choices
        else _SAMPLES.get(field.kind, "text")
        for name, field in form.fields.items()
        if not field.choices_from
    }


def _check_rules(form: Form) -> None:
    """Each expression is tried on sample values, which finds a date compared with a number."""
    tried = variables(form, _samples(form), dt.date(2024, 1, 1))
    known = {field.variable for field in form.fields.values()} | {"today"}
    if clash := known & form.lookups.keys():
        raise BadDefinition(
            f"x-lookups.{min(clash)}",
            Text("a field already has that name"),
        )
    expressions = {
        f"properties.{name}.x-when": field.when for name, field in form.fields.items() if field.when
    }
    expressions |= {f"x-rules.{number}.check": rule.check for number, rule in enumerate(form.rules)}
    for place, expression in expressions.items():
        _try_expression(expression, place, known | form.lookups.keys(), tried)
    for number, rule in enumerate(form.rules):
        if rule.field not in form.fields:
            raise BadDefinition(
                f"x-rules.{number}.field",
                Text("{field} is not one of the fields", field=rule.field),
            )
        for shown in PLACEHOLDER.findall(" ".join(rule.message.both)):
            _try_expression(shown, f"x-rules.{number}.message", names_in(rule.check), tried)


def _try_expression(expression: str, place: str, known: Set[str], samples: dict[str, Any]) -> None:
    try:
        needed = names_in(expression)
        if unknown := needed - known:
            name, usable = min(unknown), ", ".join(sorted(known))
            raise Invalid("{name} is not among the names it can use: {usable}", name=name, usable=usable)
        if needed <= samples.keys():
            evaluate(expression, samples)
    except Invalid as error:
        raise BadDefinition(place, error.text) from error
    except LegajoError as error:
        if not isinstance(error.__cause__, ArithmeticError):
            cause = Text("{type_error}", expression=expression, type_error=error.__cause__)
            raise BadDefinition(place, cause) from error
