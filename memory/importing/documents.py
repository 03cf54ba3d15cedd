"""Markdown and plain text: one quoted draft per chunk."""

from collections.abc import Sequence
from pathlib import PurePath

from memory.core.chunking import Chunk, chunk_markdown, chunk_plain, markdown_title
from memory.core.draft import Draft
from memory.core.language.secrets import mask_secrets
from memory.core.reading import Reading
from memory.core.record import Factuality, Kind, Source, SourceType, Tier
from memory.core.text import clean, fingerprint
from memory.importing.text_file import TextFile


def read_markdown(file: TextFile, *, chunk_tokens: int) -> Reading:
    text = _masked(file)
    return Reading("markdown", _drafts(file, chunk_markdown(text, chunk_tokens), markdown_title(text)), ())


def read_plain(file: TextFile, *, chunk_tokens: int) -> Reading:
    return Reading("text", _drafts(file, chunk_plain(_masked(file), chunk_tokens), title=None), ())


def _masked(file: TextFile) -> str:
    # Before chunking: the second half of a key that was cut in two would not look like one.
    return mask_secrets(clean(file.text))


def _drafts(file: TextFile, chunks: Sequence[Chunk], title: str | None) -> tuple[Draft, ...]:
    return tuple(
        Draft(
            text=chunk.text,
            kind=Kind.FACT,
            tier=Tier.LONG,
            factuality=Factuality.QUOTED,
            source=Source(
                type=SourceType.FILE,
                uri=file.uri,
                title=title or PurePath(file.name).stem,
                section=chunk.section,
                chunk=number,
                chunks=len(chunks),
                record=fingerprint(file.name, chunk.section or "", chunk.text),
            ),
        )
        for number, chunk in enumerate(chunks, start=1)
    )
