"""Telegram's Bot API on loopback (core.telegram.org/bots/api), and the people who write to the bot.

with TelegramServer() as telegram:
    adapter = TelegramAdapter(telegram.token, telegram.url)
    telegram.say(7, "Hola")
    telegram.press(7, telegram.wait_for_reply(7), "Sí")
"""

import json
from itertools import count

from tests.support.chats import ChatServer, Reply

ENTITIES = {"bold", "italic", "underline", "strikethrough", "code", "pre", "blockquote", "text_link", "url"}


def failure(status, description, **more):
    return status, {"ok": False, "error_code": status, "description": description, **more}, {}


def ok(result):
    return 200, {"ok": True, "result": result}, {}


class TelegramServer(ChatServer):
    """A person is a number, which is also the id of their private chat. A group's id is negative."""

    def __init__(self):
        super().__init__()
        self.url, self.token = self.origin, "123456:loopback-token_of_the_tests"
        self.pending = []
        """The updates that no offset has confirmed."""
        self.blocked = set()
        self._chats, self._files, self._ids, self._poll = {}, {}, count(1), None

    def say(self, person, text, group=None, language="en", **more):
        """Returns the update, for `redeliver`."""
        chat = {"id": group, "type": "supergroup"} if group else {"id": person, "type": "private"}
        self._chats[str(chat["id"])] = chat
        message = {"message_id": next(self._ids), "from": _user(person, language), "chat": chat, "date": 1}
        return self.deliver({"message": message | ({"text": text} if text else {}) | more})

    def send_file(self, person, name, data, kind="document", caption="", **more):
        file = {"file_id": f"file{next(self._ids)}", "file_unique_id": "u", "file_size": len(data)}
        self._files[file["file_id"]] = data
        thumbnail = {"file_id": "thumbnail", "file_unique_id": "t", "width": 90, "height": 60}
        sent = {
            "voice": file | {"duration": 2, "mime_type": "audio/ogg"},
            "photo": [thumbnail, file | {"width": 1280, "height": 853}],
            "document": file | {"file_name": name},
        }
        return self.say(person, "", **{kind: sent[kind]}, **({"caption": caption} if caption else {}), **more)

    def press(self, person, reply, label):
        press = {"id": str(next(self._ids)), "from": _user(person), "chat_instance": "1"}
        return self.deliver({"callback_query": press | {"message": reply.raw, "data": reply.buttons[label]}})

    def deliver(self, update):
        with self.changed:
            self.pending.append(update := update | {"update_id": next(self._ids)})
            self.changed.notify_all()
        return update

    redeliver = deliver

    def wait_until_acknowledged(self):
        self.wait_until(lambda: not self.pending)

    def fail(self, method, status, description="Bad Gateway", times=1):
        self.script[method] += [failure(status, description)] * times

    def rate_limit(self, method, seconds=0, times=1):
        said = f"Too Many Requests: retry after {seconds}"
        self.script[method] += [failure(429, said, parameters={"retry_after": seconds})] * times

    def answer(self, path, fields, headers):
        bot, _, method = path.removeprefix("/file").removeprefix("/").partition("/")
        if bot != f"bot{self.token}":
            return failure(401, "Unauthorized")
        if path.startswith("/file/"):
            return 200, self._files[method.removeprefix("documents/")], {}
        if "chat_id" in fields and str(fields["chat_id"]) not in self._chats:
            return failure(400, "Bad Request: chat not found")
        if int(fields.get("chat_id", 0)) in self.blocked:
            return failure(403, "Forbidden: bot was blocked by the user")
        match method:
            case "getMe":
                return ok({"id": 123456, "is_bot": True, "first_name": "Legajo", "username": "legajo_bot"})
            case "getUpdates":
                return self._updates(int(fields.get("offset", 0)), int(fields.get("timeout", 0)))
            case "getFile" if fields["file_id"] in self._files:
                return ok({"file_id": fields["file_id"], "file_path": f"documents/{fields['file_id']}"})
            case "getFile":
                return failure(400, "Bad Request: invalid file_id")
            case "sendMessage":
                return self._message(fields)
            case "sendDocument" if fields["document"][1]:
                return self._sent(fields, files=dict([fields["document"]]))
            case "sendDocument":
                return failure(400, "Bad Request: file must be non-empty")
            case "sendChatAction" | "answerCallbackQuery":
                return ok(True)
        return failure(404, "Not Found")

    def _updates(self, offset, timeout):
        self.pending[:] = [update for update in self.pending if update["update_id"] >= offset]
        self._poll = mine = object()
        self.changed.notify_all()
        self.changed.wait_for(lambda: self.pending or self.is_closed or self._poll is not mine, timeout)
        if self._poll is not mine:
            return failure(409, "Conflict: terminated by other getUpdates request")
        return ok(self.pending[:100])

    def _message(self, fields):
        text, entities = fields.get("text", ""), json.loads(fields.get("entities", "[]"))
        length = len(text.encode("utf-16-le")) // 2
        rows = json.loads(fields.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        faults = {
            "message text is empty": not text.strip(),
            "message is too long": length > 4096,
            "can't parse entities": "parse_mode" in fields
            or any(
                one["type"] not in ENTITIES
                or not 0 <= one["offset"] < one["offset"] + one["length"] <= length
                for one in entities
            ),
            "BUTTON_DATA_INVALID": any(not 1 <= len(value.encode()) <= 64 for value in buttons.values()),
        }
        if fault := next((said for said, is_so in faults.items() if is_so), None):
            return failure(400, f"Bad Request: {fault}")
        return self._sent(fields, text=text, buttons=buttons)

    def _sent(self, fields, **shown):
        chat, topic = str(fields["chat_id"]), fields.get("message_thread_id", "")
        message = {"message_id": next(self._ids), "chat": self._chats[chat], "text": shown.get("text", "")}
        if topic:
            message |= {"message_thread_id": int(topic), "is_topic_message": True}
        self.add_reply(Reply(chat, topic=topic, raw=message, **shown))
        return ok(message)


def _user(person, language="en"):
    return {"id": person, "is_bot": False, "first_name": "Someone", "language_code": language}
