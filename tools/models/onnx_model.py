"""A sentence-transformers model in 8 bits, prepared once in the cache folder and run by ONNX Runtime."""

import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray
from pydantic import BaseModel

from tools.errors import LegajoError
from tools.models.tokens import Tokens
from tools.remedies import for_admins
from tools.text.digest import digest

Role = Literal["embedder", "reranker"]
Outputs = NDArray[np.float32]
Batch = tuple[NDArray[np.int64], NDArray[np.int64]]
"""Tokens, and the mask that tells them from padding."""

EXPORT_RECIPE = "3"
"""Part of the cache folder's name. Increase it whenever `export` changes what it writes."""
BATCH_TOKENS = 512
GPU_BATCH_TOKENS = 32_768
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

log = logging.getLogger(__name__)


class Card(BaseModel):
    dimensions: int
    window: int
    padding: int
    query_prefix: str = ""
    text_prefix: str = ""
    common: list[float] = []


class OnnxModel:
    def __init__(self, folder: Path) -> None:
        self.card = Card.model_validate_json((folder / "card.json").read_bytes())
        self.tokens = Tokens(folder, self.card.window)
        # One single-threaded run on each core beats one run spread over them all.
        self._workers = ThreadPoolExecutor(CORES, thread_name_prefix=folder.parent.name)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Batches seldom repeat a shape, so planning the memory of each shape only slows them.
        options.enable_mem_pattern = False
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx",
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion", "BiasGeluFusion"],
        )

    def run(
        self,
        windows: Sequence[list[int]],
        batch_tokens: int = BATCH_TOKENS,
        gpu: Callable[[Batch], Outputs] | None = None,
    ) -> Outputs:
        """The model's output, with a row for each window of tokens."""
        order = sorted(range(len(windows)), key=lambda at: len(windows[at]))
        batches = list(self._padded([windows[at] for at in order], GPU_BATCH_TOKENS if gpu else batch_tokens))
        spread = map if gpu or len(batches) == 1 else self._workers.map
        outputs = np.zeros((len(windows), self.card.dimensions), np.float32)
        if batches:
            outputs[order] = np.concatenate(list(spread(gpu or self._on_cpu, batches)))
        return outputs

    def _padded(self, windows: list[list[int]], budget: int) -> Iterator[Batch]:
        start = 0
        while start < len(windows):
            end = start + 1
            while end < len(windows) and (end + 1 - start) * len(windows[end]) <= budget:
                end += 1
            tokens = np.full((end - start, len(windows[end - 1])), self.card.padding, np.int64)
            mask = np.zeros_like(tokens)
            for row, ids in enumerate(windows[start:end]):
                tokens[row, : len(ids)], mask[row, : len(ids)] = ids, 1
            yield tokens, mask
            start = end

    def _on_cpu(self, batch: Batch) -> Outputs:
        return np.asarray(self._session.run(None, {"input_ids": batch[0], "attention_mask": batch[1]})[0])


def exported_folder(role: Role, name: str, cache_folder: Path) -> Path:
    return cache_folder / f"{role}s" / f"{Path(name).name}-{digest(EXPORT_RECIPE + name)[:8]}"


def exported_card(role: Role, name: str, cache_folder: Path) -> Card | None:
    try:
        return Card.model_validate_json(
            (exported_folder(role, name, cache_folder) / "card.json").read_bytes()
        )
    except (OSError, ValueError):
        return None


def load_exported(role: Role, name: str, cache_folder: Path) -> OnnxModel:
    folder = exported_folder(role, name, cache_folder)
    if not folder.exists():
        _export(role, name, folder)
    try:
        return OnnxModel(folder)
    except Exception as error:  # ONNX Runtime's and the tokenizer's errors have no nearer base class.
        cause = " ".join(str(error).split())[:200]
        raise LegajoError(
            "The search model {name} could not be loaded ({cause}).",
            remedy=for_admins("Delete {folder}, and it is prepared again.", folder=folder),
            name=name,
            cause=cause,
        ) from error


def _export(role: Role, name: str, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    unfinished = Path(f"{folder}.unfinished")
    with FileLock(f"{folder}.lock"):
        if folder.exists():
            return
        log.warning("Downloading and preparing the search model %s. This happens once.", name)
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir()
        command = [sys.executable, "-P", "-m", "tools.models.export", role, name, str(unfinished)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if done.returncode:
            cause = (done.stderr.strip().splitlines() or ["the export was stopped"])[-1][:200]
            variable = f"LEGAJO_{role.upper()}"
            raise LegajoError(
                "The search model {name} could not be prepared ({cause}).",
                remedy=for_admins(
                    "The first start needs huggingface.co: connect, or set {variable} to a folder that holds"
                    " the model.",
                    variable=variable,
                ),
                name=name,
                cause=cause,
            )
        unfinished.rename(folder)
