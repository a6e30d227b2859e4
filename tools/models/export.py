"""Exports a sentence-transformers model to ONNX. It runs once, in a process of its own, as it needs torch."""

import json
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model
from sentence_transformers import CrossEncoder, SentenceTransformer

from tools.models.lean_layers import SAMPLES, make_lean
from tools.models.tokens import save_tokenizer

INPUTS = ["input_ids", "attention_mask"]
LONGEST_WINDOW = 512
CROWDED = 0.4
"""If unrelated texts usually have a higher cosine than this, the model's common direction is removed."""
# Some models are published in half floats, which ONNX Runtime cannot quantise.
OPTIONS = {"attn_implementation": "eager", "dtype": torch.float32}


class Embedding(torch.nn.Module):  # type: ignore[misc]
    """The whole model, with its own pooling and projection, from tokens to one vector."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = SentenceTransformer(name, device="cpu", model_kwargs=OPTIONS)
        prompts = self.model.prompts
        self.card = {
            "dimensions": len(self.model.encode("a")),
            "query_prefix": prompts.get("query") or "",
            "text_prefix": prompts.get("document") or prompts.get("passage") or "",
            "common": self._common(),
        }
        make_lean(self.model)

    def _common(self) -> list[float]:
        """The direction that all its vectors share, if that makes unrelated texts look alike."""
        texts = files("tools.models").joinpath("unrelated.txt").read_text(encoding="utf-8").splitlines()
        mean = self.model.encode_document(texts, normalize_embeddings=True).mean(axis=0)
        usual_cosine = float(mean @ mean)
        return list(map(float, mean / usual_cosine**0.5)) if usual_cosine > CROWDED else []

    def forward(self, *tokens: Any) -> Any:
        return self.model(dict(zip(INPUTS, tokens, strict=True)))["sentence_embedding"]


class Scoring(torch.nn.Module):  # type: ignore[misc]
    """From the tokens of a question and a text to one score."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = CrossEncoder(name, device="cpu", model_kwargs=OPTIONS)
        self.card = {"dimensions": 1}

    def forward(self, tokens: Any, mask: Any) -> Any:
        network, ends = self.model.model, (tokens == self.model.tokenizer.sep_token_id).long()
        # A BERT is told where the second text starts.
        second = (ends.cumsum(1) - ends).clamp(max=network.config.type_vocab_size - 1)
        return network(input_ids=tokens, attention_mask=mask, token_type_ids=second).logits


def export(role: str, name: str, folder: Path) -> None:
    pipeline = (Embedding if role == "embedder" else Scoring)(name).eval()
    model = pipeline.model
    sample = model.tokenizer(SAMPLES, padding=True, return_tensors="pt")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        full = Path(scratch) / "full.onnx"
        torch.onnx.export(
            pipeline,
            tuple(sample[key] for key in INPUTS),
            full,
            input_names=INPUTS,
            output_names=["vector"],
            dynamic_axes={**{key: {0: "texts", 1: "tokens"} for key in INPUTS}, "vector": {0: "texts"}},
            opset_version=17,
            dynamo=False,
        )
        fusions = FusionOptions("bert")
        # On a CPU these fused steps take longer than their parts: the first, four times as long.
        fusions.enable_skip_layer_norm = fusions.enable_bias_gelu = False
        fused = optimize_model(str(full), opt_level=0, optimization_options=fusions)
        fused.save_model_to_file(str(full), use_external_data_format=True)
        # Seven-bit weights cannot overflow on processors without VNNI, so one file is right on all of them.
        quantize_dynamic(
            full,
            folder / "model.onnx",
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            # In a file of their own, the weights are mapped instead of parsed, and processes share them.
            use_external_data_format=True,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    save_tokenizer(model.tokenizer.backend_tokenizer, folder)
    card = pipeline.card | {
        "window": min(model.max_seq_length or LONGEST_WINDOW, LONGEST_WINDOW),
        "padding": model.tokenizer.pad_token_id or 0,
    }
    (folder / "card.json").write_text(json.dumps(card))


if __name__ == "__main__":
    export(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
