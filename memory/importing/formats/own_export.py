"""Memloupe's own JSONL. The file may have been edited since, so it is checked like any other."""

from collections.abc import Iterator
from dataclasses import fields as fields_of
from dataclasses import replace
from datetime import datetime

from pydantic import ValidationError

from memory.core.arguments import check_share
from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.export_format import MARK, VERSION, Portable, from_json
from memory.core.intake import admitted
from memory.core.record import Kind, MemoryRecord
from memory.core.text import clean, counted
from memory.importing.files import File
from memory.importing.items import Context, Item, UnreadableRecordError
from memory.importing.json_fields import Fields, as_object, describe, each
from memory.importing.json_records import JsonRecord, Records
from memory.writing.validation import checked_time, validated

_LARGEST_COUNT = 2**31 - 1
_LONGEST_ID = 200
_MOST_WORDINGS = 1_000  # Each one is embedded.


def read_export(file: File, records: Records, _: Context) -> Iterator[Item]:
    promised = found = 0
    for record in records:
        if isinstance(record, JsonRecord) and isinstance(record.value, dict) and MARK in record.value:
            promised += _promised(file, record.value)
        else:
            found += 1
            yield from each([record], _portable)
    if found < promised:
        raise InvalidInputError(
            f"{file.name} is cut off after {counted(found, 'record')}: its first line counts {promised:,}. "
            'Export it again. If you removed lines on purpose, lower that "count".'
        )


def _promised(file: File, header: Fields) -> int:
    if header[MARK] != VERSION:
        raise InvalidInputError(
            f"{file.name} is an export of version {describe(header[MARK])}, and this Memloupe reads version "
            f"{VERSION}. Upgrade Memloupe."
        )
    count = header.get("count")
    return count if isinstance(count, int) else 0


def _portable(record: JsonRecord) -> Iterator[Portable]:
    try:
        portable = from_json(dict(as_object(record.value, "a memory")))
        history = tuple(
            replace(revision, at=_time("at", revision.at), before=_checked(revision.before))
            for revision in portable.history
        )
        if any(revision.before.id != portable.memory.id for revision in history):
            raise UnreadableRecordError("its history is another memory's")
        _check_ids(*(rejection.other_id for rejection in portable.rejections))
        yield replace(portable, memory=_checked(portable.memory), history=history)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"])).removeprefix("memory.")
        raise UnreadableRecordError(f'"{field}": {fault["msg"]}') from error
    except InvalidInputError as error:
        raise UnreadableRecordError(str(error)) from error


def _checked(memory: MemoryRecord) -> MemoryRecord:
    """The memory as a write would have left it: cleaned, masked, and with its times in UTC."""
    shared = {f.name: getattr(memory, f.name) for f in fields_of(Draft) if hasattr(memory, f.name)}
    draft = validated(replace(Draft(**shared), kind=None))
    if not draft.text:
        raise UnreadableRecordError("it has no text")
    if len(draft.wordings) > _MOST_WORDINGS:
        raise UnreadableRecordError(f"it has over {_MOST_WORDINGS:,} wordings")
    check_share("quality", memory.quality)
    source = memory.source
    counts = (memory.position, memory.references, source.chunk, source.chunks)
    if not all(0 <= (count or 0) <= _LARGEST_COUNT for count in counts):
        raise UnreadableRecordError("its position, references or chunk number is out of range")
    links = (*memory.supersedes, *memory.derived_from, *memory.conflicts_with)
    _check_ids(memory.id, *links, *memory.attributes, *filter(None, [source.record, source.digest]))
    values = {name: getattr(draft, name) for name in shared.keys() - {"kind", "supersedes", "pinned"}}
    for field in fields_of(memory):
        if isinstance(moment := getattr(memory, field.name), datetime):
            values[field.name] = _time(field.name, moment)
    return _with_checked_card(replace(memory, **values))


def _with_checked_card(memory: MemoryRecord) -> MemoryRecord:
    card = memory.card
    if (memory.kind is Kind.SUMMARY) != bool(card and card.items):
        raise UnreadableRecordError("a summary, and only a summary, has a card")
    if card is None:
        return memory
    items = []
    for item in card.items:
        _check_ids(*item.sources or [""], *filter(None, [item.slot]))
        speaker = item.speaker and admitted(item.speaker, what="speaker")
        said = _time("occurred_at", item.occurred_at)
        items.append(
            replace(item, quote=admitted(item.quote, what="quote"), speaker=speaker, occurred_at=said)
        )
    summary, entities = admitted(card.summary_text, what="summary"), tuple(map(clean, card.entities))
    card = replace(card, items=tuple(items), summary_text=summary, entities=entities)
    return replace(memory, card=card, text=card.text)


def _check_ids(*ids: str) -> None:
    for id_ in ids:
        if not (id_.isprintable() and 0 < len(id_) <= _LONGEST_ID):
            raise UnreadableRecordError(f"{describe(id_)} is not an id")


def _time(name: str, moment: datetime) -> datetime:
    return checked_time(name, moment) or moment
