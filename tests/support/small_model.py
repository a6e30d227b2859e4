"""A real OpenAI-compatible endpoint: llama.cpp serving SmolLM2-135M-Instruct.

It is good for the protocol and useless for quality. Both are installed on first use, under .services/.
"""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from filelock import FileLock

HOME = Path(__file__).parents[2] / ".services" / "small-model"
REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def install():
    server, weights = HOME / "llama.cpp" / "bin" / "llama-server", HOME / "smollm2.gguf"
    HOME.mkdir(parents=True, exist_ok=True)
    with FileLock(HOME / "lock"):
        if not server.exists():
            conda = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
            assert conda, "This test installs llama.cpp from conda-forge. Install micromamba first."
            packages = ["--override-channels", "-c", "conda-forge", "llama.cpp=*=cpu*"]
            subprocess.run([conda, "create", "-qy", "-p", server.parents[1], *packages], check=True)
        if not weights.exists():
            write_gguf(weights.with_suffix(".part")).rename(weights)
    return server, weights


def write_gguf(path):
    """conda-forge's build has no converter, and a Llama model needs little of one."""
    import gguf
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    config, tokenizer, chat = (
        json.loads(Path(hf_hub_download(REPOSITORY, f"{name}.json")).read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(path, "llama")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(hf_hub_download(REPOSITORY, "model.safetensors")).items():
        array = tensor.float().numpy()
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp interleaves the two halves of each rotary head.
            array = array.reshape(count, 2, -1, array.shape[1]).swapaxes(1, 2).reshape(array.shape)
        stored = array.astype("float16") if array.ndim == 2 else array
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


@contextmanager
def small_model(context=2048):
    """The address of a running server."""
    server, weights = install()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {"-m": weights, "-c": context, "-np": 1, "-t": 1, "--host": "127.0.0.1", "--port": port}
    with (HOME / "server.log").open("w") as log:
        arguments = [str(word) for pair in options.items() for word in pair]
        process = subprocess.Popen([server, *arguments], stdout=log, stderr=log)
    try:
        while not is_ready(port):
            assert process.poll() is None, f"llama-server stopped: see {log.name}"
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.terminate()
        process.wait()


def is_ready(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/health").is_success
    return False
