"""How a LangGraph item is kept as a memory: its words are the text, and its value is in the metadata."""

import json
from collections.abc import Iterator, Mapping
from copy import deepcopy
from datetime import datetime
from hashlib import sha256
from typing import Any

from langgraph.store.base import PutOp, SearchItem, get_text_at_path

from memory.core.masking import mask_secrets
from memory.core.metadata import json_object
from memory.core.record import MemoryRecord
from memory.core.text import clean, shorten

TEXT_FIELDS = ("content", "text", "memory", "data")

_LONGEST_TEXT = 20_000  # Characters that are searched. Each chunk of them holds a copy of the value.
_LONGEST_TITLE = 1_000
_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


def memory_key(namespace: tuple[str, ...], key: str) -> str:
    """Hashed, since a memory's key is short and is masked, and an item's may be anything."""
    return f"item:{_digest(json.dumps([namespace, key]))}"


def namespace_label(namespace: tuple[str, ...]) -> str:
    """No label has a dot in it. With one after each, a namespace's prefixes are the string's prefixes."""
    return "".join(f"{label}." for label in namespace)


def as_arguments(op: PutOp, created_at: datetime | None) -> dict[str, Any]:
    """The `text`, `title` and `metadata` to remember. `created_at` is that of the item that it replaces."""
    value = json_object("The value", op.value)
    path = _path_to_text(value) if op.index is None else None
    if path:
        text, title = _at(value, path), "; ".join(_fields(value, without=path))
    elif op.index is None:
        text, title = "\n".join(_fields(value)), ""
    else:
        text, title = "\n".join(text for at in op.index or () for text in get_text_at_path(value, at)), ""
    text = clean(text[:_LONGEST_TEXT]) or "/".join((*op.namespace, op.key))[:_LONGEST_TITLE]
    extras = {
        "created_at": created_at and created_at.isoformat(),
        "ttl_minutes": op.ttl,
        "text_digest": path and _digest(mask_secrets(text)),  # Shows whether a person has edited the text.
    }
    metadata = {"namespace": namespace_label(op.namespace), "key": op.key, "value": value}
    return {
        "text": text,
        "title": shorten(clean(title), _LONGEST_TITLE),
        "metadata": metadata | {name: extra for name, extra in extras.items() if extra},
    }


def as_item(memory: MemoryRecord, score: float | None = None) -> SearchItem | None:
    """None for any other memory, such as a card, or an item whose metadata was edited out of shape."""
    match memory.metadata:
        case {"namespace": str(label), "key": str(key), "value": dict(value)} if memory.key:
            value = deepcopy(value)
        case _:
            return None
    is_edited = memory.metadata.get("text_digest") not in (None, _digest(memory.text))
    if is_edited and memory.source.chunk is None and (path := _path_to_text(value)):
        _at(value, path[:-1])[path[-1]] = memory.text
    try:
        created_at = datetime.fromisoformat(memory.metadata["created_at"])
    except (KeyError, TypeError, ValueError):
        created_at = memory.stored_at
    return SearchItem(tuple(label.split(".")[:-1]), key, value, created_at, memory.stored_at, score)


def _path_to_text(value: Mapping[str, Any]) -> tuple[str, ...] | None:
    """LangMem keeps its words under "content", and sometimes under a second "content" inside that."""
    for name in TEXT_FIELDS:
        if isinstance(part := value.get(name), str) and clean(part):
            return (name,)
        if isinstance(part, dict) and (inner := _path_to_text(part)):
            return (name, *inner)
    return None


def _at(value: Any, path: tuple[str, ...]) -> Any:
    return _at(value[path[0]], path[1:]) if path else value


def _fields(value: Any, without: tuple[str, ...] | None = None, path: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _fields(part, without, (*path, name))
    elif isinstance(value, list):
        for part in value:
            yield from _fields(part, without, path)
    elif value not in (None, "") and path != without:
        yield f"{' '.join(path)}: {value}"


def _digest(text: str) -> str:
    # In letters, so that no pattern for masking numbers can change it.
    return sha256(text.encode()).hexdigest()[:32].translate(_AS_LETTERS)
