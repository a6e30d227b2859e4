"""One app process, on the demo firm, serves every journey."""

import pytest
from sqlalchemy import delete, insert, select

from evals.loopback_web import LoopbackWeb
from legajo.demo.firm import open_demo
from tests.support.browser import Visitor, chromium, running_app
from tests.support.scripted_model import ScriptedModel, name_model
from tools.models.choice import ModelSettings
from tools.settings import Settings
from tools.storage.preferences import Region
from tools.storage.tables.web import outlines, reports
from tools.storage.tables.workspace import preferences


@pytest.fixture(scope="session")
def web():
    with LoopbackWeb() as web:
        yield web


@pytest.fixture(scope="session")
def firm(tmp_path_factory, web):
    """The app's workspace, as the command line sees it."""
    firm = open_demo(Settings(workspace=tmp_path_factory.mktemp("app") / "demo"), in_place=True)
    firm.configuration.set(Region())
    web.allow(firm.services)
    yield firm
    firm.services.close()


@pytest.fixture(scope="session")
def app(firm, web):
    with running_app(firm.services.workspace.folder, "demo", **web.environment) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def window(browser, app, firm):
    """Which files of tests share a workspace changes from run to run, so each takes out what it added."""
    sources = {source.id for source in firm.sources.list()}
    with firm.services.workspace.read() as db:
        chosen = db.execute(select(preferences)).mappings().all()
    yield Visitor(browser, app).open()
    firm.sources.remove([source.id for source in firm.sources.list() if source.id not in sources])
    firm.memory.clear()
    with firm.services.workspace.write() as db:
        for table in (reports, outlines, preferences):
            db.execute(delete(table))
        db.execute(insert(preferences), list(map(dict, chosen)))


@pytest.fixture
def visitor(window, app, request):
    """On an empty chat. Whatever the journey, nothing is asked of any other address."""
    if request.node.execution_count > 1:
        # A second attempt starts without what the first had typed or opened.
        window.open()
    elif window.panel.get_by_role("button", name="Close").count():
        window.close_panel()
    elif window.panel.count():
        # A menu left open by a failed test has no button, and would fail every test after it.
        window.open()
    window.press("New")
    window.page.get_by_text("What do you need to know?").wait_for()
    yield window.settled()
    assert [url for url in window.requests if not url.startswith((app, "blob:", "data:"))] == []
    assert window.page.get_by_text("failed unexpectedly").count() == 0


@pytest.fixture
def model(firm):
    with ScriptedModel() as model:
        name_model(firm.services, model)
        yield model
    firm.configuration.set(ModelSettings())
