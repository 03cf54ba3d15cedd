"""What mem0's `get_all()` returns."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from memory.core.draft import Draft
from memory.core.import_report import Record
from memory.core.policy import LONGEST_LIFETIME
from memory.core.record import Factuality, Source, SourceType, Tier
from memory.core.text import fingerprint, shorten
from memory.importing.files import File
from memory.importing.items import Context, Item, Note, UnreadableRecordError
from memory.importing.json_fields import Fields, as_metadata, as_object, each, label_in, list_in, text_in
from memory.importing.json_records import JsonRecord, Records
from memory.importing.timestamps import read_time

_DEFAULT_PAGES = (20, 100)
_FACTUALITY_OF_ROLE = {"user": Factuality.OBSERVED, "assistant": Factuality.GENERATED}
_OWNERS = {"user": ("user_id", "userId"), "agent": ("agent_id", "agentId"), "run": ("run_id", "runId")}
_OWN_FIELDS = {
    *(
        "id",
        "memory",
        "data",
        "hash",
        "text_lemmatized",
        "score",
        "metadata",
        "categories",
        "expiration_date",
    ),
    *("created_at", "createdAt", "updated_at", "updatedAt", "role", "attributed_to", "actor_id", "actorId"),
    *(key for keys in _OWNERS.values() for key in keys),
}


def read_mem0(file: File, records: Records, context: Context) -> Iterator[Item]:
    def row(record: JsonRecord) -> Iterator[Item]:
        fields = as_object(record.value, "a memory")
        yield mem0_record(fields, text_in(fields, "memory"), record.where, file.uri, context)

    rows, more = 0, False
    for record in records:
        if isinstance(record, JsonRecord) and record.is_wrapper:
            more = bool(as_object(record.value, "a page").get("next"))
        else:
            rows += 1
            yield from each([record], row)
    if more:
        yield Note(f'{file.name} is one page of several: its "next" is set. Save and import the others too.')
    elif rows in _DEFAULT_PAGES:
        yield Note(
            f"{file.name} has exactly {rows} rows, which is where mem0's get_all() stops by default. "
            "If there are more, ask it for more."
        )


def mem0_record(fields: Fields, text: str, where: str, uri: str, context: Context) -> Record:
    """A dump's row and a Qdrant point's payload have the same fields, but for the text's."""
    if not text:
        raise UnreadableRecordError("it has no text")
    owners = {name: owner for name, keys in _OWNERS.items() if (owner := label_in(fields, *keys))}
    categories = [category for category in list_in(fields, "categories") if isinstance(category, str)]
    tags = (*(f"{name}:{owner}" for name, owner in owners.items()), *categories)
    role = (label_in(fields, "role", "attributed_to") or "").lower()
    # mem0 rewrites a memory's text when it updates it, so those words date from then.
    written = label_in(fields, "updated_at", "updatedAt", "created_at", "createdAt")
    # A dump nests the application's fields, and a point has them beside mem0's own.
    nested = given if isinstance(given := fields.get("metadata") or {}, dict) else {"metadata": given}
    draft = Draft(
        text=text,
        tier=Tier.LONG,
        factuality=_FACTUALITY_OF_ROLE.get(role, Factuality.QUOTED),
        occurred_at=read_time(written, context.choices.date_order),
        ttl=_time_left(read_time(fields.get("expiration_date"), context.choices.date_order), context.now),
        tags=tuple(shorten(tag, 200) for tag in tags),
        metadata=as_metadata({**fields, **nested}, without=_OWN_FIELDS - nested.keys()),
        source=Source(
            type=SourceType.DB,
            uri=uri,
            speaker=label_in(fields, "actor_id", "actorId"),
            record=fingerprint("mem0", label_in(fields, "id") or "", owners.get("user", ""), text),
        ),
    )
    return Record(where, draft, user=owners.get("user"))


def _time_left(last_day: datetime | None, now: datetime) -> timedelta | None:
    if last_day is None:
        return None
    end = last_day.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
    if end <= now:
        raise UnreadableRecordError(f"it expired in mem0 on {last_day.date()}")
    return min(end - now, LONGEST_LIFETIME)
