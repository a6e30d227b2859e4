"""Users, their API tokens and sessions, and who reads and edits each collection."""

from collections.abc import Mapping
from typing import Any, Literal, TypedDict, Unpack

from pydantic import BaseModel
from sqlalchemy import Connection, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from legajo import lost_access
from legajo.operations import Operations
from tools.errors import Busy, LegajoError, NotFound
from tools.messages import figure
from tools.remedies import ADD_COLLECTION, LIST_TOKENS
from tools.scope import DEFAULT_COLLECTION, collection_title
from tools.storage import accounts, audit, audit_log, browser_sessions
from tools.storage.access import collection_meant, open_collection, resolve_scope
from tools.storage.accounts import Token, User
from tools.storage.audit_log import AuditEntry
from tools.storage.database import upsert
from tools.storage.tables.access import collections, grants, tokens, users

Role = Literal["reader", "editor"]
LONGEST_LIFE_DAYS = 36_500


class UserDetails(TypedDict, total=False):
    full_name: str | None
    email: str | None
    identity: str | None
    admin: bool
    disabled: bool


class Collection(BaseModel):
    name: str
    role: Role
    """The asking user's role. Administrators edit every collection, and only they see the lists below."""
    readers: list[str] = []
    editors: list[str] = []


class Accounts(Operations):
    def users_exist(self) -> bool:
        """Whether any user exists. From then on, the servers let nobody in without a token or a sign-in."""
        with self.services.workspace.read() as db:
            return accounts.any_users(db)

    def authenticate(self, token: str) -> str:
        """The name of the token's user, for `Legajo.as_user`."""
        with self.services.workspace.read() as db:
            return accounts.live_token(db, token).user

    def sign_in(self, claims: Mapping[str, Any], id_token: str) -> str:
        """Begin a session with an ID token that the caller has verified. Returns the session's secret."""
        session = browser_sessions.new_secret()
        with self.services.workspace.write() as db:
            user = resolve_scope(db, accounts.signed_in(db, claims)).user
            browser_sessions.begin_with_provider(db, session, user, id_token)
        return session

    def sign_in_with_token(self, token: str) -> str:
        """Begin a session with an API token. Returns the session's secret."""
        session = browser_sessions.new_secret()
        with self.services.workspace.write() as db:
            browser_sessions.begin_with_token(db, session, accounts.live_token(db, token))
        return session

    def signed_in(self, session: str) -> str | None:
        """The name of the session's user, for `Legajo.as_user`, or None once it has ended."""
        with self.services.workspace.read() as db:
            return browser_sessions.holder(db, session)

    def sign_out(self, session: str) -> str | None:
        """End the session. Returns the ID token that began it, for signing out of the provider too."""
        with self.services.workspace.write() as db:
            return browser_sessions.end(db, session)

    def me(self) -> User:
        scope = self.scope
        return User(name=scope.user, full_name=scope.full_name, email=scope.email, admin=scope.admin)

    def users(self) -> list[User]:
        self.scope.require_admin()
        with self.services.workspace.read() as db:
            return [User(**row._mapping) for row in db.execute(select(users).order_by(users.c.name))]

    def add_user(self, name: str, **details: Unpack[UserDetails]) -> User:
        """Add a user, who reads nothing until they are granted a collection."""
        self.scope.require_admin()
        with self.services.workspace.write() as db:
            return self._add(db, User(name=name, **details))

    def add_first_user(self, session: str, name: str, full_name: str = "", email: str = "") -> str:
        """Add the first administrator, and sign `session` in as them. Returns a token to sign in again."""
        self.scope.require_admin()
        with self.services.workspace.write() as db:
            if accounts.any_users(db):
                raise Busy("Someone else has just added the first user. Ask them for access.")
            user = self._add(db, User(name=name, full_name=full_name, email=email, admin=True))
            token, secret = self._issue(db, user.name, "app", None)
            browser_sessions.begin_with_token(db, session, token)
        return secret

    def update_user(self, name: str, *, seen: User | None = None, **changes: Unpack[UserDetails]) -> User:
        """Change a user. Users are disabled, never deleted, so that nobody inherits a name and its threads.

        `seen` is the user as a form showed them. A detail that someone has changed since is not overwritten.
        """
        self.scope.require_admin()
        with self.services.workspace.write() as db:
            before = accounts.find_user(db, name)
            user = accounts.checked(db, before.model_copy(update=changes))
            changed = {field: value for field, value in user if value != getattr(before, field)}
            if seen and any(getattr(seen, field) != getattr(before, field) for field in changed):
                raise Busy(
                    "Someone else changed {name} meanwhile. Look again, and repeat your change.",
                    name=user.name,
                )
            other_sign_in = before.identity and "identity" in changed
            if user.name == self.user and (user.disabled or not user.admin or other_sign_in):
                raise LegajoError("That would lock you out. Ask another administrator to do it.")
            if changed:
                db.execute(update(users).where(users.c.name == user.name), changed)
            for field, value in changed.items():
                change = f"{field}={str(value).lower()}" if isinstance(value, bool) else field
                audit.record(db, self.user, f"set {change}", user.name)
            if user.disabled:
                browser_sessions.end_all(db, user.name)
            elif other_sign_in:
                browser_sessions.end_those_from_provider(db, user.name)
        lost_access.after_a_change_of_user(self.services, user.name)
        return user

    def tokens(self) -> list[Token]:
        """Everyone's tokens for an administrator, and otherwise the user's own."""
        chosen = select(tokens) if self.scope.admin else select(tokens).where(tokens.c.user == self.user)
        with self.services.workspace.read() as db:
            return [Token(**row._mapping) for row in db.execute(chosen.order_by(tokens.c.created))]

    def create_token(self, user: str, label: str = "", days: float | None = None) -> tuple[Token, str]:
        """The token and its secret, which cannot be shown again."""
        self.scope.require_admin()
        if days is not None and not 0 < days <= LONGEST_LIFE_DAYS:
            raise LegajoError(
                "A token lasts more than 0 days and at most {most}.", most=figure(LONGEST_LIFE_DAYS)
            )
        with self.services.workspace.write() as db:
            holder = accounts.find_user(db, user)
            if holder.disabled:
                raise LegajoError("{name} is disabled. Enable them first.", name=holder.name)
            return self._issue(db, holder.name, label, days)

    def revoke_token(self, token_id: str) -> None:
        if token_id not in {token.id for token in self.tokens()}:
            raise NotFound(
                "That token no longer exists.", cli="There is no token with that id.", remedy=LIST_TOKENS
            )
        with self.services.workspace.write() as db:
            db.execute(delete(tokens).where(tokens.c.id == token_id))
            audit.record(db, self.user, "revoke token", token_id)

    def collections(self) -> list[Collection]:
        """The shared collections that the user reads."""
        scope = self.scope
        listed = {
            name: Collection(name=name, role="editor" if name in scope.editable else "reader")
            for name in sorted(scope.readable)
            if not name.startswith("~")
        }
        if scope.admin:
            with self.services.workspace.read() as db:
                given = select(grants).where(grants.c.collection.in_(listed)).order_by(grants.c.user)
                for user, name, editor in db.execute(given):
                    (listed[name].editors if editor else listed[name].readers).append(user)
        return list(listed.values())

    def add_collection(self, name: str) -> None:
        scope = self.scope
        scope.require_admin()
        name = collection_meant(name, scope.readable)
        if name.startswith("~"):
            raise LegajoError("Names that begin with ~ are kept for private files. Choose another.")
        with self.services.workspace.write() as db:
            open_collection(db, scope, name)
            audit.record(db, self.user, "add collection", name)

    def remove_collection(self, name: str) -> None:
        """Remove a collection, which must be empty so that nothing is erased along with it."""
        self.scope.require_admin()
        name = collection_meant(name, self.scope.readable)
        try:
            with self.services.workspace.write() as db:
                _require_shared(db, name)
                db.execute(delete(collections).where(collections.c.name == name))
                audit.record(db, self.user, "remove collection", name)
        except IntegrityError as error:
            raise LegajoError(
                "{name} still has sources, databases or forms. Remove them first.",
                name=collection_title(name),
            ) from error

    def grant(self, collection: str, user: str, role: Role | None) -> None:
        """Make a user a collection's reader or editor, or with None neither."""
        scope = self.scope
        scope.require_admin()
        collection = collection_meant(collection, scope.readable)
        with self.services.workspace.write() as db:
            if collection == DEFAULT_COLLECTION:
                open_collection(db, scope, collection)
            _require_shared(db, collection)
            name = accounts.find_user(db, user).name
            if role:
                editor = {"editor": role == "editor"}
                row = upsert(db, grants).values(user=name, collection=collection, **editor)
                db.execute(row.on_conflict_do_update(index_elements=["user", "collection"], set_=editor))
            else:
                db.execute(delete(grants).where(grants.c.user == name, grants.c.collection == collection))
            audit.record(db, self.user, f"grant {role}" if role else "revoke", f"{name} on {collection}")
        lost_access.after_a_change_of_user(self.services, name)

    def audit(self, limit: int = 200) -> list[AuditEntry]:
        """Who did what to what, latest first."""
        scope = self.scope
        scope.require_admin()
        with self.services.workspace.read() as db:
            return audit_log.latest(db, scope, limit)

    def _add(self, db: Connection, user: User) -> User:
        user = accounts.checked(db, user)
        if db.scalar(select(users.c.name).where(users.c.name == user.name)):
            raise LegajoError("There is already a user called {name}. Choose another name.", name=user.name)
        db.execute(insert(users), user.model_dump())
        audit.record(db, self.user, "add administrator" if user.admin else "add user", user.name)
        return user

    def _issue(self, db: Connection, user: str, label: str, days: float | None) -> tuple[Token, str]:
        token, secret = accounts.issue_token(db, user, label, days)
        audit.record(db, self.user, "create token", f"{token.id} for {user}")
        return token, secret


def _require_shared(db: Connection, name: str) -> None:
    if name.startswith("~") or not db.scalar(select(collections.c.name).where(collections.c.name == name)):
        raise NotFound(
            "There is no collection called {name}.", remedy=ADD_COLLECTION, name=collection_title(name)
        )
