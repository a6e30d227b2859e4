"""Fixtures for tests that need a language model. Import the ones you use into your conftest.py."""

import re
from dataclasses import replace

import pytest

from evals.scripted_model import MODEL_NAME, Reply, ScriptedModel
from tools.models.choice import ModelSettings

__all__ = ["Reply", "ScriptedModel", "model_turn", "name_model", "scripted", "writer"]


def name_model(services, server, **settings):
    chosen = {"name": MODEL_NAME, "base_url": server.url, "retries": 0} | settings
    services.workspace.preferences.set(ModelSettings(**chosen))


def calling(tool, **arguments):
    return Reply(calls=[(tool, arguments)])


def number_of(words, request):
    """The number under which the prompt shows the passage that holds `words`, if it does."""
    passages = re.findall(
        r"^\[(\d+)\] (.*?)(?=^\[\d+\] |^</source>)", request.prompt, re.DOTALL | re.MULTILINE
    )
    return next((number for number, text in passages if words in text), None)


def citing(answer):
    """A line of a script, in which `[some words]` becomes the number of the passage that holds them."""
    return lambda request: re.sub(r"\[([^]]+)\]", lambda found: f"[{number_of(found[1], request)}]", answer)


def last_told(server):
    """The last message that the model was sent: a tool's result, or code's remark."""
    return server.requests[-1].body["messages"][-1]["content"]


@pytest.fixture
def scripted(services):
    """A scripted server, named as the workspace's model: `scripted.say("prose", {"a": "decision"})`."""
    with ScriptedModel() as server:
        name_model(services, server)
        yield server


@pytest.fixture
def writer(services, scripted):
    """The same, as a model that calls no tools: the offline planner calls them, and it writes."""
    name_model(services, scripted, tools=False)
    return scripted


@pytest.fixture
def model_turn(turn, services, scripted):
    return replace(turn, model=services.open_model())
