"""Setup's test of a model's connection, context, tool calling and pictures. It sends no one's material."""

import base64
import io
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from tools.messages import Text, figure
from tools.models import catalogue
from tools.models.chat import LARGEST_ASSUMED_CONTEXT, SMALLEST_CONTEXT, Model
from tools.models.choice import ModelChoice, Tested
from tools.models.failures import ModelError, NoAnswer, NoTools, TooLong
from tools.models.rejections import RequestRejected

Subject = Literal["connection", "context", "tools", "pictures"]
SUBJECTS: tuple[Subject, ...] = ("connection", "context", "tools", "pictures")

# Room for a typical matter and some reasoning, in 2 or 3 GB of memory beside a small model.
OLLAMA_CONTEXT = 16_384
CRAMPED_CONTEXT = 8192
PICTURED_NUMBER = "4729"
TOOL = {
    "type": "function",
    "function": {
        "name": "find_hearing",
        "description": "Look up the date of a matter's next hearing.",
        "parameters": {
            "type": "object",
            "properties": {"client": {"type": "string", "description": "The client's surname."}},
            "required": ["client"],
        },
    },
}
_WITHOUT_TOOLS = Text("Legajo will choose what to look up, and the model will write the answer.")
_LIKE_A_CALL = re.compile(r'find_hearing|tool_call|"arguments"')


@dataclass(frozen=True)
class Finding:
    subject: Subject
    verdict: Literal["good", "limited", "failed"]
    """A limited model can still be used."""
    detail: Text


@dataclass
class Probe:
    choice: ModelChoice
    """The model under test. Its `tested` field is filled in with each finding."""
    stop: threading.Event = field(default_factory=threading.Event)
    findings: list[Finding] = field(default_factory=list)
    _declared: catalogue.DeclaredAbilities = field(default_factory=catalogue.DeclaredAbilities, init=False)

    @property
    def passed(self) -> bool:
        return len(self.findings) == len(SUBJECTS)

    def run(self, on_finding: Callable[[Finding], None] = lambda finding: None) -> None:
        self.choice = replace(self.choice, tested=Tested(url=self.choice.url, name=self.choice.name))
        self._declared = (
            catalogue.declared(self.choice) if self.choice.name else catalogue.DeclaredAbilities()
        )
        for step in (self._connection, self._context, self._tools, self._pictures):
            self.findings.append(finding := step())
            on_finding(finding)
            if finding.verdict == "failed":
                return

    def _connection(self) -> Finding:
        from tools.models.endpoint import profile

        choice, declared = self.choice, self._declared
        if not choice.name:
            return Finding("connection", "failed", Text("No model is named."))
        self._learn(context_tokens=declared.context_tokens, reasons=declared.reasons)
        if choice.provider.id == "ollama":
            wanted = declared.preset_context_tokens or OLLAMA_CONTEXT
            self._learn(context_tokens=min(wanted, declared.context_tokens or wanted))
        model = self._model()
        try:
            reply = model.write("Reply with one word.", "Say: ready").message
            if choice.planning_name != choice.name:
                self._model(name=choice.planning_name).write("Reply with one word.", "Say: ready")
        except ModelError as error:
            return Finding("connection", "failed", error.text)
        if choice.provider.id == "azure" and reply:
            # A deployment has a name of its own, but its replies name the model behind it.
            behind = re.sub(r"-\d{4}-\d\d-\d\d$", "", reply.response_metadata.get("model_name", ""))
            known = profile("azure", behind or choice.name)
            self._learn(
                context_tokens=known.get("max_input_tokens"), reasons=bool(known.get("reasoning_output"))
            )
        return Finding(
            "connection",
            "good",
            Text(
                "{name} replied in {seconds} s.",
                name=choice.name,
                seconds=to_one_decimal(model.usage.seconds),
            ),
        )

    def _context(self) -> Finding:
        from tools.models.endpoint import profile

        choice, most = self.choice, self._declared.context_tokens
        known = choice.tested.context_tokens or profile(choice.provider.id, choice.name).get(
            "max_input_tokens"
        )
        if not known and choice.provider.id == "other":
            known = most = self._measured_context()
            self._learn(context_tokens=known)
        used = self._model().whole_context
        size = figure(used)
        if most and used > most:
            return Finding(
                "context",
                "limited",
                Text(
                    "The settings say {size} tokens, but it takes only {most}. Lower that.",
                    size=size,
                    most=figure(most),
                ),
            )
        if not known and not choice.settings.context_tokens:
            return Finding(
                "context",
                "limited",
                Text(
                    "Unknown, so {size} tokens are assumed. If you know the size, put it in the settings.",
                    size=size,
                ),
            )
        if used < CRAMPED_CONTEXT:
            return Finding(
                "context",
                "limited",
                Text("{size} tokens: it will see passages, and not whole matters.", size=size),
            )
        if most and used < min(most, LARGEST_ASSUMED_CONTEXT):
            return Finding(
                "context",
                "good",
                Text("{size} tokens, of a possible {most}.", size=size, most=figure(most)),
            )
        return Finding("context", "good", Text("{size} tokens.", size=size))

    def _measured_context(self) -> int | None:
        """Measure the context with a full prompt: a smaller server refuses it, or reports reading a part."""
        model = self._model()
        while True:
            context, words = model.whole_context, model.context_tokens - 20
            try:
                model.write("Reply with one word.", "word " * words + "\nSay: ready")
            except TooLong:
                if model.whole_context >= context:
                    return None
            except ModelError:
                return None
            else:
                read = model.usage.input_tokens
                return read if SMALLEST_CONTEXT <= read < words * 0.9 else context

    def _tools(self) -> Finding:
        try:
            prose = "" if self._declared.tools is False else self._prose_instead_of_a_call()
        except (NoTools, RequestRejected):
            prose = ""
        except ModelError as error:
            return self._untested("tools", error)
        self._learn(tools=prose is None)
        if prose is None and self.choice.settings.tools is False:
            return Finding(
                "tools",
                "limited",
                Text("It calls them, but the settings forbid it."),
            )
        if prose is None:
            return Finding(
                "tools",
                "good",
                Text("It calls them, so it can search, read and query by itself."),
            )
        if _LIKE_A_CALL.search(prose):
            return Finding(
                "tools",
                "limited",
                Text("It writes text that looks like a call, but makes none.", remedy=_WITHOUT_TOOLS),
            )
        return Finding("tools", "limited", Text("It does not call them.", remedy=_WITHOUT_TOOLS))

    def _prose_instead_of_a_call(self) -> str | None:
        """What the model wrote instead of calling a tool, or None if it made a call and took its result.

        It has two chances, since a miss is remembered.
        """
        from langchain_core.messages import HumanMessage, SystemMessage, ToolMessage

        model, system = (
            self._model(),
            SystemMessage("You work at a law firm. Use your tools to look things up."),
        )
        for question in ("When is the hearing for Ortega?", "Look up the next hearing for our client Reed."):
            asked = [system, HumanMessage(question)]
            written = model.converse(asked, [TOOL])
            if written.message and any(
                call.name == "find_hearing" and call.arguments for call in written.calls
            ):
                results = [
                    ToolMessage("The hearing is on 14 May.", tool_call_id=call.id) for call in written.calls
                ]
                model.converse([*asked, written.message, *results], [TOOL])
                return None
        return written.text

    def _pictures(self) -> Finding:
        from langchain_core.messages import HumanMessage

        from tools.models.endpoint import profile

        seen = profile(self.choice.provider.id, self.choice.name).get("image_inputs", self._declared.pictures)
        if seen is None:
            question = {"type": "text", "text": "What number is in this picture? Reply with its digits."}
            picture = {"type": "image", "base64": _picture(), "mime_type": "image/png"}
            try:
                seen = PICTURED_NUMBER in self._model().converse([HumanMessage([question, picture])]).text
            except ModelError as error:
                # Servers refuse a picture with any status, llama.cpp with 500.
                if isinstance(error, NoAnswer):
                    return self._untested("pictures", error)
                seen = False
        self._learn(pictures=seen)
        if self._model().takes_pictures:
            return Finding("pictures", "good", Text("It sees them."))
        return Finding(
            "pictures",
            "limited",
            Text("It will not be sent them, only the text that is read from them."),
        )

    def _model(self, **changes: Any) -> Model:
        """A new model for each step, so that no failure carries over. Someone is waiting, so no retries."""
        settings = self.choice.settings.model_copy(update={"retries": 0, "calls": 20})
        return Model(replace(self.choice, settings=settings, **changes), None, self.stop)

    def _learn(self, **found: Any) -> None:
        self.choice = replace(self.choice, tested=self.choice.tested.model_copy(update=found))

    def _untested(self, subject: Subject, error: ModelError) -> Finding:
        return Finding(
            subject,
            "limited",
            Text("It could not be tested. {cause}", cause=error.text),
        )


def to_one_decimal(number: float) -> Text:
    whole, tenths = f"{number:.1f}".split(".")
    return Text("{whole}.{tenths}", whole=whole, tenths=tenths)


def _picture() -> str:
    from PIL import Image, ImageDraw

    picture, png = Image.new("RGB", (320, 160), "white"), io.BytesIO()
    ImageDraw.Draw(picture).text((160, 80), PICTURED_NUMBER, fill="black", anchor="mm", font_size=96)
    picture.save(png, "PNG")
    return base64.b64encode(png.getvalue()).decode()
