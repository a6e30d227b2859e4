"""Exports a sentence-transformers model to ONNX. It runs once, in a process of its own, as it needs torch."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_model
from sentence_transformers import SentenceTransformer

from tools.models.tokens import save_tokenizer

INPUTS = ["input_ids", "attention_mask"]
LONGEST_WINDOW = 512


class Pipeline(torch.nn.Module):  # type: ignore[misc]
    """The whole model, with its own pooling and projection, from tokens to one vector."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, *tokens: Any) -> Any:
        return self.model(dict(zip(INPUTS, tokens, strict=True)))["sentence_embedding"]


def export(name: str, folder: Path) -> None:
    model = SentenceTransformer(name, device="cpu", model_kwargs={"attn_implementation": "eager"}).eval()
    sample = model.tokenizer(["a sample", "a longer sample of text"], padding=True, return_tensors="pt")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        full = Path(scratch) / "full.onnx"
        torch.onnx.export(
            Pipeline(model).eval(),
            tuple(sample[key] for key in INPUTS),
            full,
            input_names=INPUTS,
            output_names=["vector"],
            dynamic_axes={**{key: {0: "texts", 1: "tokens"} for key in INPUTS}, "vector": {0: "texts"}},
            opset_version=17,
            dynamo=False,
        )
        fusions = FusionOptions("bert")
        # On a CPU the fused step takes four times as long as the addition and normalisation apart.
        fusions.enable_skip_layer_norm = False
        fused = optimize_model(str(full), opt_level=0, optimization_options=fusions)
        fused.save_model_to_file(str(full), use_external_data_format=True)
        # Seven-bit weights cannot overflow on processors without VNNI, so one file is right on all of them.
        quantize_dynamic(
            full,
            folder / "model.onnx",
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            # Apart, the weights are mapped instead of parsed, and processes share them.
            use_external_data_format=True,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    save_tokenizer(model.tokenizer.backend_tokenizer, folder)
    card = {
        "dimensions": len(model.encode("a")),
        "window": min(model.max_seq_length or LONGEST_WINDOW, LONGEST_WINDOW),
        "padding": model.tokenizer.pad_token_id or 0,
        "query_prefix": model.prompts.get("query") or "",
        "text_prefix": model.prompts.get("document") or model.prompts.get("passage") or "",
    }
    (folder / "card.json").write_text(json.dumps(card))


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
