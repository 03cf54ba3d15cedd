"""The search box, the filters and the order. Each widget shows the address, and writes to it."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import partial
from typing import Any

import streamlit as st

from memory.core.record import Status
from memory.core.text import shorten, written_date
from memory.services.browsing import Listing, Query
from memory.services.values import Trait
from memory.ui import markup
from memory.ui.memories import address
from memory.ui.memories.address import ALL, CHOICES, DATES, NAMES, NUMBERS, SORTS, go
from memory.ui.session import View

_SLIDER_ENDS = {"cited": 20, "tokens": 800}  # A handle at an end sets no limit.
_FIRST_DAY, _LAST_DAY = date(1900, 1, 1), date(2200, 1, 1)
_TRAITS = {
    Trait.PINNED: ("Pinned", "Not pinned"),
    Trait.CITED: ("Cited", "Never cited"),
    Trait.TAGGED: ("Tagged", "Untagged"),
    Trait.IMPORTED: ("Imported", "Not imported"),
    Trait.IN_A_TASK: ("In a task", "In no task"),
    Trait.SUMMARISED: ("On a card", "On no card"),
    Trait.DONE: ("Done", "Not done"),
    Trait.QUEUED: ("Queued for promotion", "Not queued for promotion"),
    Trait.UPDATING: ("May update another", "Updates no other"),
    Trait.KOREAN: ("With Korean", "Without Korean"),
}
_STATES = {
    sign + trait: name
    for trait, names in _TRAITS.items()
    for sign, name in zip(("", "-"), names, strict=True)
}


def search(view: View, query: Query) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="search"):
        _search_box(query)
        st.segmented_control(
            "Search by",
            ["words", "meaning"],
            required=True,
            format_func=str.capitalize,
            label_visibility="collapsed",
            **_bound("by", "meaning" if query.by_meaning else "words"),
        )
        panel = st.popover("Filters", icon=":material/filter_list:", key="filters", on_change="rerun")
        if panel.open:
            with panel, st.container(key="filter-panel", gap="xsmall"):
                _panel(view, query)
        _order(query)


def _search_box(query: Query) -> None:
    """Setting its value would overwrite what is being typed, so a new search in the URL gets a new box."""
    text, boxes = query.criteria.text, st.session_state.setdefault("memories-boxes", 0)
    if st.session_state.get(f"memories-q{boxes}", text).strip() != text:
        boxes = st.session_state["memories-boxes"] = boxes + 1
    key = f"memories-q{boxes}"
    st.text_input(
        "Search",
        text,
        key=key,
        on_change=lambda: go(q=st.session_state[key][: address.LONGEST_SEARCH]),
        type="search",
        placeholder="Describe what you are looking for" if query.by_meaning else 'Words, "a phrase", -not',
        label_visibility="collapsed",
    )


def statuses(shown: Listing) -> None:
    def named(value: str) -> str:
        count = shown.totals[None if value == ALL else Status(value)].memories
        # A search by meaning looks in one status only.
        return value.capitalize() + ("" if shown.similarity is not None else f" :gray[{count:,}]")

    st.segmented_control(
        "Status",
        [*map(str, Status), ALL],
        required=True,
        format_func=named,
        size="small",
        label_visibility="collapsed",
        **_bound("status", str(shown.criteria.status or ALL), lambda value: value != Status.LIVE and value),
    )


def chips() -> None:
    """The filters in force, each of which a click takes away."""
    active = [(name, value) for name in address.FILTERS for value in _values(name)]
    if not active:
        return

    def remove(number: int) -> None:
        name, value = active[number - 1]
        go(**{name: [other for other in _values(name) if other != value]})

    buttons = (
        markup.tag("button", "chip", _described(*it), " ✕", data_cites=str(n), title="Remove this filter")
        for n, it in enumerate(active, start=1)
    )
    with st.container(width="content"):
        markup.linked(markup.div("chips", buttons), key="chips", on_cite=remove)
    st.button("Clear", type="tertiary", size="small", on_click=address.clear)


def row_height() -> None:
    tall = st.query_params.get("rows") == address.TALL
    st.toggle("Wrap text", **_bound("rows", tall, lambda on: on and address.TALL))


def _order(query: Query) -> None:
    usual = "closest" if query.by_meaning and query.criteria.text else "-said"
    options = dict.fromkeys([usual, *(sign + name for name in SORTS for sign in ("-", ""))])
    st.selectbox(
        "Sort by",
        list(options),
        format_func=_order_in_words,
        width=205,
        label_visibility="collapsed",
        **_bound("sort", st.query_params.get("sort") or usual, lambda value: value != usual and value),
    )


def _order_in_words(value: str) -> str:
    name = value.removeprefix("-")
    if name not in SORTS:
        return "Closest first"
    if name in DATES:
        ways = "earliest first", "latest first"
    else:
        ways = ("lowest first", "highest first") if name in (*NUMBERS, "tier") else ("A to Z", "Z to A")
    return f"{SORTS[name].label}, {ways[value != name]}"


def _panel(view: View, query: Query) -> None:
    with st.grid(4, min_column_width=170, gap="xsmall"):
        _several("is", "State", _STATES, _STATES.__getitem__)
        for name, (field, choice) in CHOICES.items():
            _several(name, field.label, map(str, choice), lambda value: value.replace("_", " "))
        _several("tag", "All of these tags", view.services.browsing.common_values("tags", view.scope))
        for name, field in NAMES.items():
            _several(name, field.label, view.services.browsing.common_values(field.column, view.scope))
    with st.grid(4, min_column_width=170, gap="xsmall"):
        for name, field in DATES.items():
            with st.container(gap="xxsmall"):
                _dates(name, field.label)
    with st.grid(6, min_column_width=110):
        for name, field in NUMBERS.items():
            _numbers(name, field.label)
        if query.by_meaning:
            least = min(max(query.least_similarity or 0.0, 0.0), 1.0)
            bound = _bound("similarity", least, lambda value: value and str(value))
            st.slider("Least similarity", 0.0, 1.0, step=0.05, **bound)


def _several(
    name: str, label: str, options: Iterable[str], named: Callable[[str], str] | None = None
) -> None:
    chosen = _values(name)
    st.multiselect(
        label,
        list(dict.fromkeys((*options, *chosen))),
        format_func=named or str,
        accept_new_options=named is None,
        select_all=False,
        placeholder="Any",
        **_bound(name, chosen),
    )


def _dates(name: str, label: str) -> None:
    first, last = address.ends(st.query_params.get(name) or "..", date.fromisoformat)
    for word, day, span in (
        ("from", first, lambda day: address.span_of(day, last)),
        ("until", last, partial(address.span_of, first)),
    ):
        shown = day and min(max(day, _FIRST_DAY), _LAST_DAY)
        bound = _bound(name, shown, span, part=word)
        st.date_input(f"{label} {word}", None, _FIRST_DAY, _LAST_DAY, format="YYYY-MM-DD", **bound)


def _numbers(name: str, label: str) -> None:
    top = _SLIDER_ENDS.get(name, 1.0)
    number = type(top)
    low, high = address.ends(st.query_params.get(name) or "..", lambda end: min(max(float(end), 0), top))
    handles = tuple(sorted((number(low or 0), number(top if high is None else high))))

    def span(chosen: tuple[float, float]) -> str | None:
        return address.span_of(chosen[0] or None, None if chosen[1] == top else chosen[1])

    st.slider(label, number(0), top, **_bound(name, handles, span))


def _described(name: str, value: str) -> str:
    if name == "is":
        return _STATES[value]
    if name in NUMBERS or name in DATES:
        said = (lambda day: written_date(date.fromisoformat(day))) if name in DATES else str
        low, high = address.ends(value, said)
        limits = (f"{word} {end}" for word, end in (("from", low), ("to" if low else "up to", high)) if end)
        return " ".join(((NUMBERS | DATES)[name].label, *limits))
    if name == "conversation":
        return "One conversation"
    label = (
        CHOICES[name][0].label if name in CHOICES else NAMES[name].label if name in NAMES else name.title()
    )
    return f"{label}: {shorten(value, 40)}"


def _values(name: str) -> list[str]:
    return [value for value in dict.fromkeys(st.query_params.get_all(name)) if value]


def _bound(
    name: str, value: object, written: Callable[[Any], Any] = lambda value: value, *, part: str = ""
) -> dict[str, Any]:
    """The arguments that tie a widget to one name in the address."""
    key = f"memories-{name}{part}"
    st.session_state[key] = value  # On every run, since one that is cut short never reaches the browser.
    return {"key": key, "on_change": lambda: go(**{name: written(st.session_state[key])})}
