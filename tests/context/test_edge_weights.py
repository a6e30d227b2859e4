import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.context.links.weights import effective_weight, squash, structural_weight, temporal_relevance
from tools.context.settings import GraphSettings


def test_structural_weight_mixes_keywords_and_meaning():
    assert structural_weight(keyword_overlap=0.8, cosine=0.6, alpha=0.3) == pytest.approx(0.66)


def test_a_mixed_question_reinforces_a_recent_edge():
    weight = effective_weight(0.85, 0.9, 1.5, "mixed")

    assert weight == pytest.approx(1.9975)
    assert squash(weight) == pytest.approx(0.666, abs=0.0005)


def test_high_reinforcement_puts_a_recent_weak_edge_above_an_old_strong_one():
    assert effective_weight(0.6, 0.9, 2.5, "mixed") == pytest.approx(1.95)
    assert effective_weight(0.8, 0.1, 2.5, "mixed") == pytest.approx(1.0)


def test_a_temporal_question_goes_by_time_unless_reinforcement_is_off():
    assert effective_weight(0.6, 0.5, 1.5, "temporal") == pytest.approx(1.2)
    assert effective_weight(0.6, 0.5, 0, "temporal") == 0.6


@pytest.mark.parametrize(("weight", "squashed"), [(0.3, 0.231), (0.8, 0.444), (1.5, 0.6), (2.5, 0.714)])
def test_squashing(weight, squashed):
    assert squash(weight) == pytest.approx(squashed, abs=0.0005)


@pytest.mark.parametrize(
    ("settings", "decay", "days", "relevance"),
    [
        ({"curve": "linear", "linear_days": 30}, "general", 15, 0.5),
        ({"curve": "linear", "linear_days": 30}, "general", 45, 0),
        ({}, "meeting", 2, 1 / math.e),
        ({}, "knowledge", 365, 1 / math.e),
        ({"tau": {"task": 14}}, "project", 45, 1 / math.e),
        ({"curve": "two-speed", "fast_share": 0.25, "fast_tau": 10, "slow_tau": 100}, "task", 10, 0.7706),
        ({}, "general", None, 0),
    ],
)
def test_the_three_decay_curves(settings, decay, days, relevance):
    assert temporal_relevance(days, decay, GraphSettings(**settings)) == pytest.approx(relevance, abs=1e-4)


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 10), st.sampled_from(["temporal", "mixed"]))
def test_activation_can_only_fall_along_an_edge(structural, relevance, reinforcement, intent):
    assert 0 <= squash(effective_weight(structural, relevance, reinforcement, intent)) < 1
