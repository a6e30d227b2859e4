"""An edge, and its weight from what its ends share and how far apart in time they are."""

import math
from typing import NamedTuple

from tools.context.arrays.growing import Rows
from tools.context.settings import EdgeKind, GraphSettings
from tools.result import Intent

_USUAL_TAU = GraphSettings.model_fields["tau"].default


class Edge(NamedTuple):
    fragment: int
    rows: Rows
    """The passages at its far end, all of one source."""
    kind: EdgeKind
    weight: float = 1.0
    share: float = 1.0
    """The part of the activation that it carries: what is split among several ends is weaker at each."""
    later: bool | None = None
    """Whether its far end came afterwards, where that is known without their dates."""


def structural_weight(keyword_overlap: float, cosine: float, alpha: float) -> float:
    return alpha * keyword_overlap + (1 - alpha) * cosine


def temporal_relevance(gap_days: float | None, decay_class: str, settings: GraphSettings) -> float:
    """From 0 to 1: how near in time an edge's ends are. `gap_days` is None when either is undated."""
    if gap_days is None:
        return 0.0
    if settings.curve == "linear":
        return max(0.0, 1 - gap_days / settings.linear_days)
    if settings.curve == "two-speed":
        fast, slow = (math.exp(-gap_days / tau) for tau in (settings.fast_tau, settings.slow_tau))
        return settings.fast_share * fast + (1 - settings.fast_share) * slow
    taus = _USUAL_TAU | settings.tau
    return math.exp(-gap_days / max(taus[decay_class], 1e-9))


def effective_weight(structural: float, relevance: float, reinforcement: float, intent: Intent) -> float:
    if not reinforcement:
        return structural
    if intent == "temporal":
        return relevance * reinforcement * (1 + structural)
    return structural * (1 + relevance * reinforcement)


def squash(weight: float) -> float:
    """Map a weight into [0, 1), so that activation can only fall along a path."""
    return weight / (1 + weight)
