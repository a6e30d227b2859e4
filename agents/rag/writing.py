"""Having the model write from passages: in one call when they fit, and otherwise in parts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tools.citations.numbering import cited, renumber, standard_marks
from tools.citations.passages import for_prompt
from tools.library.fragments.cutting import split_text
from tools.models.chat import Model, ModelError, TooLong, Written, count_tokens
from tools.models.prompts import render
from tools.result import Evidence
from tools.task import Task
from tools.text.language import say
from tools.turn import Turn

MOST_PARTS = 24
SMALLEST_ROOM = 100

_MISSING = re.compile(r"[*_]*\b(?:MISSING|FALTA)[*_]*:[*_ ]*(.*)")
_NOTHING = re.compile(r"(?i)\W*(?:none|nothing|nada|ninguno|n/a|no)?\W*")


@dataclass(frozen=True)
class Draft:
    text: str
    missing: tuple[str, ...]
    """What the model says that the passages lack."""
    cut_short: bool
    parts: int = 1


class Writer:
    def __init__(self, task: Task, turn: Turn, model: Model, job: str) -> None:
        """`job` names the prompt that says what to write."""
        self.task, self.turn, self.model, self.job = task, turn, model, job

    def write(self, evidence: Sequence[Evidence]) -> Draft:
        while True:
            context = self.model.context_tokens
            try:
                return self._write(self.parts(evidence))
            except TooLong:
                # A server that refuses a prompt has told us that its context is smaller.
                if self.model.context_tokens >= context:
                    raise

    def parts(self, evidence: Sequence[Evidence]) -> list[str]:
        """All the passages, under their own numbers, in as few prompts as hold them."""
        room = self.model.context_tokens - count_tokens(self._system(part=True) + self._user(""))
        if room < SMALLEST_ROOM:
            raise TooLong
        parts, used = [""], 0
        for number, piece in enumerate(evidence, 1):
            whole = count_tokens(for_prompt([piece], number)) <= room
            for text in [piece.text] if whole else split_text(piece.text, room // 2):
                tagged = for_prompt([piece.model_copy(update={"text": text})], number)
                if parts[-1] and used + count_tokens(tagged) > room:
                    parts, used = [*parts, ""], 0
                parts[-1] += f"{tagged}\n"
                used += count_tokens(tagged)
        return parts

    def _write(self, parts: list[str]) -> Draft:
        if len(parts) == 1:
            return _read(self.streamed(self._system(), self._user(parts[0])))
        if len(parts) > MOST_PARTS:
            raise ModelError(
                f"Reading all this would take {len(parts)} model calls, and the limit is {MOST_PARTS}."
                " Narrow the request, or raise `legajo config model.context_tokens` if the model allows.",
                f"Leerlo todo costaría {len(parts)} llamadas al modelo, y el límite es {MOST_PARTS}."
                " Acota la petición o aumenta `legajo config model.context_tokens` si el modelo lo admite.",
            )
        self.model.allow(len(parts))
        notes = []
        for place, part in enumerate(parts, 1):
            progress = say(self.task.language, es="Leo la parte {} de {}.", en="Reading part {} of {}.")
            self.turn.trace("rag", "read", progress.format(place, len(parts)))
            notes.append(_read(self.model.write(self._system(part=True), self._user(part))))
        useful = [note.text for note in notes if cited(note.text)]
        merged = self._merged(useful) if len(useful) > 1 else Draft("".join(useful), (), False)
        missing = merged.missing if useful else notes[0].missing or (self.task.question,)
        return Draft(merged.text, missing, any(each.cut_short for each in (*notes, merged)), len(parts))

    def _merged(self, notes: list[str]) -> Draft:
        system, user = (
            self._system(merging=True),
            self._user("\n".join(f"<notes>\n{note}\n</notes>" for note in notes)),
        )
        if count_tokens(system + user) > self.model.context_tokens:
            return Draft("\n\n".join(notes), (), False)
        return _read(self.streamed(system, user))

    def streamed(self, system: str, user: str) -> Written:
        self.turn.trace(
            "rag", "write", say(self.task.language, es="Redacto la respuesta.", en="Writing the answer.")
        )
        return self.model.write(
            system, user, on_token=_before_missing(lambda text: self.turn.draft("rag", text))
        )

    def _system(self, part: bool = False, merging: bool = False) -> str:
        return render("agents.rag", self.job, part=part, merging=merging, language=self.task.language)

    def _user(self, material: str) -> str:
        return render(
            "agents.rag", "request", task=self.task, material=material, earlier=earlier_answers(self.task)
        )


def earlier_answers(task: Task) -> list[str]:
    """What other agents found in this turn, without citations that would be taken for ours."""
    return [renumber(result.answer, {}) for result in task.earlier]


def _read(written: Written) -> Draft:
    missing = tuple(
        each.strip()[:200] for each in _MISSING.findall(written.text) if not _NOTHING.fullmatch(each)
    )
    return Draft(standard_marks(_MISSING.sub("", written.text).strip()), missing[:3], written.cut_short)


def _before_missing(show: Callable[[str], None]) -> Callable[[str], None]:
    """Passes tokens on, up to the line that is meant for code."""
    held = ""

    def passed(token: str) -> None:
        nonlocal held
        held += token
        start = re.search(r"MISSING:|M(?:I(?:S(?:S(?:I(?:NG?)?)?)?)?)?$", held)
        end = start.start() if start else len(held)
        if end:
            show(held[:end])
            held = held[end:]

    return passed
