"""Channels over HTTP."""

from tests.support.keyrings import memory_keyring  # noqa: F401
from tests.support.telegram import TelegramServer
from tools.channels.setup import TelegramSetup


def test_a_user_gets_a_code_and_only_an_administrator_changes_a_channel(office, ana, ben, memory_keyring):  # noqa: F811
    with TelegramServer() as telegram:
        setup = TelegramSetup(token=telegram.token, api_url=telegram.url)
        office.admin.channels.add(setup)
        [listed] = ana.http.get("/channels").json()
        assert (listed["name"], listed["links"]) == ("@legajo_bot", [])
        assert ana.http.post("/channels/telegram/link").json()["code"].startswith("LGJ-")
        refused = [
            ana.http.post("/channels", json=setup.model_dump()),
            ana.http.post("/channels/telegram/link", params={"user": ben.name}),
            ana.http.delete("/channels/telegram"),
            ana.http.patch("/channels/telegram/link", json={"summary_at": "08:00"}),
            ana.http.delete("/channels/telegram/link"),
            ana.http.post("/channels/fax/link"),
        ]
        assert [reply.status_code for reply in refused] == [403, 403, 403, 404, 404, 422]

        office.admin.accounts.update_user(ana.name, admin=True)
        wrong = ana.http.post("/channels", json=setup.model_dump() | {"token": "1:wrong"})
        assert "refused the bot's token" in wrong.text
        assert (ana.http.delete("/channels/telegram").status_code, ana.http.get("/channels").json()) == (
            204,
            [],
        )
