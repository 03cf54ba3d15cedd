"""The session logs of Claude Code and Codex: what the person typed, and what the agent answered."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath

from memory.core.text import shorten
from memory.importing.files import File
from memory.importing.formats import chats
from memory.importing.formats.chats import Said, Transcript
from memory.importing.formats.messages import content_text
from memory.importing.items import Context, Item, UnreadableRecordError
from memory.importing.json_fields import Fields, as_object, each, label_in, object_in, text_in
from memory.importing.json_records import JsonRecord, Records
from memory.importing.timestamps import read_time

_NOT_SAID = "it is a tool's call or result, reasoning or bookkeeping"
_NOT_THE_PERSONS = "the program or another agent wrote it"

_GENERATED_FLAGS = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
# Claude Code files these under the person's role.
_INSERTED = re.compile(
    r"(?:^|(?<=>))[ \t]*"
    r"<(system-reminder|task-notification|user-prompt-submit-hook|(?:local-command|command|bash|ide)[-_][\w-]+)>"
    r".*?(?:</\1>|\Z)|\[Request interrupted by user[^\]]*\]",
    re.S | re.M,
)

_CODEX_ROLES = {
    "user_message": "user",
    "agent_message": "assistant",
    "UserMessage": "user",
    "AgentMessage": "assistant",
}
_EDITOR_CONTEXT = re.compile(r"\A.*?^## My request(?: for Codex)?:", re.S | re.M)


def is_claude_code(fields: Fields) -> bool:
    return "sessionId" in fields and "type" in fields and isinstance(fields.get("message"), dict)


def is_codex(fields: Fields) -> bool:
    return fields.get("type") in ("session_meta", "event_msg") and isinstance(fields.get("payload"), dict)


def read_claude_code(file: File, records: Records, _: Context) -> Iterator[Item]:
    transcript = Transcript(file, "Claude Code")

    def read(record: JsonRecord) -> Iterator[Item]:
        fields = as_object(record.value, "an entry of a session")
        role, text = _claude_words(fields)
        yield transcript.record(
            Said(
                where=record.where,
                conversation=label_in(fields, "sessionId") or file.path.stem,
                id=label_in(fields, "uuid"),
                role=role,
                speaker="Claude" if role == "assistant" else None,
                occurred_at=read_time(fields.get("timestamp")),
                text=text,
                tags=_project(fields),
            )
        )

    return each(records, read)


def _claude_words(fields: Fields) -> tuple[str, str]:
    role, message, queued = (
        label_in(fields, "type"),
        object_in(fields, "message"),
        object_in(fields, "attachment"),
    )
    if queued.get("type") == "queued_command":  # It was typed while the agent was at work.
        role, message, fields = "user", {"content": queued.get("prompt")}, {**fields, **queued}
    if role not in ("user", "assistant") or not (text := content_text(message)):
        raise UnreadableRecordError(_NOT_SAID)
    if role == "user":
        text = _INSERTED.sub("", text).strip()
    is_relayed = object_in(fields, "origin").get("kind", "human") != "human"
    if (
        not text
        or is_relayed
        or any(map(fields.get, _GENERATED_FLAGS))
        or message.get("model") == "<synthetic>"
    ):
        raise UnreadableRecordError(_NOT_THE_PERSONS)
    return role, text


def read_codex(file: File, records: Records, _: Context) -> Iterator[Item]:
    """By its events. The "response_item" lines repeat them, with instructions under the user's role."""
    transcript = Transcript(file, "Codex")
    session: dict[str, object] = {}

    def read(record: JsonRecord) -> Iterator[Item]:
        fields = as_object(record.value, "an entry of a session")
        payload = object_in(fields, "payload")
        if fields.get("type") == "session_meta" and not session:
            session.update(payload)
        event = object_in(payload, "item") if payload.get("type") == "item_completed" else payload
        role = _CODEX_ROLES.get(text_in(event, "type"))
        if fields.get("type") != "event_msg" or not role:
            raise UnreadableRecordError(_NOT_SAID)
        if isinstance(source := session.get("source"), dict) and "subagent" in source:
            raise UnreadableRecordError(_NOT_THE_PERSONS)
        text = text_in(event, "message") or content_text(event)
        yield transcript.record(
            Said(
                where=record.where,
                conversation=label_in(session, "id") or file.path.stem,
                id=None,
                role=role,
                speaker="Codex" if role == "assistant" else None,
                occurred_at=read_time(fields.get("timestamp")),
                text=chats.checked_words(_EDITOR_CONTEXT.sub("", text) if role == "user" else text),
                tags=_project(session),
            )
        )

    return each(records, read)


def _project(fields: Fields) -> tuple[str, ...]:
    name = PureWindowsPath(text_in(fields, "cwd")).name  # It splits at either kind of slash.
    return (f"project:{shorten(name, 100)}",) if name else ()
