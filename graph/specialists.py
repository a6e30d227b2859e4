"""The specialists. Adding one is a folder in `agents/` and a line here."""

import importlib
import importlib.util
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from types import ModuleType
from typing import TYPE_CHECKING, Any

from tools.calls import Call
from tools.errors import LegajoError
from tools.messages import Text
from tools.scope import Scope
from tools.services import Services
from tools.task import Glimpse, Offer, Task
from tools.turn import Turn

if TYPE_CHECKING:
    from langgraph.graph.state import CompiledStateGraph

DEFAULT = "rag"
SUPERVISOR = "supervisor"
UTILITIES = "utilities"
"""The node that runs the supervisor's own tools."""

log = logging.getLogger(__name__)


class Ask(Call):
    """The one tool of a specialist that declares none."""

    question: str


@dataclass(frozen=True)
class Specialist:
    """An agent in `agents/`. Its modules are imported on first use, so a turn loads only what it needs."""

    package: str
    es: str
    en: str
    purpose: str
    """What the specialist does, as told to a model if the specialist declares no tools."""

    @property
    def title(self) -> Text:
        """The name that users see."""
        return Text(es=self.es, en=self.en)

    @cached_property
    def tools(self) -> tuple[type[Call], ...]:
        if declared := _module(f"{self.package}.calls"):
            return tuple(declared.TOOLS)
        members = {
            "tool": f"ask_{self.package.rpartition('.')[2]}",
            "__doc__": f"Ask the agent that {self.purpose}.",
        }
        return (type("Ask", (Ask,), members | {"__module__": __name__}),)

    def flow(self, services: Services) -> "CompiledStateGraph[Any, Turn, Any, Any]":
        built: CompiledStateGraph[Any, Turn, Any, Any] = importlib.import_module(
            f"{self.package}.flow"
        ).build(services)
        return built

    def offers(self, services: Services, scope: Scope) -> list[Offer]:
        return list(importlib.import_module(f"{self.package}.offers").offers(services, scope))

    def touches(self, services: Services, scope: Scope, message: str) -> float:
        """How strongly the message points to this specialist. 0 if its `offers.py` defines no `touches`."""
        touches = getattr(importlib.import_module(f"{self.package}.offers"), "touches", None)
        return float(touches(services, scope, message)) if touches else 0.0

    def look(self, services: Services, task: Task, turn: Turn) -> Glimpse | None:
        module = _module(f"{self.package}.look")
        return module.look(services, task, turn) if module else None

    def explain(self, error: Exception) -> Text:
        """The message that a user sees for this specialist's error. An unexpected error is logged."""
        if isinstance(error, LegajoError):
            return error.text
        log.error("%s failed", self.package, exc_info=error)
        return Text(
            "“{specialist}” failed through a fault in Legajo ({fault}). The log has the details.",
            specialist=self.title,
            fault=type(error).__name__,
        )


class Offers:
    """What each specialist has for one user (databases, forms...), looked up at most once a turn."""

    def __init__(self, services: Services, scope: Scope) -> None:
        self._services, self._scope = services, scope
        self._offers: dict[str, list[Offer]] = {}
        self.failures: list[Text] = []
        """Why a specialist could not be considered. The others still are."""

    def of(self, name: str) -> list[Offer]:
        """Empty if that specialist is not set up."""
        if name not in self._offers:
            self._offers[name] = []
            if name in SPECIALISTS:
                with self.noting_failure(name):
                    self._offers[name] = SPECIALISTS[name].offers(self._services, self._scope)
        return self._offers[name]

    def all(self) -> dict[str, list[Offer]]:
        return {name: self.of(name) for name in SPECIALISTS if self.of(name)}

    @contextmanager
    def noting_failure(self, name: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001
            self.failures.append(SPECIALISTS[name].explain(error))


SPECIALISTS = {
    "rag": Specialist(
        "agents.rag", "Documentos", "Documents", "reads the firm's documents and conversations"
    ),
    "sql": Specialist("agents.sql", "Bases de datos", "Databases", "counts and lists what is in databases"),
    "web": Specialist("agents.web", "Web", "Web", "searches the public web, and writes reports from it"),
    "form": Specialist("agents.forms", "Formularios", "Forms", "fills in, submits and follows up forms"),
    "help": Specialist("agents.help", "Ayuda", "Help", "explains what this assistant can do, and how"),
}


@cache
def _module(name: str) -> ModuleType | None:
    return importlib.import_module(name) if importlib.util.find_spec(name) else None
