"""A name's memories on a line of time, and the period for which each changed value held."""

from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import groupby

import streamlit as st
from markupsafe import Markup

from memory.core.names import name_key
from memory.core.record import MemoryRecord, Stance, Status
from memory.services.values import MOST_VALUES, Name, Value, ValueHistory
from memory.ui import markup, palette, tables, words
from memory.ui.markup import div, span, tag
from memory.ui.memories import address
from memory.ui.session import View

_PAGE = 50


def changes(view: View, history: ValueHistory) -> None:
    if not history.facts:
        return
    shown = [value.memory for fact in history.facts for value in fact]
    numbers = {memory.id: number for number, memory in enumerate(shown, start=1)}
    facts = (
        div("changed-fact", (_value(value, fact, view.now, numbers[value.memory.id]) for value in fact))
        for fact in history.facts
    )
    note = f"the latest {MOST_VALUES} values" if history.cut else ""
    _opening(div("stack", markup.title("What changed", note), facts), shown, key="value-history")


def memories(view: View, name: Name, keys: Collection[str]) -> None:
    markup.show(markup.title("Memories", "the latest first"))
    start = tables.page_start(name.memories, key=f"timeline-{hash(name.key)}", size=_PAGE)
    shown = view.services.names.memories(name, view.scope, view.now, limit=_PAGE, offset=start)
    days = groupby(enumerate(shown, start=1), key=lambda entry: words.said_on(entry[1].occurred_at))
    rows = (
        (
            span("muted", day),
            div("stack that-day", (_memory(memory, keys, number) for number, memory in entries)),
        )
        for day, entries in days
    )
    _opening(div("line-of-time", *rows), shown, key="name-timeline")


def _opening(html: Markup, shown: Sequence[MemoryRecord], *, key: str) -> None:
    def open_memory(number: int) -> None:
        memory = shown[number - 1]
        st.session_state[address.TAB] = address.TABS[0]
        address.go(memory=memory.id, status=None if memory.status is Status.LIVE else memory.status.value)

    markup.linked(html, key=key, on_cite=open_memory)


def _memory(memory: MemoryRecord, keys: Collection[str], number: int) -> Markup:
    """Of a card, only the lines that have the name."""
    lines = [line for line in memory.text.split("\n") if any(key in name_key(line) for key in keys)]
    text = "\n".join(lines) if memory.card else memory.text
    speaker = span("heading", f"{memory.source.speaker}: ") if memory.source.speaker else None
    marks = [markup.badge(memory.status, palette.EXPIRED)] * (memory.status is not Status.LIVE)
    marks += [markup.stance_badge(memory.stance)] * (memory.stance is not Stance.STATED)
    marks += [markup.badge("card", palette.ACCENT)] * bool(memory.card)
    return tag("button", "linked-memory row", div("typed", speaker, text), marks, data_cites=str(number))


def _value(value: Value, fact: Sequence[Value], now: datetime, number: int) -> Markup:
    """Its bar lies on a scale from the fact's first value until now."""
    first, last = fact[0].since, max(now, fact[-1].since)
    left, right = (
        (at - first) / (last - first) if last > first else 0 for at in (value.since, value.until or last)
    )
    period = f"since {words.said_on(value.since)}"
    colour = palette.GOOD
    if value.until:
        period = f"{words.said_on(value.since)} to {words.said_on(value.until)}"
        colour = palette.UNSURE if value.undecided else palette.EXPIRED
    doubt = ", if the later one replaces it" * value.undecided
    held = tag("div", "", style=f"margin-left: {min(left, 0.99):.1%}; width: {max(right - left, 0.01):.1%}")
    return tag(
        "button",
        "linked-memory held",
        div("typed", value.memory.text),
        div("", div("muted period", period + doubt), div("bar", held, colour=colour)),
        data_cites=str(number),
    )
