import datetime as dt
import json

import pytest

from tests.support.form_target import FormTarget
from tests.support.scripted_model import scripted  # noqa: F401
from tools.task import Decision

LEAVE = {
    "title": "Request leave",
    "x-es": {"title": "Pedir vacaciones"},
    "required": ["employee", "start", "end"],
    "properties": {
        "employee": {"type": "string", "x-login": "user"},
        "start": {"type": "string", "format": "date", "x-es": {"title": "Inicio"}},
        "end": {"type": "string", "format": "date", "x-es": {"title": "Fin"}},
        "comment": {"type": "string"},
    },
    "x-rules": [{"check": "end >= start", "field": "end", "message": "The end is before the start."}],
}


class Assistant:
    """One user in one thread. What opens a form is sent to the form agent; the rest is left to routing."""

    def __init__(self, legajo, thread="desk"):
        self.legajo, self.thread, self.last = legajo, thread, None

    def say(self, message, **options):
        options.setdefault("agent", None if self.last and self.last.pending else "form")
        self.last = self.legajo.chat.ask(message, thread=self.thread, **options)
        return self.last

    def press(self, action, on=None, **values):
        pending = (on or self.last).pending
        decision = Decision(action=action, id=pending.id, version=pending.version, values=values)
        return self.say("", decision=decision, agent=None)

    def elsewhere(self, thread="other", user="local"):
        return Assistant(self.legajo.as_user(user), thread)


@pytest.fixture
def assistant(legajo):
    return Assistant(legajo)


@pytest.fixture
def add_form(legajo):
    def add(name, schema, **options):
        return legajo.forms.upload(f"{name}.json", json.dumps(schema).encode(), **options)

    return add


@pytest.fixture
def add_leave(add_form, target):
    def add(collection=None, **options):
        add_form("leave", LEAVE | {"x-target": {"url": target.url, **options}}, collection=collection)

    return add


@pytest.fixture
def target():
    with FormTarget() as server:
        yield server


@pytest.fixture
def leave_desk(add_leave, target):
    add_leave(idempotent=True)
    return target


@pytest.fixture
def demo(legajo):
    from legajo.demo.firm import install_database, install_forms

    install_database(legajo)
    install_forms(legajo)


@pytest.fixture
def wait(services):
    def move_clock(**length):
        later = services.workspace.clock() + dt.timedelta(**length)
        services.workspace.clock = lambda: later

    return move_clock
