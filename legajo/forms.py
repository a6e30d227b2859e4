"""Forms, their drafts and their submissions. Filling and confirming happen in `chat.ask`."""

import builtins
import datetime as dt
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, func, select

from legajo import lost_access
from legajo.operations import Operations
from tools.errors import EnglishError, NotFound
from tools.forms import outbox, registry
from tools.forms.drafts import Draft, Origin, own_drafts, save_draft
from tools.forms.form import Form, Kind, Values, unnest
from tools.forms.outbox import Submission
from tools.messages import EnglishText
from tools.result import FormStatus, Language
from tools.storage.tables.forms import submissions


class FormSummary(BaseModel):
    name: str
    title: str
    description: str
    collection: str
    fields: list[str]
    target: str | None
    """Where submissions go, with credentials only named. None if they stay in the workspace's records."""


class AddedForm(FormSummary):
    replaced: FormSummary | None
    """The earlier form of the same name, as it was before this one replaced it."""


class Option(BaseModel):
    value: Any
    label: str


class CardField(BaseModel):
    name: str
    label: str
    description: str
    kind: Kind
    many: bool
    required: bool
    read_only: bool
    choices: list[Option]
    value: Any
    """As JSON: dates and times are ISO text."""
    origin: str | None
    error: str | None


class Card(BaseModel):
    """A draft to show and edit. Its buttons are `Decision`s with this `id` and `version`."""

    id: str
    version: int
    form: str
    title: str
    status: FormStatus
    fields: list[CardField]


class Records(BaseModel):
    columns: list[str]
    rows: list[list[Any]]


def read_definition(path: Path) -> bytes:
    from tools.forms.loading import MOST_BYTES

    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise EnglishError(f"{path} cannot be read: {error.strerror}. Check the path.") from error


class Forms(Operations):
    def add(self, path: Path, collection: str | None = None, name: str | None = None) -> AddedForm:
        return self.upload(path.name, read_definition(path), collection, name)

    def upload(
        self, file_name: str, data: bytes, collection: str | None = None, name: str | None = None
    ) -> AddedForm:
        """Add a form. It replaces one of the same name, and keeps its collection unless another is given."""
        from tools.forms.loading import load_form, try_queries

        scope = self.scope
        scope.require_admin()
        form, definition = load_form(file_name, data, name)
        try_queries(self.services.databases, scope, form, file_name)
        replaced = self._summary_if_any(form.name)
        registry.save_form(self.services.workspace, scope, form.name, definition, collection)
        lost_access.after_a_change_of(self.services, "form", [form.name])
        return AddedForm(**dict(self.summary(form.name)), replaced=replaced)

    def would_replace(
        self, file_name: str, data: bytes, name: str | None = None, language: Language | None = None
    ) -> FormSummary | None:
        """The form that `upload` would replace."""
        from tools.forms.loading import load_form

        self.scope.require_admin()
        return self._summary_if_any(load_form(file_name, data, name)[0].name, language)

    def title_in(self, file_name: str, data: bytes, name: str | None = None) -> str:
        """The title that a definition gives its form."""
        from tools.forms.loading import load_form

        return load_form(file_name, data, name)[0].title(self.services.region.language)

    def list(self, language: Language | None = None) -> builtins.list[FormSummary]:
        return [
            self.summary(name, language)
            for name in registry.visible_forms(self.services.workspace, self.scope)
        ]

    def summary(self, name: str, language: Language | None = None) -> FormSummary:
        form, collection = registry.find_form(self.services.workspace, self.scope, name)
        language = language or self.services.region.language
        return FormSummary(
            name=name,
            title=form.title(language),
            description=form.description(language),
            collection=collection,
            fields=[*form.fields],
            target=form.target and form.target.url,
        )

    def definition(self, name: str) -> dict[str, Any]:
        self.scope.require_admin()
        return self._form(name).schema

    def remove(self, name: str) -> None:
        registry.remove_form(self.services.workspace, self.scope, name)

    def start(self, name: str, thread: str, values: Values, asked: Sequence[str] = ()) -> str:
        """Open a draft with values that a program already has. It still needs the user's yes in `thread`."""
        form = self._form(name)
        draft = Draft(form=name, user=self.user, thread=thread, asked=[*asked])
        for field in (*values, *asked):
            if field not in form.fields:
                raise NotFound(
                    EnglishText(f"The form {name} has no field {field}. It has {', '.join(form.fields)}.")
                )
        for field, value in values.items():
            draft.put(field, value, Origin(kind="user"))
        with self.services.workspace.write() as db:
            save_draft(db, draft)
        return draft.id

    def drafts(self) -> builtins.list[Draft]:
        """The user's unfinished forms, the latest first."""
        scope = self.scope
        with self.services.workspace.read() as db:
            return own_drafts(db, scope, open_only=True)

    def draft(self, draft_id: str) -> Draft:
        scope = self.scope
        with self.services.workspace.read() as db:
            found = own_drafts(db, scope, id=draft_id)
        if not found:
            raise NotFound("That form is no longer being filled. Ask for it again.")
        return found[0]

    def card(self, draft_id: str, language: Language, now: dt.datetime | None = None) -> Card:
        """A draft's fields, to show and edit. `draft_id` is `result.pending.id`."""
        from agents.forms.wording import origin_in_words
        from tools.forms.review import Reviewer

        draft = self.draft(draft_id)
        form = self._form(draft.form)
        reviewer = Reviewer(self.services.databases, self.scope, form, self.services.local_time(now).date())
        review = reviewer.review(draft)
        fields = [
            CardField(
                name=field.name,
                label=field.title(language),
                description=field.description(language),
                kind=field.kind,
                many=field.many,
                required=field.name in (*review.missing, *form.schema.get("required", [])),
                read_only=field.read_only,
                choices=[
                    Option(value=c.value, label=c.label(language))
                    for c in reviewer.choices(field, draft.values)
                ],
                value=draft.values.get(field.name),
                origin=origin_in_words(draft.origins[field.name], language)
                if field.name in draft.values
                else None,
                error=review.errors[field.name](language) if field.name in review.errors else None,
            )
            for field in review.fields
        ]
        title = form.title(language)
        return Card(
            id=draft.id,
            version=draft.version,
            form=form.name,
            title=title,
            status=draft.status,
            fields=fields,
        )

    def submissions(
        self, form: str | None = None, limit: int | None = 200, start: int = 0
    ) -> builtins.list[Submission]:
        """The user's own submissions and everyone's in the collections that they edit, latest first."""
        visible = self._visible(form)
        with self.services.workspace.read() as db:
            return outbox.submissions_where(db, visible, limit=limit, start=start)

    def submission_counts(self) -> dict[str, int]:
        """How many submissions the user can see of each form that has any, removed forms included."""
        counted = select(submissions.c.form, func.count()).where(self._visible()).group_by(submissions.c.form)
        with self.services.workspace.read() as db:
            return dict(db.execute(counted.order_by(submissions.c.form)).all())

    def values_in_words(self, submission: Submission, language: Language) -> str:
        """A submission's values as a Markdown list."""
        from agents.forms.wording import values_listed

        form = registry.visible_forms(self.services.workspace, self.scope).get(submission.form)
        return values_listed(form, unnest(submission.payload), language)

    def records(self, name: str) -> Records:
        """What was submitted, oldest first, even if the form has since changed or been removed."""
        everything = self.submissions(name, limit=None)
        kept = [submission for submission in reversed(everything) if submission.status == "submitted"]
        filled = [unnest(submission.payload) for submission in kept]
        known = registry.visible_forms(self.services.workspace, self.scope).get(name)
        current = known.fields if known else {} if everything else self._form(name).fields
        names = [*dict.fromkeys([*current, *(field for values in filled for field in values)])]
        rows = [
            [
                submission.receipt,
                submission.user,
                self.services.local_time(submission.confirmed).isoformat(" ", "seconds"),
                *(values.get(field) for field in names),
            ]
            for submission, values in zip(kept, filled, strict=True)
        ]
        return Records(columns=["receipt", "confirmed_by", "confirmed_at", *names], rows=rows)

    def export(self, name: str, kind: Literal["csv", "xlsx"]) -> bytes:
        from tools.text.spreadsheet import to_csv, to_xlsx

        records = self.records(name)
        rows = [
            ["; ".join(map(str, c)) if isinstance(c, builtins.list) else c for c in row]
            for row in records.rows
        ]
        return to_csv(records.columns, rows).encode() if kind == "csv" else to_xlsx(records.columns, rows)

    def send_due(self) -> int:
        """Try to send every submission that is due now. Returns the number of attempts."""
        return sum(iter(lambda: outbox.send_due(self.services.workspace), 0))

    def _form(self, name: str) -> Form:
        return registry.find_form(self.services.workspace, self.scope, name)[0]

    def _summary_if_any(self, name: str, language: Language | None = None) -> FormSummary | None:
        there = name in registry.visible_forms(self.services.workspace, self.scope)
        return self.summary(name, language) if there else None

    def _visible(self, form: str | None = None) -> ColumnElement[bool]:
        scope = self.scope
        own = (submissions.c.user == scope.user) & submissions.c.collection.in_(scope.readable)
        visible = own | submissions.c.collection.in_(scope.editable)
        return visible & (submissions.c.form == form) if form else visible
