"""Checking the path of a folder that is to be connected."""

from contextlib import suppress
from pathlib import Path

from sqlalchemy import select

from tools.errors import LegajoError
from tools.library.origins import printable
from tools.storage.tables.connectors import connectors
from tools.storage.workspace import Workspace


def checked_folder(workspace: Workspace, path: Path | str) -> Path:
    """Its full path. Two connectors share no file, or one would bring back what the other keeps out."""
    folder = None
    with suppress(OSError, RuntimeError, ValueError):
        if path and (typed := Path(path).expanduser()).is_dir():
            folder = typed.resolve()
    if folder is None:
        raise LegajoError('"{path}" is not a folder on this machine. Check the path.', path=printable(path))
    if printable(folder) != str(folder):
        raise LegajoError("The name of {path} is not valid text. Rename it.", path=printable(folder))
    if folder.is_relative_to(workspace.folder):
        raise LegajoError("{path} is the workspace's own folder, or is in it. Choose another.", path=folder)
    with workspace.read() as db:
        others = db.execute(select(connectors.c.name, connectors.c.place).filter_by(kind="folder")).all()
    for name, place in others:
        if str(folder) != place and (folder.is_relative_to(place) or Path(place).is_relative_to(folder)):
            raise LegajoError(
                "{path} overlaps the folder of the connector {name}. Remove that one first.",
                path=folder,
                name=name,
            )
    return folder
