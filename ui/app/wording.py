"""Names, dates and numbers in the visitor's language."""

import datetime as dt

from babel.dates import format_date, format_datetime
from babel.numbers import format_decimal

from tools.language.dates.spelling import Precision, spell_day
from tools.messages import Text
from tools.scope import LOCAL_USER, collection_title
from tools.sql.names import database_title
from ui.app.visit import language, legajo, t, told

NAMES = {
    "supervisor": Text(es="Supervisor", en="Supervisor"),
    "chat": Text(es="Conversación", en="Conversation"),
    "conversation": Text(es="Conversación", en="Conversation"),
    "document": Text(es="Documento", en="Document"),
    "decision": Text(es="Decisión", en="Decision"),
    "question": Text(es="Pregunta", en="Question"),
    "problem": Text(es="Problema", en="Problem"),
    "task": Text(es="Tarea", en="Task"),
    "conclusion": Text(es="Conclusión", en="Conclusion"),
    "note": Text(es="Nota", en="Note"),
    "seed": Text(es="Coincidencia directa", en="Direct match"),
    "step": Text(es="Paso intermedio", en="Step on the way"),
    "evidence": Text(es="Por propagación", en="Reached by propagation"),
    "attachment": Text(es="Adjunto", en="Attachment"),
    "shared_identifier": Text(es="Identificador común", en="Shared identifier"),
    "reference": Text(es="Referencia", en="Reference"),
    "similarity": Text(es="Semejanza", en="Similarity"),
    "reply": Text(es="Respuesta", en="Reply"),
    "amendment": Text(es="Modificación de la cláusula", en="Amendment to the clause"),
    "same_people": Text(es="Las mismas personas", en="The same people"),
    "rerank": Text(es="Relectura de los mejores", en="Rereading the best"),
    "sequence": Text(es="Secuencia", en="Sequence"),
    "meeting": Text(es="Reunión", en="Meeting"),
    "event": Text(es="Suceso", en="Event"),
    "general": Text(es="General", en="General"),
    "project": Text(es="Proyecto", en="Project"),
    "knowledge": Text(es="Conocimiento", en="Knowledge"),
    "exponential": Text(es="Exponencial", en="Exponential"),
    "linear": Text(es="Lineal", en="Linear"),
    "two-speed": Text(es="Dos velocidades", en="Two-speed"),
    "dense": Text(es="Significado", en="Meaning"),
    "lexical": Text(es="Palabras", en="Words"),
    "pairs": Text(es="Pares de palabras", en="Pairs of words"),
    "headings": Text(es="Encabezados", en="Headings"),
    "window": Text(es="Periodo", en="Time window"),
    "identifiers": Text(es="Identificadores", en="Identifiers"),
    "speakers": Text(es="Interlocutores", en="Speakers"),
    "named": Text(es="Fuentes nombradas", en="Named sources"),
    "glossary": Text(es="Glosario", en="Glossary"),
    "finance": Text(es="Finanzas", en="Finance"),
    "legal": Text(es="Derecho", en="Legal"),
    "quality": Text(es="Calidad", en="Quality"),
    "typos": Text(es="Erratas", en="Typos"),
    "near_words": Text(es="Palabras afines", en="Near words"),
    "same_source": Text(es="Misma fuente", en="Same source"),
    "current": Text(es="Vigente", en="In force"),
    "earlier": Text(es="Anterior", en="Earlier"),
    "later": Text(es="Posterior", en="Later"),
    "proposed": Text(es="Propuesto", en="Proposed"),
    "disputed": Text(es="En duda", en="Disputed"),
    "queued": Text(es="En cola", en="Queued"),
    "sending": Text(es="Enviando", en="Sending"),
    "submitted": Text(es="Enviado", en="Submitted"),
    "rejected": Text(es="Rechazado", en="Rejected"),
    "failed": Text(es="Fallido", en="Failed"),
    "unknown": Text(es="Sin confirmar", en="Unconfirmed"),
    "collecting": Text(es="Incompleto", en="Incomplete"),
    "confirming": Text(es="Por confirmar", en="To confirm"),
    "reader": Text(es="Lector", en="Reader"),
    "editor": Text(es="Editor", en="Editor"),
    "es": Text(es="Español", en="Español"),
    "en": Text(es="English", en="English"),
}


def name_of(key: str) -> str:
    return told(NAMES[key]) if key in NAMES else key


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


def count(value: int, forms: str) -> str:
    """A number with its noun, in the singular or the plural. `forms` is as in "source|sources"."""
    return f"{number(value)} {forms.split('|')[value != 1]}"


def date_format() -> str:
    return "DD/MM/YYYY" if legajo().region.day_first else "MM/DD/YYYY"
