"""Which address and key a choice resolves to, and how secrets are kept. Nothing here connects anywhere."""

import pytest

from legajo import Legajo
from tools.errors import LegajoError
from tools.models.chat import ModelError
from tools.models.choice import ModelSettings
from tools.scope import LOCAL_USER
from tools.storage.secrets import Locked, NowhereToKeep

PHRASE = "a long random phrase"
AZURE = "https://firm.openai.azure.com/openai/v1"
OWN = "http://127.0.0.1:9/v1"
KEYS = {"openai_api_key": "o", "anthropic_api_key": "a", "google_api_key": "g"}


def stored_bytes(services):
    return b"".join(path.read_bytes() for path in services.workspace.folder.glob("legajo.sqlite*"))


@pytest.mark.parametrize(
    ("stored", "environment", "expected"),
    [
        ({}, {}, ("openai", "https://api.openai.com/v1", "o")),
        ({"base_url": AZURE}, {}, ("azure", AZURE, "o")),
        ({"base_url": OWN}, {}, ("other", OWN, "o")),
        ({"base_url": "http://localhost:11434/v1"}, {}, ("ollama", "http://localhost:11434", None)),
        (
            {"base_url": "https://api.anthropic.com"},
            {"anthropic_api_key": None},
            ("anthropic", "https://api.anthropic.com", None),
        ),
        ({"provider": "azure", "base_url": "https://firm.openai.azure.com/"}, {}, ("azure", AZURE, None)),
        ({"provider": "other", "base_url": OWN}, {}, ("other", OWN, None)),
        ({"provider": "gemini"}, {}, ("gemini", "https://generativelanguage.googleapis.com", "g")),
        ({"provider": "ollama"}, {"openai_base_url": OWN}, ("ollama", "http://localhost:11434", None)),
        ({"provider": "anthropic"}, {"openai_base_url": OWN, "model": "m"}, ("other", OWN, "o")),
        (
            {"provider": "azure", "base_url": AZURE},
            {"openai_base_url": OWN, "azure_openai_api_key": "z"},
            ("other", OWN, "o"),
        ),
        ({"base_url": OWN}, {"model_provider": "anthropic"}, ("anthropic", "https://api.anthropic.com", "a")),
    ],
)
def test_each_key_in_the_environment_goes_only_where_it_belongs(process, stored, environment, expected):
    services = process(**KEYS | environment)
    services.workspace.preferences.set(ModelSettings(name="any", **stored))

    choice = services.models.chosen()

    assert (choice.provider.id, choice.url, choice.key.value) == expected


def test_changing_one_of_provider_and_address_does_not_pair_it_with_the_old_other(process):
    configuration = Legajo(process(anthropic_api_key="a"), LOCAL_USER).configuration
    configuration.set(ModelSettings(provider="anthropic", name="any"))

    configuration.change("model.base_url", OWN)
    assert configuration.model().key.value is None
    configuration.change("model.provider", "anthropic")
    assert configuration.model().address == "api.anthropic.com"
    configuration.change("model.provider", "none")
    assert (configuration.model(), configuration.needs_setup()) == (None, False)


def test_a_saved_key_follows_neither_the_settings_nor_the_environment_elsewhere(
    legajo, process, memory_keyring
):
    configuration, elsewhere = legajo.configuration, "http://127.0.0.1:10/v1"
    configuration.use_model(configuration.propose_model("other", "any", OWN, "sk-saved"))

    assert process().models.chosen().key.value == "sk-saved"
    assert process(openai_base_url=OWN, openai_api_key="o").models.chosen().key.value == "o"
    assert process(openai_base_url=elsewhere).models.chosen().key.value is None
    assert configuration.propose_model("other", "any", elsewhere).key.value is None
    assert (
        "sk-saved" not in f"{configuration.values()} {configuration.model()} {stored_bytes(legajo.services)}"
    )
    configuration.change("model.base_url", elsewhere)
    assert configuration.model().key.value is None


def test_choosing_another_endpoint_or_none_removes_the_key(legajo, memory_keyring):
    configuration = legajo.configuration
    for leave in (
        configuration.use_no_model,
        lambda: configuration.use_model(configuration.propose_model("ollama", "m")),
    ):
        for key in ("first", "second"):
            configuration.use_model(configuration.propose_model("other", "any", OWN, key))
        assert len(memory_keyring.passwords) == 1
        leave()
        assert memory_keyring.passwords == {}


def test_an_endpoint_set_by_its_address_keeps_its_key_when_it_is_tested_again(process):
    configuration = Legajo(process(**KEYS), LOCAL_USER).configuration
    configuration.set(ModelSettings(name="old", base_url=AZURE, planning_name="small", context_tokens=9000))

    configuration.use_model(configuration.propose_model("azure", "new", AZURE))

    choice = configuration.model()
    assert (choice.key.value, choice.planning_name, choice.settings.context_tokens) == ("o", "small", None)


def test_a_choice_that_the_environment_would_divert_is_refused(process, memory_keyring):
    configuration = Legajo(process(openai_base_url=OWN), LOCAL_USER).configuration

    with pytest.raises(LegajoError, match="OPENAI_BASE_URL"):
        configuration.propose_model("openai", "any", key="sk-typed")


def test_with_no_keyring_a_secret_is_encrypted(process):
    services = process(secret_key=PHRASE)

    assert services.secrets.set("mail", "imap://a", "hunter2-ñ") == "workspace"

    assert b"hunter2" not in stored_bytes(services)
    assert process(secret_key=PHRASE).secrets.get("mail", "imap://a") == "hunter2-ñ"
    assert services.secrets.get("mail", "imap://b") is None
    for other in (process(), process(secret_key="another long phrase")):
        with pytest.raises(Locked, match="LEGAJO_SECRET_KEY"):
            other.secrets.get("mail", "imap://a")


@pytest.mark.parametrize("phrase", [None, "short"])
def test_with_nowhere_safe_a_secret_is_refused(process, phrase):
    secrets = process(secret_key=phrase).secrets

    with pytest.raises(NowhereToKeep, match="LEGAJO_SECRET_KEY"):
        secrets.set("mail", "imap://a", "hunter2")
    assert secrets.get("mail", "imap://a") is None


def test_a_locked_keyring_fails_the_call_with_its_remedy_and_gives_way_to_encryption(
    legajo, process, memory_keyring
):
    legajo.configuration.use_model(legajo.configuration.propose_model("other", "any", OWN, "sk-saved"))
    memory_keyring.locked = True

    with pytest.raises(ModelError, match="Unlock the keyring"):
        process().open_model().write("a", "b")
    assert process(secret_key=PHRASE).secrets.set("mail", "imap://a", "hunter2") == "workspace"


def test_a_scratch_workspace_borrows_a_model_without_storing_it(legajo, process, memory_keyring):
    choice, scratch = legajo.configuration.propose_model("other", "any", OWN, "sk-typed"), process()

    Legajo(scratch, LOCAL_USER).configuration.borrow_model(choice)

    assert scratch.open_model().choice.key.value == "sk-typed"
    assert (process().models.chosen(), memory_keyring.passwords) == (None, {})
