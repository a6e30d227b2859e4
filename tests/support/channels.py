"""A firm whose channels run in this process, for tests that write to them as its people."""

import json
import threading
from contextlib import closing

from legajo.channels.running import channel_chores
from legajo.worker import Worker

LEASE = b"# Olmedo lease\n\nThe monthly rent of the Olmedo warehouse is 4,321 euros."
RENT = "What is the monthly rent of the Olmedo warehouse?"
TAKE_LEAVE = "I want to request leave from 3 to 7 April"
LEAVE = {
    "title": "Request leave",
    "required": ["start", "end"],
    "properties": {name: {"type": "string", "format": "date"} for name in ("start", "end")},
}


def hire(legajo):
    """Ana, who edits the Olmedo matter, and Ben, who does not read it."""
    legajo.sources.upload("lease.md", LEASE, "olmedo")
    for name in ("ana", "ben"):
        legajo.accounts.add_user(name, email=f"{name}@firm.example")
        legajo.accounts.grant("default", name, "reader")
    legajo.accounts.grant("olmedo", "ana", "editor")
    return legajo.as_user("ana"), legajo.as_user("ben")


def add_leave(legajo, target):
    legajo.forms.upload("leave.json", json.dumps(LEAVE | {"x-target": {"url": target.url}}).encode())


def running(legajo):
    """The part of the worker that runs channels."""
    stopping = threading.Event()
    return closing(Worker(channel_chores(legajo.services, stopping), stopping))
