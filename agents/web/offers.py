"""What the web agent has to offer, for routing and for help."""

from tools.scope import Scope
from tools.services import Services
from tools.task import Offer
from tools.web.settings import WebSettings, choose_provider


def offers(services: Services, scope: Scope) -> list[Offer]:
    provider = choose_provider(services.settings)
    if provider is None or not services.workspace.preferences.get(WebSettings).enabled:
        return []
    return [Offer(name=provider[0])]
