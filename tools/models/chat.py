"""The language model of one turn: it writes or decides, within a budget of calls and of context."""

import json
import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from tools.models.choice import Choice, chosen_model
from tools.models.failures import ModelDown, ModelError, TooLong
from tools.models.replies import parse_reply, safe_to_show, without_reasoning
from tools.result import Usage

if TYPE_CHECKING:
    from tools.services import Services

__all__ = ["Model", "ModelError", "TooLong", "Written", "count_tokens", "open_model"]

T = TypeVar("T", bound=BaseModel)

_TOKEN = re.compile(r"[A-Za-z]{1,5}|\S")
_SMALLEST_CONTEXT = 1024
_IN_JSON = "\n\nReply with one JSON object and nothing else. Its JSON Schema is:\n"


def count_tokens(text: str) -> int:
    """An estimate that errs high: every server has its own tokenizer, and some give each digit a token."""
    return len(_TOKEN.findall(text))


@dataclass(frozen=True)
class Written:
    text: str
    cut_short: bool


@dataclass
class Habits:
    """What this process has learnt about a model, so that no refusal is paid for twice."""

    refused: set[str] = field(default_factory=set)
    context_tokens: int | None = None


def _habits(_: "Services") -> defaultdict[tuple[Choice, str], Habits]:
    return defaultdict(Habits)


def open_model(services: "Services") -> "Model | None":
    choice = chosen_model(services)
    return Model(choice, services) if choice else None


class Model:
    def __init__(self, choice: Choice, services: "Services") -> None:
        self.choice = choice
        self._habits = services.shared(_habits)
        self._budget = choice.settings.calls
        self._spent = Usage()
        self._down: ModelDown | None = None
        self._counting = threading.Lock()

    @property
    def usage(self) -> Usage:
        with self._counting:
            return self._spent.model_copy()

    @property
    def calls_left(self) -> int:
        return self._budget - self._spent.model_calls

    @property
    def context_tokens(self) -> int:
        """What the system and user texts may hold together. The reply's room is already set aside."""
        return self._room(self.choice.name)[0]

    def allow(self, calls: int) -> None:
        """Add `calls` to this turn's budget, for work whose size is known, such as a report."""
        with self._counting:
            self._budget += calls

    def write(self, system: str, user: str, *, on_token: Callable[[str], None] | None = None) -> Written:
        shown = ""

        def show(so_far: str) -> None:
            nonlocal shown
            text = safe_to_show(so_far)
            if on_token and len(text) > len(shown) and text.startswith(shown):
                on_token(text[len(shown) :])
                shown = text

        written = self._call(self.choice.name, system, user, None, show if on_token else None)
        if not written.text:
            raise ModelError(
                "The model's reply was empty. If it reasons first, raise `legajo config model.reply_tokens`.",
                "El modelo respondió en blanco. Si razona antes, aumenta `legajo config model.reply_tokens`.",
            )
        return written

    def decide(self, system: str, user: str, schema: type[T], *, planning: bool = False) -> T:
        """A reply that does not fit `schema` is asked for once more, with what was wrong."""
        name = self.choice.planning_name if planning else self.choice.name
        described = schema.model_json_schema()
        # Servers that enforce a schema do not show it to the model, and others ignore it.
        system += _IN_JSON + json.dumps(described, ensure_ascii=False, separators=(",", ":"))
        complaint = ""
        for _ in range(2):
            reply = self._call(name, system, user + complaint, described, None)
            try:
                return parse_reply(reply.text, schema)
            except ValueError as error:
                complaint = f"\n\nYour last reply could not be used ({error}). Reply with the JSON alone."
        raise ModelError(
            "The model twice failed to reply in the form asked for. Try again, or name a stronger model.",
            "El modelo no respondió en el formato pedido, dos veces. Reinténtalo o usa uno más capaz.",
        )

    def _room(self, name: str) -> tuple[int, int]:
        """The context, shared between the prompt and the reply."""
        context = self._habits[self.choice, name].context_tokens or self.choice.context_tokens
        reply = min(self.choice.settings.reply_tokens or min(context // 4, 8000), context // 2)
        return context - reply, reply

    def _call(
        self,
        name: str,
        system: str,
        user: str,
        schema: dict[str, Any] | None,
        on_text: Callable[[str], None] | None,
    ) -> Written:
        from tools.models.endpoint import complete

        habits, (room, reply_tokens) = self._habits[self.choice, name], self._room(name)
        size = count_tokens(system) + count_tokens(user)
        if size > room:
            raise TooLong
        self._spend_a_call()
        began, tokens = time.perf_counter(), 0
        try:
            completion = complete(
                self.choice,
                name,
                [("system", system), ("user", user)],
                reply_tokens=reply_tokens,
                schema=schema,
                refused=habits.refused,
                on_text=on_text,
            )
            tokens = completion.tokens or size + count_tokens(completion.text)
            return Written(without_reasoning(completion.text), completion.cut_short)
        except TooLong:
            habits.context_tokens = max((room + reply_tokens) // 2, _SMALLEST_CONTEXT)
            raise
        except ModelDown as error:
            self._down = error
            raise
        finally:
            with self._counting:
                self._spent.tokens += tokens
                self._spent.seconds += time.perf_counter() - began

    def _spend_a_call(self) -> None:
        with self._counting:
            if self._down:
                raise self._down
            if self.calls_left <= 0:
                raise ModelError(
                    f"This answer used up its {self._budget} model calls. Ask for less at a time.",
                    f"Esta respuesta agotó sus {self._budget} llamadas al modelo. Pide menos cosas a la vez.",
                )
            self._spent.model_calls += 1
