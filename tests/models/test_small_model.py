"""The protocol, against a real server. This model is too small to say anything about quality."""

from typing import Literal

import pytest
from pydantic import BaseModel

from tests.support.small_model import small_model
from tools.citations.numbering import cited
from tools.models.chat import TooLong
from tools.models.choice import ModelSettings

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]


class Route(BaseModel):
    route: Literal["rag", "sql"]


@pytest.fixture(scope="module")
def address():
    with small_model(context=2048) as address:
        yield address


@pytest.fixture
def model(services, address):
    services.workspace.preferences.set(ModelSettings(name="small", base_url=address, reply_tokens=40))
    return services.open_model()


def test_it_streams_and_says_when_it_was_cut_short(model):
    tokens = []

    written = model.write("You are helpful.", "Write a long story about a ship.", on_token=tokens.append)

    assert "".join(tokens) == written.text
    assert written.cut_short
    assert model.usage.tokens > 40


def test_it_decides_in_one_call(model):
    assert model.decide("Choose a route.", "What does the lease say?", Route).route in ("rag", "sql")
    assert model.usage.model_calls == 1


def test_a_context_smaller_than_assumed_is_learnt(model):
    assumed = model.context_tokens

    with pytest.raises(TooLong):
        model.write("You are helpful.", "word " * 3000)
    assert model.context_tokens < assumed


def test_whatever_it_writes_the_user_gets_a_grounded_answer(model, legajo):
    legajo.sources.upload("lease.md", b"# Lease\n\nThe monthly rent of the warehouse is 950 euros.")

    result = legajo.chat.ask("What is the monthly rent of the warehouse?", agent="rag")

    assert result.usage.model_calls >= 1
    assert cited(result.answer) == [1]
    assert "950" in result.evidence[0].text


def test_setup_finds_its_context_and_that_it_takes_neither_tools_nor_pictures(legajo, address):
    configuration = legajo.configuration
    configuration.update(ModelSettings, name="small", base_url=address, reply_tokens=40)
    probe = configuration.probe(configuration.model())

    probe.run()

    tested = probe.choice.tested
    assert (probe.passed, tested.context_tokens, tested.tools, tested.pictures) == (True, 2048, False, False)
