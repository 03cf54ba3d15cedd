"""AutoGPT's memory files, old and later. Their vectors name no model, and are dropped."""

from collections.abc import Iterator

from memory.core.draft import Draft
from memory.core.import_report import Record
from memory.core.record import Factuality, Source, SourceType, Tier
from memory.core.text import clean, fingerprint
from memory.importing.files import File
from memory.importing.items import Context, Item, Note, UnreadableRecordError
from memory.importing.json_fields import as_object, each, object_in, text_in
from memory.importing.json_records import JsonRecord, Records

_RETOLD = 0.7  # The confidence in a model's summary of a page or a file.
_OWN_STEPS = Note(
    "An agent's own steps are stored as generated, so a recall leaves them out unless it asks for them."
)


def read_autogpt(file: File, records: Records, _: Context) -> Iterator[Item]:
    return each(records, lambda record: _memory(file, record))


def _memory(file: File, record: JsonRecord) -> Iterator[Item]:
    if isinstance(record.value, str):
        text, location = clean(record.value), ""
    else:
        fields = as_object(record.value, "a memory")
        text = text_in(fields, "summary") or text_in(fields, "raw_content")
        location = text_in(object_in(fields, "metadata"), "location")
    if not text:
        raise UnreadableRecordError("it has no text")
    if not location:
        yield _OWN_STEPS
    draft = Draft(
        text=text,
        tier=Tier.LONG,
        factuality=Factuality.QUOTED if location else Factuality.GENERATED,
        confidence=_RETOLD if location else None,
        source=Source(
            type=SourceType.DB, uri=location or file.uri, record=fingerprint("autogpt", location, text)
        ),
    )
    yield Record(record.where, draft)
