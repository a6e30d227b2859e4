"""What pruning keeps, and the rule that facts and lists share: an answer must know the name asked about."""

from dataclasses import dataclass, field

import numpy as np

from tools.context.arrays.growing import Mask
from tools.context.arrays.levels import Level
from tools.context.arrays.view import View
from tools.context.evidence import Pick
from tools.context.question.terms import QuestionName


@dataclass
class Selection:
    evidence: list[Pick] = field(default_factory=list)
    outside: list[Pick] = field(default_factory=list)
    strength: float = 0.0
    seeds: list[int] = field(default_factory=list)
    doubtful: bool = False


def holding_name(name: QuestionName, view: View, level: Level) -> Mask:
    """Which groups of a level hold a name, or belong to a source that is about it.

    The name's rarest word decides: "Valdeluz" will do for "Bodegas Valdeluz", but "Pérez" not for "Luis
    Pérez".
    """
    corpus = view.corpus
    version = corpus.wholes.of[level.starts]
    holders = []
    for term in name.terms:
        holds = np.isin(version, term.titled)
        holds[level.of[term.rows]] = holds[level.of[term.labelled]] = True
        holders.append(holds)
    return np.asarray(min(holders, key=np.count_nonzero) | (name.about >= 1)[version])
