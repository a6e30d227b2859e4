"""Help answers, filled in with this user's sources, databases, forms, web search and model."""

import re

from sqlalchemy import func, select

from agents.help.manual_search import Topic
from tools import remedies
from tools.language.detection import detect_language
from tools.messages import Text, joined, say
from tools.result import Result
from tools.scope import Scope, collection_title
from tools.services import Services
from tools.storage.tables.sources import sources
from tools.task import Offer, Task
from tools.text.markdown import plain

MOST_LISTED = 20


class Inventory:
    def __init__(self, services: Services, scope: Scope, task: Task) -> None:
        self._services, self._scope = services, scope
        self._task, self._offers, self._language = task, task.offers, task.language

    def answer(self, topic: Topic) -> Result:
        """A topic's text, where `{sources}` stands for `self.sources()` and `{ADD_SOURCES}` for a remedy."""
        names = re.findall(r"\{(\w+)\}", topic.en)
        parts = {name: getattr(remedies, name) if name.isupper() else getattr(self, name)() for name in names}
        text = (topic.es if self._language == "es" else topic.en).strip()
        if parts:
            text = text.format_map({name: self._task.told(part) for name, part in parts.items()})
        commands = dict.fromkeys(command for part in parts.values() for command in part.commands)
        return Result(answer=text, commands=[*commands, *topic.commands])

    def not_in_the_manual(self) -> Result:
        agents = self.agents()
        text = Text("The manual does not cover that.\n\n{agents}", agents=agents)
        return self._task.reply(text, abstained=True)

    def agents(self) -> Text:
        known = {"rag": self.sources, "sql": self.databases, "form": self.forms, "web": self.web}
        items = [describe() for describe in known.values()]
        items += [
            joined("", [f"**{name}**: ", self._listed(offers)])
            for name, offers in self._offers.items()
            if name not in (*known, "help")
        ]
        return joined(
            "\n", (item.changed(lambda lines: "- " + re.sub(r"\n+", "\n  ", lines)) for item in items)
        )

    def sources(self) -> Text:
        readable = sources.c.collection.in_(self._scope.readable)
        counted = select(sources.c.collection, func.count()).where(readable).group_by(sources.c.collection)
        with self._services.workspace.read() as db:
            counts = dict(db.execute(counted.order_by(sources.c.collection)).all())
        if not counts:
            return Text("**Documents and conversations**: none yet.", remedy=remedies.ADD_SOURCES)
        named = [
            f"{plain(self._task.told(collection_title(name)))} ({count})" for name, count in counts.items()
        ]
        listed, total = ", ".join(_first_few(named)), sum(counts.values())
        return Text(
            "**Documents and conversations**: {total}, in {listed}. I answer with citations, understand"
            ' dates ("what did we discuss in March?"), and summarise or compare documents.',
            total=total,
            listed=listed,
        )

    def databases(self) -> Text:
        if not (offers := self._offers.get("sql")):
            return Text("**Databases**: none.", remedy=remedies.CONNECT_DATABASE)
        opening = Text("**Databases**, which I only read:")
        return joined("", [opening, self._listed(offers)])

    def forms(self) -> Text:
        if not (offers := self._offers.get("form")):
            return Text("**Forms**: none.", remedy=remedies.ADD_FORM)
        opening = Text("**Forms**, which I send only when you confirm:")
        return joined("", [opening, self._listed(offers)])

    def web(self) -> Text:
        if not (offers := self._offers.get("web")):
            return Text("**Web**: off, or not set up.")
        provider = offers[0].name
        return Text(
            "**Web**: I search with {provider} when you ask me to, and write reports with sources.",
            provider=provider,
        )

    def model(self) -> Text:
        if choice := self._services.models.chosen():
            name = plain(choice.name)
            return Text(
                "The language model is {name}: it is sent your questions and the passages found.", name=name
            )
        return Text("No language model is named, so I answer with passages, lists and saved queries.")

    def _listed(self, offers: list[Offer]) -> str:
        return "\n" + "".join(f"\n- {line}" for line in _first_few([self._line(offer) for offer in offers]))

    def _line(self, offer: Offer) -> str:
        line = ": ".join(
            filter(
                None,
                [self._task.told(offer.title) if offer.title else offer.name, offer.description.rstrip(".")],
            )
        )
        spoken = (one for one in offer.examples if detect_language(one, self._language) == self._language)
        if example := next(spoken, None):
            line += say(self._language, ". Try “{example}”", example=example)
        return plain(" ".join(line.split()))


def revealed_by_offers(task: Task) -> dict[str, list[str]]:
    """The sources, tables and forms that the offers reveal, for the record of what a turn rests on."""
    named: dict[str, list[str]] = {}
    for offer in (offer for offers in task.offers.values() for offer in offers):
        for kind, names in offer.shows.items():
            named.setdefault(kind, []).extend(names)
    return named


def _first_few(items: list[str]) -> list[str]:
    left = len(items) - MOST_LISTED
    return items[:MOST_LISTED] + ([f"… +{left}"] if left > 0 else [])
