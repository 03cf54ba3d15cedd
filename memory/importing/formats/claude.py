"""A Claude export: its conversations, and what Claude had saved about their owner."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from memory.core.import_report import Skip
from memory.core.text import shorten
from memory.importing.files import File
from memory.importing.formats import chats
from memory.importing.formats.chats import Said, Transcript
from memory.importing.items import Context, Item, Offer, UnreadableRecordError
from memory.importing.json_fields import Fields, as_object, each, label_in, list_in, object_in, text_in
from memory.importing.json_records import JsonRecord, Records
from memory.importing.timestamps import read_time

MEMORY_KEYS = ("conversations_memory", "project_memories", "memory_files")

_MARKUP = re.compile(r"<antThinking>.*?(?:</antThinking>|\Z)\s*|</?antArtifact\b[^<>]*>", re.S)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.S)
_MOST_FILES = 20


def read_claude(file: File, records: Records, _: Context) -> Iterator[Item]:
    def read(record: JsonRecord) -> Iterator[Item]:
        fields = as_object(record.value, "a conversation")
        is_saved = any(key in fields for key in MEMORY_KEYS)
        return _saved(file, fields) if is_saved else _conversation(file, fields, record.where)

    return each(records, read)


def _conversation(file: File, fields: Fields, position: str) -> Iterator[Item]:
    title = text_in(fields, "name")
    where, name = chats.place(title, position), label_in(fields, "uuid") or position
    listed = list_in(fields, "chat_messages")
    if not listed:
        raise UnreadableRecordError("the conversation has no messages")
    messages = sorted((message for message in listed if isinstance(message, dict)), key=_order)
    thread = _current_branch(label_in(fields, "current_leaf_message_uuid"), messages)
    yield from Transcript(file, title).thread(where, thread, lambda message, here: _said(message, here, name))
    yield from [Skip(where, chats.OFF_THE_THREAD)] * (len(messages) - len(thread))
    yield from [Skip(where, "it is not a message")] * (len(listed) - len(messages))


def _order(message: Fields) -> tuple[datetime, bool]:
    """A question and its answer can share one time. With none, the list's own order stands."""
    try:
        time = read_time(message.get("created_at"))
    except UnreadableRecordError:
        time = None
    return (time, message.get("sender") != "human") if time else (datetime.min.replace(tzinfo=UTC), False)


def _current_branch(leaf: str | None, messages: Sequence[Fields]) -> Sequence[Fields]:
    by_id = {label_in(message, "uuid") or "": message for message in messages}
    parents = {id_: label_in(message, "parent_message_uuid") for id_, message in by_id.items()}
    inner = set(parents.values())
    if inner.isdisjoint(by_id):  # Older exports have no links, and no retries.
        return messages
    if leaf not in by_id:
        leaf = next((id_ for id_ in reversed(by_id) if id_ not in inner), None)
    return [by_id[id_] for id_ in chats.down_to(leaf, parents)]


def _said(message: Fields, where: str, conversation: str) -> Said:
    role = chats.checked_role(label_in(message, "sender"))
    # Where there are blocks, the message's own "text" has reasoning and tool output mixed in.
    blocks = [as_object(block, "a block of content") for block in list_in(message, "content")]
    spoken = [block for block in blocks if block.get("type") == "text"] if blocks else [message]
    text = "\n\n".join(filter(None, (text_in(block, "text") for block in spoken)))
    text = chats.checked_words(_MARKUP.sub("", text) if role == "assistant" else text)
    files = (*list_in(message, "attachments"), *list_in(message, "files"))
    names = [name for file in files if isinstance(file, dict) and (name := text_in(file, "file_name"))]
    return Said(
        where=where,
        conversation=conversation,
        id=label_in(message, "uuid"),
        role=role,
        speaker="Claude" if role == "assistant" else None,
        occurred_at=read_time(message.get("created_at")),
        text=text,
        tags=tuple(f"file:{shorten(name, 100)}" for name in names[:_MOST_FILES]),
    )


def _saved(file: File, fields: Fields) -> Iterator[Offer]:
    if text := text_in(fields, "conversations_memory"):
        yield chats.offer(file, "Claude memory", text)
    projects = object_in(fields, "project_memories")
    for text in filter(None, (text_in(projects, project) for project in projects)):
        yield chats.offer(file, "Claude project memory", text)
    for entry in (as_object(entry, "a memory file") for entry in list_in(fields, "memory_files")):
        if text := _FRONT_MATTER.sub("", text_in(entry, "content")).strip():
            yield chats.offer(file, "Claude memory", text, at=read_time(entry.get("updated_at")))
