"""One turn's work on one draft."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tools.forms.drafts import Draft, Origin, save_draft
from tools.forms.form import Bilingual, Form, Values
from tools.forms.review import Reviewer
from tools.forms.understanding.message import Situation
from tools.services import Services
from tools.task import Task
from tools.text.language import detect_language, say
from tools.turn import Turn

AGENT = "form"


@dataclass
class Dialogue:
    services: Services
    task: Task
    turn: Turn
    form: Form
    draft: Draft
    resumed: bool = False
    """The message only asked to go on with it, and holds no values."""
    approved: bool = False
    remarks: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    doubts: dict[str, Bilingual] = field(default_factory=dict)
    offered: dict[str, list[Any]] = field(default_factory=dict)
    """For a doubt, the readings to choose between."""
    unplaced: Values = field(default_factory=dict)
    question: str | None = None
    """One of its own, in place of the next field's."""

    def __post_init__(self) -> None:
        self.stored = self.draft.model_copy(deep=True)
        self.reviewer = Reviewer(self.services, self.turn.scope, self.form, self.task.now.date())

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
    def digressed(self) -> bool:
        previous = self.task.previous
        summary = (
            previous and AGENT in previous.route and previous.form and previous.form.status == "confirming"
        )
        return previous is not None and not summary

    @property
    def is_under_review(self) -> bool:
        """Nothing is missing and no field was asked for, so a "no" is about the whole."""
        return not self.draft.asked and self.situation.correcting

    @property
    def unchanged(self) -> bool:
        return self.draft.values == self.stored.values

    @cached_property
    def situation(self) -> Situation:
        draft, region = self.draft, self.services.region
        fields = self.form.fields
        sound = self.reviewer.sound(draft.values)
        return Situation(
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
            self.doubts.pop(name, None)

    def save(self) -> None:
        """Showing the same thing again makes no new version, so a card on another screen stays good."""
        if not self.draft.version or self.draft != self.stored:
            with self.services.workspace.write() as db:
                save_draft(db, self.draft)

    def say(self, *, es: str, en: str) -> str:
        return say(self.task.language, es=es, en=en)

    def trace(self, step: str, *, es: str, en: str, **details: object) -> None:
        self.turn.trace(AGENT, step, self.say(es=es, en=en), form=self.form.name, **details)
