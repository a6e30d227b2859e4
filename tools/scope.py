"""Who is asking, and what they may read. Every read takes a scope and applies it before ranking."""

from dataclasses import dataclass

from tools.errors import NotAllowed

LOCAL_USER = "local"
DEFAULT_COLLECTION = "default"


@dataclass(frozen=True)
class Scope:
    user: str
    readable: frozenset[str]
    editable: frozenset[str]
    admin: bool = False
    full_name: str | None = None
    email: str | None = None

    def require_admin(self) -> None:
        if not self.admin:
            raise NotAllowed("Only an administrator can do that. Ask one to do it for you.")

    def require_editor(self, collection: str) -> None:
        if collection not in self.editable:
            raise NotAllowed(f"You cannot change the collection {collection}. Ask to be made its editor.")


def private_collection(user: str) -> str:
    """Where a user's chat attachments go. Nobody else reads it, administrators included."""
    return f"~{user}"
