"""LangChain and Chroma at their defaults. Run as a module, it is the peer's cold start.

It imports nothing of Legajo, which would count against the peer.
"""

import sys

from chromadb.config import Settings
from langchain_chroma import Chroma
from langchain_huggingface import HuggingFaceEmbeddings


def load_embeddings(name: str) -> HuggingFaceEmbeddings:
    embeddings = HuggingFaceEmbeddings(model_name=name, encode_kwargs={"normalize_embeddings": True})
    # Left alone, the default embedder drops whatever follows a chunk's first 128 tokens.
    embeddings._client.max_seq_length = max(embeddings._client.max_seq_length, 512)
    return embeddings


def open_store(folder: str, embeddings: HuggingFaceEmbeddings) -> Chroma:
    return Chroma(
        embedding_function=embeddings,
        persist_directory=folder,
        client_settings=Settings(is_persistent=True, anonymized_telemetry=False),
    )


if __name__ == "__main__":
    embedder, folder, question = sys.argv[1:]
    found = open_store(folder, load_embeddings(embedder)).similarity_search(question)
    sys.stdout.buffer.write("\n\n".join(chunk.page_content for chunk in found).encode())
