"""Where mem0, LangChain, LlamaIndex and Qdrant's MCP server keep a point's text, time and source."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.import_report import Columns, Record
from memory.core.record import Factuality, Source, SourceType, Tier
from memory.core.text import fingerprint, shorten
from memory.importing.formats.mem0 import mem0_record
from memory.importing.items import Context, MappingError, UnreadableRecordError
from memory.importing.json_fields import Fields, as_metadata, as_object, object_in, text_in
from memory.importing.timestamps import read_time

_MEM0, _LLAMA_INDEX, _NESTED = "data", "_node_content", "metadata"
_USUAL = (_LLAMA_INDEX, "page_content", "document", _MEM0, "text", "content", "memory")
# Beyond mem0's, these are only an application's habits, so one that cannot be read is passed over.
_TIMES = ("created_at", "createdAt", "timestamp", "date", "last_modified_date", "creation_date")
_ORIGINS = ("source", "url", "file_path", "file_name")


def text_fields(payloads: Iterable[Fields]) -> tuple[str, ...]:
    """The fields that hold text, the commonest first."""
    counts = Counter(name for p in payloads for name, value in _flat(p).items() if isinstance(value, str))
    return tuple(name for name, _ in counts.most_common())


def text_field(collection: str, names: Sequence[str], chosen: Mapping[str, str | None]) -> str:
    if chosen.keys() - {"text"}:
        raise InvalidInputError("Of a collection's fields, only the one that holds the text can be chosen.")
    field = chosen.get("text") or next((name for name in _USUAL if name in names), None)
    if field not in names:
        raise MappingError(
            f"{collection} keeps no text under {repr(field) if field else 'a usual name'}. "
            f"Choose the field that holds it: {', '.join(names) or 'it has none'}.",
            Columns(tuple(names), {"text": None}),
        )
    return str(field)


def payload_record(point: str, payload: Fields, field: str, where: str, uri: str, context: Context) -> Record:
    flat = _flat(payload)
    text = _node_text(payload) if field == _LLAMA_INDEX else text_in(flat, field)
    if field == _MEM0:
        return mem0_record({**payload, "id": point}, text, where, uri, context)
    if not text:
        raise UnreadableRecordError(f'it has no text in "{field}"')
    about = {name.removeprefix(f"{_NESTED}."): value for name, value in flat.items()}
    title, user = _first(about, ("title", "file_name")), _first(about, ("user_id", "userId"))
    nested = [_NESTED] if isinstance(payload.get(_NESTED), dict | None) else []
    copy = [name for name, value in about.items() if value == text]
    draft = Draft(
        text=text,
        tier=Tier.LONG,
        factuality=Factuality.QUOTED,
        occurred_at=_time(about),
        tags=(shorten(f"user:{user}", 200),) if user else (),
        metadata=as_metadata(
            about, without=(*nested, field.removeprefix(f"{_NESTED}."), _LLAMA_INDEX, *copy)
        ),
        source=Source(
            type=SourceType.DB,
            uri=_first(about, _ORIGINS) or uri,
            title=title,
            record=fingerprint("qdrant", point, text),
        ),
    )
    return Record(where, draft, user)


def _flat(payload: Fields) -> dict[str, object]:
    nested = payload.get(_NESTED)
    inner = nested.items() if isinstance(nested, dict) else ()
    return {**payload, **{f"{_NESTED}.{name}": value for name, value in inner}}


def _node_text(payload: Fields) -> str:
    if not (content := text_in(payload, _LLAMA_INDEX)):
        return text_in(payload, "text")
    try:
        node = as_object(json.loads(content, strict=False), "a node")
    except (ValueError, RecursionError) as error:
        raise UnreadableRecordError(f'"{_LLAMA_INDEX}" is not valid JSON') from error
    return (
        text_in(node, "text") or text_in(object_in(node, "text_resource"), "text") or text_in(payload, "text")
    )


def _first(about: Fields, names: Sequence[str]) -> str | None:
    found = (about.get(name) for name in names)
    return next((shorten(value, 1000) for value in found if isinstance(value, str) and value.strip()), None)


def _time(about: Fields) -> datetime | None:
    for name in _TIMES:
        with suppress(UnreadableRecordError):
            if time := read_time(about.get(name)):
                return time
    return None
