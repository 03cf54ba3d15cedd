"""Writes a SmolLM2 model as GGUF. llama.cpp's own converter would need PyTorch."""

import json
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16, in which the weights are published)
import numpy as np
from safetensors import safe_open


def write_gguf(model: Path, target: Path) -> None:
    config = json.loads((model / "config.json").read_bytes())
    heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
    writer = gguf.GGUFWriter(target, "llama", use_temp_file=True)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    _add_tokenizer(writer, model)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(model / "model.safetensors", "numpy") as weights:
        for name in weights.offset_keys():
            tensor = weights.get_tensor(name)
            if name.endswith(("q_proj.weight", "k_proj.weight")):
                tensor = _interleaved(tensor, config["hidden_size"] // heads)
            stored = tensor.astype(np.float16 if tensor.ndim == 2 else np.float32)
            writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), stored)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, model: Path) -> None:
    tokenizer = json.loads((model / "tokenizer.json").read_bytes())
    ids = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    gguf.SpecialVocab(model, load_merges=True).add_to_gguf(writer)  # With the chat template.


def _interleaved(rows: np.ndarray, head_size: int) -> np.ndarray:
    """Transformers rotates a head's first half against its second, and llama.cpp a row against the next."""
    order = np.arange(len(rows)).reshape(-1, 2, head_size // 2).transpose(0, 2, 1)
    return rows[order.ravel()]
