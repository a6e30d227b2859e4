"""Processes that confirm a form, and are killed with SIGKILL at a chosen step."""

import datetime as dt
import os
import signal

import agents.forms.flow  # noqa: F401 (loaded once, before forking)
import legajo.chat  # noqa: F401
from graph import turn_lock
from legajo import Legajo
from legajo.process import Process
from tools.forms import delivery, outbox
from tools.settings import Settings
from tools.storage import audit, threads
from tools.storage.workspace import utc_now

# The function around which the process dies, whether it has run by then, and on which call.
STEPS = {
    "before confirming": (outbox, "confirm", False, 1),
    "inside the confirming transaction": (audit, "record", True, 1),
    "after confirming": (outbox, "confirm", True, 1),
    "after taking the lease": (delivery, "deliver", False, 1),
    "after the target accepted": (delivery, "deliver", True, 1),
    "inside the settling transaction": (audit, "record", True, 2),
    "after settling": (outbox, "send", True, 1),
    "while saving the turn": (threads, "save_turn", True, 1),
}


def say_yes_and_die(workspace, thread, step):
    module, name, afterwards, fatal_call = STEPS[step]
    real, calls = getattr(module, name), []

    def fatal(*arguments, **options):
        calls.append(None)
        result = real(*arguments, **options) if afterwards or len(calls) < fatal_call else None
        if len(calls) == fatal_call:
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    setattr(module, name, fatal)
    turn_lock.LEASE_SECONDS = 0.3
    Legajo.open(Settings(workspace=workspace)).chat.ask("yes", thread=thread, agent="form")


def resume(workspace, threads, together):
    """An hour later, say yes again in each thread and send what is due, in step with another process."""
    services = Process(Settings(workspace=workspace), clock=lambda: utc_now() + dt.timedelta(hours=1))
    legajo = Legajo(services, "local")
    for thread in threads:
        together.wait(60)
        legajo.forms.send_due()
        legajo.chat.ask("yes", thread=thread, agent="form")
