"""Checking values against a form's JSON Schema, and saying what is wrong in the user's language."""

import datetime as dt
import math
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators
from jsonschema.protocols import Validator
from referencing import Registry

from tools.forms.form import Bilingual, Field, Form, Values, nest
from tools.messages import Text

LONGEST_VALUE = 10_000
EMAIL = r"[\w.%+'-]{1,64}@(?:[^\W_][\w-]{0,62}\.){1,8}[^\W\d_]{2,24}"
_FORMATS = FormatChecker(["date", "uuid", "ipv4", "ipv6"])
_SHAPES = {
    "email": EMAIL,
    "uri": r"[a-zA-Z][\w+.-]*:\S+",
    "phone": r"\+?[\d(][\d ().-]{5,22}\d",
    # People mean local time, so the offset that JSON Schema asks for is optional.
    "time": r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d)?(Z|[+-][01]\d:[0-5]\d)?",
}
_PROBLEMS = {
    "minimum": Text("It must be at least {}."),
    "maximum": Text("It must be at most {}."),
    "exclusiveMinimum": Text("It must be more than {}."),
    "exclusiveMaximum": Text("It must be less than {}."),
    "multipleOf": Text("It must be a multiple of {}."),
    "minLength": Text("It needs at least {} characters."),
    "maxLength": Text("It takes at most {} characters."),
    "minItems": Text("Choose at least {}."),
    "maxItems": Text("Choose at most {}."),
    "pattern": Text("It does not have the form {}."),
    "enum": Text("It must be one of these: {}."),
    "const": Text("It must be {}."),
}
_EXPECTED = {
    "integer": Text("a whole number"),
    "number": Text("a number"),
    "boolean": Text("yes or no"),
    "date": Text("one day, such as 3 March"),
    "time": Text("a time, such as 16:30"),
    "date-time": Text("a day and a time"),
    "email": Text("an email address such as ana@example.com"),
    "uri": Text("an address such as https://example.com"),
    "phone": Text("a phone number"),
    "choice": Text("one of the choices"),
}


def expected(field: Field) -> Bilingual:
    """Says what kind of value the field needs."""
    return Bilingual.of(_expected(field))


def dialect(schema: dict[str, Any]) -> type[Validator]:
    return validators.validator_for(schema, default=Draft202012Validator)


def problems(form: Form, schema: dict[str, Any], value: Any) -> Iterator[ValidationError]:
    own = {key: part for key, part in schema.items() if key != "$schema"}
    return iter(_validator(dialect(form.schema)).evolve(schema=own).iter_errors(value))


def fault_in(form: Form, field: Field, value: Any) -> Bilingual | None:
    """`describe_fault`, in the shape that a draft's errors have."""
    fault = describe_fault(form, field, value)
    return Bilingual.of(fault) if fault else None


def describe_fault(form: Form, field: Field, value: Any) -> Text | None:
    """What is wrong with a value, taken alone."""
    for error in problems(form, field.schema, value):
        return _explain(field, error)
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, str) and len(item) > LONGEST_VALUE:
            return _worded("maxLength", LONGEST_VALUE)
        if isinstance(item, dict) or not _has_shape(field, item):
            return _expected(field)
    return None


def review_schema(form: Form, values: Values) -> tuple[list[str], dict[str, Bilingual]]:
    """The required fields that are missing, and the faults found by validating all values together."""
    missing: set[str] = set()
    faults: dict[str, Bilingual] = {}
    errors = list(problems(form, form.schema, nest(values)))
    while errors:
        error = errors.pop()
        place = "".join(f"{step}." for step in error.absolute_path if isinstance(step, str))
        if place[:-1] in form.fields:
            faults[place[:-1]] = Bilingual.of(_explain(form.fields[place[:-1]], error))
        elif absent := _absent(error):
            for name in absent:
                missing |= _required_within(form, place + name)
        elif error.context:
            # Of several ways to satisfy the schema, follow the one that fewest given values contradict.
            ways: dict[Any, list[ValidationError]] = {}
            for cause in error.context:
                ways.setdefault(cause.relative_schema_path[0], []).append(cause)
            errors += min(ways.values(), key=lambda way: sum(not _absent(cause) for cause in way))
        else:
            editable = [name for name, field in form.fields.items() if not field.read_only]
            blamed = next((name for name in reversed(editable) if name in values), next(iter(form.fields)))
            faults[blamed] = Bilingual.of(Text("It does not fit the other values."))
    return [name for name in form.fields if name in missing], faults


def _expected(field: Field) -> Text:
    kind = _EXPECTED.get(field.kind) or Text("a valid value")
    return Text("I need {kind}.", kind=kind)


def _multiple_of(_: Validator, step: float, value: Any, __: Any) -> Iterator[ValidationError]:
    """An exact `multipleOf` check, since as floats 19.99 is no multiple of 0.01."""
    if type(value) in (int, float) and math.isfinite(value) and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("not a multiple")


@cache
def _validator(standard: type[Validator]) -> Validator:
    exact: type[Validator] = validators.extend(standard, {"multipleOf": _multiple_of})  # type: ignore[no-untyped-call]
    return exact({}, format_checker=_FORMATS, registry=Registry())


def _absent(error: ValidationError) -> list[str]:
    wanted: Any = error.validator_value
    given: Any = error.instance
    if str(error.validator) in ("dependentRequired", "dependencies"):
        lists = [names for key, names in wanted.items() if key in given and isinstance(names, list)]
        return [name for names in lists for name in names if name not in given]
    return [name for name in wanted if name not in given] if str(error.validator) == "required" else []


def _required_within(form: Form, name: str) -> set[str]:
    """A field, or the fields needed by an object that is missing altogether."""
    if name in form.fields:
        return {name}
    schema = form.schema
    for step in name.split("."):
        schema = schema.get("properties", {}).get(step, {})
    inner = [found for key in schema.get("required", []) for found in _required_within(form, f"{name}.{key}")]
    return set(inner or [other for other in form.fields if other.startswith(f"{name}.")][:1])


def _has_shape(field: Field, item: Any) -> bool:
    if field.kind == "date-time":
        try:
            return bool(dt.datetime.fromisoformat(item)) and "T" in item
        except (TypeError, ValueError):
            return False
    if field.kind in ("date", "text", "prose"):
        return isinstance(item, str) and bool(item.strip())
    if isinstance(item, float):
        return math.isfinite(item)
    return field.kind not in _SHAPES or bool(
        isinstance(item, str) and re.fullmatch(_SHAPES[field.kind], item)
    )


def _explain(field: Field, error: ValidationError) -> Text:
    keyword = str(error.validator)
    if keyword not in _PROBLEMS or (field.kind == "choice" and keyword == "enum"):
        return _expected(field)
    return _worded(keyword, error.validator_value)


def _worded(keyword: str, limit: Any) -> Text:
    if keyword == "const" and limit is True:
        return Text("It must be yes.")
    shown = ", ".join(map(str, limit)) if isinstance(limit, list) else str(limit)
    return _PROBLEMS[keyword].changed(lambda sentence: sentence.format(shown))
