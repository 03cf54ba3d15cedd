"""Cuts a document into chunks that each fit a token limit and make sense alone.

Text is first cut into pieces at the largest boundary that fits (block, list item or table row, sentence,
word), and neighbouring pieces are then packed together. Joining two pieces never adds tokens, so packing
only has to sum their sizes.
"""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from semantic_text_splitter import TextSplitter

from memory.core.text import count_tokens, sentence_spans

# Anything longer is a paragraph that happens to sit above a rule, and stays in the body.
_LONGEST_HEADING = 300

_BLOCK_PARSER = MarkdownIt().enable("table").disable("inline")
_INLINE_PARSER = MarkdownIt()
_CONTAINERS = frozenset({"bullet_list", "ordered_list", "list_item", "blockquote"})
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w-]+:\s)(?P<fields>.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_TITLE_FIELD = re.compile(r"""^title:[ \t]++(?![|>])(?P<quote>["']?)(?P<title>.*)(?P=quote)""", re.M)
_BLANK_LINE = re.compile(r"(?<=\n)[ \t]*\n")


@dataclass(frozen=True, slots=True)
class Chunk:
    text: str
    section: str | None  # The path of headings from below the title down to this text.


@dataclass(frozen=True, slots=True)
class _Block:
    node: SyntaxTreeNode
    lines: range


@dataclass(slots=True)
class _Section:
    level: int
    heading: str
    body: list[_Block] = field(default_factory=list)


def chunk_markdown(text: str, max_tokens: int) -> list[Chunk]:
    """Chunks in reading order, none spanning two sections. The title and heading lines are left out."""
    fields, lines = _split_front_matter(text)
    declared_title = _declared_title(fields)
    sections = _sections(lines)
    title = _title_section(sections, declared_title)
    chunks: list[Chunk] = []
    if not _TITLE_FIELD.fullmatch(fields.strip()):
        chunks += [
            Chunk(body, "Front matter") for body in _chunk_texts(_line_pieces(fields, max_tokens), max_tokens)
        ]
    trail: list[_Section] = []
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        trail = [*(parent for parent in trail if parent.level < section.level), section]
        path = " › ".join(step.heading for step in trail if step.heading and step is not title)
        pieces = (piece for block in section.body for piece in _block_pieces(block, lines, max_tokens))
        texts = _chunk_texts(pieces, max_tokens)
        if not texts and (following is None or following.level <= section.level):
            # No other chunk will carry this heading in its path.
            texts = _chunk_texts(_prose_pieces(section.heading, max_tokens), max_tokens)
        chunks.extend(Chunk(body, path or None) for body in texts)
    return chunks


def chunk_plain(text: str, max_tokens: int) -> list[Chunk]:
    """Chunks of text that has no markup, cut between paragraphs where possible."""
    text = _with_unix_line_ends(text)
    paragraphs = _cut(text, (gap.end() for gap in _BLANK_LINE.finditer(text)))
    pieces = (piece for paragraph in paragraphs for piece in _prose_pieces(paragraph, max_tokens))
    return [Chunk(body, None) for body in _chunk_texts(pieces, max_tokens)]


def markdown_title(text: str) -> str | None:
    """The title in the front matter, or else the first level-1 heading."""
    fields, lines = _split_front_matter(text)
    if declared_title := _declared_title(fields):
        return declared_title
    section = _title_section(_sections(lines), None)
    return section.heading if section else None


def front_matter_of(text: str) -> str:
    return _split_front_matter(text)[0]


def _with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _split_front_matter(text: str) -> tuple[str, list[str]]:
    """The front matter's fields, and the lines that follow it."""
    text, fields = _with_unix_line_ends(text), ""
    if front_matter := _FRONT_MATTER.match(text):
        text, fields = text[front_matter.end() :], front_matter["fields"]
    # Unlike str.splitlines, this counts lines as the parser does.
    return fields, io.StringIO(text).readlines()


def _declared_title(fields: str) -> str | None:
    declared = _TITLE_FIELD.search(fields)
    return declared["title"].strip() or None if declared else None


def _sections(lines: Sequence[str]) -> list[_Section]:
    sections = [_Section(level=0, heading="")]
    document = SyntaxTreeNode(_BLOCK_PARSER.parse("".join(lines)))
    for block in _children(_Block(document, range(len(lines)))):
        node = block.node
        heading = _heading_words(node) if node.type == "heading" else ""
        if 0 < len(heading) <= _LONGEST_HEADING and node.map:
            # Link definitions have no node of their own, so they travel with the block beside them.
            first, after = node.map
            sections[-1].body.append(_Block(node, range(block.lines.start, first)))
            sections.append(_Section(int(node.tag[1]), heading))
            block = _Block(node, range(after, block.lines.stop))
        sections[-1].body.append(block)
    return sections


def _title_section(sections: Iterable[_Section], declared_title: str | None) -> _Section | None:
    first = next((section for section in sections if section.level == 1), None)
    return first if first and declared_title in (None, first.heading) else None


def _heading_words(heading: SyntaxTreeNode) -> str:
    tokens = _INLINE_PARSER.parseInline(heading.children[0].content)[0].children or []
    words = "".join(" " if token.type.endswith("break") else token.content for token in tokens)
    return " ".join(words.split())


def _children(block: _Block) -> list[_Block]:
    """The blocks inside this one, stretched so that between them they cover every one of its lines."""
    starts = [(child, child.map[0]) for child in block.node.children if child.map]
    if not starts:
        return [block]
    edges = [block.lines.start, *(start for _, start in starts[1:]), block.lines.stop]
    spans = pairwise(edges)
    return [_Block(child, range(*span)) for (child, _), span in zip(starts, spans, strict=True)]


def _block_pieces(block: _Block, lines: Sequence[str], limit: int) -> Iterator[str]:
    text = "".join(lines[block.lines.start : block.lines.stop])
    node = block.node
    if count_tokens(text) <= limit:
        yield text
    elif node.type in _CONTAINERS and node.children:
        for child in _children(block):
            yield from _block_pieces(child, lines, limit)
    elif node.type == "table" and node.map:
        first, after = node.map
        yield from _line_pieces("".join(lines[block.lines.start : first]), limit)
        yield from _table_pieces(lines[first:after], limit)
        yield from _line_pieces("".join(lines[after : block.lines.stop]), limit)
    elif node.type == "paragraph":
        yield from _prose_pieces(text, limit)
    else:
        yield from _line_pieces(text, limit)


def _table_pieces(table: Sequence[str], limit: int) -> list[str]:
    header, rows = "".join(table[:2]), table[2:]
    room = limit - count_tokens(header)
    if not rows or room < limit / 4:
        # Repeating so wide a header would leave no space for the rows that it explains.
        return _line_pieces("".join(table), limit)
    pieces = (piece for row in rows for piece in _prose_pieces(row, room))
    return [header + body for body in _pack(pieces, room)]


def _prose_pieces(text: str, limit: int) -> list[str]:
    if count_tokens(text) <= limit:
        return [text]
    # Prose is often hard-wrapped, so a line break alone does not end a sentence here.
    starts = [start for start, _ in sentence_spans(text.replace("\n", " "))]
    return [piece for sentence in _cut(text, starts[1:]) for piece in _line_pieces(sentence, limit)]


def _line_pieces(text: str, limit: int) -> list[str]:
    """Cut between lines, failing that between words, and as a last resort inside a word."""
    if count_tokens(text) <= limit:
        return [text]
    return TextSplitter.from_callback(count_tokens, limit, trim=False).chunks(text)


def _cut(text: str, offsets: Iterable[int]) -> Iterator[str]:
    return (text[start:end] for start, end in pairwise([0, *offsets, len(text)]))


def _pack(pieces: Iterable[str], limit: int) -> Iterator[str]:
    packed: list[str] = []
    used = 0
    for piece in pieces:
        size = count_tokens(piece)
        if used + size > limit:
            yield "".join(packed)
            packed, used = [], 0
        packed.append(piece)
        used += size
    yield "".join(packed)


def _chunk_texts(pieces: Iterable[str], limit: int) -> list[str]:
    return [text for packed in _pack(pieces, limit) if (text := packed.strip())]
