"""`legajo demo`."""

from pathlib import Path

import click

from ui.cli.options import json_option, print_json, read_settings, workspace_option

SHOWN_A_LANGUAGE = 2


@click.command()
@click.option("--no-ui", is_flag=True, help="Print a few answered questions instead of opening the chat.")
@json_option
@workspace_option
def demo(no_ui: bool, as_json: bool, workspace: Path | None) -> None:
    """Try Legajo on an invented firm, kept apart from your own material.

    It goes beside your workspace, or in the folder given with --workspace if that is new or empty.
    """
    from graph.demo.firm import EXAMPLES, open_demo
    from ui.cli.answers import print_result
    from ui.cli.conversation import converse

    click.echo(
        "Opening Albarracín & Reed. The first time, this downloads and prepares the embedder.", err=True
    )
    legajo = open_demo(read_settings(workspace), in_place=workspace is not None)
    click.echo(f'Other commands reach it with --workspace "{legajo.services.workspace.folder}"', err=True)
    if not (no_ui or as_json):
        click.echo(
            "".join(f"\n  {question}" for questions in EXAMPLES.values() for question in questions) + "\n"
        )
        converse(legajo)
        return
    questions = [question for questions in EXAMPLES.values() for question in questions[:SHOWN_A_LANGUAGE]]
    if as_json:
        print_json(
            [{"question": question, **legajo.chat.ask(question).model_dump()} for question in questions]
        )
        return
    for question in questions:
        click.secho(f"\n> {question}\n", bold=True)
        print_result(legajo.chat.ask(question))


COMMANDS = [demo]
