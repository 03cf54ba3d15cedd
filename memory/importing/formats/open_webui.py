"""Open WebUI's export of its chats. Each is a tree, and only the branch that was last shown is read."""

import re
from collections.abc import Iterator

from memory.core.import_report import Skip
from memory.importing.files import File
from memory.importing.formats import chats
from memory.importing.formats.chats import Said, Transcript
from memory.importing.formats.messages import content_text
from memory.importing.items import Context, Item, UnreadableRecordError
from memory.importing.json_fields import Fields, as_object, each, label_in, object_in, text_in
from memory.importing.json_records import JsonRecord, Records
from memory.importing.timestamps import read_time

_WORKINGS = re.compile(
    r'<details type="(?:reasoning|tool_calls|code_interpreter)".*?(?:</details>|\Z)|\A<think>.*?</think>',
    re.S,
)


def is_open_webui(fields: Fields) -> bool:
    chat = fields.get("chat", fields)  # Older exports are the bare chats.
    history = chat.get("history") if isinstance(chat, dict) else None
    return isinstance(history, dict) and isinstance(history.get("messages"), dict)


def read_open_webui(file: File, records: Records, _: Context) -> Iterator[Item]:
    return each(records, lambda record: _conversation(file, record))


def _conversation(file: File, record: JsonRecord) -> Iterator[Item]:
    fields = as_object(record.value, "a conversation")
    chat = object_in(fields, "chat") or fields
    title, history = text_in(fields, "title") or text_in(chat, "title"), object_in(chat, "history")
    where, name = chats.place(title, record.where), label_in(fields, "id") or record.where
    messages = {
        id_: as_object(message, "a message") for id_, message in object_in(history, "messages").items()
    }
    if not messages:
        raise UnreadableRecordError("the conversation has no messages")
    current = label_in(history, "currentId")
    parents = {id_: label_in(message, "parentId") for id_, message in messages.items()}
    thread = chats.down_to(current if current in messages else next(reversed(messages)), parents)
    yield from Transcript(file, title).thread(
        where, thread, lambda id_, here: _said(messages[id_], id_, here, name)
    )
    yield from [Skip(where, chats.OFF_THE_THREAD)] * (len(messages) - len(thread))


def _said(message: Fields, id_: str, where: str, conversation: str) -> Said:
    role, text = chats.checked_role(label_in(message, "role")), content_text(message)
    return Said(
        where=where,
        conversation=conversation,
        id=id_,
        role=role,
        speaker=label_in(message, "modelName", "model") if role == "assistant" else None,
        occurred_at=read_time(message.get("timestamp") or None),
        text=chats.checked_words(_WORKINGS.sub("", text) if role == "assistant" else text),
    )
