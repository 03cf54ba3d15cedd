"""OpenAI-style chat messages: one draft for each thing that a person or an assistant said."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from memory.core.draft import Draft
from memory.core.reading import Reading, Skip
from memory.core.record import Factuality, Source, SourceType, Tier
from memory.core.text import clean, fingerprint, shorten
from memory.importing.json_records import JsonRecord, describe
from memory.importing.text_file import TextFile, UnreadableRecordError
from memory.importing.timestamps import read_time

_FACTUALITY_OF_ROLE = {"user": Factuality.OBSERVED, "assistant": Factuality.GENERATED}
_TEXT_PARTS = ("text", "input_text", "output_text")
_LONGEST_CONVERSATION = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class _Message:
    conversation: str
    id: str | None
    role: str
    speaker: str | None
    occurred_at: datetime | None
    text: str


def read_messages(file: TextFile, records: Iterable[JsonRecord | Skip]) -> Reading:
    """Each record is a message, a list of messages, or an object that holds one under "messages"."""
    entries = list(_entries(records))
    messages = (entry for entry in entries if isinstance(entry, _Message))
    skips = (entry for entry in entries if isinstance(entry, Skip))
    return Reading("messages", tuple(_drafts(file, messages)), tuple(skips))


def _entries(records: Iterable[JsonRecord | Skip]) -> Iterator[_Message | Skip]:
    # Messages that stand alone and name no conversation form one, numbered after the record that opens it.
    open_ordinal = 1
    for ordinal, record in enumerate(records, start=1):
        if isinstance(record, Skip):
            yield record
        elif isinstance(record.value, list) or (
            isinstance(record.value, dict) and "messages" in record.value
        ):
            yield from _conversation_entries(record, ordinal)
            open_ordinal = ordinal + 1
        else:
            yield _entry(record, f"#{open_ordinal}")


def _conversation_entries(record: JsonRecord, ordinal: int) -> list[_Message | Skip]:
    fields = record.value if isinstance(record.value, dict) else {"messages": record.value}
    try:
        conversation = _label(fields, "conversation_id") or _label(fields, "id") or f"#{ordinal}"
    except UnreadableRecordError as error:
        return [Skip(record.where, str(error))]
    messages = fields["messages"]
    if not isinstance(messages, list):
        return [Skip(record.where, f'"messages" is {describe(messages)}, not a list')]
    return [
        _entry(JsonRecord(f"{record.where}, message {number}", message), conversation)
        for number, message in enumerate(messages, start=1)
    ] or [Skip(record.where, "the conversation has no messages")]


def _entry(record: JsonRecord, conversation: str) -> _Message | Skip:
    fields = record.value
    if not isinstance(fields, dict):
        return Skip(record.where, f"{describe(fields)} is not a message")
    try:
        return _Message(
            role=_role(fields),
            text=_text(fields),
            conversation=_label(fields, "conversation_id") or conversation,
            id=_label(fields, "id"),
            speaker=_label(fields, "name"),
            occurred_at=read_time(fields.get("timestamp")),
        )
    except UnreadableRecordError as error:
        return Skip(record.where, str(error))


def _role(fields: Mapping[str, object]) -> str:
    role = (_label(fields, "role") or "").lower()
    if not role:
        raise UnreadableRecordError('it has no "role"')
    if role not in _FACTUALITY_OF_ROLE:
        raise UnreadableRecordError(f"its role is {describe(role)}, not user or assistant")
    return role


def _text(fields: Mapping[str, object]) -> str:
    content = fields.get("content")
    if isinstance(content, list):
        content = "\n".join(text for part in content if (text := _part_text(part)))
    if not isinstance(content, str | None):
        raise UnreadableRecordError(f'"content" is {describe(content)}, not text or a list of parts')
    if text := clean(content or ""):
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


def _label(fields: Mapping[str, object], key: str) -> str | None:
    value = fields.get(key)
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise UnreadableRecordError(f'"{key}" is {describe(value)}, not text or a number')
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # A data frame writes the id 7 as 7.0.
    return clean(str(value)) or None


def _drafts(file: TextFile, messages: Iterable[_Message]) -> Iterator[Draft]:
    positions: Counter[str] = Counter()
    repeats: Counter[str] = Counter()
    for message in messages:
        said = _identity(message)
        yield Draft(
            text=message.text,
            tier=Tier.LONG,
            factuality=_FACTUALITY_OF_ROLE[message.role],
            occurred_at=message.occurred_at,
            conversation=_conversation_name(file.name, message.conversation),
            position=positions[message.conversation],
            source=Source(
                type=SourceType.CHAT,
                uri=file.uri,
                title=file.name,
                speaker=message.speaker,
                # Counting only equal messages, so repairing a skipped line does not renumber those after it.
                record=fingerprint(said, message.id or str(repeats[said])),
            ),
        )
        positions[message.conversation] += 1
        repeats[said] += 1


def _identity(message: _Message) -> str:
    """Leaves out the file's name, so that a renamed copy adds nothing."""
    time = message.occurred_at.isoformat() if message.occurred_at else ""
    speaker = message.speaker or ""
    return fingerprint(message.conversation, message.id or "", message.role, speaker, time, message.text)


def _conversation_name(file_name: str, conversation: str) -> str:
    name = f"{file_name} · {conversation}"
    if len(name) <= _LONGEST_CONVERSATION:
        return name
    # Long names may differ only in the part that is cut.
    digest = fingerprint(name)[:12]
    return shorten(name, _LONGEST_CONVERSATION - len(digest)) + digest
