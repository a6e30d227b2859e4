"""Running the channels in the worker. One process at a time holds each, listens, and answers."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from sqlalchemy import select, update

from tools.channels import inbox
from tools.channels.adapter import Adapter
from tools.channels.setup import TITLES, Kind, stored_setup
from tools.errors import LegajoError
from tools.messages import Text
from tools.storage.holding import Hold
from tools.storage.tables.channels import channel_links as links
from tools.storage.tables.channels import channels
from tools.storage.workspace import Workspace

if TYPE_CHECKING:
    from legajo.process import Process

MOST_AT_ONCE = 16
POLL_SECONDS, CLOSING_SECONDS = 1.0, 3.0
REST_SECONDS = 60.0
"""How long a channel that failed is left alone, so that refused credentials lock no account."""


def channel_chores(services: "Process", stopping: threading.Event) -> list[Callable[[], bool]]:
    return [partial(_run_if_free, services, kind, stopping) for kind in TITLES]


def _run_if_free(services: "Process", kind: Kind, stopping: threading.Event) -> bool:
    """Runs the channel until the worker stops, or the channel is removed or set up again."""
    workspace, own = services.workspace, channels.c.kind == kind
    with workspace.read() as db:
        if not db.scalar(select(channels.c.kind).where(own, channels.c.leased_until <= time.time())):
            return False
    hold, stop = Hold(workspace, channels, own), threading.Event()
    if not hold.take():
        return False
    with hold.kept(stop, stop=stopping):
        try:
            with workspace.read() as db:
                options = db.scalar(select(channels.c.options).where(own))
            if options:
                (adapter := stored_setup(services.secrets, options).open()).check()
                with workspace.write() as db:
                    db.execute(update(channels).where(hold.held), {"failure": None})
                _serve(services, kind, adapter, stop)
        except Exception as error:
            cause = (
                error.text
                if isinstance(error, LegajoError)
                else Text("It stopped unexpectedly. The log says why.")
            )
            hold.noted = {"failure": cause.stored(), "leased_until": time.time() + REST_SECONDS}
            raise
    return False


def _serve(services: "Process", kind: Kind, adapter: Adapter, stop: threading.Event) -> None:
    """One thread listens, and each person with a message waiting gets another."""
    from legajo.channels.answering import answer
    from legajo.channels.reception import Reception

    workspace, woken = services.workspace, threading.Event()
    reception, failures = Reception(workspace, kind, adapter, woken.set), list[Exception]()

    def start(work: Callable[..., None], *arguments: Any) -> threading.Thread:
        def run() -> None:
            try:
                work(*arguments)
            except Exception as error:  # noqa: BLE001
                failures.append(error)
            finally:
                ended.add(threading.current_thread())
                woken.set()

        (thread := threading.Thread(target=run, name=f"legajo-{kind}", daemon=True)).start()
        return thread

    ended, busy = set[threading.Thread](), dict[str, threading.Thread]()
    listener = start(adapter.listen, reception.receive, stop)
    try:
        while not (stop.is_set() or failures or listener in ended):
            woken.clear()
            for link in [link for link, thread in busy.items() if thread in ended]:
                ended.remove(busy.pop(link))
            _queue_summaries(workspace, kind)
            with workspace.read() as db:
                waiting = inbox.next_of_each(db, kind)
            for link in [link for link in waiting if link not in busy][: MOST_AT_ONCE - len(busy)]:
                busy[link] = start(answer, services, adapter, waiting[link], stop)
            woken.wait(POLL_SECONDS)
        if failures:
            raise failures[0]
    finally:
        stop.set()
        # A long turn is not waited for: its message is stored, and is answered at the next start.
        give_up = time.monotonic() + CLOSING_SECONDS
        for thread in (listener, *busy.values()):
            thread.join(max(0, give_up - time.monotonic()))


def _queue_summaries(workspace: Workspace, kind: Kind) -> None:
    now = workspace.local_time()
    unsettled = links.c.summary_day.is_(None) | (links.c.summary_day < now.date())
    due = (links.c.channel == kind) & (links.c.summary_at <= f"{now:%H:%M}") & unsettled
    with workspace.read() as db:
        if not db.scalar(select(links.c.id).where(due).limit(1)):
            return
    with workspace.write() as db:
        for link in db.scalars(
            update(links).where(due).values(summary_day=now.date()).returning(links.c.id)
        ).all():
            inbox.add(db, inbox.key_of("summary", link, str(now.date())), link, inbox.Message("summary"))
