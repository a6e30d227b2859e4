import pytest

from evals.loopback_web import Response, as_json
from legajo.process import Process
from tools.settings import Settings
from tools.web.failures import WebFailure
from tools.web.settings import choose_provider

PROVIDERS = ["Tavily", "SearXNG", "DuckDuckGo"]
CHALLENGE = b'<form id="challenge-form"><div class="anomaly-modal">Select all squares</div></form>'


def search(services, query="turbines", seconds=20):
    return services.web_search.search(query, seconds)


def test_a_key_comes_before_a_url_and_a_url_before_the_keyless_engine(web):
    both = web.settings("SearXNG") | {"tavily_api_key": "key"}
    chosen = [both, web.settings("SearXNG"), web.settings("DuckDuckGo")]

    assert [choose_provider(Settings(**changes))[0] for changes in chosen] == PROVIDERS


@pytest.mark.parametrize("provider", PROVIDERS)
def test_each_provider_gives_addresses_or_an_honest_nothing(services, web):
    url = web.add("/a?x=1&y=%C3%B1", Response(), found_by="turbinas eólicas")

    assert search(services, "turbinas eólicas & más") == [url]
    assert search(services, "unheard") == []
    assert web.queries[0] == "turbinas eólicas & más"


@pytest.mark.parametrize(
    ("provider", "refusal", "cause"),
    [
        ("Tavily", as_json({"detail": {"error": "Too many requests"}}, 429), "rate"),
        ("Tavily", as_json({"detail": {"error": "Plan limit"}}, 432), "quota"),
        ("Tavily", as_json({"detail": {"error": "PayGo limit"}}, 433), "quota"),
        ("Tavily", as_json({"detail": {"error": "Internal"}}, 500), "failed"),
        ("SearXNG", Response(b"Forbidden", 403), "no_json"),
        ("SearXNG", Response(b"<html>Sign in</html>"), "reply"),
        ("SearXNG", as_json({"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}), "engines"),
        ("DuckDuckGo", Response(CHALLENGE, 202), "browser_check"),
        ("DuckDuckGo", Response(CHALLENGE), "browser_check"),
        ("DuckDuckGo", Response(b""), "reply"),
    ],
)
def test_a_refusal_is_never_an_empty_list(services, web, refusal, cause):
    web.refusal = lambda query: refusal

    with pytest.raises(WebFailure) as failure:
        search(services)
    assert failure.value.cause == cause


def test_a_wrong_key_is_named_and_not_repeated(tmp_path, web):
    settings = Settings(workspace=tmp_path, **web.settings("Tavily") | {"tavily_api_key": "tvly-wrong"})

    with pytest.raises(WebFailure, match="check TAVILY_API_KEY") as failure:
        search(Process(settings))
    assert "tvly-wrong" not in str(failure.value)


def test_a_short_wait_that_the_service_asks_for_is_honoured(services, web):
    url = web.publish("Turbines")
    web.refusal = lambda query: (
        Response(status=429, headers={"Retry-After": "0"}) if len(web.queries) == 1 else None
    )

    assert search(services) == [url]


def test_a_silent_service_is_given_up_on(services, web):
    web.search_delay = 60

    with pytest.raises(WebFailure, match="did not answer"):
        search(services, seconds=0.1)


def test_a_query_cannot_choose_another_engine(services, web):
    search(services, "!!g :fr turbines site:example.org")

    assert web.queries == ["g fr turbines site:example.org"]
