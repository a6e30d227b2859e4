"""A BERT's layers without the work that its vectors do not need, for the export to trace."""

from typing import Any

import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling

BERTS = {"bert", "roberta", "xlm-roberta", "camembert"}
"""The architectures whose layers are the one below."""
SAMPLES = ["a sample", "a longer sample of text"]
"""Of two lengths, so that one is padded."""


class LeanLayer(torch.nn.Module):  # type: ignore[misc]
    """A layer that masks padding with one row for all tokens, and may work out the first token alone."""

    def __init__(self, layer: Any, first_only: bool) -> None:
        super().__init__()
        self.layer, self.first_only = layer, first_only

    def forward(self, hidden: Any, mask: Any, *_: Any, **__: Any) -> Any:
        attention, own = self.layer.attention, self.layer.attention.self
        wanted = hidden[:, :1] if self.first_only else hidden
        query, key, value = (
            each.view(hidden.shape[0], -1, own.num_attention_heads, own.attention_head_size).transpose(1, 2)
            for each in (own.query(wanted), own.key(hidden), own.value(hidden))
        )
        weights = (query @ key.transpose(2, 3) * own.scaling + mask[:, :, :1]).softmax(-1)
        attended = (weights @ value).transpose(1, 2).flatten(2)
        return self.layer.feed_forward_chunk(attention.output(attended, wanted))


def make_lean(model: SentenceTransformer) -> None:
    """Swap in lean layers if the model is a BERT, and keep them only if its vectors stay the same."""
    network = model.transformers_model
    if network is None or network.config.model_type not in BERTS or network.config.is_decoder:
        return
    pooling = model[1] if len(model) > 1 else None
    if not isinstance(pooling, Pooling):  # Another module may need every token, or every layer.
        return
    layers, expected = network.encoder.layer, model.encode(SAMPLES, convert_to_tensor=True)
    network.encoder.layer = torch.nn.ModuleList(
        LeanLayer(layer, first_only=pooling.pooling_mode == "cls" and layer is layers[-1]) for layer in layers
    )
    if not torch.allclose(model.encode(SAMPLES, convert_to_tensor=True), expected, atol=1e-4):
        network.encoder.layer = layers
