"""Reading what is too long for one prompt: in parts, side by side, as cited notes."""

from collections.abc import Sequence
from dataclasses import replace

from langchain_core.runnables.config import ContextThreadPoolExecutor

from tools.calls import Observation
from tools.citations.numbering import cited, standard_marks
from tools.citations.passages import for_prompt
from tools.library.fragments.cutting import split_text
from tools.messages import say
from tools.models.chat import Model, ModelError, TooLong, count_tokens
from tools.models.prompts import render
from tools.remedies import for_admins, model_settings
from tools.result import Evidence
from tools.task import Task
from tools.turn import Turn

MOST_PARTS = 24
AT_ONCE = 4
SMALLEST_ROOM = 100
SHARE_OF_THE_CONTEXT = 0.6
"""The most that passages may take, leaving room for instructions, the thread and other tools' results."""


def fits(pieces: Sequence[Evidence], model: Model) -> bool:
    return count_tokens(for_prompt(pieces)) <= SHARE_OF_THE_CONTEXT * model.context_tokens


def as_notes(observation: Observation, purpose: str, task: Task, turn: Turn) -> Observation:
    """The observation with cited notes in place of its passages. All are read, never a sample."""
    model = turn.model
    assert model
    while True:
        context = model.context_tokens
        try:
            notes = _read(observation.passages, purpose, task, turn, model)
            return replace(
                observation, text=f"{observation.text}\n{notes}".strip(), reading="none", reliable=False
            )
        except TooLong:
            # Try again only if the server's refusal has taught us a smaller context size.
            if model.context_tokens >= context:
                raise


def _read(pieces: Sequence[Evidence], purpose: str, task: Task, turn: Turn, model: Model) -> str:
    def instructions(parts: int) -> str:
        words = int(SHARE_OF_THE_CONTEXT * model.context_tokens / 2 / parts)
        return render("agents.rag", "notes", words=min(words, 600))

    request = f"\n\nRequest: {purpose}"
    parts = _parts(pieces, model.context_tokens - count_tokens(instructions(1) + request))
    if len(parts) > MOST_PARTS:
        raise ModelError(
            "Reading all this would take {count} model calls, and the limit is {most_parts}. Narrow the"
            " request.",
            remedy=for_admins(
                "Or raise the context in {place} if the model allows.", place=model_settings("context_tokens")
            ),
            count=len(parts),
            most_parts=MOST_PARTS,
        )
    model.allow(len(parts))

    def noted(place: int) -> str:
        number, total = place + 1, len(parts)
        told = say(task.language, "Reading part {number} of {total}.", number=number, total=total)
        turn.trace("rag", "take_notes", told)
        return standard_marks(model.write(instructions(len(parts)), parts[place] + request).text)

    with ContextThreadPoolExecutor(AT_ONCE) as pool:
        notes = [note for note in pool.map(noted, range(len(parts))) if cited(note)]
    return "\n".join([f"It was too long to show, so it was read in {len(parts)} parts. The notes:", *notes])


def _parts(pieces: Sequence[Evidence], room: int) -> list[str]:
    """All the passages, under their own numbers, in as few prompts as hold them."""
    if room < SMALLEST_ROOM:
        raise TooLong
    parts, used = [""], 0
    for number, piece in enumerate(pieces, 1):
        whole = count_tokens(for_prompt([piece], number)) <= room
        for text in [piece.text] if whole else split_text(piece.text, room // 2):
            tagged = for_prompt([piece.model_copy(update={"text": text})], number)
            if parts[-1] and used + count_tokens(tagged) > room:
                parts, used = [*parts, ""], 0
            parts[-1] += f"{tagged}\n"
            used += count_tokens(tagged)
    return parts
