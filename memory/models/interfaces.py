"""What the rest of Memloupe asks of a model.

Every method is safe to call from several threads, and every expected failure is a `ModelError`.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from memory.core.message import Message
from memory.models.loading import ModelStatus

Vectors = NDArray[np.float32]

T = TypeVar("T", bound=BaseModel)


class _Restart(str): ...


RESTART = _Restart()
"""An empty piece of a stream, which says that the pieces before it were the model's reasoning."""


def continued(reply: str, piece: str) -> str:
    """The reply so far, after one more piece of a stream."""
    return "" if piece is RESTART else reply + piece


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One finite row of unit length per text. A text longer than the model's window is embedded whole."""
        ...


class Reranker(Protocol):
    @property
    def name(self) -> str: ...

    def score(self, query: str, passages: Sequence[str]) -> list[float]:
        """The raw logit that each passage answers the query. A pair that is too long is truncated."""
        ...


class Entailer(Protocol):
    def reads(self, text: str) -> bool:
        """Whether the text is in a language that the model knows."""
        ...

    def entailment(self, premises: Sequence[str], claim: str) -> list[float]:
        """The probability that the claim follows from each premise. A pair that is too long is truncated."""
        ...


class ChatModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def status(self) -> ModelStatus:
        """As of its last call."""
        ...

    def stream(self, messages: Sequence[Message]) -> Iterator[str]:
        """The reply in pieces, to be joined by `continued`. If it is incomplete, `ModelError` follows."""
        ...

    def complete_json(self, messages: Sequence[Message], schema: type[T]) -> T:
        """The whole reply, validated against the schema."""
        ...
