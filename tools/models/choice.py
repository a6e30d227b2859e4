"""Which language model is named, if any, and with what key. Nothing is sent anywhere until one is."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field, field_validator

from tools.errors import Invalid
from tools.messages import Text
from tools.models.failures import ModelDown
from tools.models.providers import (
    LOOPBACK,
    PROVIDERS,
    Provider,
    ProviderId,
    api_root,
    host_of,
    is_web_address,
    provider_at,
)
from tools.remedies import CHOOSE_MODEL, for_admins, model_settings
from tools.settings import Settings
from tools.storage.preferences import Section
from tools.storage.secrets import Locked, Secrets
from tools.storage.workspace import Workspace

SECRET = "model"


class ModelSettings(Section):
    """What is unset follows the model's declared profile, or the test in setup."""

    section = "model"

    provider: ProviderId | Literal["none"] | None = Field(None, description="Unset, the address tells.")
    name: str | None = Field(None, description="The model that writes. LEGAJO_MODEL overrides it.")
    planning_name: str | None = Field(None, description="A model to judge evaluations, if another.")
    base_url: str | None = Field(None, description="The endpoint. OPENAI_BASE_URL overrides it.")
    tools: bool | None = Field(None, description="Whether the model calls tools.")
    pictures: bool | None = Field(None, description="Whether the model is sent pictures.")
    context_tokens: int | None = Field(None, ge=1024, description="The model's context.")
    look_tokens: int | None = Field(None, ge=256, description="The material gathered before the first call.")
    reply_tokens: int | None = Field(None, ge=16, description="The longest reply, reasoning included.")
    temperature: float | None = Field(None, ge=0, le=2, description="How freely the model words its replies.")
    seconds: float | None = Field(None, gt=0, description="The time limit of one call.")
    retries: int = Field(2, ge=0, le=10, description="Further tries when the endpoint is busy or down.")
    calls: int = Field(10, ge=1, description="The most calls in an ordinary turn.")

    @field_validator("base_url")
    @classmethod
    def _is_an_address(cls, url: str | None) -> str | None:
        if url and not is_web_address(url):
            raise Invalid("{url} is not an address such as http://localhost:11434/v1", url=url)
        return url


class Tested(Section):
    """What setup's test found. It holds only for this model at this address."""

    section = "tested_model"

    url: str = ""
    name: str = ""
    context_tokens: int | None = None
    tools: bool | None = None
    pictures: bool | None = None
    reasons: bool = False


@dataclass(frozen=True)
class Key:
    value: str | None = field(default=None, repr=False)
    variable: str | None = None
    """The environment variable that holds it."""
    locked: bool = False
    """Whether a key is saved that this process cannot read."""
    typed: bool = False
    """Whether the key was entered in setup, and is not saved yet."""


@dataclass(frozen=True)
class ModelChoice:
    provider: Provider
    name: str
    planning_name: str
    url: str
    key: Key
    settings: ModelSettings
    tested: Tested = field(default_factory=Tested)

    @property
    def address(self) -> str:
        """The endpoint without any password or query, fit to be shown."""
        return self.url.split("?")[0].split("://")[-1].rpartition("@")[2].rstrip("/")

    @property
    def is_local(self) -> bool:
        return host_of(self.url) in LOOPBACK and not self.runs_in_ollamas_cloud

    @property
    def runs_in_ollamas_cloud(self) -> bool:
        tagged = any(name.endswith((":cloud", "-cloud")) for name in (self.name, self.planning_name))
        return self.provider.id == "ollama" and tagged

    @property
    def seconds(self) -> float:
        return self.settings.seconds or self.provider.seconds


class ModelChoices:
    """Works out the choice from the workspace's settings, the environment and the saved key."""

    def __init__(self, workspace: Workspace, secrets: Secrets) -> None:
        self.workspace, self.secrets = workspace, secrets
        self.borrowed: ModelChoice | None = None
        """Another workspace's model, for a scratch workspace that must not store the key."""

    def chosen(self) -> ModelChoice | None:
        if self.borrowed:
            return self.borrowed
        preferences = self.workspace.preferences.all()
        stored = preferences.get(ModelSettings)
        if not (self.workspace.settings.model or stored.name):
            return None
        return self.of(stored, preferences.get(Tested))

    def of(
        self, stored: ModelSettings, tested: Tested | None = None, process: Settings | None = None
    ) -> ModelChoice:
        """The choice that `stored` makes with the environment's overrides. Its name may be empty."""
        process = process or self.workspace.settings
        named = process.model_provider or (None if stored.provider == "none" else stored.provider)
        # A stored address is of no use to another provider that the environment names.
        owner = stored.provider or provider_at(stored.base_url or "").id
        given = stored.base_url if named in (None, owner) else None
        if from_environment := overriding_url(process, stored):
            given, named = from_environment, process.model_provider
        provider = PROVIDERS[named] if named else provider_at(given) if given else PROVIDERS["openai"]
        url, name = api_root(provider, given or provider.url or ""), process.model or stored.name or ""
        variables = provider.key_variables
        if from_environment or (not named and _takes_openai_key(provider, given or "")):
            variables += ("OPENAI_API_KEY",)
        return ModelChoice(
            provider=provider,
            name=name,
            planning_name=process.planning_model or stored.planning_name or name,
            url=url,
            key=self._key(variables, url),
            settings=stored,
            tested=tested if tested and (tested.url, tested.name) == (url, name) else Tested(),
        )

    def unused_key_hint(self) -> Text | None:
        """What to print for someone who has set a key and may think that a model is at work."""
        stored = self.workspace.preferences.get(ModelSettings)
        if self.workspace.settings.model or stored.name or stored.provider == "none":
            return None
        variables = (variable for provider in PROVIDERS.values() for variable in provider.key_variables)
        if variable := next(filter(self.workspace.settings.model_key, variables), None):
            return Text(
                "{variable} is set but no model is named, so nothing is sent.",
                remedy=CHOOSE_MODEL,
                variable=variable,
            )
        return None

    def _key(self, variables: tuple[str, ...], url: str) -> Key:
        for variable in variables:
            if value := self.workspace.settings.model_key(variable):
                return Key(value, variable)
        try:
            return Key(self.secrets.get(SECRET, url))
        except Locked:
            return Key(locked=True)


def overriding_url(process: Settings, stored: ModelSettings) -> str | None:
    """OPENAI_BASE_URL, if it applies. Often set for other programs, it does not divert another protocol."""
    provider = process.model_provider or (None if process.model else stored.provider)
    return None if provider in ("anthropic", "gemini", "ollama") else process.openai_base_url


def require_address_and_key(choice: ModelChoice) -> None:
    title, where = choice.provider.title, choice.address
    if not is_web_address(choice.url):
        example = choice.provider.example or choice.provider.url
        raise ModelDown(
            "The model has no valid address.",
            remedy=for_admins("Give one such as {example}.", example=example),
        )
    if choice.key.locked:
        raise ModelDown(
            "The saved key for {where} cannot be read.",
            remedy=for_admins(
                "Unlock the keyring or set the LEGAJO_SECRET_KEY that it was saved under, or enter the key"
                " again in {place}.",
                place=model_settings(),
            ),
            where=where,
        )
    if not choice.key.value and provider_at(choice.url).keys_at:
        variable = provider_at(choice.url).key_variables[0]
        raise ModelDown(
            "{title} needs a key, and has none.",
            remedy=for_admins(
                "Enter it in {place}, or set {variable}.", place=model_settings(), variable=variable
            ),
            title=title,
        )
    if choice.key.value and not (choice.key.value.isascii() and choice.key.value.isprintable()):
        raise ModelDown(
            "The key for {where} has characters that no key has.",
            remedy=for_admins("Copy it again."),
            where=where,
        )


def _takes_openai_key(provider: Provider, url: str) -> bool:
    """Whether an address given with no provider is OpenAI-compatible, as it is unless plainly not."""
    if provider.id in ("anthropic", "gemini"):
        return url.rstrip("/").endswith(("/v1", "/openai"))
    return provider.id != "ollama"
