"""`Speaker: text` lines, and telling them from a document's `Field: value` lines."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from tools.language.words import content_words, fold, words
from tools.readers.material import Message

LONGEST_NAME = 80

_CLOCK = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?[\])]?"
_TURN = re.compile(
    rf"(?:[-*] )?(?:{_CLOCK} (?:- )?)?\**(?P<label>[^\W\d_][\w .,'’&/()-]{{0,48}}?)(?: {_CLOCK})?"
    r"\** ?:\**(?:\s+(?P<text>.*)|$)"
)
_SEPARATOR = re.compile(r"[-=*_~—]{3,}|#{1,6} .*|[-=*]{2,} .* [-=*]{2,}")
_PARTICLES = frozenset(words("de del la las los y e of the van von da di"))
# What forms, minutes and letters call their fields and sections. No speaker has such a name.
_FIELDS = frozenset(
    words("""
    fecha date hora time lugar place location asunto subject tema topic titulo title de from para to cc re ref
    participantes participants asistentes attendees presentes present ausentes absent duracion duration agenda
    nombre name direccion address domicilio telefono phone email correo estado status tipo type codigo code
    importe amount total precio price cantidad quantity plazo deadline vencimiento due version referencia
    reference descripcion description resumen summary nota notas note notes observaciones comments objeto
    objetivo purpose alcance scope causa cause accion acciones action actions decision decisiones decisions
    acuerdo acuerdos tarea tareas task tasks conclusion conclusiones conclusions resultado result responsable
    pendiente pendientes hallazgo finding evidencia evidence riesgo risk ejemplo example fuente source
    expediente importante important warning requisito requirement
    """)
)


def _split_turn(line: str) -> tuple[str, str] | None:
    """The label and the rest of a line that starts with something short enough to be a name."""
    match = _TURN.fullmatch(line)
    if match is None or len(match["label"].split()) > 5:
        return None
    # A staff directory writes "Gil, Luis". Any other comma means that this is a sentence.
    if "," in match["label"] and (match["label"].count(",") > 1 or not is_proper_name(match["label"])):
        return None
    return match["label"].strip(), match["text"] or ""


def _could_speak(label: str) -> bool:
    """Whether a label could be a speaker, as "Abogado defensor", and not "Fecha de pago" or "Y le dije"."""
    if not words(label) or is_field(label):
        return False
    lower = [word for word in label.split("(")[0].split()[1:] if word.islower() and word not in _PARTICLES]
    return len(lower) <= 1 and len(content_words(" ".join(lower))) == len(lower)


def is_field(label: str) -> bool:
    """Whether a label names a field, as "Nota" and "Fecha de pago" do and "De la Torre, Ana" does not."""
    first = words(label)[:1]
    return not _FIELDS.isdisjoint(first) and not ("," in label and is_proper_name(label))


def is_proper_name(label: str) -> bool:
    """Whether it is two or more capitalised words, as in "Ana de la Torre (Compras)"."""
    parts = [word for word in label.split("(")[0].split() if word not in _PARTICLES]
    return len(parts) > 1 and not any(word.islower() for word in parts)


def could_be_shown_name(label: str) -> bool:
    """Whether it could be a display name, as "luis gil" or "iPhone de Ana", and not a sentence's start."""
    name = label.split("(")[0]
    lower = " ".join(word for word in name.split() if word.islower() and word not in _PARTICLES)
    is_plain = len(content_words(lower)) == len(words(lower)) and not re.search(r"[¿?¡!;\"«]", name)
    return is_plain and len(label) <= LONGEST_NAME and len(name.split()) <= 7


def read_dialogue(text: str, participants: Collection[str] = ()) -> list[Message]:
    """The messages in `Speaker: text` lines.

    A line with no speaker continues the message. Separators and headings become messages with no speaker.
    """
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    turns = [_split_turn(line) for line in lines]
    known = {fold(name) for name in participants}
    labels = [fold(turn[0]) for turn in turns if turn and turn[1]]
    # One "Bueno, Luis:" among names that have no comma is part of a message.
    has_surnames_first = sum("," in label for label in labels) > 1
    speaking = {label for label in labels if has_surnames_first or "," not in label}
    drafts: list[tuple[Message, list[str]]] = []
    open_ended = False
    for line, turn in zip(lines, turns, strict=True):
        label, said = turn or ("", "")
        if turn and (fold(label) in known or (fold(label) in speaking and _could_speak(label))):
            drafts.append((Message(label, ""), [said]))
        elif _SEPARATOR.fullmatch(line) or (turn and label.isupper()) or not open_ended:
            drafts.append((Message(None, ""), [line]))
        else:
            drafts[-1][1].append(line)
        open_ended = not _SEPARATOR.fullmatch(line)
    messages = (replace(message, text="\n".join(said).strip()) for message, said in drafts)
    return [message for message in messages if message.text]


def is_dialogue(text: str) -> bool:
    """Whether people take turns and speak in sentences. A form's fields come once, or hold bare values."""
    lines = [line for line in map(str.strip, text[:50_000].split("\n")) if line]
    labelled = [turn for turn in map(_split_turn, lines) if turn and turn[1]]
    turns = [turn for turn in labelled if _could_speak(turn[0])]
    counts = Counter(label for label, _ in turns)
    if len(counts) < 2 or len(turns) < 0.3 * len(lines):
        return False
    spoken = sum(said[-1] in ".?!…" or len(content_words(said)) < len(words(said)) for _, said in turns)
    if spoken < 0.6 * len(turns):
        return False
    returning = sum(count for count in counts.values() if count > 1)
    asks = any("?" in said for _, said in turns)
    fields = len(labelled) - len(turns)
    return returning >= 0.5 * len(turns) or (
        asks and len(turns) > fields and len(labelled) >= 0.6 * len(lines)
    )
