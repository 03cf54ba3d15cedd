"""Reads a span by OpenInference's conventions, or by OpenTelemetry's for generative AI."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from memory.core.text import fingerprint
from memory.core.watching import Call, Record
from memory.watching.otlp import Span

_HIDDEN = "__REDACTED__"  # What OpenInference sends for a value that it was told to hide.
_ANSWERING = ("chat", "generate_content", "text_completion")
# For each operation, the attributes with its query, its results and the name of its store.
_SEARCHING = {
    "search_memory": ("gen_ai.memory.query.text", "gen_ai.memory.records", "gen_ai.memory.store.id"),
    "retrieval": ("gen_ai.retrieval.query.text", "gen_ai.retrieval.documents", "gen_ai.data_source.id"),
}
_ANSWER_TEXT = re.compile(
    r"llm\.output_messages\.0\.message\.(?:content|contents\.\d+\.message_content\.text)"
    r"|llm\.choices\.0\.completion\.text"
)
_TOKENS = (
    ("llm.token_count.prompt", "gen_ai.usage.input_tokens"),
    ("llm.token_count.completion", "gen_ai.usage.output_tokens"),
)
_LARGEST_COUNT = 10**9

Attributes = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Searched:
    retriever: str
    call: Call
    records: tuple[Record, ...] | None  # None if the span does not say.
    reranked: tuple[Record, ...] | None = None  # Set for a reranker's span, whose input is `records`.


@dataclass(frozen=True, slots=True)
class Answered:
    text: str
    tokens: int


def read_span(span: Span) -> Searched | Answered | None:
    """None for a span of any other kind."""
    found = span.attributes
    kind, operation = _text(found, "openinference.span.kind").upper(), _text(found, "gen_ai.operation.name")
    name = span.name.strip() or "retriever"
    if kind == "RERANKER":
        call = Call(query=_text(found, "reranker.query"), k=_count(found, "reranker.top_k"))
        given, kept = (_documents(found, f"reranker.{side}_documents") for side in ("input", "output"))
        return Searched(name, call, given, kept or ()) if given or kept else None
    if kind == "RETRIEVER" or operation in _SEARCHING:
        query, results, store = _SEARCHING.get(operation, _SEARCHING["retrieval"])
        k = _count(found, "gen_ai.retrieval.top_k", "gen_ai.request.top_k")
        records = _documents(found, "retrieval.documents") or _records(found.get(results))
        # OpenInference has no attribute for an empty list. A GenAI span omits results by default.
        is_empty = found.get("gen_ai.memory.record.count") == 0 or (
            kind == "RETRIEVER" and not operation and found.get("output.value") != _HIDDEN
        )
        call = Call(query=_text(found, query, "input.value"), k=k)
        return Searched(_text(found, store) or name, call, () if records is None and is_empty else records)
    if (kind == "LLM" or operation in _ANSWERING) and (text := _answer(found)):
        return Answered(text, sum(_count(found, *names) or 0 for names in _TOKENS))
    return None


def user_of(span: Span) -> str | None:
    return _text(span.attributes, "user.id") or _text(span.resource, "user.id") or None


def agent_of(span: Span) -> str | None:
    return _text(span.attributes, "gen_ai.agent.name", "agent.name") or None


def _documents(found: Attributes, prefix: str) -> tuple[Record, ...] | None:
    """OpenInference flattens a list into `prefix.0.document.content` and so on."""
    documents: dict[int, dict[str, Any]] = {}
    for name, value in found.items():
        if match := re.fullmatch(rf"{re.escape(prefix)}\.([0-9]{{1,6}})\.document\.(\w+)", name):
            documents.setdefault(int(match[1]), {})[match[2]] = value
    return tuple(_record(documents[number]) for number in sorted(documents)) or None


def _records(value: object) -> tuple[Record, ...] | None:
    listed = _objects(value)
    return None if listed is None else tuple(map(_record, listed))


def _record(fields: Attributes) -> Record:
    content, score = fields.get("content"), fields.get("score")
    structured = isinstance(content, dict | list)
    text = json.dumps(content, ensure_ascii=False, default=repr) if structured else _text(fields, "content")
    is_score = isinstance(score, float) or (isinstance(score, int) and abs(score) < _LARGEST_COUNT)
    return Record(_text(fields, "id") or fingerprint(text)[:12], text, score if is_score else None)


def _answer(found: Attributes) -> str:
    pieces = [_text(found, name) for name in found if _ANSWER_TEXT.fullmatch(name)]
    if not pieces and (messages := _objects(found.get("gen_ai.output.messages"))):
        parts = _objects(messages[0].get("parts")) or []
        pieces = [_text(part, "content") for part in parts if part.get("type") == "text"]
    return "\n".join(pieces).strip()


def _objects(value: object) -> list[Attributes] | None:
    """A list of objects, which a span may hold as it is or as JSON."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):  # An SDK's limit on length may have cut it short.
            value = json.loads(value)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else None


def _text(found: Attributes, *names: str) -> str:
    values = (found.get(name) for name in names)
    return next((str(v) for v in values if isinstance(v, str | int) and v not in ("", _HIDDEN)), "")


def _count(found: Attributes, *names: str) -> int | None:
    values = (found.get(name) for name in names)
    return next((int(v) for v in values if isinstance(v, int | float) and 0 <= v < _LARGEST_COUNT), None)
