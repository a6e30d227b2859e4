"""The tools that a model is offered, and what code lets it do with them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import ValidationError

from graph.specialists import SPECIALISTS, UTILITIES, Offers
from graph.supervisor import own_tools
from tools.calls import Call, Schema
from tools.models.chat import ToolCall
from tools.task import Task

MOST_AT_ONCE = 8


class CheckedCall(NamedTuple):
    """A model's tool call once it is validated: the `call` to run, or None and the `refusal` to send back."""

    id: str
    agent: str
    call: Call | None
    refusal: str = ""


def wrong_arguments(error: ValidationError) -> str:
    # An optional field also fails as None, which says nothing about what is wrong with it.
    errors = [one for one in error.errors() if one["type"] != "none_required"]
    faults = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in errors[:5])
    return f"Its arguments are wrong. {'; '.join(faults)}."


class Toolbox:
    """The tools that this user can use. They are the same from turn to turn, so that providers cache them."""

    def __init__(self, offers: Offers, forced: str | None) -> None:
        agents = [forced] if forced else [name for name in SPECIALISTS if offers.of(name)]
        self._tools = {tool.tool: (name, tool) for name in agents for tool in SPECIALISTS[name].tools}
        own = (own_tools.Calculate,) if forced else own_tools.TOOLS
        self._tools |= {tool.tool: (UTILITIES, tool) for tool in own}

    @property
    def declarations(self) -> list[Schema]:
        return [tool.declaration() for _, tool in self._tools.values()]

    def read(self, calls: Sequence[ToolCall], task: Task) -> Iterator[CheckedCall]:
        busy: set[str] = set()
        for place, made in enumerate(calls):
            if made.name not in self._tools:
                yield CheckedCall(made.id, UTILITIES, None, f"There is no tool called {made.name}.")
                continue
            agent, tool = self._tools[made.name]
            try:
                call = None if made.arguments is None else tool.from_model(made.arguments)
            except ValidationError as error:
                yield CheckedCall(made.id, agent, None, wrong_arguments(error))
                continue
            if call is None:
                refusal: str | None = "Its arguments are not a JSON object."
            elif place >= MOST_AT_ONCE or (call.alone and agent in busy):
                refusal = "It was not run: that is too many calls at once."
            else:
                refusal = call.objection(task)
                busy |= {agent} if call.alone else set()
            yield CheckedCall(made.id, agent, None if refusal else call, refusal or "")
