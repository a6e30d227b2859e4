"""What `legajo doctor` says of the models."""

from pydantic import BaseModel

from tools.checks import Check
from tools.messages import Text, figure, joined
from tools.models.chat import KnownLimits, Model, ModelError
from tools.models.choice import ModelChoices
from tools.models.probe import to_one_decimal
from tools.models.setup import what_leaves
from tools.remedies import CHOOSE_MODEL

NAME = Text("Language model")
TRACING = Text("LangSmith")


class Ready(BaseModel):
    ready: bool


def check_model(models: ModelChoices, limits: KnownLimits) -> Check:
    """Make one small call for text and one for JSON, with nothing from the workspace in them."""
    if (choice := models.chosen()) is None:
        unnamed = Text("None is named, so answers are cited passages.", remedy=CHOOSE_MODEL)
        return Check(NAME, True, models.unused_key_hint() or unnamed)
    model = Model(choice, limits)
    try:
        model.write("Reply with one word.", "Say: ready")
        model.decide("You are being tested.", "Are you ready?", Ready, planning=True)
    except ModelError as error:
        return Check(NAME, False, error.text, what_leaves(choice))
    judge = Text("({planning_name} judges)", planning_name=choice.planning_name)
    on, off = Text("on"), Text("off")
    detail = Text(
        "{name} at {address} wrote and gave JSON in {seconds} s. Its context is taken as {tokens} tokens,"
        " with tools {tools} and pictures {pictures}.",
        name=joined(" ", [choice.name, judge]) if choice.planning_name != choice.name else choice.name,
        address=choice.address,
        seconds=to_one_decimal(model.usage.seconds),
        tokens=figure(model.whole_context),
        tools=on if model.calls_tools else off,
        pictures=on if model.takes_pictures else off,
    )
    return Check(NAME, True, detail, what_leaves(choice))


def check_tracing() -> Check:
    from langsmith.utils import tracing_is_enabled

    if tracing_is_enabled():
        sends = Text("Every turn, with its passages, to LangSmith.")
        return Check(TRACING, True, Text("Tracing is on."), sends)
    off = Text("Tracing is off. LANGSMITH_TRACING=true turns it on.")
    return Check(TRACING, True, off)
