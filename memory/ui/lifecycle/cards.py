"""The Cards tab: each summary card beside its sources."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial

import streamlit as st
from markupsafe import Markup

from memory.core.card import Card, CardItem, Section
from memory.core.record import MemoryRecord
from memory.ui import erase_dialogs, links, markup, tables, words
from memory.ui.lifecycle import empty_state
from memory.ui.markup import div, span
from memory.ui.session import View

_PER_PAGE = 5


def show(view: View, at: datetime) -> None:
    total = view.services.lifecycle.count_cards(view.scope, at)
    if not total:
        empty_state.show(
            "There are no summary cards", "Press Summarize once there is a conversation to shorten."
        )
        return
    offset = tables.page_start(total, key="cards", size=_PER_PAGE)
    cards, sources = view.services.lifecycle.cards(view.scope, at, limit=_PER_PAGE, offset=offset)
    for memory in cards:
        assert memory.card is not None
        key = f"focus-{memory.id}"
        focused = st.session_state.get(key)
        sides = div("beside", _card(memory, memory.card), _sources(memory, memory.card, sources, focused))
        with st.container(border=True):
            markup.linked(sides, key=f"card-{memory.id}", on_cite=partial(st.session_state.__setitem__, key))
            with st.container(horizontal=True, gap="xxsmall"):
                if st.button("Open", key=f"open-{memory.id}", size="small"):
                    links.open_among_its_status(memory)
                note = "Erase this card. Its sources stay."
                if st.button("Erase", key=f"erase-{memory.id}", size="small", help=note):
                    erase_dialogs.memories(view, [memory.id])


def _card(memory: MemoryRecord, card: Card) -> Markup:
    numbers = {item: number for number, item in enumerate(card.items, start=1)}
    sections = (
        div(
            "stack",
            div("muted", section.replace("_", " ").capitalize()),
            (_item(item, numbers[item]) for item in card.section(section)),
        )
        for section in Section
        if card.section(section)
    )
    author = "written by the chat model" if card.generated else "extractive"
    return div(
        "stack",
        markup.title(f"Card of {words.said_on(memory.occurred_at)}", f"{author} · {memory.tokens:,} tokens"),
        div(
            "preview stack",
            div("typed muted", card.summary_text) if card.generated else None,
            sections,
            div("muted", f"Entities: {', '.join(card.entities)}") if card.entities else None,
        ),
    )


def _item(item: CardItem, number: int) -> Markup:
    link = markup.tag("button", "cite", str(number), data_cites=str(number), title="Show its quote")
    return div("row", link, span("typed", item.line))


def _sources(
    memory: MemoryRecord, card: Card, found: Mapping[str, MemoryRecord], focused: int | None
) -> Markup:
    sources = [found[id_] for id_ in memory.derived_from if id_ in found]
    purged = len(memory.derived_from) - len(sources)
    lines = []
    for source in sources:
        items = {n: item for n, item in enumerate(card.items, start=1) if source.id in item.sources}
        about = filter(None, (source.source.speaker, words.said_on(source.occurred_at), source.status))
        lines.append(
            div(
                f"source{' focused' * (focused in items)}",
                div("row", (span("cite", str(n)) for n in items), span("muted", " · ".join(about))),
                div(
                    "typed" if items else "typed muted",
                    _marked(source.text, [item.quote for item in items.values()]),
                ),
            )
        )
    note = (
        f"{purged:,} purged; their quotes stay on the card"
        if purged
        else f"{sum(s.tokens for s in sources):,} tokens"
    )
    return div(
        "stack",
        markup.title(f"From {words.memories(len(memory.derived_from))}", note),
        div("preview stack", lines),
    )


def _marked(text: str, quotes: Sequence[str]) -> Iterator[str]:
    for quote in sorted(quotes, key=text.find):
        before, found, after = text.partition(quote)
        if found:
            yield from (before, markup.tag("mark", "", found))
            text = after
    yield text
