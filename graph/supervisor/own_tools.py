"""The supervisor's own tools: the user's notes, and the calculator."""

from pydantic import Field

from graph.memory import Note, Notes
from tools.calls import Call, Observation
from tools.language.words import words
from tools.messages import Text, say
from tools.result import Language, Result
from tools.services import Services
from tools.task import Reply, Task
from tools.text.markdown import plain


class Calculate(Call):
    """Work out formulas, written as in an answer but without the braces. Use it only when what you will say
    depends on the result."""

    tool = "calculate"
    title = Text("Calculating")

    formulas: list[str] = Field(min_length=1, max_length=20)


class Remember(Call):
    """Keep a note for all the user's threads, when they ask for that."""

    tool = "remember"
    title = Text("Keeping a note")

    text: str = Field(description="Copied exactly from their latest message.")

    def objection(self, task: Task) -> str | None:
        text = " ".join(self.text.split())
        is_theirs = f" {' '.join(words(text))} " in f" {' '.join(words(task.message))} "
        if is_theirs and text in " ".join(task.message.split()):
            return None
        return "A note must be copied exactly from the user's latest message."


class Forget(Call):
    """Erase one of the user's notes, or all of them, when they ask for that."""

    tool = "forget"
    title = Text("Forgetting a note")

    note: str = Field("", description="As it is listed.")
    everything: bool = False

    def offer(self, language: Language) -> str:
        if self.everything:
            return say(language, "Shall I forget all your notes?")
        return say(language, "Shall I forget “{note}”?", note=plain(self.note))


class ListNotes(Call):
    """A model has no need of it: the notes are in its prompt."""

    tool = "list_notes"
    title = Text("Listing your notes")


TOOLS = (Calculate, Remember, Forget)


def run(task: Task, notes: Notes, services: Services) -> Reply:
    call, language = task.call, task.language
    if isinstance(call, Calculate):
        return {"observation": Observation(_calculated(call, task, services))}
    if isinstance(call, Remember):
        kept = plain(notes.add(call.text).text)
        answer = say(language, "I will remember, in all your threads: {kept}", kept=kept)
    elif isinstance(call, Forget):
        answer = _forget(call, notes, language)
    else:
        answer = _listed(notes.all(), language)
    part = Result(answer=answer)
    # The message may also hold a question, so a model gets an observation and goes on.
    told = Observation(
        f"Code tells the user this under your answer, so do not repeat it: {answer}", exhibit=True
    )
    return {"part": part, "observation": None if task.planned else told}


def _calculated(call: Calculate, task: Task, services: Services) -> str:
    from tools.citations.verdicts import ClaimChecker, ShownToModel, Unsupported

    asked = "\n".join([*(f"{one.message}\n{one.answer}" for one in task.history), *task.memory, task.message])
    examiner = ClaimChecker(ShownToModel(task.passages, services.region, task.now.date(), asked), "en")
    lines = []
    for formula in (one.strip("{} ") for one in call.formulas):
        try:
            value, working = examiner.work_out(formula, [])
            lines.append(f"{formula} = {value} ({working.steps} = {working.result})")
        except Unsupported as failure:
            lines.append(f"{formula} {failure.cause}.")
    return "\n".join(lines)


def _forget(call: Forget, notes: Notes, language: Language) -> str:
    chosen = [note for note in notes.all() if call.everything or note.says(call.note)]
    if not (chosen or call.everything):
        unsure = say(language, "I cannot tell which note to forget.")
        return f"{unsure} {_listed(notes.all(), language)}"
    notes.erase(chosen)
    # The answer does not quote the note, or the stored turn would keep its text.
    return say(language, "Forgotten.")


def _listed(notes: list[Note], language: Language) -> str:
    if not notes:
        return say(
            language,
            'I remember nothing about you. Say, for example, "remember that my fiscal year ends in June".',
        )
    lines = "\n".join(f"- {plain(note.text)}" for note in notes)
    return say(language, "This is what I remember:\n\n{lines}", lines=lines)
