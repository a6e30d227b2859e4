"""The language model of one turn: it converses, writes or decides, within a budget of calls and context."""

import json
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from tools.messages import Text
from tools.models.choice import ModelChoice
from tools.models.failures import ModelDown, ModelError, NoTools, TooLong
from tools.models.replies import ModelReply, ToolCall, parse_reply, safe_to_show
from tools.models.request import ModelRequest, count_tokens, prompt_tokens
from tools.remedies import for_admins, model_settings
from tools.result import Usage
from tools.stopping import Stopped, unless_stopped

if TYPE_CHECKING:
    from langchain_core.language_models import ModelProfile
    from langchain_core.messages import BaseMessage


__all__ = [
    "Model",
    "ModelError",
    "ModelReply",
    "NoTools",
    "TooLong",
    "ToolCall",
    "count_tokens",
    "prompt_tokens",
]

T = TypeVar("T", bound=BaseModel)

LOOK_TOKENS = 12_000
SMALLEST_CONTEXT, SMALLEST_TO_LEAD = 1024, 8000
# Providers charge more for each token of a longer prompt. `model.context_tokens` can go past it.
LARGEST_ASSUMED_CONTEXT = 200_000
LARGEST_REPLY_ROOM = 32_000
_IN_JSON = "\n\nReply with one JSON object and nothing else. Its JSON Schema is:\n"


@dataclass
class LearntLimits:
    """What a server has shown this process that it will not take, so that no refusal is paid for twice."""

    parameters: set[str] = field(default_factory=set)
    context_tokens: int | None = None
    no_tools: bool = False


KnownLimits = defaultdict[tuple[ModelChoice, str], LearntLimits]


class Model:
    def __init__(
        self, choice: ModelChoice, limits: KnownLimits | None = None, stop: threading.Event | None = None
    ) -> None:
        """With no `limits`, it starts with nothing learnt and shares nothing, as a test should."""
        self.choice = choice
        self._limits = defaultdict(LearntLimits) if limits is None else limits
        self._stop = stop or threading.Event()
        self._profiles: dict[str, ModelProfile] = {}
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
    def whole_context(self) -> int:
        return self._context(self.choice.name)

    @property
    def context_tokens(self) -> int:
        """What the messages and tools may hold together. The reply's room is already set aside."""
        return self._room(self.choice.name)

    @property
    def look_tokens(self) -> int:
        """How much material to gather before the first call."""
        wanted = self.choice.settings.look_tokens or min(LOOK_TOKENS, self.whole_context // 3)
        return min(wanted, self.context_tokens)

    @property
    def calls_tools(self) -> bool:
        choice = self.choice
        if choice.settings.tools is not None:
            return choice.settings.tools
        if choice.tested.tools is False or self._limits[choice, choice.name].no_tools:
            return False
        return self._profile(choice.name).get("tool_calling") is not False

    @property
    def can_lead(self) -> bool:
        """Whether the model can choose tools itself, with room left to read beside their instructions."""
        return self.whole_context >= SMALLEST_TO_LEAD and self.calls_tools

    @property
    def takes_pictures(self) -> bool:
        choice = self.choice
        if choice.settings.pictures is not None:
            return choice.settings.pictures
        return self._profile(choice.name).get("image_inputs", bool(choice.tested.pictures))

    def warm_up(self) -> None:
        """Load the provider's client and the tokenizer. Nothing is sent."""
        from tools.models import call  # noqa: F401

        self._profile(self.choice.name)
        count_tokens("warm")

    def allow(self, calls: int) -> None:
        """Add `calls` to this turn's budget, for work whose size is known, such as a report."""
        with self._counting:
            self._budget += calls

    def converse(
        self,
        messages: Sequence["BaseMessage"],
        tools: Sequence[dict[str, Any]] = (),
        *,
        must_answer: bool = False,
        on_token: Callable[[str], None] | None = None,
    ) -> ModelReply:
        """Make one call. `tools` are in OpenAI's format, and `must_answer` forbids calling them.

        A message with `additional_kwargs={"stable": True}` ends a prefix that is worth caching.
        """
        shown = ""

        def show(so_far: str) -> None:
            nonlocal shown
            text = safe_to_show(so_far)
            if on_token and len(text) > len(shown) and text.startswith(shown):
                on_token(text[len(shown) :])
                shown = text

        written = self._call(
            ModelRequest(self.choice.name, messages, tools, must_answer), show if on_token else None
        )
        if not (written.text or written.calls):
            raise self._empty(written)
        return written

    def write(self, system: str, user: str, *, on_token: Callable[[str], None] | None = None) -> ModelReply:
        return self.converse(_messages(system, user), on_token=on_token)

    def decide(self, system: str, user: str, schema: type[T], *, planning: bool = False) -> T:
        """Ask for JSON that fits `schema`. A reply that does not is asked for once more, with its fault."""
        name = self.choice.planning_name if planning else self.choice.name
        described = schema.model_json_schema()
        # Servers that enforce a schema do not show it to the model, and others ignore it.
        system += _IN_JSON + json.dumps(described, ensure_ascii=False, separators=(",", ":"))
        complaint = ""
        for _ in range(2):
            reply = self._call(
                ModelRequest(name, _messages(system, user + complaint), schema=described), None
            )
            if reply.cut_short and not reply.text:
                raise self._empty(reply)
            try:
                return parse_reply(reply.text, schema)
            except ValueError as error:
                complaint = f"\n\nYour last reply could not be used ({error}). Reply with the JSON alone."
        raise ModelError(
            "The model twice failed to reply in the form asked for. Try again.",
            cli="The model twice failed to reply in the form asked for. Try again, or name a stronger model.",
        )

    def _profile(self, name: str) -> "ModelProfile":
        def load() -> "ModelProfile":
            from tools.models.endpoint import profile

            return profile(self.choice.provider.id, name)

        if name not in self._profiles:
            self._profiles[name] = unless_stopped(load, self._stop)
        return self._profiles[name]

    def _context(self, name: str) -> int:
        choice = self.choice
        if known := self._limits[choice, name].context_tokens or choice.settings.context_tokens:
            return known
        tested = (
            choice.tested.context_tokens if name == choice.name or choice.provider.id == "ollama" else None
        )
        declared = tested or self._profile(name).get("max_input_tokens")
        return min(declared or choice.provider.context_tokens, LARGEST_ASSUMED_CONTEXT)

    def _room(self, name: str) -> int:
        context = self._context(name)
        return context - min(
            self.choice.settings.reply_tokens or min(context // 4, LARGEST_REPLY_ROOM), context // 2
        )

    def _call(self, request: ModelRequest, on_text: Callable[[str], None] | None) -> ModelReply:
        limits, context = self._limits[self.choice, request.name], self._context(request.name)
        size = prompt_tokens(request.messages, request.tools)
        if size > self._room(request.name):
            raise TooLong
        place = self._spend_a_call()
        began, read, wrote = time.perf_counter(), 0, 0
        try:
            from tools.models.call import Call

            written = Call(self.choice, request, limits.parameters, self._stop, on_text).run()
            usage = written.message.usage_metadata if written.message else None
            read = usage["input_tokens"] if usage else size
            wrote = usage["output_tokens"] if usage else count_tokens(written.text)
            return written
        except TooLong as error:
            # If the stated size is no smaller than assumed, the server counts more tokens than the estimate.
            stated = error.context_tokens or context
            limits.context_tokens = max(
                stated if stated < context else min(context // 2, size), SMALLEST_CONTEXT
            )
            raise
        except NoTools:
            limits.no_tools = True
            raise
        except ModelDown as error:
            self._down = error
            raise
        finally:
            with self._counting:
                self._spent.input_tokens += read
                self._spent.tokens += read + wrote
                self._spent.seconds += time.perf_counter() - began
                self._spent.calls_in_sequence = max(self._spent.calls_in_sequence, place)

    def _spend_a_call(self) -> int:
        """Take a call from the budget. Returns its place in the longest chain of calls that have ended."""
        with self._counting:
            if self._stop.is_set():
                raise Stopped
            if self._down:
                raise self._down
            if self.calls_left <= 0:
                raise ModelError(
                    "This answer used up its {budget} model calls. Ask for less at a time.",
                    budget=self._budget,
                )
            self._spent.model_calls += 1
            return self._spent.calls_in_sequence + 1

    def _empty(self, written: ModelReply) -> ModelError:
        if not written.cut_short:
            return ModelError("The model's reply was empty. Try again.")
        limit, setting = (
            (Text("the longest reply"), "reply_tokens")
            if self.choice.settings.reply_tokens
            else (Text("the context"), "context_tokens")
        )
        return ModelError(
            "The model ran out of room while it reasoned.",
            remedy=for_admins("Raise {limit} in {place}.", limit=limit, place=model_settings(setting)),
        )


def _messages(system: str, user: str) -> list["BaseMessage"]:
    from langchain_core.messages import HumanMessage, SystemMessage

    return [SystemMessage(system), HumanMessage(user)]
