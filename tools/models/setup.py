"""Setting up a language model: turning what was typed into a choice to test, and saving it."""

from dataclasses import replace

from tools.messages import Text, say
from tools.models.choice import SECRET, Key, ModelChoice, ModelChoices, ModelSettings, Tested, overriding_url
from tools.models.failures import ModelError
from tools.models.providers import PROVIDERS, Provider, ProviderId, api_root, is_web_address, provider_at
from tools.result import Language
from tools.storage.secrets import SHORTEST_SECRET_KEY, NowhereToKeep

STAYS_HERE = Text(
    "Everything goes to a server on this machine. It stays here, unless that server passes it on."
)
_OF_ONE_MODEL = {"tools", "pictures", "context_tokens", "reply_tokens", "temperature"}
_OF_ONE_ENDPOINT = {"provider", "name", "planning_name", "base_url"}


def propose(
    models: ModelChoices,
    provider_id: ProviderId,
    name: str = "",
    url: str = "",
    key: str = "",
    context_tokens: int | None = None,
) -> ModelChoice:
    """A choice to test, not yet saved.

    With no `key`, it has the environment's or this address's saved one.
    """
    provider, url, name, key = PROVIDERS[provider_id], url.strip(), name.strip(), key.strip()
    if provider_id == "other":
        provider = provider_at(url)
    if not is_web_address(url := url or provider.url or ""):
        example = provider.example or provider.url
        if not url:
            raise ModelError("That is not an address such as {example}.", example=example)
        raise ModelError("{url} is not an address such as {example}.", url=url, example=example)
    url = api_root(provider, url)
    process = models.workspace.settings.model_copy(
        update=dict.fromkeys(("model", "planning_model", "model_provider"))
    )
    stored = models.workspace.preferences.get(ModelSettings)
    earlier = models.of(stored, process=process.model_copy(update={"openai_base_url": None}))
    values = stored.model_dump(exclude_unset=True, exclude=_OF_ONE_MODEL if name != stored.name else None)
    if not stored.name or (earlier.provider, earlier.url) != (provider, url):
        values = stored.model_dump(exclude_unset=True, exclude=_OF_ONE_MODEL | _OF_ONE_ENDPOINT)
    # An endpoint that was given by its address alone keeps OPENAI_API_KEY until a key is typed.
    if key or not values.get("name"):
        values |= {"provider": provider.id, "base_url": None if url == provider.url else url}
    values |= {"name": name or None} | ({"context_tokens": context_tokens} if context_tokens else {})
    settings = ModelSettings(**{field: value for field, value in values.items() if value is not None})
    choice = models.of(settings, models.workspace.preferences.get(Tested), process)
    if overriding_url(process, settings) and choice.url != url:
        raise ModelError(
            "OPENAI_BASE_URL is set, and would send everything to {address} instead. Unset it, or choose"
            " another endpoint with that address.",
            address=choice.address,
        )
    if key and not models.secrets.place():
        raise nowhere_to_keep(provider)
    return replace(choice, key=Key(key, typed=True)) if key else choice


def keep(models: ModelChoices, choice: ModelChoice) -> None:
    secrets, preferences = models.secrets, models.workspace.preferences
    if not choice.name:
        raise ModelError("No model is named. Choose one.")
    if choice.key.typed and choice.key.value:
        try:
            secrets.set(SECRET, choice.url, choice.key.value)
        except NowhereToKeep as error:
            raise nowhere_to_keep(choice.provider) from error
    secrets.forget(SECRET, unless_for=choice.url)
    preferences.set(choice.tested)
    preferences.set(choice.settings)


def keep_none(models: ModelChoices) -> None:
    preferences = models.workspace.preferences
    rest = preferences.get(ModelSettings).model_dump(
        exclude_unset=True, exclude=_OF_ONE_MODEL | _OF_ONE_ENDPOINT
    )
    preferences.set(ModelSettings(provider="none", **rest))
    preferences.set(Tested())
    models.secrets.forget(SECRET)


def unset_by(stored: ModelSettings, changes: dict[str, object]) -> dict[str, None]:
    """The settings to clear after `changes`, so that one provider's key never goes to another's address."""
    changed = {field for field, value in changes.items() if value != getattr(stored, field, None)}
    if "provider" in changed and changes["provider"]:
        return dict.fromkeys(["base_url", "name"] if changes["provider"] == "none" else ["base_url"])
    if "base_url" in changed or ("name" in changed and stored.provider == "none"):
        return {"provider": None}
    return {}


def nowhere_to_keep(provider: Provider) -> ModelError:
    variable = provider.key_variables[0] if provider.key_variables else "OPENAI_API_KEY (+ OPENAI_BASE_URL)"
    return ModelError(
        "A key cannot be saved, as this machine has no unlocked keyring. Start Legajo with the key in"
        " {variable}. Or set LEGAJO_SECRET_KEY to a random phrase of {shortest_secret_key} characters or"
        " more, and keys are saved encrypted.",
        variable=variable,
        shortest_secret_key=SHORTEST_SECRET_KEY,
    )


def what_leaves(choice: ModelChoice) -> Text | None:
    """A notice of what is sent to the model's provider, or None when the model runs on this machine."""
    if choice.is_local:
        return None
    where = "ollama.com" if choice.runs_in_ollamas_cloud else choice.address
    return Text(
        "When you ask, these leave your machine for {where}: the files of whole matters, the thread,"
        " remembered notes, pictures, and database rows, unless the database is connected with its rows"
        " withheld.",
        where=where,
    )


def what_a_model_adds(language: Language = "en") -> str:
    return say(
        language,
        "With no language model, answers quote passages. With one, Legajo reads whole matters, answers in"
        " its own words, drafts letters, counts deadlines and writes database queries.",
    )
