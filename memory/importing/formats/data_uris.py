"""Images and other files that are written into a text as `data:` URIs. They hold no words to remember."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from memory.core.import_report import Record
from memory.importing.files import File
from memory.importing.items import Item, Note

_TYPE = r"data:[a-z]++/[\w.+-]++(?>(?:;[\w=.-]++)*),"
# A short one may be an example in a text about them.
_URI = rf"{_TYPE}[\w+/=%.~:,-]{{64,}}+"
_EMBEDDED = re.compile(
    rf"!\[(?P<caption>[^\[\]\n]*+)\]\(<?{_TYPE}[^()]*+\)|^\[[^\]\n]++\]: *<?{_URI}>?$|{_URI}", re.A | re.M
)


def without_data_uris(text: str) -> str:
    """A Markdown image leaves its caption."""
    return _EMBEDDED.sub(r"\g<caption>", text) if "data:" in text else text


def left_out_of(file: File) -> Note:
    return Note(f"Images or other files that are embedded in {file.name} as data: URIs are left out.")


def records_without_data_uris(file: File, items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Record) and (text := without_data_uris(item.draft.text)) != item.draft.text:
            yield left_out_of(file)
            yield replace(item, draft=replace(item.draft, text=text))
        else:
            yield item
