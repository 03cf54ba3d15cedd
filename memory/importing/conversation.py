"""Reads one conversation from a file, so that it can be learned from."""

from pathlib import Path

from memory.core.errors import InvalidInputError
from memory.core.import_report import Format
from memory.core.intake import MAX_TEXT_LENGTH
from memory.core.record import Factuality
from memory.importing.files import File
from memory.importing.items import Context
from memory.importing.sources import Upload, read

_SESSIONS = (Format.CLAUDE_CODE, Format.CODEX)


def conversation_at(location: Path | Upload, context: Context) -> str | list[dict[str, str]]:
    """Chat Completions messages if it holds JSON, and otherwise its text, which is one message."""
    try:
        file = (
            File.at(location) if isinstance(location, Path) else File.uploaded(location.name, location.data)
        )
        with file.text() as stream:
            text = stream.read(MAX_TEXT_LENGTH + 1).lstrip("\ufeff")
        if not text.strip():
            raise InvalidInputError(f"{file.name} is empty. Give chat messages as JSON, or some text.")
        if not text.lstrip("[ \t\r\n").startswith("{"):
            return text
        with file.open() as raw:
            name = file.name if file.suffix in (".json", ".jsonl") else f"{file.name}.jsonl"
            reading = read(Upload(name, raw.read()), context)
    except OSError as error:
        raise InvalidInputError(f"{location.name} cannot be read: {error.strerror}.") from error
    if reading.format not in _SESSIONS and len(reading.conversations) != 1:
        raise InvalidInputError(f"{file.name} does not hold exactly one conversation. Import it instead.")
    return [
        {"role": "assistant" if draft.factuality is Factuality.GENERATED else "user", "content": draft.text}
        for draft in (record.draft for record in reading.records)
    ]
