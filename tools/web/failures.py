"""Why a search or a page gave nothing, in both languages."""

from typing import Literal

from tools.errors import LegajoError
from tools.result import Language
from tools.text.language import say

Cause = Literal[
    "address", "private", "unknown_host", "unreachable", "slow", "large", "redirects", "refused", "missing",
    "failed", "browser_check", "empty", "format", "damaged", "key", "quota", "rate", "no_json", "engines",
    "reply", "intricate",
]  # fmt: skip

_SENTENCES: dict[Cause, tuple[str, str]] = {
    "address": ("no es una dirección web válida", "it is not a valid web address"),
    "private": (
        "su dirección es privada; un administrador puede autorizar ese servidor",
        "its address is private; an administrator can allow that host",
    ),
    "unknown_host": ("no se encontró el servidor", "its host was not found"),
    "unreachable": ("no se pudo conectar; revisa la red", "the connection failed; check the network"),
    "slow": ("no respondió en {} s", "it did not answer within {} s"),
    "large": ("ocupa más de {} MB", "it is larger than {} MB"),
    "redirects": ("redirige demasiadas veces", "it redirects too many times"),
    "refused": ("denegó el acceso (HTTP {})", "it refused access (HTTP {})"),
    "missing": ("ya no existe (HTTP {})", "it no longer exists (HTTP {})"),
    "failed": ("respondió con un error (HTTP {})", "it answered with an error (HTTP {})"),
    "browser_check": (
        "bloqueó la petición con una verificación de navegador",
        "it blocked the request with a browser check",
    ),
    "empty": ("no tiene texto legible", "it has no readable text"),
    "intricate": ("tiene demasiados elementos", "it has too many elements"),
    "format": ("no es una página ni un PDF", "it is neither a page nor a PDF"),
    "damaged": (
        "el archivo está dañado, protegido o sin texto",
        "the file is damaged, protected or without text",
    ),
    "key": ("rechazó la clave; revisa TAVILY_API_KEY", "it rejected the key; check TAVILY_API_KEY"),
    "quota": (
        "bloqueó la búsqueda porque se agotó el plan; amplíalo o espera a que se renueve",
        "it blocked the search because the plan is used up; raise it or wait for it to renew",
    ),
    "rate": (
        "bloqueó la petición por exceso de solicitudes (HTTP 429); prueba de nuevo en un minuto",
        "it blocked the request as one too many (HTTP 429); try again in a minute",
    ),
    "no_json": (
        "bloqueó la búsqueda (HTTP 403); añade json a search.formats en su settings.yml",
        "it blocked the search (HTTP 403); add json to search.formats in its settings.yml",
    ),
    "engines": (
        "sus motores están bloqueados o no responden ({})",
        "its engines are blocked or not answering ({})",
    ),
    "reply": (
        "no respondió como un buscador; revisa su dirección",
        "it did not reply as a search engine does; check its address",
    ),
}


class WebFailure(LegajoError):
    def __init__(self, cause: Cause, detail: object = "") -> None:
        self.cause, self.detail = cause, detail
        super().__init__(self.explain("en"))

    def explain(self, language: Language) -> str:
        spanish, english = _SENTENCES[self.cause]
        return say(language, es=spanish, en=english).format(self.detail)

    @classmethod
    def of_status(cls, status: int) -> "WebFailure":
        if status == 429:
            return cls("rate")
        if status in (401, 402, 403, 451):
            return cls("refused", status)
        return cls("missing" if status in (404, 410) else "failed", status)
