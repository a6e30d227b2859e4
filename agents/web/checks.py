"""What `legajo doctor` says of the web."""

from tools.checks import Check
from tools.messages import Text, joined
from tools.scope import Scope
from tools.services import Services
from tools.web.failures import WebFailure
from tools.web.settings import WebSettings, choose_provider

NAME = Text("Web search")
TRIAL = "wikipedia"


def checks(services: Services, scope: Scope) -> list[Check]:
    limits = services.workspace.preferences.get(WebSettings)
    if not limits.enabled:
        return [Check(NAME, True, Text("Switched off by an administrator."))]
    if choose_provider(services.settings) is None:
        return [Check(NAME, True, Text("No search service is set up."))]
    engine = services.web_search
    sends = Text("Queries go to {name}, and requests to the sites that it lists.", name=engine.name)
    if engine.name == "DuckDuckGo":  # Nobody chose it, so a check-up sends it nothing.
        return [
            Check(
                NAME,
                True,
                Text("DuckDuckGo, untested. Tavily or SearXNG is blocked less often."),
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
                '{name} gave {count} results for "{trial}".', name=engine.name, count=len(found), trial=TRIAL
            ),
            sends,
        )
    ]
