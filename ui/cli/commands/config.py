"""`legajo config`."""

import json
from pathlib import Path

import click

from ui.cli.options import json_option, open_legajo, workspace_option
from ui.cli.printing import note, print_json, print_table


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("key", default="")
@click.argument("value", required=False)
@click.option("--reset", is_flag=True, help="Put KEY back to its default.")
@workspace_option
@json_option
def config(key: str, value: str | None, reset: bool, workspace: Path | None, as_json: bool) -> None:
    """Show or change the workspace's settings.

    \b
    legajo config                                  all of them
    legajo config model                            one section
    legajo config region.time_zone Europe/Madrid   change one
    legajo config glossary.own "a, b; c, d"        a list: with commas, or in the glossary semicolons
    """
    if key.startswith("-"):
        raise click.NoSuchOption(key)
    if reset and (value is not None or not key):
        raise click.UsageError("--reset takes a KEY and no VALUE.")
    configuration = open_legajo(workspace).configuration
    if reset or value is not None:
        configuration.change(key, value)
    values = configuration.values(key)
    if as_json:
        print_json(values)
    else:
        rows = ((name, each if isinstance(each, str) else json.dumps(each)) for name, each in values.items())
        print_table(["setting", "value"], rows)
    for name, variable in configuration.overrides().items():
        if name in values:
            note(f"{variable} is set, and overrides {name}.")
