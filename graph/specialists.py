"""The specialists. Adding one is a folder in `agents/` and a line here."""

import importlib
import logging
from dataclasses import dataclass

from tools.errors import LegajoError
from tools.result import Language, Result
from tools.scope import Scope
from tools.services import Services
from tools.task import Offer, Task
from tools.text.language import say
from tools.turn import Turn

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Specialist:
    """Its modules are imported when first needed, so a turn loads only the specialists that it uses."""

    package: str
    es: str
    en: str
    purpose: str
    """For the planning prompt."""

    def title(self, language: Language) -> str:
        return say(language, es=self.es, en=self.en)

    def offers(self, services: Services, scope: Scope) -> list[Offer]:
        return list(importlib.import_module(f"{self.package}.offers").offers(services, scope))

    def touches(self, services: Services, scope: Scope, message: str) -> float:
        touches = getattr(importlib.import_module(f"{self.package}.offers"), "touches", None)
        return float(touches(services, scope, message)) if touches else 0.0

    def consult(self, services: Services, task: Task, turn: Turn) -> Result | None:
        """Its part of the answer. If it fails, the part says so, and the other specialists still answer."""
        try:
            flow = services.shared(importlib.import_module(f"{self.package}.flow").build)
            part: Result | None = flow.invoke({"task": task}, context=turn)["part"]
        except Exception as error:  # noqa: BLE001
            return Result(answer=self.explain(error, task.language), failed=True)
        return part

    def explain(self, error: Exception, language: Language) -> str:
        if isinstance(error, LegajoError):
            return str(error)
        log.error("%s failed", self.package, exc_info=error)
        fault = type(error).__name__
        return say(
            language,
            es=f"«{self.es}» falló por un error de Legajo ({fault}). El registro tiene los detalles.",
            en=f"“{self.en}” failed through a fault in Legajo ({fault}). The log has the details.",
        )


SPECIALISTS = {
    "rag": Specialist(
        "agents.rag", "Documentos", "Documents", "reads the firm's documents and conversations"
    ),
    "sql": Specialist("agents.sql", "Bases de datos", "Databases", "counts and lists what is in databases"),
    "web": Specialist("agents.web", "Web", "Web", "searches the public web, and writes reports from it"),
    "form": Specialist("agents.forms", "Formularios", "Forms", "fills in, submits and follows up forms"),
    "help": Specialist("agents.help", "Ayuda", "Help", "explains what this assistant can do, and how"),
}
DEFAULT = "rag"
