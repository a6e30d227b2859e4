"""The `Dialogue`: a form's draft, and what one turn changes in it or has to ask about it."""

from functools import cached_property
from typing import Any

from tools.forms.drafts import Draft, Origin, save_draft
from tools.forms.form import Bilingual, Form, Values
from tools.forms.review import Review, Reviewer
from tools.forms.understanding.message import FormContext
from tools.language.detection import detect_language
from tools.messages import Text, say
from tools.services import Services
from tools.task import Task
from tools.text.markdown import plain
from tools.turn import Turn

AGENT = "form"


class Dialogue:
    """Not a dataclass: streams and traces copy those, and must never get a form's target or queries."""

    review: Review

    def __init__(
        self, services: Services, task: Task, turn: Turn, form: Form, draft: Draft, resumed: bool = False
    ) -> None:
        self.services, self.task, self.turn, self.form, self.draft = services, task, turn, form, draft
        self.language = task.language
        self.resumed = resumed
        """The user only asked to go on with the draft."""
        self.stored = draft.model_copy(deep=True)
        self.reviewer = Reviewer(
            services.databases, turn.scope, form, task.now.date(), self._note_what_was_read
        )
        self.approved = False
        self.given: set[str] = set()
        """The fields that this turn has filled or emptied."""
        self.remarks: list[str] = []
        self.doubts: dict[str, Bilingual] = {}
        self.offered: dict[str, list[Any]] = {}
        """For each field in doubt, the readings to choose between."""
        self.unplaced: Values = {}
        """A value that fits several fields, under each of their names, until the user picks one."""
        self.question: str | None = None
        """A question to ask in place of the next field's."""

    @property
    def was_shown(self) -> bool:
        """The user is answering the summary of this very version."""
        pending, stored = self.task.pending, self.stored
        seen = (
            pending is not None
            and pending.confirm
            and (pending.id, pending.version) == (stored.id, stored.version)
        )
        return seen and stored.status == "confirming"

    @property
    def is_under_review(self) -> bool:
        """Nothing is missing and no field was asked for, so a "no" is about the whole form."""
        return not self.draft.asked and self.situation.correcting

    @property
    def unchanged(self) -> bool:
        return self.draft.values == self.stored.values

    @cached_property
    def situation(self) -> FormContext:
        """What the rules need in order to read the user's message as values for this form."""
        draft, region = self.draft, self.services.region
        fields = self.form.fields
        sound = self.reviewer.sound(draft.values)
        return FormContext(
            self.form,
            {name: self.reviewer.choices(field, sound) for name, field in fields.items()},
            {name: value for name, value in sound.items() if draft.origins[name].kind != "default"},
            [name for name in draft.asked if name in fields],
            self.task.now.date(),
            # A brief reply is answered in the thread's language, but read in its own.
            detect_language(self.task.message, self.task.language),
            region.day_first,
            region.time_zone,
            correcting=bool(draft.version)
            and self.reviewer.review(draft.model_copy(deep=True)).missing == [],
        )

    def put(self, values: Values, origin: Origin) -> None:
        for name, value in values.items():
            self.draft.put(name, value, origin)
            self.given.add(name)
            self.doubts.pop(name, None)

    def refuse_change(self, label: str) -> None:
        self.approved = False
        self.remarks.append(plain(say(self.language, "“{label}” cannot be changed.", label=label)))

    def save(self) -> None:
        """Store the draft if it changed. A needless new version would outdate a card on another screen."""
        if not self.draft.version or self.draft != self.stored:
            with self.services.workspace.write() as db:
                save_draft(db, self.draft)

    def trace(self, step: str, text: Text, **details: object) -> None:
        self.turn.trace(AGENT, step, text.shown(self.language), form=self.form.name, **details)

    def _note_what_was_read(self) -> None:
        """Trace the tables read at every query, since any later step may show their rows."""
        looking = Text("Looking in the database.")
        self.trace("look_up", looking, **self.reviewer.exposure())
