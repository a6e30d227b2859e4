"""Who is asking, and what they may read. Every read takes a scope and applies it before ranking."""

from dataclasses import dataclass

from tools.errors import NotAllowed
from tools.messages import Text

LOCAL_USER = "local"
DEFAULT_COLLECTION = "default"
DEFAULT_SHOWN_AS = "General"
"""What the app calls the default collection, in both languages."""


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
            raise NotAllowed(
                "You cannot change the collection {name}. Ask to be made its editor.",
                name=collection_title(collection),
            )


def private_collection(user: str) -> str:
    """Where a user's chat attachments go. Nobody else reads it, administrators included."""
    return f"~{user}"


def collection_title(name: str) -> Text:
    if name.startswith("~"):
        return Text("Private", cli=name)
    if name in (DEFAULT_SHOWN_AS, "Privada", "Private"):
        # A shared collection that is really called so must not pass for the other.
        return Text("“{name}”", cli="{name}", name=name)
    title = DEFAULT_SHOWN_AS if name == DEFAULT_COLLECTION else name
    return Text("{title}", cli="{name}", title=title, name=name)
