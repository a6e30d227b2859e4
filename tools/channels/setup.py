"""What each kind of channel is set up with, how that is stored, and the adapter that it opens."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from tools.channels.adapter import Adapter
from tools.messages import Text
from tools.storage.secrets import Locked, Secrets

Kind = Literal["telegram", "slack", "email"]
TITLES: dict[Kind, Text] = {
    "telegram": Text("Telegram"),
    "slack": Text("Slack"),
    "email": Text("Email"),
}


class _Setup(BaseModel):
    """An adapter is imported only when it is opened, since each brings its service's library."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)
    SECRETS: ClassVar[set[str]]

    @property
    def options(self) -> dict[str, Any]:
        return self.model_dump(exclude=self.SECRETS)

    @property
    def secret(self) -> str:
        return self.model_dump_json(include=self.SECRETS)

    @property
    def is_complete(self) -> bool:
        return "" not in self.model_dump().values()


class TelegramSetup(_Setup):
    SECRETS = {"token"}

    kind: Literal["telegram"] = "telegram"
    token: str = Field(repr=False)
    api_url: str | None = None

    def open(self) -> Adapter:
        from tools.channels.telegram import TelegramAdapter

        return TelegramAdapter(self.token, self.api_url)


class SlackSetup(_Setup):
    SECRETS = {"bot_token", "app_token"}

    kind: Literal["slack"] = "slack"
    bot_token: str = Field(repr=False)
    app_token: str = Field(repr=False)
    api_url: str | None = None

    def open(self) -> Adapter:
        from tools.channels.slack import SlackAdapter

        return SlackAdapter(self.bot_token, self.app_token, self.api_url)


class EmailSetup(_Setup):
    SECRETS = {"password"}

    kind: Literal["email"] = "email"
    address: str
    imap_url: str
    smtp_url: str
    password: str = Field(repr=False)

    def open(self) -> Adapter:
        from tools.channels.mail import MailAdapter

        return MailAdapter(self.address, self.imap_url, self.smtp_url, self.password)


Setup = Annotated[TelegramSetup | SlackSetup | EmailSetup, Field(discriminator="kind")]


def secret_name(kind: str) -> str:
    return f"channel {kind}"


def endpoint(options: Mapping[str, Any]) -> str:
    """What a channel's secrets are bound to, so that they are never sent to another server."""
    return json.dumps(options, sort_keys=True)


def stored_setup(secrets: Secrets, options: Mapping[str, Any]) -> Setup:
    name = secret_name(options["kind"])
    if (secret := secrets.get(name, endpoint(options))) is None:
        raise Locked(name)
    return TypeAdapter[Setup](Setup).validate_python({**options, **json.loads(secret)})
