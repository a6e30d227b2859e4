"""`python -m evals.cluster`: an empty cluster, until Ctrl+C. Nothing in it is kept."""

import signal
import tempfile
from contextlib import suppress
from pathlib import Path

import click

from evals.cluster.services import as_environment, shared_services, workers
from tools.errors import LegajoError
from tools.models.embedder import load_embedder
from tools.models.reranker import load_reranker
from tools.settings import Settings


@click.command(help=__doc__)
@click.option("--workers", "count", type=click.IntRange(1, 3), default=2, show_default=True)
def main(count: int) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        load_embedder(Settings().embedder, Settings().cache)
        load_reranker(Settings().reranker, Settings().cache)
        with tempfile.TemporaryDirectory() as folder, shared_services(Path(folder)) as settings:
            environment = as_environment(settings | {"workspace": f"{folder}/commands"})
            with workers(Path(folder), environment, count) as started, suppress(KeyboardInterrupt):
                click.echo("\n".join(f"export {name}={value}" for name, value in environment.items()))
                click.echo(f"# Workers: {' '.join(worker.url for worker in started)}")
                signal.pause()
    except LegajoError as error:
        raise click.ClickException(str(error)) from error


main()
