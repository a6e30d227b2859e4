"""Names, dates and numbers in the visitor's language."""

import datetime as dt

from babel.dates import format_date, format_datetime
from babel.numbers import format_decimal

from tools.language.dates.spelling import Precision, spell_day
from tools.scope import LOCAL_USER, collection_title
from tools.sql.names import database_title
from ui.app.visit import language, legajo, t, told

NAMES = {
    "supervisor": ("Supervisor", "Supervisor"),
    "chat": ("Conversación", "Conversation"),
    "conversation": ("Conversación", "Conversation"),
    "document": ("Documento", "Document"),
    "decision": ("Decisión", "Decision"),
    "question": ("Pregunta", "Question"),
    "problem": ("Problema", "Problem"),
    "task": ("Tarea", "Task"),
    "conclusion": ("Conclusión", "Conclusion"),
    "note": ("Nota", "Note"),
    "seed": ("Coincidencia directa", "Direct match"),
    "step": ("Paso intermedio", "Step on the way"),
    "evidence": ("Por propagación", "Reached by propagation"),
    "attachment": ("Adjunto", "Attachment"),
    "shared_identifier": ("Identificador común", "Shared identifier"),
    "reference": ("Referencia", "Reference"),
    "similarity": ("Semejanza", "Similarity"),
    "reply": ("Respuesta", "Reply"),
    "amendment": ("Modificación de la cláusula", "Amendment to the clause"),
    "same_people": ("Las mismas personas", "The same people"),
    "rerank": ("Relectura de los mejores", "Rereading the best"),
    "sequence": ("Secuencia", "Sequence"),
    "meeting": ("Reunión", "Meeting"),
    "event": ("Suceso", "Event"),
    "general": ("General", "General"),
    "project": ("Proyecto", "Project"),
    "knowledge": ("Conocimiento", "Knowledge"),
    "exponential": ("Exponencial", "Exponential"),
    "linear": ("Lineal", "Linear"),
    "two-speed": ("Dos velocidades", "Two-speed"),
    "dense": ("Significado", "Meaning"),
    "lexical": ("Palabras", "Words"),
    "pairs": ("Pares de palabras", "Pairs of words"),
    "headings": ("Encabezados", "Headings"),
    "window": ("Periodo", "Time window"),
    "identifiers": ("Identificadores", "Identifiers"),
    "speakers": ("Interlocutores", "Speakers"),
    "named": ("Fuentes nombradas", "Named sources"),
    "glossary": ("Glosario", "Glossary"),
    "finance": ("Finanzas", "Finance"),
    "legal": ("Derecho", "Legal"),
    "quality": ("Calidad", "Quality"),
    "typos": ("Erratas", "Typos"),
    "near_words": ("Palabras afines", "Near words"),
    "same_source": ("Misma fuente", "Same source"),
    "current": ("Vigente", "In force"),
    "earlier": ("Anterior", "Earlier"),
    "later": ("Posterior", "Later"),
    "proposed": ("Propuesto", "Proposed"),
    "disputed": ("En duda", "Disputed"),
    "queued": ("En cola", "Queued"),
    "sending": ("Enviando", "Sending"),
    "submitted": ("Enviado", "Submitted"),
    "rejected": ("Rechazado", "Rejected"),
    "failed": ("Fallido", "Failed"),
    "unknown": ("Sin confirmar", "Unconfirmed"),
    "collecting": ("Incompleto", "Incomplete"),
    "confirming": ("Por confirmar", "To confirm"),
    "reader": ("Lector", "Reader"),
    "editor": ("Editor", "Editor"),
    "es": ("Español", "Español"),
    "en": ("English", "English"),
}


def name_of(key: str) -> str:
    return t(*NAMES[key]) if key in NAMES else key


def agent_names() -> dict[str, str]:
    return {key: name_of(key) for key in ("supervisor", "chat")} | legajo().chat.agents(language())


def collection_name(name: str) -> str:
    return told(collection_title(name))


def database_name(name: str) -> str:
    return told(database_title(name))


def user_name(name: str) -> str:
    return t("Esta máquina", "This machine") if name == LOCAL_USER else name


def day(date: dt.date | None, precision: Precision = "day") -> str:
    if date is None:
        return t("Sin fecha", "Undated")
    if precision == "day":
        return format_date(date, "d MMM y", locale=language())
    return spell_day(date, language(), precision)


def moment(at: dt.datetime) -> str:
    return format_datetime(legajo().local_time(at), "d MMM y, HH:mm", locale=language())


def number(value: float, decimals: int = 0) -> str:
    return format_decimal(value, "#,##0" + ("." + "0" * decimals if decimals else ""), locale=language())


def count(value: int, es: str, en: str) -> str:
    """`es` and `en` are as "fuente|fuentes"."""
    return f"{number(value)} {t(es, en).split('|')[value != 1]}"


def date_format() -> str:
    return "DD/MM/YYYY" if legajo().region.day_first else "MM/DD/YYYY"
