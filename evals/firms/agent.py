"""The peer: a LangChain agent with search, read and SQL tools, on the same model, embedder and text."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from typing import Any

from langchain.agents import create_agent
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.tools import tool
from langchain_text_splitters import RecursiveCharacterTextSplitter

from evals.firms.office import Office
from evals.lab import Lab
from evals.retrieval.peers import warm_embeddings
from evals.retrieval.plain_store import open_store
from evals.suite import Output
from tools.models.choice import ModelChoice
from tools.models.endpoint import chat_model
from tools.models.prompts import render

RESULTS = 8
MOST_ROWS = 100
MOST_STEPS = 40


class Agent:
    def __init__(self, lab: Lab, office: Office, choice: ModelChoice) -> None:
        self._office = office
        self._threads: defaultdict[str, list[BaseMessage]] = defaultdict(list)
        files = _texts(office)
        store = open_store(str(lab.folder()), lab.shared(warm_embeddings))
        documents = [Document(text, metadata={"file": name}) for name, text in files.items()]
        store.add_documents(
            RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=200).split_documents(documents)
        )

        @tool
        def search(query: str) -> str:
            """Search the firm's documents and conversations. It returns extracts, with their files."""
            found = store.similarity_search(query, RESULTS)
            return "\n\n".join(f"File: {one.metadata['file']}\n{one.page_content}" for one in found)

        @tool
        def read(file: str) -> str:
            """Read a whole file, by the name that search gives."""
            return files.get(file, "There is no such file.")

        @tool
        def sql(query: str) -> str:
            """Run a SELECT on the firm's SQLite database."""
            return self._rows(query)

        schema = office.database and self._rows("SELECT sql FROM sqlite_master WHERE type = 'table'")
        system = render("evals.firms", "agent", today=office.now, schema=schema)
        tools = [search, read, sql] if schema else [search, read]
        self._agent: Any = create_agent(chat_model(choice, choice.name), tools, system_prompt=system)

    def ask(self, question: str, thread: str) -> Output:
        before = [*self._threads[thread], HumanMessage(question)]
        self._threads[thread] = self._agent.invoke({"messages": before}, {"recursion_limit": MOST_STEPS})[
            "messages"
        ]
        replies = [one for one in self._threads[thread][len(before) :] if isinstance(one, AIMessage)]
        read = sum(one.usage_metadata["input_tokens"] for one in replies if one.usage_metadata)
        return {"answer": replies[-1].text, "calls_in_sequence": len(replies), "input_tokens": read}

    def _rows(self, query: str) -> str:
        with closing(sqlite3.connect(f"file:{self._office.database}?mode=ro", uri=True)) as db:
            try:
                rows = db.execute(query).fetchmany(MOST_ROWS)
            except sqlite3.Error as error:
                return str(error)
        return "\n".join(" | ".join(map(str, row)) for row in rows) or "No rows."


def _texts(office: Office) -> dict[str, str]:
    """Each file's text as Legajo's readers give it, so that only the way of answering differs."""
    sources, texts = office.legajo.sources, {}
    for source in sources.list():
        name = f"{source.collection}/{source.file}" + f"#{source.title}" * source.file.endswith(".json")
        pieces = (
            f"[{piece.date}] {piece.text}" if piece.speakers else piece.text
            for piece in sources.read(source.id)
        )
        texts[name] = "\n".join([f"{source.title} ({source.date or 'undated'})", *pieces])
    return texts
