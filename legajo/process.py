"""`Process`: the services that one process shares among all its users."""

import threading
from typing import TYPE_CHECKING, Any

from tools.lazy import lazy
from tools.services import Services

if TYPE_CHECKING:
    from langgraph.graph.state import CompiledStateGraph

    from graph.checkpoints import Checkpoints
    from graph.outside_tools import OutsideTools
    from legajo.worker import Worker


class Process(Services):
    """The agents' services, and above them the graph, its checkpoints and the background worker."""

    @lazy
    def checkpoints(self) -> "Checkpoints":
        from graph.checkpoints import Checkpoints

        return Checkpoints(self.workspace)

    @lazy
    def graph(self) -> "CompiledStateGraph[Any, Any, Any, Any]":
        """The graph as the CLI and the app run it, with the `Caller` as its context."""
        from graph import assistant

        flow = assistant.build(self, lambda runtime: runtime.context)
        return flow.compile(self.checkpoints.saver, store=self.checkpoints.store, name="legajo")

    @lazy
    def outside_tools(self) -> "OutsideTools":
        from graph.outside_tools import OutsideTools

        return OutsideTools(self)

    @lazy
    def worker(self) -> "Worker":
        """The background worker, which starts on first access."""
        from legajo.channels.running import channel_chores
        from legajo.connectors import runner
        from legajo.worker import Worker, chores

        stopping = threading.Event()
        own = chores(self, self.checkpoints, runner(self), stopping)
        return Worker([*own, *channel_chores(self, stopping)], stopping)

    def close(self) -> None:
        # The worker stops first, or it would rebuild the parts that are being closed.
        if worker := vars(self).pop("worker", None):
            worker.close()
        super().close()
