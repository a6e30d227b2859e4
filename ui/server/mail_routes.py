"""The routes of mailboxes, and of filing their mail."""

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, SecretStr

from legajo import Legajo
from tools.connectors.registry import ConnectorState
from tools.filing.rules import Rule, RuleKind
from tools.filing.suggestions import Unfiled
from tools.library.catalogue import Source
from tools.mailbox.credentials import Credential
from tools.mailbox.oauth import Grant, ProviderName, SignIn
from ui.server.routes import Caller

router = APIRouter()


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewSignIn(Asked):
    url: str
    provider: ProviderName
    client_id: str
    client_secret: str = ""
    tenant: str = "organizations"


class Proof(Asked):
    password: SecretStr | None = None
    sign_in: SignIn | None = None
    """What `POST /connectors/oauth` answered."""
    redirected: str = ""

    def credential(self, legajo: Legajo) -> Credential:
        if self.sign_in:
            return legajo.mailboxes.finish_sign_in(self.sign_in, self.redirected)
        return self.password.get_secret_value() if self.password else ""


class NewMailbox(Proof):
    url: str
    collection: str | None = None
    folders: dict[str, str] = {}
    skip: list[str] = []
    name: str | None = None
    prune: bool = False


class FolderMapping(Asked):
    folder: str
    collection: str | None


class Condition(Asked):
    kind: RuleKind
    text: str


class NewRule(Condition):
    collection: str


class Filed(Asked):
    collection: str
    rule: Condition | None = None


class Waiting(BaseModel):
    threads: list[Unfiled]
    total: int


@router.post("/connectors/oauth")
def begin_sign_in(legajo: Caller, asked: NewSignIn) -> SignIn:
    return legajo.mailboxes.begin_sign_in(asked.url, Grant(**asked.model_dump(exclude={"url"})))


@router.post("/connectors/imap")
def add_mailbox(legajo: Caller, asked: NewMailbox) -> ConnectorState:
    options = asked.model_dump(exclude=set(Proof.model_fields))
    return legajo.mailboxes.add(credential=asked.credential(legajo), **options)


@router.post("/connectors/{connector}/sign-in")
def sign_in_again(legajo: Caller, connector: str, asked: Proof) -> ConnectorState:
    return legajo.mailboxes.sign_in_again(connector, asked.credential(legajo))


@router.get("/connectors/{connector}/folders")
def list_folders(legajo: Caller, connector: str) -> dict[str, str | None]:
    return legajo.mailboxes.folders(connector)


@router.post("/connectors/{connector}/folders")
def map_folder(legajo: Caller, connector: str, asked: FolderMapping) -> ConnectorState:
    return legajo.mailboxes.map_folder(connector, asked.folder, asked.collection)


@router.get("/filing")
def mail_to_file(legajo: Caller, start: int = Query(0, ge=0, le=10**9), count: int = 25) -> Waiting:
    threads, total = legajo.filing.waiting(start, count)
    return Waiting(threads=threads, total=total)


@router.get("/filing/rules")
def list_rules(legajo: Caller) -> list[Rule]:
    return legajo.filing.rules()


@router.post("/filing/rules")
def add_rule(legajo: Caller, asked: NewRule) -> Rule:
    return legajo.filing.add_rule(asked.kind, asked.text, asked.collection)


@router.delete("/filing/rules/{rule}", status_code=204)
def remove_rule(legajo: Caller, rule: str) -> None:
    legajo.filing.remove_rule(rule)


@router.post("/filing/{thread}")
def file_thread(legajo: Caller, thread: str, asked: Filed) -> Source:
    rule = (asked.rule.kind, asked.rule.text) if asked.rule else None
    return legajo.filing.file(thread, asked.collection, rule)


@router.post("/filing/{thread}/keep", status_code=204)
def keep_private(legajo: Caller, thread: str) -> None:
    legajo.filing.keep_private(thread)
