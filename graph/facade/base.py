"""What every part of the facade stands on."""

from tools.scope import Scope
from tools.services import Services


class Operations:
    """Operations done as one user. The scope is resolved at each call, so lost access ends at once."""

    def __init__(self, services: Services, user: str) -> None:
        self.services = services
        self.user = user

    @property
    def scope(self) -> Scope:
        return self.services.workspace.scope(self.user)
