"""The calls that one recall makes to models. One that fails is left out, and the trace says so."""

from collections.abc import Callable, Mapping, Sequence

from memory.core.errors import ModelError
from memory.core.trace import Hit
from memory.models.interfaces import ChatModel
from memory.models.registry import ModelChoice, Models
from memory.retrieval.expansion import expand
from memory.retrieval.grading import grade
from memory.retrieval.passage import Passage
from memory.retrieval.query import Query
from memory.retrieval.rerank import rerank
from memory.store.memories.writes import Vector


class ModelCalls:
    def __init__(self, models: Models, embed_pending: Callable[[], str | None]) -> None:
        self._models = models
        self._embed_pending = embed_pending
        self._by_keyword_only = False
        self.problems: list[str] = []

    @property
    def identity(self) -> ModelChoice:
        return self._models.identity

    def expand(self, query: str, wanted: int) -> Sequence[str]:
        try:
            return expand(query, wanted, self._chat)
        except ModelError as error:
            self.problems.append(f"The query was not expanded. {error}")
            return ()

    def embed_query(self, wordings: Sequence[str]) -> list[Vector]:
        try:
            embedder = self._models.embedder()
            vectors = [embedder.embed([text])[0] for text in wordings]
        except ModelError as error:
            self.problems.append(f"Searched by keyword only. {error}")
            self._by_keyword_only = True
            return []
        if lacking := self._embed_pending():
            self.problems.append(lacking)
        return vectors

    def embed_parts(self, texts: list[str]) -> list[Vector]:
        """None if the query itself could not be embedded."""
        try:
            return list(self._models.embedder().embed(texts)) if texts and not self._by_keyword_only else []
        except ModelError as error:
            problem = f"Single words and the items of cards were compared by spelling only. {error}"
            self.problems += [problem] if problem not in self.problems else []
            return []

    def rerank(self, query: Query, passages: Sequence[Passage]) -> dict[str, Hit]:
        try:
            reranker = self._models.reranker() if passages else None
            return rerank(query, passages, reranker) if reranker else {}
        except ModelError as error:
            self.problems.append(f"Not reranked. {error}")
            return {}

    def grade(
        self, query: Query, passages: Sequence[Passage], logits: Mapping[str, Hit]
    ) -> Mapping[str, Hit]:
        try:
            return grade(query.text, passages, logits, self._chat) if passages else logits
        except ModelError as error:
            self.problems.append(f"Not graded by the chat model. {error}")
            return logits

    @property
    def _chat(self) -> ChatModel:
        if self._models.cached_chat is None:
            raise ModelError("No chat model is set. Set OPENAI_API_KEY or OPENAI_BASE_URL.")
        return self._models.cached_chat
