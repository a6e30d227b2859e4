"""Large batches of embeddings on an NVIDIA GPU."""

from collections.abc import Callable
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

Runner = Callable[[tuple[NDArray[np.int64], NDArray[np.int64]]], NDArray[np.float32]]


@cache
def gpu_runner(name: str) -> Runner | None:
    return torch_runner(name, "cuda") if torch.cuda.is_available() else None


def torch_runner(name: str, device: str) -> Runner:
    model = SentenceTransformer(name, device=device).eval()

    def run(batch: tuple[NDArray[np.int64], NDArray[np.int64]]) -> NDArray[np.float32]:
        tokens, mask = (torch.from_numpy(array).to(device) for array in batch)
        with torch.inference_mode():
            vectors = model({"input_ids": tokens, "attention_mask": mask})["sentence_embedding"]
        return np.asarray(vectors.float().cpu(), np.float32)

    return run
