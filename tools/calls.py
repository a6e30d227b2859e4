"""What a specialist is asked to do, by a model or by the offline planner, and what it then observes."""

from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict

from tools.messages import Text
from tools.result import Evidence, Language

if TYPE_CHECKING:
    from tools.task import Task

Schema = dict[str, Any]


class Call(BaseModel):
    """A tool. Its docstring and its fields are what a model reads, less those marked `SkipJsonSchema`."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)
    tool: ClassVar[str]
    title: ClassVar[Text] = Text("Asking")
    """What the trace says while it runs."""
    alone: ClassVar[bool] = False
    """It changes what its specialist holds, so two such calls cannot run side by side."""

    @classmethod
    def declaration(cls) -> Schema:
        described = " ".join((cls.__doc__ or "").split())
        return {
            "type": "function",
            "function": {"name": cls.tool, "description": described, "parameters": _parameters(cls)},
        }

    @classmethod
    def from_model(cls, arguments: dict[str, Any]) -> Self:
        """A model cannot set a field that it was not offered."""
        return cls.model_validate(_offered(arguments, _parameters(cls)))

    def offer(self, language: Language) -> str | None:
        """For a call that only the user may want: the question that asks them, with exactly what it does."""
        return None

    def objection(self, task: "Task") -> str | None:
        """Why a model may not make it at all."""
        return None


@dataclass(frozen=True)
class Picture:
    source: str
    media_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Observation:
    """What a model is told of a call."""

    text: str = ""
    """`[n]` in it cites `passages[n - 1]`."""
    passages: list[Evidence] = field(default_factory=list)
    """Citable, the most needed first."""
    reading: Literal["best", "all", "none"] = "best"
    """Which of the passages the model reads, beside `text`."""
    reliable: bool = False
    """Code wrote `text` or has checked it, so an answer may repeat its figures."""
    exhibit: bool = False
    """The specialist's own part is shown under the model's answer, as a long list is."""
    pictures: list[Picture] = field(default_factory=list)
    failed: bool = False
    """The call could not be carried out, and `text` says why."""


@cache
def _parameters(kind: type[Call]) -> Schema:
    """Without references, titles or defaults, which some providers refuse and all of them bill."""
    whole = kind.model_json_schema()

    def plain(schema: Schema) -> Schema:
        if "$ref" in schema:
            named = whole["$defs"][schema["$ref"].rpartition("/")[2]]
            schema = {**named, "description": None, **schema}
        kept = {key: schema[key] for key in ("type", "description", "enum", "required") if schema.get(key)}
        if "items" in schema:
            kept["items"] = plain(schema["items"])
        if schema.get("type") == "object":
            kept["properties"] = {name: plain(one) for name, one in schema.get("properties", {}).items()}
        return kept

    return plain(whole | {"description": None})


def _offered(value: Any, schema: Schema) -> Any:
    """Models write null or "" for what they mean to leave out, and one item for a list of it."""
    if "items" in schema:
        return [_offered(item, schema["items"]) for item in (value if isinstance(value, list) else [value])]
    if not isinstance(value, dict):
        return value
    known = schema.get("properties", {})
    return {
        name: _offered(one, known[name])
        for name, one in value.items()
        if name in known and one not in (None, "")
    }
