"""Reviewing a draft against its form: filling in defaults, and finding what is missing or wrong."""

import dataclasses
import datetime as dt
import re
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from tools.errors import LegajoError, NotAllowed, NotFound
from tools.forms.drafts import Draft, Origin
from tools.forms.form import Bilingual, Field, FieldChoice, Form, Query, Rule, Values, nest
from tools.forms.rules import PLACEHOLDER, evaluate, names_in, variables
from tools.forms.validation import expected, fault_in, problems, review_schema
from tools.messages import Text
from tools.scope import Scope
from tools.sql.catalog import Database, Table
from tools.sql.exposure import exposure
from tools.sql.failures import QueryError, TooSlow, Unreachable
from tools.sql.registry import DatabaseRegistry

if TYPE_CHECKING:
    from tools.sql.queries.running import QueryResult

_ALWAYS_BOUND = ("user", "email", "full_name")


@dataclasses.dataclass
class Review:
    fields: list[Field]
    """The fields that apply, given the other values."""
    missing: list[str]
    errors: dict[str, Bilingual]

    @property
    def complete(self) -> bool:
        return not self.missing and not self.errors


class Reviewer:
    """Reviews one form for one user during one turn, running each of its queries only once."""

    def __init__(
        self,
        databases: DatabaseRegistry,
        scope: Scope,
        form: Form,
        today: dt.date,
        on_read: Callable[[], None] = lambda: None,
    ) -> None:
        self._on_read = on_read
        self.databases, self.scope, self.form, self.today = databases, scope, form, today
        self._rows: dict[tuple[Query, str], list[list[Any]]] = {}
        self._read: dict[Database, list[Table]] = {}

    def exposure(self) -> dict[str, list[str]]:
        """For the trace: the tables that its choices and rules have read so far."""
        return exposure(self._read)

    def choices(self, field: Field, values: Values) -> tuple[FieldChoice, ...]:
        """A field's choices. From a query, the first column is the value and the last is its label."""
        if not field.choices_from:
            return field.choices
        rows = self.rows(field.choices_from, values)
        return _as_choices(tuple((row[0], row[-1]) for row in rows if row[0] is not None))

    def sound(self, values: Values) -> Values:
        """The values that their own field's schema accepts, in the form's order."""
        given = [(field, values[name]) for name, field in self.form.fields.items() if name in values]
        return {field.name: value for field, value in given if not fault_in(self.form, field, value)}

    def review(self, draft: Draft) -> Review:
        """Fill in the login and the defaults, drop what no longer applies, and check the rest."""
        form = self.form
        for name, origin in list(draft.origins.items()):
            unreadable = origin.evidence and origin.evidence.collection not in self.scope.readable
            if name not in form.fields or unreadable:
                draft.drop(name)
        for field in form.fields.values():
            self._fill(draft, field)
        errors = {
            name: fault
            for name, value in draft.values.items()
            if (fault := self._fault(name, draft.values, value))
        }
        fields = list(form.fields.values())
        while idle := [field for field in fields if not self._applies(field, draft.values, errors)]:
            for field in idle:
                fields.remove(field)
                draft.drop(field.name)
                errors.pop(field.name, None)
        missing, faults = review_schema(form, draft.values)
        missing = [field.name for field in fields if field.name in missing]
        errors = faults | errors
        for rule in form.rules:
            names = self._names(rule.check, draft.values, errors)
            # A rule waits until its fields are filled and valid.
            ready = rule.field not in errors and names_in(rule.check) <= names.keys()
            if ready and (broken := _broken(rule, names)):
                errors[rule.field] = broken
        errors |= draft.objections
        return Review(fields, missing, {name: errors[name] for name in form.fields if name in errors})

    def _fill(self, draft: Draft, field: Field) -> None:
        if field.login:
            value = getattr(self.scope, field.login) or (None if field.login == "email" else self.scope.user)
            draft.put(field.name, value, Origin(kind="login"))
        elif field.read_only or field.name not in draft.origins:
            default = field.schema.get("const", field.schema.get("default"))
            if default is not None:
                relative = field.kind == "date" and default == "today"
                draft.put(field.name, self.today.isoformat() if relative else default, Origin(kind="default"))

    def _fault(self, name: str, values: Values, value: Any) -> Bilingual | None:
        field = self.form.fields[name]
        if (fault := fault_in(self.form, field, value)) or not field.choices_from:
            return fault
        allowed = [choice.value for choice in self.choices(field, values)]
        return (
            None if all(item in allowed for item in (value if field.many else [value])) else expected(field)
        )

    def _applies(self, field: Field, values: Values, errors: dict[str, Bilingual]) -> bool:
        if field.branches and all(
            any(problems(self.form, branch, nest(values))) for branch in field.branches
        ):
            return False
        if not field.when:
            return True
        names = self._names(field.when, values, errors)
        if names_in(field.when) <= names.keys():
            return bool(evaluate(field.when, names))
        # The condition is undecided. A value given early is kept while its deciding field is still to ask.
        waiting = {
            self.form.fields[name].variable for name in (*review_schema(self.form, values)[0], *errors)
        }
        return field.name in values and bool(waiting & names_in(field.when))

    def _names(self, expression: str, values: Values, errors: dict[str, Bilingual]) -> dict[str, Any]:
        """The valid values, and the lookups that `expression` needs once it has everything else."""
        valid = {name: value for name, value in values.items() if name not in errors}
        names = variables(self.form, valid, self.today)
        looked_up = names_in(expression) & self.form.lookups.keys()
        if names_in(expression) - looked_up <= names.keys():
            for name in looked_up:
                query = self.form.lookups[name]
                if self._parameters(query) <= valid.keys():
                    rows = self.rows(query, valid)
                    names[name] = _typed(rows[0][0]) if rows else None
        return names

    def _parameters(self, query: Query) -> set[str]:
        """The fields that a query's SQL names."""
        named = set(re.findall(r"(?<!:):(\w+)", query.sql or "")) - set(_ALWAYS_BOUND)
        return {name for name, field in self.form.fields.items() if field.variable in named}

    def rows(self, query: Query, values: Values) -> list[list[Any]]:
        names = self._parameters(query) if query.sql else self.form.fields.keys()
        fields = [self.form.fields[name] for name in sorted(names)]
        given = {
            f.variable: values.get(f.name) for f in fields if not f.many and f.variable not in _ALWAYS_BOUND
        }
        parameters = {"today": self.today, "year": self.today.year} | given
        key = (query, repr(parameters))
        if key not in self._rows:
            ran = self._run(query, parameters)
            found = ran.found
            self._read.setdefault(ran.database, []).extend(ran.tables)
            self._on_read()
            if found.truncated:
                raise LegajoError(
                    "A query of the form {name} gives more than {count} rows. Ask an administrator to narrow"
                    " it.",
                    name=self.form.name,
                    count=len(found.rows),
                )
            self._rows[key] = found.rows
        return self._rows[key]

    def _run(self, query: Query, parameters: dict[str, Any]) -> "QueryResult":
        """Run a query. A failure names databases, tables and columns, so only admins are told its cause."""
        from tools.sql.lookups import run_query, run_saved

        try:
            if query.database and query.sql:
                return run_query(self.databases, self.scope, query.database, query.sql, parameters)
            return run_saved(self.databases, self.scope, query.saved or "", parameters)
        except (NotFound, QueryError) as error:
            if self.scope.admin:
                raise
            if isinstance(error, TooSlow | Unreachable):
                raise LegajoError(
                    "The form {name} needs a database that is not answering. Try again later.",
                    name=self.form.name,
                ) from None
            raise NotAllowed(
                "The form {name} needs data that you cannot read. Ask an administrator about it.",
                name=self.form.name,
            ) from None


def _broken(rule: Rule, names: dict[str, Any]) -> Bilingual | None:
    """The rule's message if it fails, with `{days_left}` filled in. One that cannot be checked fails."""

    def shown(match: re.Match[str]) -> str:
        value = evaluate(match[1], names)
        return f"{value:.15g}" if isinstance(value, float) else str(value)

    try:
        if evaluate(rule.check, names):
            return None
    except LegajoError:
        if not (unfound := [name for name, value in names.items() if value is None]):
            raise
        lookup = unfound[0]
        return Bilingual.of(Text("I cannot check it: the database has no {lookup} for you.", lookup=lookup))
    return Bilingual(es=PLACEHOLDER.sub(shown, rule.message.es), en=PLACEHOLDER.sub(shown, rule.message.en))


@lru_cache(maxsize=32)
def _as_choices(rows: tuple[tuple[Any, Any], ...]) -> tuple[FieldChoice, ...]:
    return tuple(FieldChoice(value, Bilingual(en=str(label))) for value, label in dict(rows).items())


def _typed(cell: Any) -> Any:
    is_day = isinstance(cell, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", cell)
    return dt.date.fromisoformat(cell) if is_day else cell
