"""How the peers read files: as LangChain's tutorial does, with nothing of Legajo's readers."""

import datetime as dt
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pypdfium2
from langchain_core.documents import Document
from langchain_text_splitters import RecursiveCharacterTextSplitter

from evals.retrieval.corpus import Corpus


def read_chunks(corpus: Corpus) -> list[Document]:
    documents = [document for file in corpus.files for document in _load(file, corpus.by_message)]
    return RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=200).split_documents(documents)


def _load(file: Path, by_message: bool) -> Iterator[Document]:
    if file.suffix.lower() == ".pdf":
        with pypdfium2.PdfDocument(file) as pdf:
            title = pdf.get_metadata_value("Title") or file.stem
            for number, page in enumerate(pdf, start=1):
                text = page.get_textpage().get_text_range()
                yield Document(text, metadata={"title": title, "file": file.name, "page": number})
        return
    text = file.read_text(encoding="utf-8-sig")
    if file.suffix == ".json":
        content = json.loads(text)
        for conversation in content.get("conversations") or content["conversaciones"]:
            yield from _conversation(conversation, file, by_message)
    else:
        yield Document(text, metadata={"title": text.partition("\n")[0].lstrip("# "), "file": file.name})


def _conversation(conversation: dict[str, Any], file: Path, by_message: bool) -> Iterator[Document]:
    title = conversation.get("title") or conversation["titulo"]
    day = (conversation.get("date") or conversation["fecha"])[:10]
    metadata = {"title": title, "file": file.name, "day": dt.date.fromisoformat(day).toordinal()}
    messages = conversation.get("messages", [])
    lines = [f"{message['speaker']}: {message['text']}" for message in messages]
    if by_message:
        for message, line in zip(messages, lines, strict=True):
            yield Document(line, metadata=metadata | {"message": message["id"]})
    else:
        yield Document(
            "\n".join([f"{title} ({day})", *(lines or [conversation["contenido"]])]), metadata=metadata
        )
