"""Why a language model gave no reply."""

from tools.errors import LegajoError
from tools.remedies import for_admins, model_settings


class ModelError(LegajoError):
    """The turn can go on without the model."""


class ModelDown(ModelError):
    """Another call in this turn would fail in the same way."""


class ModelBusy(ModelError):
    """Trying again may work."""


class NoAnswer(ModelDown, ModelBusy):
    """The server is unreachable or silent. Once the retries are spent, the turn gives up on it."""


class Declined(ModelError):
    """The model refused, or its provider's filter blocked the request or the reply."""


class NoTools(ModelError):
    """The server refuses tools for this model. The same request without them may work."""

    def __init__(self, name: str) -> None:
        super().__init__(
            "The model {name} cannot call tools on this server.",
            remedy=for_admins("Choose one that can for better answers."),
            name=name,
        )


class TooLong(ModelError):
    """The prompt does not fit. `Model.context_tokens` now says what should."""

    def __init__(self, context_tokens: int | None = None) -> None:
        super().__init__(
            "The request does not fit the model's context. Ask for less.",
            cli="The request does not fit the model's context. Ask for less,",
            remedy=for_admins(
                "Or check the context's size in {place}.",
                cli="or check the context's size in {place}.",
                place=model_settings("context_tokens"),
            ),
        )
        self.context_tokens = context_tokens
        """The real size, if the server gave it."""
