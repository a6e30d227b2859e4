"""Reading commands for the user's long-term memory: remember, list, forget and clear."""

import re
from dataclasses import dataclass
from typing import Literal

from graph.memory import Note, Notes
from graph.planner.cues import clauses
from graph.supervisor.own_tools import Forget, ListNotes, Remember
from tools.calls import Call
from tools.language.sentences import stops
from tools.language.words import content_words, fold

_POLITE = r"^[\s¿¡]*(?:(?:please|por favor|and|also|y|can you|could you|puedes|podr[ií]as)\b[\s,]*)*"

_ASKING = r"(?:what|who|which|where|how|qué|qui[eé]n\w*|cu[aá]l\w*|cu[aá]nt[oa]s?|cuándo|dónde|cómo)\b"


def _command(*wordings: str, then: str = r"\W*$") -> re.Pattern[str]:
    return re.compile(f"{_POLITE}(?:{'|'.join(wordings)}){then}", re.IGNORECASE | re.DOTALL)


_ADD = _command(
    r"(?:remember|(?:keep|bear) in mind|(?:do not|don'?t) forget|memori[sz]e)"
    r"(?: that\b|:|,| (?=(?:my|our|I|we)\b))",
    r"(?:recuerd[ae]|record[aá]r?|(?:acu[eé]rdate|acord[aá]te|no (?:te )?olvides)(?: de)?|memoriza"
    r"|ten(?:[eé]|ga)? (?:en cuenta|presente))(?: que\b|:)",
    r"(?:for future reference|para el futuro)[,:]",
    rf"(?=(?:from now on|de ahora en adelante|a partir de ahora)\b(?!\W*{_ASKING}))",
    then=r"\s*(?P<fact>.+)",
)
_LIST = _command(
    r"what (?:do|did|have) you (?:remember(?:ed)?(?: about me)?|know about me)",
    r"what (?:did|have) I (?:ask|asked|tell|told) you to remember",
    r"(?:show|list)(?: me)? (?:my|your) memor(?:y|ies)",
    r"qu[eé] (?:(?:recuerdas|record[aá]s)(?: (?:de|sobre) m[ií])?|sab[eé]s (?:de|sobre) m[ií])",
    r"qu[eé] te (?:ped[ií]|he pedido) (?:que recordaras|recordar)",
    r"mu[eé]stra(?:me)? (?:mi|tu) memoria",
)
_CLEAR = _command(
    r"forget (?:everything|all)(?: you (?:know|remember))? about me",
    r"(?:clear|erase|delete|wipe) (?:my|your) memory",
    r"olv[ií]da(?:te de)? todo (?:lo que (?:sabes|recuerdas) )?(?:de|sobre) m[ií]",
    r"borra (?:mi|tu) memoria",
)
_ERASE = _command("forget", "stop remembering", r"olv[ií]d[aá](?:te)?", then=r"\s(?P<fact>[^,;?]+)$")
_SAYING = {"said", "told", "dije"}


@dataclass(frozen=True)
class MemoryCommand:
    verb: Literal["add", "list", "erase", "clear"]
    fact: str = ""
    rest: str = ""
    """A question that follows the command in the same message."""


def read_memory_command(message: str) -> MemoryCommand | None:
    if _LIST.match(message):
        return MemoryCommand("list")
    if _CLEAR.match(message):
        return MemoryCommand("clear")
    if added := _ADD.match(message):
        fact, rest = added["fact"], ""
        if "?" in fact:
            end = next((stop for stop in stops(fact) if fact[stop - 1] == "."), len(fact))
            fact, rest = fact[:end], fact[end:]
            # "Remember that case about the lease?" asks; "Can you remember that…?" tells.
            if not rest and not re.match(r"\W*(?:can|could|puedes|podr)", message, re.IGNORECASE):
                return None
        return MemoryCommand("add", fact.rstrip(".? "), rest.strip())
    # "Forget the rent and tell me the deposit" changes the subject.
    erased = _ERASE.match(message) if len(clauses(message)) == 1 else None
    return MemoryCommand("erase", erased["fact"]) if erased and content_words(erased["fact"]) else None


def notes_to_forget(command: MemoryCommand, notes: Notes) -> list[Note]:
    """The notes to forget: those that share the most words with the command, and at least half of them."""
    asked = {word[:5] for word in content_words(command.fact) if word not in _SAYING}
    shared = [(sum(word in fold(note.text) for word in asked), note) for note in notes.all()]
    most = max((count for count, _ in shared), default=0)
    return [note for count, note in shared if count == most and 2 * count >= len(asked)]


def memory_call(command: MemoryCommand, notes: Notes) -> Call:
    if command.verb == "add":
        return Remember(text=command.fact)
    if command.verb == "list":
        return ListNotes()
    found = notes_to_forget(command, notes)
    return Forget(note=found[0].text if len(found) == 1 else "", everything=command.verb == "clear")
