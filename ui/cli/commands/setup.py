"""`legajo setup`."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from tools.errors import EnglishError
from tools.models.providers import PROVIDERS, ProviderId
from ui.cli.options import json_option, open_legajo, workspace_option
from ui.cli.printing import note, print_json, printable, tell

if TYPE_CHECKING:
    from legajo.configuration import Configuration
    from tools.models.choice import ModelChoice
    from tools.models.probe import Finding, Probe

MENU = {provider.id: provider.title for provider in PROVIDERS.values()} | {
    "ollama": "Ollama, on your own machine",
    "other": "Another OpenAI-compatible endpoint",
    "none": "None: answers quote passages",
}
MOST_LISTED = 20
VERDICTS = {"good": ("ok  ", "green"), "limited": ("note", "yellow"), "failed": ("FAIL", "red")}


@dataclass
class ModelOptions:
    """The model that the user wants, as the options and the prompts fill it in."""

    provider: ProviderId
    name: str
    url: str
    key: str
    context_tokens: int | None

    def choice(self, configuration: "Configuration") -> "ModelChoice":
        return configuration.propose_model(self.provider, self.name, self.url, self.key, self.context_tokens)


@click.command()
@click.option("--provider", type=click.Choice([*MENU]), help="Who serves the model.")
@click.option("--model", "name", default="", metavar="NAME", help="On Azure, the deployment's name.")
@click.option("--base-url", "url", default="", metavar="URL", help="The address, if not the usual one.")
@click.option("--key-stdin", is_flag=True, help="Read the key from standard input, and save it.")
@click.option("--context-tokens", type=click.IntRange(1024), metavar="N", help="The context to use.")
@click.option("--pull", is_flag=True, help="Download the model to Ollama first.")
@click.option("--list", "listing", is_flag=True, help="List the provider's models, and change nothing.")
@click.option("--no-test", is_flag=True, help="Save without calling the model.")
@workspace_option
@json_option
def setup(
    provider: str | None,
    name: str,
    url: str,
    key_stdin: bool,
    context_tokens: int | None,
    pull: bool,
    listing: bool,
    no_test: bool,
    workspace: Path | None,
    as_json: bool,
) -> None:
    """Choose a language model, and test it.

    In a terminal it asks for what is not given. Elsewhere, with no options, it tests the current model.

    \b
    legajo setup
    legajo setup --provider ollama --model qwen3:8b --pull
    legajo setup --provider anthropic --model NAME --key-stdin < key.txt
    legajo setup --provider none
    """
    configuration = open_legajo(workspace).configuration
    current, asking = configuration.model(), _is_terminal() and not as_json
    if provider is None and not url:
        if asking and not (name and current):
            provider = _ask_provider(current)
        elif current and not (name or key_stdin or context_tokens or pull or listing or no_test):
            # Only the test's findings are saved: a model set by the environment must not become a setting.
            probe = _tested(configuration, current, as_json)
            configuration.set(probe.choice.tested)
            _report(configuration, probe.choice, probe.findings, as_json)
            return
        elif current:
            provider, url, name = current.provider.id, current.url, name or current.name
        else:
            raise click.UsageError("No model is chosen yet. Give --provider, or run this in a terminal.")
    if provider == "none":
        if name or url or key_stdin or context_tokens or pull or listing:
            raise click.UsageError("--provider none takes no model, address or key.")
        configuration.use_no_model()
        _report(configuration, None, [], as_json)
        return

    wanted = ModelOptions(cast(ProviderId, provider or "other"), name, url, "", context_tokens)
    if key_stdin:
        wanted.key = _read_key()
    if asking:
        _ask_endpoint(configuration, wanted, current, ask_all=not (name or listing))
    elif not (wanted.url or PROVIDERS[wanted.provider].url):
        raise click.UsageError(f"Give --base-url, such as {PROVIDERS[wanted.provider].example}.")
    if listing:
        names = configuration.list_models(wanted.choice(configuration))
        print_json(names) if as_json else tell("\n".join(names) or "It lists no models.")
        return
    if not wanted.name:
        if not asking:
            raise click.UsageError("Give --model. --list shows the provider's.")
        pull = _ask_model(configuration, wanted) or pull
    choice = wanted.choice(configuration)
    if pull:
        _pull(configuration, choice)
    probe = configuration.probe(choice) if no_test else _tested(configuration, choice, as_json)
    configuration.use_model(probe.choice)
    _report(configuration, probe.choice, probe.findings, as_json)


def _tested(configuration: "Configuration", choice: "ModelChoice", as_json: bool) -> "Probe":
    probe = configuration.probe(choice)
    note(f"\nTesting {choice.name} at {choice.address}, with nothing of yours.")
    probe.run(lambda finding: None if as_json else _print_finding(finding))
    if probe.passed:
        return probe
    if as_json:
        print_json(_outcome(choice, probe.findings, saved=False))
    raise EnglishError(f"{probe.findings[-1].detail if as_json else 'The test failed.'} Nothing was saved.")


def _report(
    configuration: "Configuration", choice: "ModelChoice | None", findings: "list[Finding]", as_json: bool
) -> None:
    from tools.models.setup import what_a_model_adds

    if as_json:
        print_json(
            _outcome(choice, findings, saved=True) | (configuration.abilities(choice) if choice else {})
        )
    elif choice:
        tell(f"\nSaved: {choice.name} now answers. {_sent(choice)}")
    else:
        tell(f"Saved: no model. {what_a_model_adds()}")
    for setting, variable in configuration.overrides().items():
        note(f"{variable} is set, and overrides {setting}.")
    if choice and choice.key.typed and (used := configuration.model()) and used.key.variable:
        note(f"{used.key.variable} is set, and overrides the saved key.")


def _outcome(choice: "ModelChoice | None", findings: "list[Finding]", saved: bool) -> dict[str, object]:
    from tools.models.setup import what_leaves

    return {
        "saved": saved,
        "provider": choice.provider.id if choice else "none",
        "model": choice and choice.name,
        "address": choice and choice.address,
        **dict.fromkeys(("context_tokens", "tools", "pictures")),
        "sends": choice and what_leaves(choice),
        "findings": findings,
    }


def _sent(choice: "ModelChoice") -> str:
    from tools.models.setup import STAYS_HERE, what_leaves

    leaving = what_leaves(choice)
    return f"{leaving.removesuffix('.')} (--no-rows)." if leaving else STAYS_HERE


def _print_finding(finding: "Finding") -> None:
    word, colour = VERDICTS[finding.verdict]
    click.echo(f"{click.style(word, fg=colour)}  {finding.subject.title():<11} {printable(finding.detail)}")


def _is_terminal() -> bool:
    return sys.stdin.isatty()


def _read_key() -> str:
    key = click.prompt("Key", hide_input=True, err=True) if _is_terminal() else sys.stdin.readline()
    if not key.strip():
        raise click.UsageError("--key-stdin found no key on standard input.")
    return str(key)


def _ask_provider(current: "ModelChoice | None") -> str:
    tell(f"{current.name} at {current.address} answers now." if current else "No model is chosen.")
    tell("Who should serve the language model?\n")
    for number, title in enumerate(MENU.values(), 1):
        tell(f"  {number}  {title}")
    default = [*MENU].index(current.provider.id) + 1 if current else None
    return str([*MENU][click.prompt("\nNumber", default, type=click.IntRange(1, len(MENU))) - 1])


def _ask_endpoint(
    configuration: "Configuration", wanted: ModelOptions, current: "ModelChoice | None", ask_all: bool
) -> None:
    from tools.models.setup import nowhere_to_keep

    provider = PROVIDERS[wanted.provider]
    if not wanted.url and (not provider.url or (ask_all and provider.id == "ollama")):
        usual = current.url if current and current.provider == provider else provider.url
        example = "" if usual else f", such as {provider.example}"
        wanted.url = click.prompt(f"Address{example}", usual)
    choice = wanted.choice(configuration)
    if ask_all:
        tell(f"\n{_sent(choice)}\n")
    if wanted.key:
        return
    if choice.key.variable:
        note(f"The key comes from {choice.key.variable}.")
    elif provider.keys_at and not choice.key.value:
        if not configuration.place_for_keys():
            raise nowhere_to_keep(provider)
        wanted.key = click.prompt(f"Key, from {provider.keys_at} (it is not shown)", hide_input=True)
    elif ask_all and provider.id != "ollama":
        otherwise = "keeps the saved one" if choice.key.value else "for none"
        wanted.key = click.prompt(f"Key (Enter {otherwise})", "", hide_input=True, show_default=False)


def _ask_model(configuration: "Configuration", wanted: ModelOptions) -> bool:
    """Ask for the model's name, and set it in `wanted`. Returns whether it is to be downloaded."""
    from tools.models.catalogue import OLLAMA_EXAMPLE, is_listed
    from tools.models.failures import ModelDown, ModelError

    choice, names = wanted.choice(configuration), []
    try:
        names = configuration.list_models(choice)
    except ModelDown:
        raise
    except ModelError as error:
        note(str(error))
    shown = {str(number): name for number, name in enumerate(names[:MOST_LISTED], 1)}
    for number, name in shown.items():
        tell(f"  {number:>2}  {name}")
    on_ollama = choice.provider.id == "ollama"
    if on_ollama:
        tell(f"Another name from ollama.com/library is downloaded, such as {OLLAMA_EXAMPLE}.")
    label = "Deployment" if wanted.provider == "azure" else "Model (number or name)" if names else "Model"
    typed = click.prompt(label, names[0] if len(names) == 1 else None).strip()
    wanted.name = shown.get(typed, typed)
    return (
        on_ollama
        and not is_listed(wanted.name, names)
        and click.confirm(f"Download {wanted.name}?", True, abort=True)
    )


def _pull(configuration: "Configuration", choice: "ModelChoice") -> None:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    if choice.provider.id != "ollama":
        raise click.UsageError("--pull is only for Ollama.")
    console, columns = (
        Console(stderr=True),
        ("{task.description}", BarColumn(), DownloadColumn(), TimeRemainingColumn()),
    )
    with Progress(*columns, console=console, disable=not console.is_terminal, redirect_stdout=False) as bar:
        task = bar.add_task(f"Downloading {escape(choice.name)}", total=None)
        configuration.pull_model(choice, lambda done, total: bar.update(task, completed=done, total=total))
