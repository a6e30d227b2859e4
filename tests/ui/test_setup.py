import pytest
from playwright.sync_api import expect

from legajo import Legajo
from tests.support.browser import Visitor, running_app
from tests.support.providers import Ollama, capable
from tests.support.scripted_model import Reply, ScriptedModel
from tools.models.choice import ModelSettings
from tools.settings import Settings

PHRASE = "a long random phrase"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    legajo = Legajo.open(Settings(workspace=tmp_path_factory.mktemp("new") / "workspace", secret_key=PHRASE))
    legajo.configuration.change("region.language", "en")
    with running_app(legajo.services.workspace.folder, LEGAJO_SECRET_KEY=PHRASE) as url:
        yield legajo.configuration, url
    legajo.services.close()


@pytest.fixture
def newcomer(browser, own):
    configuration, url = own
    configuration.set(ModelSettings())
    newcomer = Visitor(browser, url).open()
    expect(newcomer.page.get_by_role("heading", name="Choose a language model")).to_be_visible()
    yield newcomer
    assert newcomer.page.get_by_text("failed unexpectedly").count() == 0
    newcomer.page.close()


def pick(visitor, provider):
    visitor.main.get_by_text(provider, exact=True).click()


def reaches_the_chat(visitor):
    expect(visitor.page.get_by_text("What do you need to know?")).to_be_visible()


def test_a_newcomer_is_told_what_leaves_and_may_choose_none(newcomer):
    pick(newcomer, "Anthropic")
    expect(newcomer.main).to_contain_text(
        "leave your machine for api.anthropic.com: the files of whole matters"
    )

    pick(newcomer, "None")
    newcomer.press("Go on without a model")

    reaches_the_chat(newcomer)
    reaches_the_chat(newcomer.open())


def test_a_wrong_key_is_explained_and_the_right_one_is_kept_for_that_address_alone(newcomer, own):
    def guarded(request):
        return capable(request) if request.headers["authorization"] == "Bearer right" else Reply(status=401)

    with ScriptedModel(otherwise=guarded) as server, ScriptedModel(otherwise=capable) as another:
        pick(newcomer, "Another endpoint")
        newcomer.fill("Address", "nowhere")
        expect(newcomer.page.get_by_role("alert")).to_contain_text("nowhere is not an address")
        newcomer.fill("Address", server.url)
        newcomer.fill("Key", "wrong")
        newcomer.settled().press("Test the connection")
        expect(newcomer.main).to_contain_text("refused the key")
        expect(newcomer.main.get_by_role("button", name="Use this model")).to_have_count(0)
        newcomer.fill("Key", "right")
        expect(newcomer.main).to_contain_text("The test sends nothing of yours")
        newcomer.press("Test the connection")
        newcomer.press("Use this model")
        reaches_the_chat(newcomer)
        assert own[0].model().key.value == "right"

        newcomer.go("Settings").fill("Address", another.url)
        expect(newcomer.page.get_by_placeholder("If it needs one")).to_be_visible()
        newcomer.settled().press("Test the connection")
        expect(newcomer.main.get_by_role("button", name="Use this model")).to_be_visible()

    assert "right" not in str(another.requests[0].headers)


def test_a_model_is_downloaded_to_ollama_with_a_progress_bar(newcomer, own):
    with Ollama(otherwise=capable) as server:
        server.models, server.pace = {}, 0.5
        # Otherwise the screen would first look for an Ollama of the developer's own, on the usual port.
        own[0].set(ModelSettings(provider="ollama", name="old", base_url=server.url))
        newcomer.go("Settings").press("Download")
        expect(newcomer.main).to_contain_text("of 5.0 GB")
        expect(newcomer.main).to_contain_text("Download another model")
        newcomer.settled().press("Test the connection")
        expect(newcomer.main.get_by_role("row", name="Context")).to_contain_text("16,384 tokens")
        newcomer.press("Use this model")
        expect(newcomer.main).to_contain_text("In use: qwen3:8b")

    assert own[0].model().tested.tools


def test_restoring_the_advanced_settings_keeps_the_model(visitor, firm, model):
    visitor.go("Settings", "Model").unfold("Advanced settings")
    visitor.choose("Calls tools", "No")
    visitor.press("Save")
    expect(visitor.page.get_by_text("Saved.")).to_be_visible()
    assert firm.configuration.get(ModelSettings).tools is False

    visitor.settled().press("Restore the defaults")
    visitor.press("Yes, go ahead")

    expect(visitor.page.locator("input[aria-label=Retries][value='0']")).to_have_count(0)
    assert firm.configuration.get(ModelSettings) == ModelSettings(name="scripted", base_url=model.url)


def test_the_demo_opens_on_its_chat_and_leads_to_the_setup(visitor):
    expect(visitor.main).to_contain_text("With one, Legajo reads whole matters")

    visitor.press("Choose a model")
    expect(visitor.main).to_contain_text("No model is set")
    pick(visitor, "OpenAI")

    expect(visitor.main.locator(".notice.bad")).to_contain_text("LEGAJO_SECRET_KEY")
