"""Small files in each tool's layout, with invented contents."""

import io
import json
import zipfile
from datetime import UTC, datetime

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from memory.importing import sources
from memory.importing.items import Choices, Context

NOW = datetime(2026, 3, 2, 9, tzinfo=UTC)
MAY_DAY = 1714584600  # 2024-05-01 17:30 UTC.


def read_at(location, **choices):
    return sources.read(location, Context(choices=Choices(**choices), chunk_tokens=50, now=NOW))


def read(content, name="chat.jsonl", **choices):
    return read_at(sources.Upload(name, as_bytes(content)), **choices)


def as_bytes(content):
    if isinstance(content, list | dict):
        content = json.dumps(content)
    return content if isinstance(content, bytes) else content.encode()


def drafts(reading):
    return [record.draft for record in reading.records]


def texts(reading):
    return [draft.text for draft in drafts(reading)]


def reasons(reading):
    return [skip.reason for skip in reading.skips]


def counts(report):
    return report.stored, report.duplicates, report.refused, report.skipped


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return out.getvalue()


def gpt_message(role, *parts, at=MAY_DAY, **fields):
    content = {"content_type": "text", "parts": list(parts)}
    return {"author": {"role": role}, "create_time": at, "content": content, "recipient": "all"} | fields


def gpt_chat(*thread, drafts=(), title="Allotment", **fields):
    """`drafts` are discarded siblings of the last message."""
    mapping = {"n0": {"message": None, "parent": None}}
    for number, message in enumerate(thread, start=1):
        mapping[f"n{number}"] = {"message": {"id": f"n{number}"} | message, "parent": f"n{number - 1}"}
    for number, message in enumerate(drafts):
        mapping[f"d{number}"] = {"message": {"id": f"d{number}"} | message, "parent": f"n{len(thread) - 1}"}
    mapping = dict(reversed(mapping.items()))  # The order of the keys means nothing.
    return {
        "id": f"id of {title}",
        "title": title,
        "mapping": mapping,
        "current_node": f"n{len(thread)}",
    } | fields


def gpt_instructions(profile, instructions):
    content = {
        "content_type": "user_editable_context",
        "user_profile": profile,
        "user_instructions": instructions,
    }
    return gpt_message("user", content=content)


def claude_message(uuid, sender, text, second=0, **fields):
    return {
        "uuid": uuid,
        "sender": sender,
        "text": text,
        "created_at": f"2024-10-17T03:00:{second:02}Z",
    } | fields


def claude_chat(*messages):
    return {"uuid": "c1", "name": "Canoe", "chat_messages": list(messages)}


def pdf(*pages):
    def dictionary(**entries):
        named = {k: NameObject(v) if isinstance(v, str) else v for k, v in entries.items()}
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in named.items()})

    writer = PdfWriter()
    writer.add_metadata({"/Title": "Boiler manual"})
    for text in pages:
        page, content = writer.add_blank_page(300, 300), DecodedStreamObject()
        font = dictionary(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
        content.set_data(f"BT /F1 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    return writer


def saved(writer):
    out = io.BytesIO()
    writer.write(out)
    return out.getvalue()
