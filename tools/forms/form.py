"""The data model of a form: its fields, choices, rules, queries and target."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, field_validator, model_validator
from pydantic import Field as Constrained

from tools.errors import Invalid
from tools.messages import Text
from tools.result import Language

Values = dict[str, Any]
"""A form's values by field name. A field inside an object is named `address.city`."""
Kind = Literal[
    "text", "prose", "choice", "boolean", "integer", "number", "date", "time", "date-time", "email", "uri",
    "phone",
]  # fmt: skip
CREDENTIAL = re.compile(r"\$\{(\w+)\}")
_SECRET_NAME = re.compile(r"auth|token|secret|passw|cookie|api.?key|signature|^key$", re.IGNORECASE)


class Strict(BaseModel):
    """A part of a definition, in which a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Bilingual(Strict):
    es: str = ""
    en: str = ""

    @staticmethod
    def of(text: Text) -> "Bilingual":
        """One of Legajo's own messages, to be kept and shown beside those of a form's author."""
        return Bilingual(es=text.shown("es"), en=text.shown("en"))

    def __call__(self, language: Language) -> str:
        return (self.es if language == "es" else self.en) or self.en or self.es

    @property
    def both(self) -> list[str]:
        return [text for text in dict.fromkeys((self.es, self.en)) if text]


Written = Annotated[Bilingual, BeforeValidator(lambda text: {"en": text} if isinstance(text, str) else text)]


class Query(Strict):
    """A saved query by its question, or SQL on a connected database. Fields are its `:parameters`."""

    saved: str | None = None
    database: str | None = None
    sql: str | None = None

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if bool(self.saved) == bool(self.sql) or bool(self.sql) != bool(self.database):
            raise Invalid("give either saved, or database and sql")
        return self


class Rule(Strict):
    check: str
    field: str
    """The field to ask for again when the check fails."""
    message: Written


class Target(Strict):
    url: str
    method: Literal["POST", "PUT", "PATCH"] = "POST"
    headers: dict[str, str] = {}
    idempotent: bool = False
    """The target honours `Idempotency-Key`, so that sending again is safe."""
    mode: Literal["sync", "async"] = "sync"
    receipt: str | None = None
    """Where the receipt is in the reply's JSON, such as `data.id`."""
    timeout: float = Constrained(10, gt=0, le=60)
    attempts: int = Constrained(10, ge=1, le=50)

    @field_validator("url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        if not re.fullmatch(r"(https?://[^\s/?#]+|\$\{\w+\})\S*", url):
            raise Invalid("it must be an address that begins with http:// or https://")
        written = re.findall(r"[?&]([^=&]+)=([^&]*)", url)
        _refuse_secrets([*written, *(("password", part) for part in re.findall(r"//([^/]*)@", url))])
        return url

    @field_validator("headers")
    @classmethod
    def _holds_no_secret(cls, headers: dict[str, str]) -> dict[str, str]:
        _refuse_secrets(list(headers.items()))
        return headers


def _refuse_secrets(pairs: list[tuple[str, str]]) -> None:
    for name, value in pairs:
        if _SECRET_NAME.search(name) and not CREDENTIAL.search(value):
            raise Invalid(
                "{name} is a credential: keep it in an environment variable and write ${{NAME}}", name=name
            )


@dataclass(frozen=True)
class FieldChoice:
    value: Any
    label: Bilingual
    words: tuple[str, ...] = ()
    """Other things that people call it."""


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    kind: Kind
    schema: dict[str, Any]
    title: Bilingual
    description: Bilingual
    question: Bilingual
    words: tuple[str, ...]
    many: bool = False
    """Its value is a list."""
    choices: tuple[FieldChoice, ...] = ()
    choices_from: Query | None = None
    login: Literal["user", "full_name", "email"] | None = None
    when: str | None = None
    branches: tuple[dict[str, Any], ...] = ()
    """For a field declared under `then` or `else`: it applies when the values match one of these schemas."""
    tense: Literal["past", "future"] | None = None

    @property
    def read_only(self) -> bool:
        return bool(self.login or self.schema.get("readOnly") or "const" in self.schema)

    @property
    def variable(self) -> str:
        """Its name in rules and queries."""
        return re.sub(r"\W", "_", self.name)


@dataclass(frozen=True, eq=False)
class Form:
    name: str
    schema: dict[str, Any]
    title: Bilingual
    description: Bilingual
    fields: dict[str, Field]
    target: Target | None
    """None keeps submissions as the workspace's own records."""
    rules: tuple[Rule, ...]
    lookups: dict[str, Query]
    examples: tuple[str, ...]
    words: tuple[str, ...]


def nest(values: Values) -> dict[str, Any]:
    """Values as the schema describes them, and as the target receives them."""
    payload: dict[str, Any] = {}
    for name, value in values.items():
        *parents, last = name.split(".")
        holder = payload
        for parent in parents:
            holder = holder.setdefault(parent, {})
        holder[last] = value
    return payload


def unnest(payload: dict[str, Any], prefix: str = "") -> Values:
    values: Values = {}
    for name, value in payload.items():
        values |= unnest(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value}
    return values
