"""Chat with the assistant: ask, stop a turn, and see how a message would be routed."""

import datetime as dt
import threading
import uuid
from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import update

from graph.planner.memory import read_memory_command
from graph.planner.plan import Plan
from graph.planner.router import Router
from graph.specialists import SPECIALISTS, SUPERVISOR, Offers
from graph.turns import Caller
from legajo.operations import Operations
from tools.language.detection import detect_language
from tools.readers.characters import tidy
from tools.result import Language, Result
from tools.storage.tables.threads import threads
from tools.storage.threads import find_thread
from tools.task import Decision, Filters, Task
from tools.turn import TraceEvent

__all__ = ["SUPERVISOR", "Chat"]


class Chat(Operations):
    def ask(
        self,
        message: str,
        *,
        thread: str | None = None,
        agent: str | None = None,
        now: dt.datetime | None = None,
        filters: Filters | None = None,
        outline: list[str] | str | None = None,
        attached: Sequence[str] = (),
        decision: Decision | None = None,
        on_event: Callable[[TraceEvent], None] | None = None,
        stop: threading.Event | None = None,
        message_id: str | None = None,
        proven: bool = True,
    ) -> Result:
        """One turn, in `thread` or a new one. A `decision` needs no message. `stop` ends this very turn.

        A message whose `message_id` the thread has answered gets that answer again. One that is not `proven`
        to be the user's changes nothing.
        """
        if thread is None:
            thread = str(uuid.uuid4())
        else:
            scope = self.scope
            with self.services.workspace.read() as db:
                find_thread(db, scope, thread)
            # The turn rebuilds its checkpoint from the stored turns, so a thread never has more than one.
            self.services.checkpoints.saver.delete_thread(thread)
        request = {
            "messages": [{"role": "user", "content": tidy(message), "id": message_id}],
            "agent": agent,
            "now": now and now.isoformat(),
            "filters": filters and filters.model_dump(),
            "outline": outline,
            "attached": list(attached),
            "decision": decision and decision.model_dump(mode="json"),
        }
        updates: dict[str, Any] = {}
        chunk: Any
        for mode, chunk in self.services.graph.stream(
            request,
            {"configurable": {"thread_id": thread}},
            context=Caller(self.user, stop=stop or threading.Event(), proven=proven),
            stream_mode=["updates", "custom"] if on_event else ["updates"],
            durability="exit",
        ):
            if mode == "updates":
                updates |= chunk
            elif on_event:
                on_event(TraceEvent.model_validate(chunk))
        return Result.model_validate(updates["turn"]["result"])

    def route(self, message: str, after: tuple[str, str] | None = None) -> Plan:
        """Where a message would go with no language model. `after` is the last question, and its route."""
        task = Task(
            message=message,
            question=message,
            now=self.services.local_time(),
            language=detect_language(message, self.services.region.language),
            previous=after and Result(route=after[1].split("+")),
        )
        if read_memory_command(message):
            return Plan()
        offers = Offers(self.services, self.scope)
        return Router(self.services, self.scope, task, after[0] if after else None, offers).plan()

    def warm_up(self) -> None:
        """For a long-running process: load all that the first message would wait for."""
        _ = self.services.graph
        self.route("What was agreed?")
        if model := self.services.open_model():
            from graph.supervisor import (
                model_loop,  # noqa: F401
                verification,  # noqa: F401
            )

            model.warm_up()

    def agents(self, language: Language) -> dict[str, str]:
        """The names that `agent` takes, with their titles."""
        return {name: specialist.title.shown(language) for name, specialist in SPECIALISTS.items()}

    def stop(self, thread: str) -> bool:
        """End the thread's running turn in whichever process it is. False if none runs."""
        running = (threads.c.id == thread) & (threads.c.owner == self.user) & threads.c.holder.is_not(None)
        with self.services.workspace.write() as db:
            return bool(db.execute(update(threads).where(running), {"stopping": True}).rowcount)
