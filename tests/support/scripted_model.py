"""Fixtures for tests that need a language model. Import the ones you use into your conftest.py."""

from dataclasses import replace

import pytest

from evals.scripted_model import MODEL_NAME, Reply, ScriptedModel
from tools.models.chat import open_model
from tools.models.choice import ModelSettings

__all__ = ["Reply", "ScriptedModel", "model_turn", "name_model", "scripted"]


def name_model(services, server, **settings):
    chosen = {"name": MODEL_NAME, "base_url": server.url, "retries": 0} | settings
    services.workspace.preferences.set(ModelSettings(**chosen))


@pytest.fixture
def scripted(services):
    """A scripted server, named as the workspace's model: `scripted.say("prose", {"a": "decision"})`."""
    with ScriptedModel() as server:
        name_model(services, server)
        yield server


@pytest.fixture
def model_turn(turn, services, scripted):
    return replace(turn, model=open_model(services))
