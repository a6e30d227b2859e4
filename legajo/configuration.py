"""The settings that users can edit, the choice of a model, and the checks of what is set up."""

import difflib
import json
import re
import threading
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, get_origin

from pydantic import Field, ValidationError

from legajo.operations import Operations
from tools.checks import Check
from tools.context.question.glossary import Glossary
from tools.context.settings import GraphSettings
from tools.errors import BadField, EnglishError, NotFound, first_fault
from tools.messages import EnglishText
from tools.models import setup
from tools.models.choice import ModelChoice, ModelSettings, overriding_url
from tools.models.providers import ProviderId
from tools.storage import audit
from tools.storage.preferences import Region, S, Section
from tools.storage.secrets import Place
from tools.web.settings import WebSettings

if TYPE_CHECKING:
    from tools.models.catalogue import Progress
    from tools.models.probe import Probe


class ServerLimits(Section):
    section = "server"

    requests_a_minute: int = Field(1200, ge=1, description="For each user, on each worker.")
    messages_a_minute: int = Field(120, ge=1, description="How many of those may start a run or add a file.")
    upload_megabytes: int = Field(100, ge=1, le=500, description="The largest upload.")


SECTIONS: dict[str, type[Section]] = {
    kind.section: kind for kind in (Region, ModelSettings, GraphSettings, Glossary, WebSettings, ServerLimits)
}
ADMINS_ONLY = (ModelSettings, WebSettings)
"""Only administrators read these sections, which hold the addresses of the firm's own servers."""


class Configuration(Operations):
    def get(self, kind: type[S]) -> S:
        if kind in ADMINS_ONLY:
            self.scope.require_admin()
        return self.services.workspace.preferences.get(kind)

    def set(self, section: Section) -> None:
        self.scope.require_admin()
        self.services.workspace.preferences.set(section)
        self._audit(section.section)

    def update(self, kind: type[S], **changes: Any) -> S:
        """Changes some fields and keeps the rest. None puts a field back to its default."""
        self.set(section := self.changed(kind, **changes))
        return section

    def changed(self, kind: type[S], **changes: Any) -> S:
        """What `update` would store."""
        stored = self.get(kind)
        implied = setup.unset_by(stored, changes) if isinstance(stored, ModelSettings) else {}
        values = stored.model_dump(exclude_unset=True) | implied | changes
        try:
            return kind.model_validate({name: value for name, value in values.items() if value is not None})
        except ValidationError as error:
            place, cause = first_fault(error)
            name = ".".join([kind.section, *place])
            raise BadField("".join(place[:1]), cause, cli=f"{name} was not changed: {cause}.") from error

    def edit_glossary(self, texts: Mapping[str, tuple[str, str]], **switches: bool) -> Glossary:
        """Apply edits to the glossary, and store it.

        `texts` maps `own`, or a pack's name, to its text before and after the edit, with one entry a line.
        """
        glossary = self.changed(Glossary, **switches)
        for part, both in texts.items():
            before, after = ([*filter(None, map(str.strip, text.splitlines()))] for text in both)
            glossary = glossary.edited(part, before, after)
        self.set(glossary)
        return glossary

    def restore_glossary(self) -> Glossary:
        """Put every pack back whole and switched on. The firm's own entries are kept."""
        self.set(glossary := Glossary(own=self.get(Glossary).own))
        return glossary

    def values(self, prefix: str = "") -> dict[str, Any]:
        """The stored settings as `section.field`: all of them, one section's, or one."""
        values = {
            f"{name}.{field}": value
            for name, kind in SECTIONS.items()
            if self.scope.admin or kind not in ADMINS_ONLY
            for field, value in self.get(kind).model_dump(mode="json").items()
        }
        chosen = {key: value for key, value in values.items() if prefix in ("", key, key.split(".")[0])}
        if not chosen:
            raise _unknown(prefix)
        return chosen

    def change(self, key: str, typed: str | None) -> None:
        """Sets `section.field` from what was typed. A list has commas or is JSON, and a table is JSON."""
        name, _, field = key.partition(".")
        if name not in SECTIONS or field not in SECTIONS[name].model_fields:
            raise _unknown(key)
        value: object = typed or None
        container = get_origin(SECTIONS[name].model_fields[field].annotation)
        if typed and container in (list, tuple) and not typed.startswith(('["', "[]")):
            # A glossary's entries hold commas.
            pieces = re.split(r"[;\n]" if SECTIONS[name] is Glossary else ",", typed)
            value = [*filter(None, map(str.strip, pieces))]
        elif typed and container in (list, tuple, dict):
            try:
                value = json.loads(typed)
            except ValueError as error:
                shape = "object" if container is dict else "list"
                raise EnglishError(f"{key} was not changed: give it as a JSON {shape}.") from error
        self.update(SECTIONS[name], **{field: value})

    def overrides(self) -> dict[str, str]:
        """The settings that this process's environment overrides, with the variable that does it."""
        settings, stored = self.services.settings, self.services.workspace.preferences.get(ModelSettings)
        variables = {
            "model.provider": settings.model_provider and "LEGAJO_MODEL_PROVIDER",
            "model.name": settings.model and "LEGAJO_MODEL",
            "model.planning_name": settings.planning_model and "LEGAJO_PLANNING_MODEL",
            "model.base_url": overriding_url(settings, stored) and "OPENAI_BASE_URL",
        }
        return {key: variable for key, variable in variables.items() if variable}

    def model_name(self) -> str | None:
        return self.services.settings.model or self.services.workspace.preferences.get(ModelSettings).name

    def hint(self) -> str | None:
        return self.services.models.unused_key_hint()

    def needs_setup(self) -> bool:
        """Whether to ask this user for a model: nobody has yet chosen one, or chosen to go without."""
        return self.scope.admin and not self.model_name() and self.get(ModelSettings).provider != "none"

    def model(self) -> ModelChoice | None:
        self.scope.require_admin()
        return self.services.models.chosen()

    def propose_model(
        self,
        provider: ProviderId,
        name: str = "",
        url: str = "",
        key: str = "",
        context_tokens: int | None = None,
    ) -> ModelChoice:
        """A choice to list, test and then use. Nothing is saved or sent."""
        self.scope.require_admin()
        return setup.propose(self.services.models, provider, name, url, key, context_tokens)

    def place_for_keys(self) -> Place | None:
        return self.services.secrets.place()

    def abilities(self, choice: ModelChoice) -> dict[str, int | bool]:
        """What the model is taken to be capable of. Nothing is sent."""
        from tools.models.chat import Model

        model = Model(choice)
        return {
            "context_tokens": model.whole_context,
            "tools": model.calls_tools,
            "pictures": model.takes_pictures,
        }

    def list_models(self, choice: ModelChoice) -> list[str]:
        from tools.models.catalogue import list_models

        self.scope.require_admin()
        return list_models(choice)

    def pull_model(
        self, choice: ModelChoice, progress: "Progress", stop: threading.Event | None = None
    ) -> None:
        from tools.models.catalogue import pull

        self.scope.require_admin()
        pull(choice, progress, stop)

    def probe(self, choice: ModelChoice) -> "Probe":
        """A test of the model. Run it, and then hand its `choice` to `use_model`."""
        from tools.models.probe import Probe

        self.scope.require_admin()
        return Probe(choice)

    def use_model(self, choice: ModelChoice) -> None:
        self.scope.require_admin()
        setup.keep(self.services.models, choice)
        self._audit(ModelSettings.section)

    def use_no_model(self) -> None:
        self.scope.require_admin()
        setup.keep_none(self.services.models)
        self._audit(ModelSettings.section)

    def borrow_model(self, choice: ModelChoice) -> None:
        """Uses another workspace's model, with its key and test, for as long as this process lasts."""
        self.scope.require_admin()
        self.services.models.borrowed = choice

    def test_model(self) -> Check:
        """Test the chosen model. Unlike in `doctor`, having no model is a failure."""
        from tools.models.health import check_model

        choice = self.model()
        check = check_model(self.services.models, self.services.model_limits)
        return check if choice else replace(check, ok=False)

    def doctor(self) -> Iterator[Check]:
        """Run every health check, yielding each as it finishes."""
        from legajo.doctor import examine

        self.scope.require_admin()
        return examine(self.services, self.scope)

    def _audit(self, section: str) -> None:
        with self.services.workspace.write() as db:
            audit.record(db, self.user, "configure", section)


def _unknown(key: str) -> NotFound:
    keys = [f"{name}.{field}" for name, kind in SECTIONS.items() for field in kind.model_fields]
    near = [each for each in keys if key in each.split(".")] or difflib.get_close_matches(key, keys, 1)
    remedy = f"Did you mean {near[0]}?" if near else "`legajo config` lists them."
    return NotFound(EnglishText(f"There is no setting {key}. {remedy}"))
