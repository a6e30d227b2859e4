import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tools.models.embedder import load_embedder
from tools.models.onnx_model import exported_folder
from tools.models.tokens import SHORT_CHARACTERS, Tokens
from tools.settings import Settings

ODD_PARTS = [
    "<s>",
    "<mask>",
    " ",
    "\n",
    "\u00a0",
    "▁",
    "ﬁ",
    "e\u0301",
    "indemnización",
    "合同",
    "\U0001f9fe",
    "12.500",
]


@pytest.fixture(scope="module")
def tokenizers():
    """One that has only met short texts, and one that has loaded its whole vocabulary."""
    chosen = Settings()
    load_embedder(chosen.embedder, chosen.cache)
    narrow, whole = (Tokens(exported_folder("embedder", chosen.embedder, chosen.cache), 16) for _ in range(2))
    whole.of(["a " * SHORT_CHARACTERS])
    return narrow, whole


@settings(max_examples=400)
@given(st.lists(st.lists(st.sampled_from(ODD_PARTS) | st.text(max_size=8)).map("".join), max_size=3))
@example(["¿Cuál es la renta de la nave de Valdeluz desde julio de 2025, y quién firmó la adenda?"])
def test_a_short_text_has_the_same_tokens_without_the_whole_vocabulary(tokenizers, texts):
    narrow, whole = tokenizers

    assert narrow.of(texts) == whole.of(texts)


def test_the_same_meaning_is_near_in_either_language(services):
    spanish, english, other = services.embedder.embed(["El perro duerme", "The dog is asleep", "Tax return"])

    assert spanish @ english > 0.8 > 0.3 > spanish @ other
    assert np.linalg.norm(spanish) == pytest.approx(1)


def test_the_end_of_a_long_text_counts(services):
    opening = "The committee met and read the minutes of the last meeting. " * 15
    texts = [opening + "The ship sank in a storm at sea. " * 15, opening, "shipwreck"]

    with_ending, without, topic = services.embedder.embed(texts)

    assert with_ending @ topic > without @ topic + 0.15


@pytest.mark.full
def test_the_exported_model_agrees_with_the_original_through_the_path_that_a_gpu_takes(services, monkeypatch):
    from tools.models import embedder
    from tools.models.gpu import torch_runner

    texts = ["Núñez rescindió el contrato de arrendamiento.", "Revenue rose by a tenth. " * 60]
    exported = services.embedder.embed(texts)
    monkeypatch.setattr(embedder, "GPU_FROM", 1)
    monkeypatch.setattr(services.embedder, "_gpu", lambda: torch_runner(services.embedder.name, "cpu"))

    assert (services.embedder.embed(texts) * exported).sum(axis=1).min() > 0.97
