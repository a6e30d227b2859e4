"""Whatever its architecture and pooling, a model gives the same vectors once it is made lean."""

import pytest

pytestmark = pytest.mark.full

TEXTS = ["text", "a longer text of a longer sample", "sample of a text"]


@pytest.mark.parametrize(
    ("architecture", "pooling", "side", "first_only"),
    [
        ("bert", "cls", "right", [False, True]),
        ("xlm-roberta", "cls", "right", [False, True]),
        ("roberta", "mean", "right", [False, False]),
        ("camembert", ("cls", "max"), "right", [False, False]),
        ("bert", "cls", "left", []),
        ("mpnet", "cls", "right", []),
    ],
)
def test_a_lean_model_gives_the_same_vectors(tmp_path, architecture, pooling, side, first_only):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
    from transformers import AutoConfig, AutoModel, BertTokenizer

    from tools.models.export import OPTIONS
    from tools.models.lean_layers import LeanLayer, make_lean

    words = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", "a", "longer", "sample", "of", "text"]
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 2}
    AutoModel.from_config(AutoConfig.for_model(architecture, vocab_size=10, **sizes)).save_pretrained(
        tmp_path
    )
    BertTokenizer({word: at for at, word in enumerate(words)}, padding_side=side).save_pretrained(tmp_path)
    model = SentenceTransformer(
        modules=[Transformer(str(tmp_path), model_kwargs=OPTIONS), Pooling(16, pooling)]
    )
    expected = model.encode(TEXTS)

    make_lean(model)

    assert model.encode(TEXTS) == pytest.approx(expected, abs=1e-5)
    assert [each.first_only for each in model.modules() if isinstance(each, LeanLayer)] == first_only
