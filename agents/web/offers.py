"""What the web agent has to offer, for routing and for help."""

from agents.web.request import asks_for_a_web_report
from tools.scope import Scope
from tools.services import Services
from tools.task import Offer
from tools.web.outlines import Outlines
from tools.web.preferences import Web
from tools.web.providers import choose_provider


def offers(services: Services, scope: Scope) -> list[Offer]:
    provider = choose_provider(services.settings)
    if provider is None or not services.workspace.preferences.get(Web).enabled:
        return []
    return [Offer(name=provider[0])]


def touches(services: Services, scope: Scope, message: str) -> float:
    return float(asks_for_a_web_report(message, Outlines(services.workspace, scope.user)))
