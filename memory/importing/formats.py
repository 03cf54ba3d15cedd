"""Decides which format a file is in. A new format is one module, and one branch here."""

import re
from pathlib import PurePath

from memory.core.errors import InvalidInputError
from memory.core.reading import Reading
from memory.importing.documents import read_markdown, read_plain
from memory.importing.json_records import JSON_LINES_SUFFIXES, json_records
from memory.importing.messages import read_messages
from memory.importing.text_file import TextFile

SUPPORTED = (
    "a document (.md, .markdown, .txt), "
    'or chat messages that each have a "role" and a "content" (.jsonl, .ndjson, .json)'
)

_OPENS_AS_JSON = re.compile(r'[\s\[]*\{\s*"')
_MESSAGE_KEY = re.compile(r'"(?:role|messages)"\s*:')


def read_by_format(file: TextFile, *, chunk_tokens: int) -> Reading:
    suffix = PurePath(file.name).suffix.lower()
    if suffix == ".json" or suffix in JSON_LINES_SUFFIXES or _is_plainly_messages(file.text):
        return read_messages(file, json_records(file))
    if suffix in {".md", ".markdown"}:
        return read_markdown(file, chunk_tokens=chunk_tokens)
    if suffix in {".txt", ""}:
        return read_plain(file, chunk_tokens=chunk_tokens)
    raise InvalidInputError(f"{file.name} is a {suffix} file, which is not supported. Choose {SUPPORTED}.")


def _is_plainly_messages(text: str) -> bool:
    # The last line counts too, because a document may open with an example of a message.
    last_line = text.rstrip().rpartition("\n")[2].lstrip()
    ends_as_json = last_line.startswith(("{", "}", "[", "]", '"'))
    return bool(ends_as_json and _OPENS_AS_JSON.match(text) and _MESSAGE_KEY.search(text))
