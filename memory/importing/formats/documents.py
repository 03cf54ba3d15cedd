"""Markdown, text, HTML and PDF: one quoted record for each chunk."""

from collections.abc import Iterator, Sequence

from memory.core.chunking import Chunk, chunk_markdown, chunk_plain, front_matter_of, markdown_title
from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.import_report import Record, Skip
from memory.core.masking import mask_secrets
from memory.core.metadata import Metadata, as_json
from memory.core.record import Factuality, Kind, Source, SourceType, Tier
from memory.core.text import clean, fingerprint, shorten
from memory.importing.files import File
from memory.importing.formats.data_uris import left_out_of, without_data_uris
from memory.importing.formats.front_matter import metadata_in
from memory.importing.items import Context, Item, Note

LARGEST_DOCUMENT = 100_000_000
LARGEST_PAGE = 25_000_000  # A tree of HTML takes tens of times its text's size.

_LONGEST_TITLE = 300


def read_markdown(file: File, context: Context) -> Iterator[Item]:
    text, notes = _prose(file)
    yield from notes
    if (metadata := metadata_in(front_matter_of(text))) is None:
        yield Note(f"The front matter of {file.name} is not short, plain YAML, so it is kept only as text.")
    yield from _records(file, chunk_markdown(text, context.chunk_tokens), markdown_title(text), metadata)


def read_plain(file: File, context: Context) -> Iterator[Item]:
    text, notes = _prose(file)
    yield from notes
    yield from _records(file, chunk_plain(text, context.chunk_tokens), None)


def read_html(file: File, context: Context) -> Iterator[Item]:
    prose, title = as_markdown(_text(file, LARGEST_PAGE), file.name)
    text = _masked(prose)
    return _records(file, chunk_markdown(text, context.chunk_tokens), markdown_title(text) or title or None)


def read_pdf(file: File, context: Context) -> Iterator[Item]:
    title, pages = _pdf_pages(file)
    chunks = []
    for number, page in enumerate(map(_masked, pages), start=1):
        if not page:
            yield Skip(f"page {number}", "it has no text; if it is a scan, run OCR on it first")
        chunks += [Chunk(chunk.text, f"Page {number}") for chunk in chunk_plain(page, context.chunk_tokens)]
    yield from _records(file, chunks, title)


def _pdf_pages(file: File) -> tuple[str | None, list[str]]:
    from pypdf import PdfReader, errors

    file.check_size(5 * LARGEST_DOCUMENT)
    try:
        with file.open() as stream:
            document = PdfReader(stream)
            title = document.metadata.title if document.metadata else None
            pages = [page.extract_text() for page in document.pages]
            return title if isinstance(title, str) else None, pages
    except (errors.FileNotDecryptedError, errors.DependencyError) as error:
        raise InvalidInputError(f"{file.name} is encrypted. Save a copy without its password.") from error
    # pypdf lets the built-in errors through when an object is not of the type that it should be.
    except (errors.PyPdfError, ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
        raise InvalidInputError(
            f"{file.name} is cut off or damaged ({shorten(str(error), 100)}). Save the PDF again."
        ) from error


def _prose(file: File) -> tuple[str, list[Note]]:
    whole = _text(file, LARGEST_DOCUMENT)
    text = without_data_uris(whole)
    return _masked(text), [] if text == whole else [left_out_of(file)]


def _text(file: File, limit: int) -> str:
    file.check_size(limit)
    with file.text() as stream:
        return stream.read()


def _masked(text: str) -> str:
    # Before chunking: the second half of a key that was cut in two would not look like one.
    return mask_secrets("\n".join(line.rstrip() for line in clean(text).split("\n")))


def _records(
    file: File, chunks: Sequence[Chunk], title: str | None, metadata: Metadata | None = None
) -> Iterator[Item]:
    about = [as_json(metadata)] if metadata else []  # If it changes, each chunk is imported anew.
    title = shorten(_masked(title or ""), _LONGEST_TITLE) or file.path.stem
    for number, chunk in enumerate(chunks, start=1):
        source = Source(
            type=SourceType.FILE,
            uri=file.uri,
            title=title,
            section=chunk.section,
            chunk=number,
            chunks=len(chunks),
            record=fingerprint(file.path.name, chunk.section or "", chunk.text, *about),
        )
        draft = Draft(
            text=chunk.text,
            kind=Kind.FACT,
            tier=Tier.LONG,
            factuality=Factuality.QUOTED,
            source=source,
            metadata=metadata or {},
        )
        yield Record(f"chunk {number}", draft)


_NOT_PROSE = "title, script, style, template, noscript, nav, svg, iframe, button, [hidden]"


def as_markdown(html: str, name: str) -> tuple[str, str | None]:
    """Its prose, and its title if it has one."""
    from bs4 import BeautifulSoup, ParserRejectedMarkup
    from markdownify import MarkdownConverter

    converter = MarkdownConverter(
        heading_style="ATX",
        bullets="-",
        strip=["a", "img", "b", "strong", "i", "em"],
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
    )
    try:
        page = BeautifulSoup(html, "html.parser")
        title = page.title.get_text() if page.title else None
        for element in page.select(_NOT_PROSE):
            element.extract()
        return converter.convert_soup(page), title
    except (RecursionError, ParserRejectedMarkup) as error:
        raise InvalidInputError(
            f"{name} is nested too deeply, or is not HTML. Save it as text or Markdown."
        ) from error
