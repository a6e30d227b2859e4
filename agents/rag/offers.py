"""What the workspace holds for this user, for routing and for help."""

from sqlalchemy import select

from tools.scope import Scope
from tools.services import Services
from tools.storage.tables.sources import sources
from tools.task import Offer


def offers(services: Services, scope: Scope) -> list[Offer]:
    """Always one offer, since an empty workspace is answered too, by saying how to add material."""
    return [Offer(name="workspace", description="The documents and conversations that the user has added.")]


def has_material(services: Services, scope: Scope) -> bool:
    with services.workspace.read() as db:
        return (
            db.scalar(select(sources.c.id).where(sources.c.collection.in_(scope.readable)).limit(1))
            is not None
        )
