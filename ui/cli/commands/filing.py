"""`legajo filing`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ui.cli.commands.connectors import Command
from ui.cli.options import json_option, listing_group, open_legajo, workspace_option
from ui.cli.printing import note, print_list, print_outcome

if TYPE_CHECKING:
    from tools.filing.rules import RuleKind

LISTED = 50


def rule_options(command: Command) -> Command:
    correspondent = click.option(
        "--correspondent", metavar="ADDRESS", help="A rule for mail from or to this address or domain."
    )
    subject = click.option("--subject", metavar="TEXT", help="A rule for mail with this in its subject.")
    return correspondent(subject(json_option(workspace_option(command))))


def _rule(correspondent: str | None, subject: str | None) -> "tuple[RuleKind, str] | None":
    if correspondent is not None and subject is not None:
        raise click.UsageError("Give --correspondent or --subject, and not both.")
    if correspondent is not None:
        return "correspondent", correspondent
    return None if subject is None else ("subject", subject)


@listing_group("File your mail in matters, by hand or by rules.")
def filing(as_json: bool, workspace: Path | None) -> None:
    """The newest threads that stayed private, each with its suggested matter."""
    legajo = open_legajo(workspace)
    found, total = legajo.filing.waiting(count=LISTED)
    print_list(
        found,
        as_json,
        {
            "id": lambda one: one.id,
            "last": lambda one: f"{legajo.local_time(one.last):%Y-%m-%d}",
            "subject": lambda one: one.subject,
            "with": lambda one: ", ".join(one.correspondents[:2]) + ", …" * (len(one.correspondents) > 2),
            "mails": lambda one: one.mails,
            "suggested": lambda one: one.suggested and f"{one.suggested} (by its {one.reason})",
        },
        "No mail is waiting to be filed.",
    )
    if total > len(found):
        note(f"These are the newest of {total:,} threads.")


@filing.command("file")
@click.argument("thread")
@click.argument("collection")
@rule_options
def file_thread(
    thread: str,
    collection: str,
    correspondent: str | None,
    subject: str | None,
    as_json: bool,
    workspace: Path | None,
) -> None:
    """File a thread and its attachments in a collection, whose readers can then read them."""
    filed = open_legajo(workspace).filing.file(thread, collection, _rule(correspondent, subject))
    print_outcome(filed, as_json, f"Filed {filed.title} in {filed.collection}.")


@filing.command()
@click.argument("thread")
@workspace_option
def keep(thread: str, workspace: Path | None) -> None:
    """Keep a thread private, and take it off the list until it has a new mail."""
    open_legajo(workspace).filing.keep_private(thread)
    note("It stays private.")


@filing.command()
@json_option
@workspace_option
def rules(as_json: bool, workspace: Path | None) -> None:
    """List your rules."""
    print_list(
        open_legajo(workspace).filing.rules(),
        as_json,
        {
            "id": lambda one: one.id,
            "by": lambda one: one.kind,
            "text": lambda one: one.text,
            "collection": lambda one: one.collection,
        },
        "You have no rules. Add one with `legajo filing add-rule`.",
    )


@filing.command("add-rule")
@click.argument("collection")
@rule_options
def add_rule(
    collection: str, correspondent: str | None, subject: str | None, as_json: bool, workspace: Path | None
) -> None:
    """File the mail that comes from now on in a collection, by its correspondent or its subject."""
    if not (rule := _rule(correspondent, subject)):
        raise click.UsageError("Give --correspondent or --subject.")
    added = open_legajo(workspace).filing.add_rule(*rule, collection)
    print_outcome(added, as_json, f"Added the rule {added.id}.")


@filing.command("remove-rule")
@click.argument("rule")
@workspace_option
def remove_rule(rule: str, workspace: Path | None) -> None:
    """Remove a rule. What it filed stays."""
    open_legajo(workspace).filing.remove_rule(rule)
    note("Removed the rule.")
