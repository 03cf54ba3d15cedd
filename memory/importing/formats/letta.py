"""A Letta agent file: each agent's messages, and the blocks in which it keeps its memory."""

import json
from collections.abc import Iterator
from contextlib import suppress

from memory.importing.files import File
from memory.importing.formats import chats
from memory.importing.formats.chats import Said, Transcript
from memory.importing.formats.messages import content_text
from memory.importing.items import Context, Item, Note, UnreadableRecordError
from memory.importing.json_fields import Fields, as_object, each, label_in, list_in, object_in, text_in
from memory.importing.json_records import JsonRecord, Records
from memory.importing.timestamps import read_time


def is_letta(fields: Fields) -> bool:
    """The first layout is one agent. The second lists several, with their blocks beside them."""
    return fields.keys() >= {"core_memory", "messages"} or fields.keys() >= {"agents", "blocks"}


def read_letta(file: File, records: Records, _: Context) -> Iterator[Item]:
    def read(record: JsonRecord) -> Iterator[Item]:
        fields = as_object(record.value, "an agent file")
        for agent in list_in(fields, "agents") if "agents" in fields else [fields]:
            yield from _conversation(file, as_object(agent, "an agent"))
        for listed in (*list_in(fields, "blocks"), *list_in(fields, "core_memory")):
            block = as_object(listed, "a memory block")
            if text := text_in(block, "value"):
                title = f"Letta block {chats.place(text_in(block, 'label'), 'with no label')}"
                yield chats.offer(file, title, text)
        if list_in(fields, "files"):
            yield Note(f"The documents that are attached in {file.name} are not imported.")

    return each(records, read)


def _conversation(file: File, agent: Fields) -> Iterator[Item]:
    name = label_in(agent, "name") or "Letta"

    def said(listed: object, where: str) -> Said:
        message = as_object(listed, "a message")
        role = chats.checked_role(label_in(message, "role"))
        return Said(
            where=where,
            conversation=name,
            id=None,  # Each export numbers them afresh.
            role=role,
            speaker=name if role == "assistant" else None,
            occurred_at=read_time(message.get("created_at")),
            text=chats.checked_words(_typed(message) if role == "user" else _answered(message)),
        )

    return Transcript(file, "Letta").thread(chats.place(name, ""), list_in(agent, "messages"), said)


def _typed(message: Fields) -> str:
    """Letta wraps its own heartbeats and alerts in JSON under the user's role, and often messages too."""
    text = content_text(message)
    wrapper = _as_json(text)
    if not wrapper.keys() >= {"type", "time"}:
        return text
    if wrapper["type"] != "user_message":
        raise UnreadableRecordError("it is an event that Letta sent to the agent")
    return text_in(wrapper, "message")


def _answered(message: Fields) -> str:
    """Beside a tool call the content is the agent's thoughts. Older agents speak by calling send_message."""
    calls = [object_in(as_object(call, "a tool call"), "function") for call in list_in(message, "tool_calls")]
    if not calls:
        return content_text(message)
    sent = (_as_json(text_in(call, "arguments")) for call in calls if call.get("name") == "send_message")
    return "\n".join(text_in(arguments, "message") for arguments in sent)


def _as_json(text: str) -> Fields:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text, strict=False), dict):
            return value
    return {}
