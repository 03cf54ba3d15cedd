"""Gemini's part of My Activity in Google Takeout: a list of prompts, each with its answer, newest first."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memory.core.import_report import Skip
from memory.core.text import clean
from memory.importing.files import File
from memory.importing.formats.chats import Said, Transcript, checked_words
from memory.importing.formats.documents import as_markdown
from memory.importing.items import Context, Item, UnreadableRecordError
from memory.importing.json_fields import Fields, as_object, label_in, list_in, text_in
from memory.importing.json_records import JsonRecord, Records
from memory.importing.timestamps import read_time

# The title is the prompt, inside a phrase in the account's language.
_PHRASE = re.compile(r"\APrompted\s|\s항목을 검색함\Z")


def is_gemini(fields: Fields) -> bool:
    return "title" in fields and "time" in fields and "Gemini" in str(fields.get("header"))


def read_gemini(file: File, records: Records, _: Context) -> Iterator[Item]:
    said: list[Said] = []
    for record in records:
        if isinstance(record, Skip):
            yield record
            continue
        try:
            said += _exchange(file, record)
        except UnreadableRecordError as error:
            yield Skip(record.where, str(error))
    said.sort(key=lambda message: message.occurred_at.timestamp() if message.occurred_at else 0)
    yield from map(Transcript(file, "Gemini").record, said)


def _exchange(file: File, record: JsonRecord) -> list[Said]:
    fields = as_object(record.value, "an activity")
    title, parts = text_in(fields, "title"), list_in(fields, "safeHtmlItem")
    if not is_gemini(fields) or not (parts or _PHRASE.search(title)):
        raise UnreadableRecordError("it is not a prompt to Gemini")
    time = read_time(fields.get("time"))
    # Most exports do not say which chat a prompt was in, so its day stands in.
    conversation = (label_in(fields, "titleUrl") or "").rpartition("/")[2] or str(
        time.date() if time else "#1"
    )
    prompt = Said(
        where=record.where,
        conversation=conversation,
        id=None,
        role="user",
        speaker=None,
        occurred_at=time,
        text=checked_words(_PHRASE.sub("", title, count=1)),
    )
    html = "\n".join(text_in(as_object(part, "an answer"), "html") for part in parts)
    answer = clean(as_markdown(html, f"{file.name}, {record.where},")[0])
    return [prompt, replace(prompt, role="assistant", speaker="Gemini", text=answer)] if answer else [prompt]
