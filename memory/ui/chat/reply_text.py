"""A reply as HTML, with its citations as buttons. A model's Markdown is drawn, and a quote stays as it is."""

from collections.abc import Iterator, MutableMapping, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from memory.core.turn import Citation, Turn
from memory.services.values import MARKER
from memory.ui import palette
from memory.ui.markup import div, tag

_Env = MutableMapping[str, Any]


def html(turn: Turn) -> Markup:
    if turn.model:
        return from_markdown(turn.reply, turn.citations)
    return div("typed", _with_citations(turn.reply, turn.citations))


def one_line(turn: Turn) -> str:
    """Its words alone, for where there is no room to draw it."""
    return Markup(_BARE.render(turn.reply)).striptags() if turn.model else turn.reply


def from_markdown(text: str, citations: Sequence[Citation] = ()) -> Markup:
    """Nothing in it is fetched, run or linked to: a model can be made to write anything."""
    return div("markdown", Markup(_MARKDOWN.render(text, {"citations": citations})))


def _with_citations(text: str, known: Sequence[Citation]) -> Iterator[str]:
    citations = {citation.number: citation for citation in known}
    for position, part in enumerate(MARKER.split(text)):
        if position % 2 == 0:
            yield part
        else:
            yield from (_citation(number, citations.get(number)) for number in map(int, part.split(",")))


def _citation(number: int, citation: Citation | None) -> Markup:
    if citation and citation.memory_id is None:
        return tag("span", "cite flagged", str(number), colour=palette.BAD, title="Names no evidence")
    doubtful = citation is not None and not citation.supported
    return tag(
        "button",
        "cite",
        str(number),
        colour=palette.UNSURE if doubtful else None,
        data_cites=str(number),
        title="This evidence does not seem to say so" if doubtful else f"Show evidence {number}",
    )


def _text(_: object, tokens: Sequence[Token], at: int, __: object, env: _Env) -> str:
    # A plain string, since adding Markup to what has been rendered so far would escape that.
    return str(Markup("").join(_with_citations(tokens[at].content, env["citations"])))


def _link(_: object, tokens: Sequence[Token], at: int, __: object, env: _Env) -> str:
    """Its words, and then its address as text."""
    if tokens[at].type == "link_open":
        env["address"] = tokens[at].attrs["href"]
        return ""
    return str(escape(f" ({env['address']})"))


# Without "reference", a line such as "[1]: the diary" would vanish.
_MARKDOWN, _BARE = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable("table")
    .disable(["image", "autolink", "reference"])
    for _ in range(2)
)
for _name, _rule in {"text": _text, "link_open": _link, "link_close": _link}.items():
    _MARKDOWN.add_render_rule(_name, _rule)
