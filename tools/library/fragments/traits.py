"""A fragment's keywords, its type (decision, task...) and its decay class, which is how fast it ages."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, TypeVar

from tools.language.words import stems

FragmentType = Literal["decision", "question", "problem", "task", "conclusion", "note"]
DecayClass = Literal["meeting", "event", "task", "general", "project", "knowledge"]
Label = TypeVar("Label", bound=str)

KEYWORDS = 12


def _cues(spanish: str, english: str) -> frozenset[str]:
    return frozenset(stems(spanish, "es") + stems(english, "en"))


_TYPES: dict[FragmentType, frozenset[str]] = {
    "decision": _cues("decidimos decision acordamos aprobado resolvimos", "decided decision agreed approved"),
    "problem": _cues(
        "problema incumplimiento falla error reclamo impago", "problem breach failure complaint"
    ),
    "task": _cues("tarea pendiente debemos preparar presentar enviar", "task pending must prepare submit"),
    "conclusion": _cues("conclusion concluimos resumen resultado", "conclusion concluded summary outcome"),
}
_DECAYS: dict[DecayClass, frozenset[str]] = {
    "meeting": _cues("reunion llamada orden agenda", "meeting call agenda minutes"),
    "event": _cues("audiencia evento auditoria visita", "hearing event audit conference"),
    "task": _cues("tarea pendiente plazo vence entregar", "task pending deadline due deliver"),
    "project": _cues("proyecto fase hito implantacion", "project phase milestone rollout"),
    "knowledge": _cues("ley articulo norma politica procedimiento clausula", "law policy procedure clause"),
}


def keywords(terms: Iterable[str]) -> list[str]:
    """The most repeated terms; among equals the longest, which tend to be the most specific."""
    counts = Counter(term for term in terms if len(term) > 2 and not term.isdigit())
    return sorted(counts, key=lambda term: (-counts[term], -len(term)))[:KEYWORDS]


def fragment_type(text: str, terms: set[str]) -> FragmentType:
    return _most_cued(_TYPES, terms) or ("question" if text.rstrip().endswith("?") else "note")


def decay_class(terms: set[str], in_document: bool) -> DecayClass:
    return _most_cued(_DECAYS, terms) or ("knowledge" if in_document else "general")


def _most_cued(cues: dict[Label, frozenset[str]], terms: set[str]) -> Label | None:
    best = max(cues, key=lambda label: len(cues[label] & terms))
    return best if cues[best] & terms else None
