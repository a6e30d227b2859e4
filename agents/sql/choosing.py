"""Asking which of several stored values was meant, and going on with the reply."""

import re
import uuid

from agents.sql.state import AGENT, Draft
from tools.result import Language, Pending, Result
from tools.sql.catalog import Database
from tools.sql.values.fit import name_fit
from tools.sql.values.literals import MOST_OPTIONS, choose
from tools.task import Task
from tools.text.consent import read_consent
from tools.text.language import say
from tools.text.markdown import plain
from tools.text.numbers import ORDINALS
from tools.text.words import content_words, words

_ALL = frozenset(words("all both every everyone todos todas ambos ambas"))
_POINTING = frozenset(words("one option opción number número mean meant refiero please favor"))


def ask_which(draft: Draft, language: Language) -> Pending:
    doubt, database = draft.unclear[0], draft.databases[0]
    typed = plain(doubt.typed)
    options = doubt.options[:MOST_OPTIONS]
    es = f"«{typed}» puede ser más de uno. ¿Cuál? Dime su nombre o su número, o «todos»."
    en = f"“{typed}” fits more than one. Which? Give its name or number, or say “all”."
    if more := options != doubt.options:
        es = f"«{typed}» puede ser muchos; estos son algunos. ¿Cuál? Dime su número o su nombre completo."
        en = f"“{typed}” fits many; these are some. Which? Give its number or its full name."
    listed = "\n".join(f"{number}. {plain(option)}" for number, option in enumerate(options, 1))
    details = {
        "database": database.name,
        "question": draft.question,
        "sql": draft.sql,
        "typed": doubt.typed,
        "at": list(doubt.compared.at),
        "options": options,
        "more": more,
    }
    prompt = f"{say(language, es=es, en=en)}\n\n{listed}"
    return Pending(agent=AGENT, id=uuid.uuid4().hex, prompt=prompt, details=details)


def chosen(task: Task, pending: Pending, databases: list[Database]) -> Draft | None:
    """The query that was waiting, if the message picks among its options."""
    waiting, options = pending.details, pending.details["options"]
    message = str(task.decision.values.get("value", "")) if task.decision else task.message
    said = [word for word in content_words(message) if word not in _POINTING]
    numbers = [str(ORDINALS.get(word, word)) for word in said]
    picked = [option for option in options if words(option) == words(message)]
    picked = [message] if message in options else picked
    picked = picked or [option for n, option in enumerate(options, 1) if numbers == [str(n)]]
    picked = picked or [option for option in options if said and name_fit(" ".join(said), option)]
    everyone = bool(_ALL & set(words(message))) and set(said) <= _ALL and not waiting["more"]
    if waiting["more"] and not picked and name_fit(waiting["typed"], message) and len(said) < 6:
        picked = [message.strip(" .")]
    database = next((database for database in databases if database.name == waiting["database"]), None)
    if database is None or not (everyone or len(picked) == 1):
        return None
    sql = choose(waiting["sql"], tuple(waiting["at"]), options if everyone else picked, database.dialect)
    question = waiting["question"]
    question = question if everyone or not question else question.replace(waiting["typed"], picked[0])
    return Draft("chosen", question, sql, [database])


def dropped(task: Task) -> Result | None:
    """A no ends the choice. Anything else is another request, which the supervisor routes."""
    if (
        task.decision
        or read_consent(task.message) == "no"
        or re.match(r"(?i)\W*(none|neither|ningun)", task.message)
    ):
        return Result(answer=say(task.language, es="De acuerdo, lo dejo.", en="All right, I'll leave it."))
    return None
