"""A ChatGPT export. Each conversation is a tree, and only the branch that its owner last saw is read."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from memory.core.import_report import Skip
from memory.core.record import Kind
from memory.importing.files import File
from memory.importing.formats import chats
from memory.importing.formats.chats import Said, Transcript
from memory.importing.items import Context, Item, Offer, UnreadableRecordError
from memory.importing.json_fields import (
    Fields,
    as_object,
    describe,
    each,
    label_in,
    list_in,
    object_in,
    text_in,
)
from memory.importing.json_records import JsonRecord, Records
from memory.importing.timestamps import read_time

_SPOKEN = ("text", "multimodal_text")
_SAVED = ("user_editable_context", "model_editable_context")
# Older marks, then newer spans, then newer characters that have real prose between them.
_CITATION = re.compile(" ?【[^【】†]{0,40}†[^【】]{0,200}】| ?\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue204]")
# A span that stands for a name in the sentence, as in entity["city", "Lisbon", ...].
_ENTITY = re.compile('\ue200entity\ue202\\["[^"\ue201]*", ?"([^"\ue201]*)"[^\ue200\ue201]*\ue201')
_FENCED = re.compile(r"\AThe user provided[^`]*```(.*)```", re.S)
_SAVED_ENTRY = re.compile(r"^\d+\. (?:\[(\d{4}-\d\d-\d\d)\]\.? ?)?", re.M)


def read_chatgpt(file: File, records: Records, _: Context) -> Iterator[Item]:
    return each(records, lambda record: _conversation(file, record))


def _conversation(file: File, record: JsonRecord) -> Iterator[Item]:
    fields = as_object(record.value, "a conversation")
    title = text_in(fields, "title")
    where, name = chats.place(title, record.where), label_in(fields, "conversation_id", "id") or record.where
    nodes = {id_: node for id_, node in object_in(fields, "mapping").items() if isinstance(node, dict)}
    messages = {id_: node["message"] for id_, node in nodes.items() if node.get("message") is not None}
    if not messages:
        raise UnreadableRecordError("the conversation has no messages")
    if fields.get("is_do_not_remember"):
        reason = "its conversation was kept out of ChatGPT's memory"
        yield from (Skip(f"{where}, message {n + 1}", reason) for n in range(len(messages)))
        return

    thread = [id_ for id_ in _current_branch(label_in(fields, "current_node"), nodes) if id_ in messages]
    offers: list[Offer] = []

    def said(id_: str, here: str) -> Said:
        message = as_object(messages[id_], "a message")
        offers.extend(_saved(file, object_in(message, "content")))
        return _said(message, here, name)

    yield from Transcript(file, title).thread(where, thread, said)
    yield from offers
    yield from [Skip(where, chats.OFF_THE_THREAD)] * (len(messages) - len(thread))


def _current_branch(current: str | None, nodes: Mapping[str, Fields]) -> list[str]:
    parents = {id_: label_in(node, "parent") for id_, node in nodes.items()}
    if current not in nodes:
        inner = set(parents.values())
        leaves = [id_ for id_ in reversed(list(nodes)) if id_ not in inner]
        current = max(leaves, key=lambda id_: _written(nodes[id_].get("message")), default=None)
    return chats.down_to(current, parents)


def _written(message: object) -> float:
    time = message.get("create_time") if isinstance(message, dict) else None
    return time if isinstance(time, int | float) else 0


def _said(message: Fields, where: str, conversation: str) -> Said:
    content = object_in(message, "content")
    form = content.get("content_type", "text")
    if form in _SAVED:
        raise UnreadableRecordError("it holds custom instructions or saved memories, which are offered apart")
    role = chats.checked_role(label_in(object_in(message, "author"), "role"))
    if object_in(message, "metadata").get("is_visually_hidden_from_conversation"):
        raise UnreadableRecordError("it was hidden from the conversation")
    if label_in(message, "recipient") not in (None, "all"):
        raise UnreadableRecordError("it was addressed to a tool")
    if form not in _SPOKEN:
        raise UnreadableRecordError(f"its content is {describe(form)}, not something that was said")
    words = "\n".join(filter(None, map(_words, list_in(content, "parts"))))
    text = chats.checked_words(_CITATION.sub("", _ENTITY.sub(r"\1", words)))
    return Said(
        where=where,
        conversation=conversation,
        id=label_in(message, "id"),
        role=role,
        speaker="ChatGPT" if role == "assistant" else None,
        occurred_at=read_time(message.get("create_time") or None),
        text=text,
    )


def _words(part: object) -> str | None:
    if isinstance(part, dict):
        return text_in(part, "text") if part.get("content_type") == "audio_transcription" else None
    return part if isinstance(part, str) else None


def _saved(file: File, content: Fields) -> Iterator[Offer]:
    if content.get("content_type") not in _SAVED:
        return
    for key, kind in (("user_profile", None), ("user_instructions", Kind.PREFERENCE)):
        wrapped = text_in(content, key)
        if text := (fenced[1].strip() if (fenced := _FENCED.match(wrapped)) else wrapped):
            yield chats.offer(file, "ChatGPT custom instructions", text, kind)
    opening, *numbered = _SAVED_ENTRY.split(text_in(content, "model_set_context"))
    for day, text in [(None, opening), *zip(numbered[::2], numbered[1::2], strict=True)]:
        saved_at = None
        with suppress(UnreadableRecordError):  # The words are worth offering without their date.
            saved_at = read_time(day)
        if text.strip():
            yield chats.offer(file, "ChatGPT memory", text.strip(), at=saved_at)
