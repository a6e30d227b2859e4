"""What Legajo tells a user, worded for whoever reads it.

A message is written in English where it is used. Its Spanish is in `tools/language/spanish.json`, the one
catalogue, under that English.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

if TYPE_CHECKING:
    from pydantic_core import CoreSchema

    from tools.result import Language


CATALOGUE = Path(__file__).parent / "language" / "spanish.json"
_SPANISH: dict[str, str] = json.loads(CATALOGUE.read_bytes())


def in_spanish(english: str, context: str = "") -> str:
    """`context` tells apart two messages that are the same in English alone. One not listed stays English."""
    return _SPANISH.get(f"{english}|{context}" if context else english, english)


def say(language: "Language", english: str, /, context: str = "", **parts: object) -> str:
    """A message in one language. With `parts`, it is a template as for `str.format`."""
    template = in_spanish(english, context) if language == "es" else english
    return template.format_map(parts) if parts else template


class Wordings(NamedTuple):
    cli: str
    es: str
    en: str
    es_member: str
    """For someone who is no administrator."""
    en_member: str


class Text(str):
    """A message for any reader. As a string it is the English of the command line and the API.

    `shown` gives the app's words, and `cli` replaces the English where it would not do on the command line.
    With `parts`, the sentences are templates, and a part that is itself a `Text` follows the reader too.
    Words that are not in the catalogue, such as those of a user's own agent, are given as `en` and `es`.
    """

    wordings: Wordings
    commands: tuple[str, ...]
    """Those that do what its remedies say."""

    def __new__(
        cls,
        en: str,
        *,
        es: str | None = None,
        context: str = "",
        cli: str | None = None,
        remedy: "Text | None" = None,
        **parts: object,
    ) -> Self:
        es = in_spanish(en, context) if es is None else es
        wordings = [cli or en, es, en, es, en]
        if parts:
            wordings = [
                template.format_map({name: _wording(part, at) for name, part in parts.items()})
                for at, template in enumerate(wordings)
            ]
        if remedy:
            wordings = [" ".join(both) for both in zip(wordings, remedy.wordings, strict=True)]
        return cls.of(wordings, _commands([*parts.values(), remedy]))

    @classmethod
    def of(cls, wordings: Iterable[str], commands: Iterable[str] = ()) -> Self:
        every = Wordings(*wordings)
        text = str.__new__(cls, every.cli)
        text.wordings, text.commands = every, tuple(commands)
        return text

    def shown(self, language: "Language", admin: bool = False) -> str:
        """With places in the app instead of commands."""
        own = self.wordings
        if language == "es":
            return own.es if admin else own.es_member
        return own.en if admin else own.en_member

    def changed(self, change: Callable[[str], str]) -> "Text":
        return Text.of(map(change, self.wordings), self.commands)

    def stored(self) -> str:
        return json.dumps(self.wordings, ensure_ascii=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (tuple(self.wordings), self.commands)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> "CoreSchema":
        """In a model it is read from what `stored` gave, and written as its string."""
        from pydantic_core import core_schema

        return core_schema.no_info_wrap_validator_function(
            lambda given, as_string: given if isinstance(given, Text) else restored(as_string(given)),
            core_schema.str_schema(),
            serialization=core_schema.plain_serializer_function_ser_schema(
                str, return_schema=core_schema.str_schema()
            ),
        )


class EnglishText(Text):
    """What only the command line, the server's protocol or the evaluations can show."""

    def __new__(cls, en: str) -> Self:
        return cls.of([en] * len(Wordings._fields))


def joined(separator: str, parts: Iterable[str]) -> Text:
    """A plain string among them is a name, which is the same for every reader."""
    kept = [part for part in parts if part]
    wordings = (
        _wording(separator, at).join(_wording(part, at) for part in kept)
        for at in range(len(Wordings._fields))
    )
    return Text.of(wordings, _commands(kept))


def figure(number: int) -> Text:
    grouped = f"{number:,}"
    return Text(grouped, es=grouped.replace(",", "."))


def restored(stored: str) -> Text:
    """Format 0001 kept a plain English sentence."""
    with suppress(ValueError, TypeError):
        if isinstance(wordings := json.loads(stored), list):
            return Text.of(wordings)
    return EnglishText(stored)


def _wording(part: Any, at: int) -> Any:
    return part.wordings[at] if isinstance(part, Text) else part


def _commands(parts: Iterable[object]) -> Iterable[str]:
    return dict.fromkeys(command for part in parts if isinstance(part, Text) for command in part.commands)


def _unpickled(wordings: Iterable[str], commands: Iterable[str]) -> Text:
    return Text.of(wordings, commands)
