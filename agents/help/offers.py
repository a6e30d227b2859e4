"""The help agent's one offer, the manual, which needs no setting up."""

from tools.scope import Scope
from tools.services import Services
from tools.task import Offer


def offers(services: Services, scope: Scope) -> list[Offer]:
    return [Offer(name="manual")]
