"""An edge, as found from one of its ends."""

from typing import NamedTuple

from tools.context.arrays.terms import Rows
from tools.context.tuning import EdgeKind


class Edge(NamedTuple):
    fragment: int
    rows: Rows
    """The passages at its far end, all of one source."""
    kind: EdgeKind
    weight: float = 1.0
    share: float = 1.0
    """What is split among several ends is weaker at each."""
    later: bool | None = None
    """Whether its far end came afterwards, where that is known without their dates."""
