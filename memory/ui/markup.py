"""HTML in which users' text stays text.

Streamlit reads labels, captions and alerts as Markdown, which fetches images and mangles `$5`. So stored
text reaches the page only through `tag`, which escapes everything that it did not build itself.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from memory.core.record import MemoryRecord, Stance, Tier
from memory.ui import glossary, palette

ASSETS = Path(__file__).with_name("assets")

Content = str | Iterable[str | None] | None


def tag(name: str, classes: str, *content: Content, colour: str | None = None, **attributes: str) -> Markup:
    parts = (part for item in content if item for part in ([item] if isinstance(item, str) else item))
    attributes |= {"class": classes} | ({"style": f"--colour: {colour}"} if colour else {})
    opening = Markup("").join(
        Markup(' {}="{}"').format(key.replace("_", "-"), value) for key, value in attributes.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(name, opening, Markup("").join(filter(None, parts)))


def div(classes: str, *content: Content, colour: str | None = None) -> Markup:
    return tag("div", classes, *content, colour=colour)


def span(classes: str, *content: Content, colour: str | None = None) -> Markup:
    return tag("span", classes, *content, colour=colour)


def show(html: Markup) -> None:
    st.html(html)


def linked(html: Markup, *, key: str, on_cite: Callable[[int], None] | None = None) -> None:
    """Like `show`, but citations can be clicked, and a `focused` element is scrolled to."""
    component = st.components.v2.component(
        "linked",
        html='<div class="linked"></div>',
        js=(ASSETS / "linked.js").read_text(),
        isolate_styles=False,
    )
    component(
        data=str(html),
        key=key,
        on_cited_change=lambda: on_cite(st.session_state[key].cited) if on_cite else None,
    )


def figures(*entries: tuple[int | str, str, str]) -> Markup:
    """A page's headline: each entry is a number, its name, and its unit or comparison."""
    return div(
        "figures",
        (
            div("figure", tag("b", "", _digits(number)), span("heading", name), div("muted", unit))
            for number, name, unit in entries
        ),
    )


def _digits(number: int | str) -> str:
    return number if isinstance(number, str) else f"{number:,}"


def title(text: str, note: str = "") -> Markup:
    return div("row", span("heading", text), span("end muted", note))


def callout(text: str, colour: str) -> Markup:
    return div("callout typed", text, colour=colour)


def caution(*texts: str) -> Markup:
    """A callout that opens with each text's effect, and folds away the causes."""
    parts = [text.partition(". ") for text in texts]
    effects = "".join(effect + (stop or " ") for effect, stop, _ in parts).strip()
    if not (causes := dict.fromkeys(cause for _, _, cause in parts if cause)):
        return callout(effects, palette.UNSURE)
    folded = (div("muted", cause) for cause in causes)
    return tag("details", "callout", tag("summary", "", effects), folded, colour=palette.UNSURE)


def badge(text: str, colour: str) -> Markup:
    return span("badge", text, colour=colour)


def tier_badge(tier: Tier) -> Markup:
    return tag("span", "badge", tier, colour=palette.TIERS[tier], title=glossary.TERMS["Tier"])


def stance_badge(stance: Stance) -> Markup:
    return tag("span", "badge", stance, colour=palette.UNSURE, title=glossary.TERMS["Stance"])


def bar(share: float, colour: str | None = None) -> Markup:
    return div("bar", tag("div", "", style=f"width: {min(max(share, 0), 1):.1%}"), colour=colour)


def memory_line(memory: MemoryRecord, note: str = "") -> Markup:
    text = tag("span", "one-line", memory.text, title=memory.text)
    return div("row", tier_badge(memory.tier), text, span("end muted", note))
