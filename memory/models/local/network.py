"""A transformer and its tokenizer, loaded and run in batches."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import cached
from onnxruntime import InferenceSession, SessionOptions
from onnxruntime.capi import onnxruntime_pybind11_state as onnx_errors
from tokenizers import Tokenizer

from memory.core.errors import ModelError
from memory.core.text import shorten
from memory.models.interfaces import Vectors
from memory.models.loading import Report, Role
from memory.models.local.config import Architecture
from memory.models.local.export import export_once
from memory.models.local.files import CONFIG, QUANTISED, SAFETENSORS, TOKENIZER, find_model

Tokens = Sequence[int]

# Larger batches are no faster on a CPU, and ONNX Runtime keeps the memory that they take.
_TOKENS_PER_BATCH = 1_024
_CORES = min(os.cpu_count() or 1, 8)

# They have no common base class.
_ONNX_ERRORS = (
    onnx_errors.Fail,
    onnx_errors.InvalidArgument,
    onnx_errors.InvalidGraph,
    onnx_errors.InvalidProtobuf,
    onnx_errors.NoSuchFile,
    onnx_errors.NotImplemented,
    onnx_errors.RuntimeException,
)


class Network:
    def __init__(self, name: str, role: Role, report: Report) -> None:
        self._name = name
        self.folder, weights = find_model(name, report)
        self.architecture = Architecture.read(self.folder / CONFIG)
        graph = self.folder / weights
        if weights == SAFETENSORS:
            graph = export_once(name, graph, self.architecture, role, report)
        report("Loading", None)
        # Int8 arithmetic scales a batch as a whole, so a text's neighbours would move its result.
        self._one_by_one = weights == QUANTISED or (weights, role) == (SAFETENSORS, "reranker")
        self._session = _open_session(graph, on_one_core=self._one_by_one)
        self._input_names = {node.name for node in self._session.get_inputs()}
        try:
            tokenizer = Tokenizer.from_file(self.folder / TOKENIZER)
            self.tokenizer_limit = tokenizer.truncation.max_length if tokenizer.truncation else None
            self.tokenizer = _compiled(tokenizer)
        except (OSError, ValueError) as error:
            raise _unreadable(self.folder / TOKENIZER, error) from error

    def output_shape(self) -> tuple[int, ...]:
        """The shape of the result for one input, which tells an embedder from a reranker."""
        ids = self.tokenizer.encode("", padding=None).ids
        return tuple(self._run_batch([ids], [[]])[0].shape)

    def run(
        self, ids: Sequence[Tokens], types: Sequence[Tokens] | None = None
    ) -> Iterator[tuple[int, Vectors]]:
        """Each input's index and padded result, longest first so that a batch needs little padding."""
        waiting = sorted(range(len(ids)), key=lambda index: len(ids[index]), reverse=True)
        if self._one_by_one:
            yield from _side_by_side(
                lambda i: self._run_batch([ids[i]], [types[i] if types else []])[0], waiting
            )
            return
        done = 0
        while done < len(waiting):
            size = max(1, _TOKENS_PER_BATCH // len(ids[waiting[done]]))
            batch = waiting[done : done + size]
            results = self._run_batch([ids[i] for i in batch], [types[i] if types else [] for i in batch])
            yield from zip(batch, results, strict=True)
            done += size

    def _run_batch(self, ids: Sequence[Tokens], types: Sequence[Tokens]) -> Vectors:
        width = max(map(len, ids))
        inputs = {
            "input_ids": ids,
            "attention_mask": [[1] * len(row) for row in ids],
            "token_type_ids": types,
        }
        padded = {
            name: np.array([[*row, *[0] * (width - len(row))] for row in rows], dtype=np.int64)
            for name, rows in inputs.items()
            if name in self._input_names
        }
        try:
            return np.asarray(self._session.run(None, padded)[0], dtype=np.float32)
        except (ValueError, *_ONNX_ERRORS) as error:
            raise ModelError(
                f"{self._name} could not be run ({shorten(str(error), 200)}). Choose a BERT-style model."
            ) from error


def _side_by_side(run: Callable[[int], Vectors], indexes: Sequence[int]) -> Iterable[tuple[int, Vectors]]:
    """One short text is too little work to share between cores, so each core takes texts of its own.

    An executor would refuse the work once a program's main thread has ended.
    """
    waiting, results, failures = iter(indexes), {}, []

    def work() -> None:
        try:
            for index in waiting:
                results[index] = run(index)
        except ModelError as error:
            failures.append(error)

    helpers = [threading.Thread(target=work) for _ in range(min(len(indexes), _CORES) - 1)]
    for helper in helpers:
        helper.start()
    work()
    for helper in helpers:
        helper.join()
    if failures:
        raise failures[0]
    return results.items()


def _definition(tokenizer: Tokenizer) -> bytes:
    tokenizer.truncation = tokenizer.padding = None  # Each call sets these.
    return hashlib.sha256(tokenizer.to_str().encode()).digest()


@cached({}, key=_definition, lock=threading.Lock())
def _compiled(tokenizer: Tokenizer) -> Any:
    """The two default models have the same tokenizer, and it takes 300 MB."""
    return tokenizer.compile()


def _open_session(graph: Path, *, on_one_core: bool) -> InferenceSession:
    options = SessionOptions()
    if on_one_core:
        options.intra_op_num_threads = 1
    options.log_severity_level = 4  # Failures are raised; it need not print them as well.
    # Idle threads would otherwise spin, taking the cores from the other model and from the dashboard.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except _ONNX_ERRORS as error:
        raise _unreadable(graph, error) from error


def _unreadable(file: Path, error: Exception) -> ModelError:
    return ModelError(
        f"{file} could not be loaded ({shorten(str(error), 200)}). Delete it and load the model again."
    )
