"""What another assistant may do as its user: call the read-only tools, or ask Legajo itself.

It is a model on some other machine, so it is sent no rows that a database keeps from models.
"""

from typing import Any

from graph.outside_tools import TOOLS, OutsideTool, ToolReply
from graph.state import TurnRequest
from graph.supervisor.prompt import shows_private_rows
from legajo.chat import Chat
from legajo.operations import Operations
from tools.result import Result

__all__ = ["Assistants", "ToolReply"]

ROWS_WITHHELD = "The answer may hold rows that a database keeps from models. The user can read it in Legajo."


class Assistants(Operations):
    def tools(self) -> dict[str, OutsideTool]:
        return TOOLS

    def call(self, tool: str, arguments: dict[str, Any]) -> ToolReply:
        """Run a read-only tool. It calls no model, and stores nothing."""
        return self.services.outside_tools.run(tool, arguments, self.scope)

    def ask(self, request: TurnRequest) -> Result:
        """One turn, in a new thread."""
        result = Chat(self.services, self.user).ask(
            request.message,
            agent=request.agent,
            now=request.now,
            filters=request.filters,
            outline=request.outline,
            attached=request.attached,
        )
        if shows_private_rows(result, self.services):
            return Result(answer=ROWS_WITHHELD, route=result.route, thread=result.thread, turn=result.turn)
        return result
