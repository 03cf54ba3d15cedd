"""The items of a LangGraph store, as `Item.dict()` and the server's search give them."""

import json
from collections.abc import Iterator

from memory.core.draft import Draft
from memory.core.import_report import Record
from memory.core.record import Factuality, Source, SourceType, Tier
from memory.core.text import clean, fingerprint, shorten
from memory.importing.files import File
from memory.importing.items import Context, Item, Note, UnreadableRecordError
from memory.importing.json_fields import Fields, as_object, each, label_in, list_in, object_in
from memory.importing.json_records import JsonRecord, Records
from memory.importing.timestamps import read_time

_DEFAULT_PAGE = 10
_TEXT_KEYS = ("content", "text", "memory", "data")
_EMPTY: tuple[object, ...] = (None, "", [], {})


def is_langgraph(fields: Fields) -> bool:
    return fields.keys() >= {"key", "value"} and isinstance(fields.get("namespace"), list)


def read_langgraph(file: File, records: Records, _: Context) -> Iterator[Item]:
    count = 0

    def read(record: JsonRecord) -> Iterator[Item]:
        nonlocal count
        count += 1
        fields = as_object(record.value, "an item")
        if not (text := clean(_text(object_in(fields, "value")))):
            raise UnreadableRecordError("it has no text")
        namespace = shorten(clean(".".join(map(str, list_in(fields, "namespace")))), 190)
        key = label_in(fields, "key") or ""
        draft = Draft(
            text=text,
            tier=Tier.LONG,
            factuality=Factuality.QUOTED,
            occurred_at=read_time(label_in(fields, "updated_at", "updatedAt", "created_at", "createdAt")),
            tags=(f"namespace:{namespace}",),
            source=Source(
                type=SourceType.DB,
                uri=file.uri,
                title=shorten(key, 200) or None,
                record=fingerprint("langgraph", namespace, key, text),
            ),
        )
        # Only the application knows which part of a namespace is the user, so the whole stands for one.
        yield Record(record.where, draft, user=namespace or None)

    yield from each(records, read)
    if count == _DEFAULT_PAGE:
        yield Note(
            f"{file.name} has exactly {count} items, which is where a store's search() stops by default. "
            "If there are more, raise its limit."
        )


def _text(value: Fields) -> str:
    """Its text, and then each other field by name, so that nothing is lost."""
    if value.keys() == {"kind", "content"} and isinstance(value["content"], dict):  # LangMem's wrapping.
        value = value["content"]
    own = next((key for key in _TEXT_KEYS if isinstance(value.get(key), str)), None)
    others = (f"{key}: {_written(part)}" for key, part in value.items() if key != own and part not in _EMPTY)
    return "\n".join([str(value[own]) if own else "", "; ".join(others)])


def _written(part: object) -> str:
    if isinstance(part, list) and all(isinstance(item, str) for item in part):
        return ", ".join(part)
    return part if isinstance(part, str) else json.dumps(part, ensure_ascii=False)
