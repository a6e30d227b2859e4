"""Activation spreading from the best matches along the edges, with the path that it took."""

from typing import NamedTuple

import numpy as np

from tools.context.arrays.vectors import Scores
from tools.context.arrays.view import View
from tools.context.links.edge_weights import effective_weight, squash, temporal_relevance
from tools.context.links.edges import edges_from
from tools.context.tuning import GraphSettings
from tools.result import Intent

WIDEST_STEP = 24


class Arrival(NamedTuple):
    activation: float
    path: tuple[int, ...]
    """Rows, from the seed to this one."""
    kind: str = "seed"


def spread(
    seeds: dict[int, float], match: Scores, view: View, intent: Intent, settings: GraphSettings
) -> dict[int, Arrival]:
    """The strongest arrival at each row. An edge leads to whichever of its passages has the best `match`."""
    corpus = view.corpus
    reached: dict[int, Arrival] = {}
    front = {row: Arrival(activation, (row,)) for row, activation in seeds.items()}
    for step in range(1, settings.steps + 1):
        # What is too weak to arrive anywhere is not worth looking up.
        least = settings.floor / settings.damping**step
        strongest = sorted(front.items(), key=lambda item: item[1].activation)[-WIDEST_STEP:]
        active = {int(corpus.fragments.of[row]): one for row, one in strongest if one.activation > least}
        if not active:
            break
        fragments, front = corpus.read(list(active)), {}
        for edge in edges_from(fragments, view, settings, least / strongest[-1][1].activation):
            sender = active[edge.fragment]
            row = int(edge.rows[np.argmax(match[edge.rows])])
            level = corpus.fragments if edge.kind == "similarity" else corpus.wholes
            if level.of[row] in level.of[list(sender.path)]:
                continue
            days = corpus.day[[sender.path[-1], row]]
            gap = float(abs(days[0] - days[1])) if days.all() else None
            relevance = temporal_relevance(gap, fragments[edge.fragment].decay, settings)
            weight = squash(effective_weight(edge.weight, relevance, settings.reinforcement, intent))
            carried = settings.conductance[edge.kind] * edge.share * weight * settings.damping**step
            activation = sender.activation * carried
            if activation >= settings.floor and (row not in reached or activation > reached[row].activation):
                reached[row] = front[row] = Arrival(activation, (*sender.path, row), edge.kind)
    return reached
