"""The base class of every part of the facade."""

from legajo.process import Process
from tools.scope import Scope


class Operations:
    """Operations done as one user. The scope is resolved at each call, so lost access ends at once."""

    def __init__(self, services: Process, user: str) -> None:
        self.services = services
        self.user = user

    @property
    def scope(self) -> Scope:
        return self.services.workspace.scope(self.user)
