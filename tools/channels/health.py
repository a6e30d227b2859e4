"""Each channel's state, for its listing and for `legajo doctor`."""

import time
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection, select

from tools.channels.setup import TITLES, Kind, stored_setup
from tools.checks import Check
from tools.errors import LegajoError
from tools.messages import Text
from tools.storage.secrets import Secrets
from tools.storage.tables.channels import channels
from tools.storage.workspace import Workspace

NAME = Text("Channels")


class ChannelState(BaseModel):
    kind: Kind
    name: str
    """What people write to."""
    state: Literal["running", "stopped", "failing"]
    failure: Text | None = None


def states(db: Connection) -> list[ChannelState]:
    found = []
    for row in db.execute(select(channels).order_by(channels.c.kind.desc())):
        is_held = row.holder and row.leased_until > time.time()
        state = "failing" if row.failure else "running" if is_held else "stopped"
        found.append(ChannelState.model_validate({**row._mapping, "state": state}))
    return found


def check_channels(workspace: Workspace, secrets: Secrets) -> list[Check]:
    """Tries each channel's credentials."""
    with workspace.read() as db:
        rows = db.execute(select(channels).order_by(channels.c.kind.desc())).all()
    checks = []
    for row in rows:
        title = TITLES[row.kind]
        sends = Text("Linked people's answers, citations and files, through {channel}.", channel=title)
        try:
            name = stored_setup(secrets, row.options).open().check()
        except LegajoError as error:
            checks.append(Check(title, False, error.text, sends))
        else:
            detail = Text("{name} answers while the app or the server is running.", name=name)
            checks.append(Check(title, True, detail, sends))
    return checks
