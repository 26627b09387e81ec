"""Converts a BERT model of sentence-transformers to CTranslate2's int8, without PyTorch."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from safetensors import SafetensorError
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from ontoshelf.errors import InputError
from ontoshelf.messages import Message
from ontoshelf.storage import Inventory
from ontoshelf.text.encoder.encoder import DESCRIPTION, TOKENIZER, Encoder
from ontoshelf.text.encoder.whitening import Whitening

CONFIG, WEIGHTS = "config.json", "model.safetensors"
MODULES, POOLING = "modules.json", "1_Pooling/config.json"
REQUIRED, OPTIONAL = (CONFIG, TOKENIZER, WEIGHTS), (MODULES, POOLING)

Tensors = dict[str, np.ndarray]


def convert(source: Path, target: Path, name: str) -> None:
    """Fills `target` with all that an `Encoder` reads."""
    with _reading():
        config, pooling = json.loads((source / CONFIG).read_bytes()), pooling_of(source)
        tensors = {
            key.removeprefix("bert."): tensor.astype(np.float32, copy=False)
            for key, tensor in load_file(source / WEIGHTS).items()
        }
        model = _model(config, tensors)
        Tokenizer.from_file(source / TOKENIZER)
    del tensors  # so that each is freed as it is quantised
    model.optimize(quantization="int8")
    model.save(str(target))
    # The network is given ids, and reading a quarter of a million words would slow every start.
    (target / "vocabulary.json").write_text("[]", "utf-8")
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)
    description = {
        "name": name,
        "key": _digest(pooling, source / WEIGHTS, source / TOKENIZER),
        "dimensions": config["hidden_size"],
        "pooling": pooling,
    }
    (target / DESCRIPTION).write_text(json.dumps(description), "utf-8")
    Whitening.fit(Encoder(target).unwhitened).save(target)
    (target / DESCRIPTION).unlink()  # it cannot hold its own checksum
    files = {"files": Inventory.take(target).records}
    (target / DESCRIPTION).write_text(json.dumps(description | files), "utf-8")


def pooling_of(source: Path) -> str:
    """How the model pools: "mean" or "cls". It refuses one that cannot be converted."""
    with _reading():
        config = json.loads((source / CONFIG).read_bytes())
        modules, pooling = _optional(source / MODULES), _optional(source / POOLING)
    layers = {module["type"].rpartition(".")[2] for module in modules}
    modes = {name for name, is_used in pooling.items() if "_mode_" in name and is_used}
    if (
        (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu")
        or layers - {"Transformer", "Pooling", "Normalize"}
        or modes - {"pooling_mode_mean_tokens", "pooling_mode_cls_token"}
    ):
        raise InputError(Message("Only a BERT model with mean or CLS pooling can be used."))
    return "cls" if "pooling_mode_cls_token" in modes else "mean"


def _optional(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (OSError, KeyError, SafetensorError, TypeError, ValueError) as error:
        raise InputError(
            Message(
                "The model's {files} are not all there and whole: {cause}.",
                files=list(REQUIRED),
                cause=str(error),
            )
        ) from None


def _model(config: dict[str, Any], tensors: Tensors) -> Any:
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELUTanh,  # a tenth quicker, and closer to GELU than int8 is
        layernorm_embedding=True,
    )
    words = tensors["embeddings.word_embeddings.weight"]
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = words
    # Every token is of the first type, so that type's embedding is added to each position's.
    encoder.position_encodings.encodings = (
        tensors["embeddings.position_embeddings.weight"]
        + tensors["embeddings.token_type_embeddings.weight"][0]
    )
    _set_norm(encoder.layernorm_embedding, tensors, "embeddings")
    for number, layer in enumerate(encoder.layer):
        at, attention = f"encoder.layer.{number}", layer.self_attention
        projections = (f"{at}.attention.self.{part}" for part in ("query", "key", "value"))
        _set_linear(attention.linear[0], tensors, *projections)
        _set_linear(attention.linear[1], tensors, f"{at}.attention.output.dense")
        _set_norm(attention.layer_norm, tensors, f"{at}.attention.output")
        _set_linear(layer.ffn.linear_0, tensors, f"{at}.intermediate.dense")
        _set_linear(layer.ffn.linear_1, tensors, f"{at}.output.dense")
        _set_norm(layer.ffn.layer_norm, tensors, f"{at}.output")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.register_vocabulary([""] * len(words))
    model.validate()
    return model


def _set_linear(layer: Any, tensors: Tensors, *names: str) -> None:
    layer.weight = np.concatenate([tensors[f"{name}.weight"] for name in names])
    layer.bias = np.concatenate([tensors[f"{name}.bias"] for name in names])


def _set_norm(layer: Any, tensors: Tensors, name: str) -> None:
    layer.gamma, layer.beta = tensors[f"{name}.LayerNorm.weight"], tensors[f"{name}.LayerNorm.bias"]


def _digest(pooling: str, *paths: Path) -> str:
    digest = hashlib.sha256(pooling.encode())
    for path in paths:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]
