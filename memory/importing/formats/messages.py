"""OpenAI-style chat messages: one record for each thing that a person or an assistant said."""

from collections.abc import Iterator

from memory.core.import_report import Record, Skip
from memory.core.text import clean
from memory.importing.files import File
from memory.importing.formats.chats import Said, Transcript, checked_role
from memory.importing.items import Context, Item, UnreadableRecordError
from memory.importing.json_fields import Fields, as_object, describe, label_in
from memory.importing.json_records import JsonRecord, Records
from memory.importing.timestamps import read_time

_TEXT_PARTS = ("text", "Text", "input_text", "output_text")
_TIME_KEYS = ("timestamp", "created_at", "create_time", "time", "date")


def read_messages(file: File, records: Records, context: Context) -> Iterator[Item]:
    """Each record is a message, a list of messages, or an object that holds one under "messages"."""
    transcript = Transcript(file)

    def message(record: JsonRecord, conversation: str) -> Record | Skip:
        try:
            return transcript.record(_said(record, conversation, context))
        except UnreadableRecordError as error:
            return Skip(record.where, str(error))

    # Messages that stand alone and name no conversation form one, numbered after the record that opens it.
    open_ordinal = 1
    for ordinal, record in enumerate(records, start=1):
        if isinstance(record, Skip):
            yield record
        elif isinstance(record.value, list) or (
            isinstance(record.value, dict) and "messages" in record.value
        ):
            open_ordinal = ordinal + 1
            try:
                name, messages = _conversation(record)
            except UnreadableRecordError as error:
                yield Skip(record.where, str(error))
            else:
                yield from (message(each, name or f"#{ordinal}") for each in messages)
        elif not record.is_wrapper:
            yield message(record, f"#{open_ordinal}")


def _conversation(record: JsonRecord) -> tuple[str | None, list[JsonRecord]]:
    fields = record.value if isinstance(record.value, dict) else {"messages": record.value}
    messages = fields["messages"]
    if not isinstance(messages, list):
        raise UnreadableRecordError(f'"messages" is {describe(messages)}, not a list')
    if not messages:
        raise UnreadableRecordError("the conversation has no messages")
    numbered = [JsonRecord(f"{record.where}, message {n}", each) for n, each in enumerate(messages, start=1)]
    return label_in(fields, "conversation_id", "id"), numbered


def _said(record: JsonRecord, conversation: str, context: Context) -> Said:
    fields = as_object(record.value, "a message")
    time = next((fields[key] for key in _TIME_KEYS if fields.get(key) is not None), None)
    return Said(
        where=record.where,
        role=checked_role(label_in(fields, "role")),
        text=_text(fields),
        conversation=label_in(fields, "conversation_id") or conversation,
        id=label_in(fields, "id"),
        speaker=label_in(fields, "name"),
        occurred_at=read_time(time, context.choices.date_order),
    )


def content_text(fields: Fields) -> str:
    """The words under "content", which is a string or a list of parts. Empty if there are none."""
    content = fields.get("content")
    if isinstance(content, list):
        content = "\n".join(text for part in content if (text := _part_text(part)))
    if not isinstance(content, str | None):
        raise UnreadableRecordError(f'"content" is {describe(content)}, not text or a list of parts')
    return clean(content or "")


def _text(fields: Fields) -> str:
    if text := content_text(fields):
        return text
    calls_tools = fields.get("tool_calls") or fields.get("function_call")
    raise UnreadableRecordError("it only calls a tool" if calls_tools else 'it has no text in "content"')


def _part_text(part: object) -> str | None:
    if not isinstance(part, dict):
        text = part
    elif part.get("type") in _TEXT_PARTS:
        text = part.get("text")
    else:
        return None
    if not isinstance(text, str | None):
        raise UnreadableRecordError(f'a part of "content" is {describe(text)}, not text')
    return text
