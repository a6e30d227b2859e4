import numpy as np
import pytest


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
