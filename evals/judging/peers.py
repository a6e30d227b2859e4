"""A plain RAG chain and a single ReAct agent, as LangChain's tutorials build them, on the same model."""

import datetime as dt
from collections.abc import Sequence

from langchain.agents import create_agent
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.tools import tool

from evals.judging.judge import Answer
from evals.retrieval.peers import PlainPeer
from tools.models.choice import ModelChoice
from tools.models.endpoint import chat_model
from tools.models.prompts import render

MOST_STEPS = 25


def chain(peer: PlainPeer, choice: ModelChoice, question: str, now: dt.datetime) -> Answer:
    passages = _retrieve(peer, question)
    system = render("evals.judging", "peer", today=now.date(), searching=False)
    user = "\n\n".join([*passages, f"Question: {question}"])
    return _answer([chat_model(choice, choice.name).invoke([("system", system), ("user", user)])], passages)


def react(peer: PlainPeer, choice: ModelChoice, question: str, now: dt.datetime) -> Answer:
    passages: list[str] = []

    @tool
    def search(query: str) -> str:
        """Search the firm's documents and conversations."""
        found = _retrieve(peer, query)
        passages.extend(found)
        return "\n\n".join(found)

    system = render("evals.judging", "peer", today=now.date(), searching=True)
    agent = create_agent(chat_model(choice, choice.name), [search], system_prompt=system)
    ended = agent.invoke(
        {"messages": [{"role": "user", "content": question}]}, {"recursion_limit": MOST_STEPS}
    )
    return _answer(ended["messages"], list(dict.fromkeys(passages)))


def _retrieve(peer: PlainPeer, query: str) -> list[str]:
    return [f"{piece.title}\n{piece.text}" for piece in peer.ask(query, None).evidence]


def _answer(messages: Sequence[BaseMessage], passages: list[str]) -> Answer:
    replies = [message for message in messages if isinstance(message, AIMessage)]
    tokens = sum(reply.usage_metadata["total_tokens"] for reply in replies if reply.usage_metadata)
    return Answer(replies[-1].text, passages, len(replies), tokens)
