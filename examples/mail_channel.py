"""Email as a channel: reads a message on standard input, and prints Legajo's reply to it.

    LEGAJO_URL=http://127.0.0.1:2024 LEGAJO_TOKEN=... python examples/mail_channel.py < question.eml

Anyone can write any From line, so the token, never the mail, says who is asking. Give each user their own,
and pipe in only mail that your mail server has authenticated as theirs.
"""

import os
import re
import sys
import uuid
from email import message_from_bytes, policy
from email.message import EmailMessage

from langgraph_sdk import get_sync_client

QUOTED_OR_SIGNED = re.compile(r"^(?:.*:\s*^)?>|^-- \r?$", re.MULTILINE)


def reply_to(mail: EmailMessage, url: str, token: str | None) -> EmailMessage:
    client = get_sync_client(url=url, api_key=token)
    chain = [*mail.get("References", "").split(), mail["Message-ID"]]
    # A chain of mails is one thread, so a form can be filled in and confirmed over several.
    thread = str(uuid.uuid5(uuid.NAMESPACE_URL, f"{mail['From'].addresses[0].addr_spec} {chain[0]}"))
    client.threads.create(thread_id=thread, if_exists="do_nothing", metadata={"channel": "mail"})

    text = QUOTED_OR_SIGNED.split(mail.get_body(("plain",)).get_content())[0]
    # With its id, a mail that is delivered twice is answered once.
    message = {"role": "user", "content": text, "id": mail["Message-ID"]}
    result = client.runs.wait(thread, "legajo", input={"messages": [message]})["result"]

    reply = EmailMessage()
    reply["To"], reply["Subject"] = mail["From"], f"Re: {mail['Subject']}"
    reply["In-Reply-To"], reply["References"] = chain[-1], " ".join(chain)
    sources = [f"[{number}] {piece['title']}" for number, piece in enumerate(result["evidence"], 1)]
    reply.set_content("\n".join([result["answer"], "", *sources, *result["notices"]]))
    return reply


if __name__ == "__main__":
    received = message_from_bytes(sys.stdin.buffer.read(), policy=policy.default)
    answer = reply_to(received, os.environ["LEGAJO_URL"], os.environ.get("LEGAJO_TOKEN"))
    sys.stdout.buffer.write(answer.as_bytes())
