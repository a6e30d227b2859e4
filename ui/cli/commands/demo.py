"""`legajo demo`."""

from pathlib import Path

import click

from ui.cli.commands.ui import LOOPBACK, PORT, browser_option, open_app
from ui.cli.options import json_option, port_option, read_settings, workspace_option
from ui.cli.printing import note, print_json, tell

EXAMPLES_PER_LANGUAGE = 2


@click.command()
@click.option("--no-ui", is_flag=True, help="Print a few answered questions instead of opening the app.")
@port_option(PORT)
@browser_option
@json_option
@workspace_option
def demo(no_ui: bool, port: int, no_browser: bool, as_json: bool, workspace: Path | None) -> None:
    """Try Legajo on an invented firm.

    It is kept apart from your own material: beside your workspace, or in the folder given with
    --workspace if that is new or empty.
    """
    from legajo.demo.firm import EXAMPLES, open_demo
    from tools.models.setup import what_a_model_adds
    from ui.cli.answers import print_result

    note("Opening Albarracín & Reed. The first time, this downloads and prepares the search models.")
    given = read_settings(workspace)
    legajo = open_demo(given, in_place=workspace is not None)
    note(f'Other commands reach it with --workspace "{legajo.folder}"')
    if not (no_ui or as_json):
        in_place = given.workspace.expanduser().resolve() == legajo.folder.resolve()
        open_app(legajo, read_settings(None) if in_place else given, LOOPBACK, port, no_browser)
        return
    questions = [
        question for questions in EXAMPLES.values() for question in questions[:EXAMPLES_PER_LANGUAGE]
    ]
    if as_json:
        print_json(
            [{"question": question, **legajo.chat.ask(question).model_dump()} for question in questions]
        )
        return
    for question in questions:
        tell(f"\n> {question}\n", bold=True)
        print_result(legajo.chat.ask(question))
    if not legajo.configuration.model_name():
        folder = legajo.folder
        note(f"\n{what_a_model_adds()}", f'To try one on this firm: legajo setup --workspace "{folder}"')
