"""The knowledge graph of the reference MCP memory server: one entity or relation on each line."""

from collections.abc import Iterator

from memory.core.draft import Draft
from memory.core.import_report import Record, Skip
from memory.core.record import Factuality, Source, SourceType, Tier
from memory.core.text import clean, fingerprint, shorten
from memory.importing.files import File
from memory.importing.items import Context, Item, UnreadableRecordError
from memory.importing.json_fields import Fields, as_object, describe, each, label_in, list_in
from memory.importing.json_records import JsonRecord, Records


def is_mcp_memory(fields: Fields) -> bool:
    return fields.get("type") in ("entity", "relation")


def read_mcp_memory(file: File, records: Records, _: Context) -> Iterator[Item]:
    def memory(where: str, text: str, tags: tuple[str, ...] = ()) -> Record:
        source = Source(type=SourceType.DB, uri=file.uri, record=fingerprint("mcp", text))
        return Record(
            where, Draft(text=text, tier=Tier.LONG, factuality=Factuality.QUOTED, tags=tags, source=source)
        )

    def read(record: JsonRecord) -> Iterator[Item]:
        fields = as_object(record.value, "an entity or a relation")
        if "relationType" in fields:
            yield memory(
                record.where, " ".join(_words(fields, key) for key in ("from", "relationType", "to"))
            )
            return
        name, kind = _words(fields, "name"), _words(fields, "entityType")
        for number, observation in enumerate(list_in(fields, "observations") or [kind], start=1):
            where = f"{record.where}, observation {number}"
            if isinstance(observation, str) and (text := clean(observation)):
                yield memory(where, f"{name}: {text}", (shorten(kind, 100),))
            else:
                yield Skip(where, f"{describe(observation)} is not an observation")

    return each(records, read)


def _words(fields: Fields, key: str) -> str:
    """Names are often written Ada_Byron or works_at, which a search by keyword would take for one word."""
    if not (label := label_in(fields, key)):
        raise UnreadableRecordError(f'it has no "{key}"')
    return label.replace("_", " ")
