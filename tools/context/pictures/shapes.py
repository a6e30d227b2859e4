"""The data models in which the graph reaches a screen: nodes, links, pictures and statistics."""

import datetime as dt
from typing import Literal

from pydantic import BaseModel

from tools.library.catalogue import Precision

QUESTION = "question"

Path = tuple[str, ...]
"""The way into a part of the graph. Each step is `kind:value`, as in `collection:Norvik`."""


class Node(BaseModel):
    id: str
    label: str = ""
    kind: str
    """A fragment's type, a source's kind, `group`, or in an answer tree: question, seed, step or evidence."""
    source: str | None = None
    fragment: str | None = None
    collection: str = ""
    date: dt.date | None = None
    last: dt.date | None = None
    """A conversation's last day, or the day of a group's last member."""
    precision: Precision = "day"
    text: str = ""
    count: int = 1
    """How many sources or fragments it stands for."""
    weight: float = 0.0
    x: float | None = None
    """Its place in time, from 0 to 1. None if it is undated."""
    active: list[float] = []
    """The places of the days on which something in it was said, as far as they can be told apart."""
    lane: int = 0
    path: Path = ()
    """The path that opens a group's members, or the items that a single node is linked with."""
    central: bool = False
    """The picture shows what this node is linked with."""


class Link(BaseModel):
    source: str
    target: str
    kind: str
    weight: float
    count: int = 1
    """How many edges between fragments it stands for."""


class GraphPart(BaseModel):
    """Something that can be opened: a lane, or a step on the way to the picture."""

    kind: Literal["collection", "subject", "source", "days", "list", "around"]
    path: Path
    label: str = ""
    count: int
    first: dt.date | None = None
    last: dt.date | None = None


class Tick(BaseModel):
    x: float
    date: dt.date
    unit: Precision


class Picture(BaseModel):
    nodes: list[Node] = []
    links: list[Link] = []
    kinds: dict[str, int] = {}
    """How many links there are of each kind, with those that lie inside a group."""
    lanes: list[GraphPart] = []
    """If there are no lanes, each node has a row of its own."""
    trail: list[GraphPart] = []
    ticks: list[Tick] = []
    breaks: list[tuple[float, float]] = []
    """Where a long silence was shortened."""
    total: int = 0
    """How many sources or fragments there are, on all its pages."""
    page: int = 0
    pages: int = 1
    all_links: bool = True
    """False if there were too many links to follow them all."""


class Statistics(BaseModel):
    sources: int = 0
    nodes: int = 0
    measured: int = 0
    """The figures below are of this many fragments: all of them, or the most recent."""
    edges: int = 0
    density: float = 0.0
    components: int = 0
    types: dict[str, int] = {}
    kinds: dict[str, int] = {}
    central: list[Node] = []
