"""Decides, by what it holds, which format a file is in. A new format is one module, and one line here."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain

from memory.core.errors import InvalidInputError
from memory.core.export_format import MARK
from memory.core.import_report import Format, Skip
from memory.importing.files import File
from memory.importing.formats import documents, messengers
from memory.importing.formats.autogpt import read_autogpt
from memory.importing.formats.chatgpt import read_chatgpt
from memory.importing.formats.claude import MEMORY_KEYS, read_claude
from memory.importing.formats.coding_agents import is_claude_code, is_codex, read_claude_code, read_codex
from memory.importing.formats.data_uris import records_without_data_uris
from memory.importing.formats.gemini import is_gemini, read_gemini
from memory.importing.formats.langgraph import is_langgraph, read_langgraph
from memory.importing.formats.letta import is_letta, read_letta
from memory.importing.formats.mcp_memory import is_mcp_memory, read_mcp_memory
from memory.importing.formats.mem0 import read_mem0
from memory.importing.formats.messages import read_messages
from memory.importing.formats.open_webui import is_open_webui, read_open_webui
from memory.importing.formats.own_export import read_export
from memory.importing.formats.table_rows import opens_as_a_table
from memory.importing.formats.tables import read_table
from memory.importing.items import Context, Item, Note
from memory.importing.json_fields import Fields
from memory.importing.json_records import HEAD, JSON_LINES_SUFFIXES, JsonRecord, Records, json_records

LARGEST_FILE = 2_000_000_000
SUPPORTED = (
    "an export from a chat app or a memory tool that the manual lists, chat messages that each have a "
    '"role" and a "content", a document (Markdown, text, HTML, PDF) or a table (CSV, TSV)'
)

_JSON = {".json", ".af", *JSON_LINES_SUFFIXES}
_TABLES = {".csv", ".tsv", ".tab"}
_DOCUMENTS = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), Format.MARKDOWN),
    **dict.fromkeys((".txt", ".text", ".rst", ".log", ""), Format.TEXT),
    **dict.fromkeys((".html", ".htm", ".xhtml"), Format.HTML),
}
SUFFIXES = frozenset({*_JSON, *_TABLES, *_DOCUMENTS, ".pdf"} - {""})

_DOCUMENT_READERS = {
    Format.MARKDOWN: documents.read_markdown,
    Format.TEXT: documents.read_plain,
    Format.HTML: documents.read_html,
}


@dataclass(frozen=True, slots=True)
class _JsonFormat:
    read: Callable[[File, Records, Context], Iterator[Item]]
    keys: tuple[str, ...]  # A record that has one of these gives the format away,
    confirms: Callable[[Fields], bool] = bool  # if it passes this too.


_JSON_FORMATS = {
    Format.MEMLOUPE: _JsonFormat(read_export, (MARK, "derived_from")),
    Format.CHATGPT: _JsonFormat(read_chatgpt, ("mapping",)),
    Format.CLAUDE: _JsonFormat(read_claude, ("chat_messages", *MEMORY_KEYS)),
    Format.GEMINI: _JsonFormat(read_gemini, ("header",), is_gemini),
    Format.OPEN_WEBUI: _JsonFormat(read_open_webui, ("chat", "history"), is_open_webui),
    Format.CLAUDE_CODE: _JsonFormat(read_claude_code, ("sessionId",), is_claude_code),
    Format.CODEX: _JsonFormat(read_codex, ("payload",), is_codex),
    Format.LETTA: _JsonFormat(read_letta, ("agents", "core_memory"), is_letta),
    Format.LANGGRAPH: _JsonFormat(read_langgraph, ("namespace",), is_langgraph),
    Format.MCP_MEMORY: _JsonFormat(read_mcp_memory, ("entityType", "relationType"), is_mcp_memory),
    Format.MEM0: _JsonFormat(read_mem0, ("memory",)),
    Format.AUTOGPT: _JsonFormat(read_autogpt, ("raw_content",)),
    Format.MESSAGES: _JsonFormat(read_messages, ("messages", "role")),
}
_OPENS_AS_JSON = re.compile(r'[\s\[]*\{\s*"')
_OPENS_AS_HTML = re.compile(r"\s*<(?:!doctype html|html)\b", re.I)
_RECORDS_TO_JUDGE_BY = 1_000


def read_by_format(file: File, context: Context) -> Iterator[Item]:
    """The format, and then what is in the file."""
    file.check_size(LARGEST_FILE)
    if file.suffix == ".pdf" or file.starts_with(b"%PDF-1.", b"%PDF-2."):
        return chain([Format.PDF], documents.read_pdf(file, context))
    with file.text() as stream:
        head = stream.read(HEAD).lstrip("\ufeff")
    if head.count("\x00") > 1 + len(head) / 100:  # A stray one is cleaned away.
        raise file.not_text()
    if not head.strip() and len(head) < HEAD:
        raise InvalidInputError(f"{file.name} is empty. Choose a file with text in it.")
    return chain(_encoding_note(file), records_without_data_uris(file, _read_text(file, head, context)))


def _read_text(file: File, head: str, context: Context) -> Iterator[Item]:
    if file.suffix in _JSON or _is_plainly_json(head):
        return _read_json(file, json_records(file, head), context)
    form = Format.HTML if _OPENS_AS_HTML.match(head) else _DOCUMENTS.get(file.suffix)
    if file.suffix in _TABLES or (form is Format.TEXT and opens_as_a_table(head)):
        return chain([Format.TABLE], read_table(file, head, context))
    if file.suffix in (".txt", "") and (layout := messengers.layout_of(file, head)):
        return chain([layout.format], messengers.read_messenger(file, layout, context))
    if form is None:
        raise InvalidInputError(
            f"{file.name} is a {file.suffix} file, which is not supported. Choose {SUPPORTED}."
        )
    return chain([form], _DOCUMENT_READERS[form](file, context))


def _encoding_note(file: File) -> Iterator[Note]:
    # Unicode is certain. A code page is a guess.
    if not file.chosen_encoding and file.encoding and not file.encoding.lower().startswith("utf"):
        yield Note(f"{file.name} was read as {file.encoding}. If its letters look wrong, name its encoding.")


def _is_plainly_json(head: str) -> bool:
    # The last line counts too, because a document may open with an example of a message.
    last_line = head.rstrip().rpartition("\n")[2].lstrip()
    ends_as_json = len(head) == HEAD or last_line.startswith(("{", "}", "[", "]", '"'))
    # The keys that need confirming are common words, which any JSON in a text file may have.
    keys = ("texts", *(key for form in _JSON_FORMATS.values() if form.confirms is bool for key in form.keys))
    return bool(ends_as_json and _OPENS_AS_JSON.match(head) and any(f'"{key}"' in head for key in keys))


def _read_json(file: File, records: Iterator[JsonRecord | Skip], context: Context) -> Iterator[Item]:
    seen: list[JsonRecord | Skip] = []
    form = None
    for record in records:
        seen.append(record)
        form = _format_of(file, record) if isinstance(record, JsonRecord) else None
        if form or len(seen) == _RECORDS_TO_JUDGE_BY:
            break
    # With no format to go by, the first records are reported as the messages that they are not.
    yield form or Format.MESSAGES
    yield from _JSON_FORMATS[form or Format.MESSAGES].read(
        file, chain(seen, records if form else ()), context
    )


def _format_of(file: File, record: JsonRecord) -> Format | None:
    value = record.value
    if record.under == "texts":
        return Format.AUTOGPT
    if record.under == "results" and isinstance(value, dict) and "hash" in value:
        return Format.MEM0
    if isinstance(value, list):
        return Format.MESSAGES if any(isinstance(item, dict) and "role" in item for item in value) else None
    if not isinstance(value, dict):
        return None
    if "data_files" in value:
        raise InvalidInputError(
            f"{file.name} only lists the parts of a Claude export. Download the zips that it links to, "
            "and import those."
        )
    return next(
        (name for name, form in _JSON_FORMATS.items() if value.keys() & form.keys and form.confirms(value)),
        None,
    )
