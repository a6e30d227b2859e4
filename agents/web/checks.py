"""What `legajo doctor` says of the web."""

from tools.checks import Check
from tools.messages import Text, joined
from tools.scope import Scope
from tools.services import Services
from tools.web.failures import WebFailure
from tools.web.settings import WebSettings, choose_provider

NAME = Text(es="Búsqueda web", en="Web search")
TRIAL = "wikipedia"


def checks(services: Services, scope: Scope) -> list[Check]:
    limits = services.workspace.preferences.get(WebSettings)
    if not limits.enabled:
        return [
            Check(
                NAME, True, Text(es="La desactivó un administrador.", en="Switched off by an administrator.")
            )
        ]
    if choose_provider(services.settings) is None:
        return [
            Check(
                NAME, True, Text(es="No hay ningún buscador configurado.", en="No search service is set up.")
            )
        ]
    engine = services.web_search
    sends = Text(
        es=f"Las búsquedas, a {engine.name}, y las peticiones, a los sitios que devuelva.",
        en=f"Queries go to {engine.name}, and requests to the sites that it lists.",
    )
    if engine.name == "DuckDuckGo":  # Nobody chose it, so a check-up sends it nothing.
        return [
            Check(
                NAME,
                True,
                Text(
                    es="DuckDuckGo, sin probar. Tavily y SearXNG se bloquean menos.",
                    en="DuckDuckGo, untested. Tavily or SearXNG is blocked less often.",
                ),
                sends,
            )
        ]
    try:
        found = engine.search(TRIAL, limits.seconds)
    except WebFailure as failure:
        return [Check(NAME, False, joined("", [engine.name, ": ", failure.text, "."]), sends)]
    return [
        Check(
            NAME,
            True,
            Text(
                es=f"{engine.name} dio {len(found)} resultados para «{TRIAL}».",
                en=f'{engine.name} gave {len(found)} results for "{TRIAL}".',
            ),
            sends,
        )
    ]
