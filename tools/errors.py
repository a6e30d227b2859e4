"""Failures that a user can act on, and why a typed value does not fit its pydantic model.

Each message is one line: the thing, the cause and the remedy.
"""

from typing import TYPE_CHECKING, Any

from tools.messages import EnglishText, Text

if TYPE_CHECKING:
    from pydantic import ValidationError


class LegajoError(Exception):
    """It takes a `Text`, or the arguments of one. `str(error)` is for the command line and the API."""

    def __init__(self, en: str, **wording: Any) -> None:
        self.text = en if isinstance(en, Text) else Text(en, **wording)
        super().__init__(str(self.text))


class NotFound(LegajoError):
    """It does not exist, or the user may not know that it does."""


class NotAllowed(LegajoError):
    """The user may see it, but not do this to it."""


class Busy(LegajoError):
    """Someone else holds it; trying again later will work."""


class EnglishError(LegajoError):
    """Only the command line, the server's protocol or the evaluations can raise it."""

    def __init__(self, en: str) -> None:
        super().__init__(EnglishText(en))


# By the type of pydantic's error. Their parts come from its context.
_CAUSES = {
    "missing": Text("it is missing"),
    "extra_forbidden": Text("it is not allowed there"),
    "greater_than": Text("it must be more than {gt:.10g}"),
    "greater_than_equal": Text("it must be at least {ge:.10g}"),
    "less_than": Text("it must be less than {lt:.10g}"),
    "less_than_equal": Text("it must be at most {le:.10g}"),
    "too_short": Text("it needs at least {min_length}"),
    "too_long": Text("it takes at most {max_length}"),
    "literal_error": Text("it must be {expected}"),
    "string_type": Text("it must be text"),
    **dict.fromkeys(
        ("int_type", "int_parsing", "int_from_float"),
        Text("it must be a whole number"),
    ),
    **dict.fromkeys(
        ("float_type", "float_parsing", "finite_number"),
        Text("it must be a number"),
    ),
    **dict.fromkeys(("bool_type", "bool_parsing"), Text("it must be true or false")),
    **dict.fromkeys(("list_type", "tuple_type"), Text("it must be a list")),
    **dict.fromkeys(("dict_type", "model_type"), Text("it must be an object")),
}
_OTHER = Text("it is not in the form expected")


class Invalid(LegajoError, ValueError):
    """For validators. Its text is a cause, with no capital and no full stop."""


class BadField(LegajoError):
    """The app knows the field's label, and puts it before `cause`."""

    def __init__(self, field: str, cause: Text, cli: str) -> None:
        super().__init__("Not saved: {cause}.", cli="{whole}", cause=cause, whole=cli)
        self.field, self.cause = field, cause


def first_fault(error: "ValidationError") -> tuple[list[str], Text]:
    """Where it is, and its cause."""
    first = error.errors()[0]
    place, context = [*map(str, first["loc"])], first.get("ctx", {})
    if isinstance(raised := context.get("error"), Invalid):
        return place, raised.text
    cause = _CAUSES.get(first["type"], _OTHER).changed(lambda template: template.format_map(context))
    return place, Text.of(cause.wordings._replace(cli=first["msg"].removeprefix("Value error, ")))
