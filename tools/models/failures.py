"""Why a language model gave no reply, in both languages."""

from tools.errors import LegajoError
from tools.result import Language
from tools.text.language import say


class ModelError(LegajoError):
    def __init__(self, en: str, es: str | None = None) -> None:
        super().__init__(en)
        self._spanish = es or en

    def told(self, language: Language) -> str:
        """The cause and its remedy, as a notice for whoever asked."""
        return say(language, es=self._spanish, en=str(self))


class ModelDown(ModelError):
    """Another call in this turn would fail in the same way."""


class TooLong(ModelError):
    """The prompt does not fit. `Model.context_tokens` now says what should."""

    def __init__(self) -> None:
        super().__init__(
            "The request does not fit the model's context. Check `legajo config model.context_tokens`.",
            "La petición no cabe en el contexto del modelo. Revisa `legajo config model.context_tokens`.",
        )
