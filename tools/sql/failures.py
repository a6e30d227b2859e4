"""Why a query gave no rows, in both languages."""

from tools.errors import LegajoError
from tools.result import Language
from tools.text.language import say


class QueryError(LegajoError):
    """Another query might work, so a model may be asked for one."""

    def __init__(self, *, en: str, es: str) -> None:
        super().__init__(en)
        self.spanish = es

    def told(self, language: Language) -> str:
        return say(language, es=self.spanish, en=str(self))


class Misspoken(QueryError):
    """The database cannot make sense of it: perhaps it is in another dialect."""


class TooSlow(QueryError):
    def __init__(self, seconds: float) -> None:
        super().__init__(
            en=f"The query passed the time limit of {seconds:g} s and was cancelled. Ask for less at a time.",
            es=f"La consulta superó el límite de {seconds:g} s y se canceló. Pide menos cosas a la vez.",
        )


class NotARead(QueryError):
    def __init__(self) -> None:
        super().__init__(
            en="Refused: Legajo only reads databases, with one SELECT at a time. Nothing was changed.",
            es="Rechazada: Legajo solo lee las bases de datos, con un SELECT cada vez. No se cambió nada.",
        )


class Unreachable(QueryError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(
            en=f"The database {name} cannot be opened: {cause}. Check its URL, and that it is running.",
            es=f"No se puede abrir la base de datos {name}: {cause}. Revisa su URL y que esté en marcha.",
        )
