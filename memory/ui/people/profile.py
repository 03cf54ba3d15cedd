"""One name: its other names, its companions, what changed, and its memories on a line of time."""

from functools import partial

import streamlit as st

from memory.services.names import Profile
from memory.ui import dialogs, markup, notices, words
from memory.ui.markup import div, span, tag
from memory.ui.memories import address
from memory.ui.people import timeline
from memory.ui.session import View

_MOST_OFFERED = 1000


def show(view: View, name: str) -> None:
    found = view.services.names.profile(name, view.scope, view.now)
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
        if found is None:
            markup.show(div("muted", "No live or replaced memory has that name."))
        else:
            count = span("muted", words.memories(found.name.memories))
            markup.show(div("row wraps", span("name-title typed", found.name.spelling), count))
            if st.button("Merge…", icon=":material/merge:", size="small"):
                _merge(view, found.name.key, found.name.spelling)
        close = partial(address.go, name=None)
        st.button("Close", icon=":material/close:", type="tertiary", size="small", on_click=close)
    if found:
        _merges(view, found)
        _companions(found)
        timeline.changes(view, found.history)
        timeline.memories(view, found.name, found.keys)


def _merges(view: View, found: Profile) -> None:
    def separate(memory_id: str, text: str) -> None:
        with notices.reporting(view):
            plan = view.services.plans.trash(view.scope, memory_ids=[memory_id])
            notices.announce(view, text, view.services.plans.apply(plan, view.scope))

    for memory_id, name, into in found.merges:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.html(div("muted typed", f"“{name}” is merged into “{into}”."), width="content")
            done = memory_id, f"Took back the merge of “{name}” into “{into}”."
            st.button("Separate", key=f"separate-{memory_id}", size="small", on_click=separate, args=done)


def _companions(found: Profile) -> None:
    if others := found.companions:
        chips = (
            tag(
                "button",
                "chip",
                other.spelling,
                span("muted", f" {other.memories:,}"),
                data_cites=str(number),
            )
            for number, other in enumerate(others, start=1)
        )
        markup.linked(
            div("chips choices", span("muted", "Named with"), chips),
            key="companions",
            on_cite=lambda number: address.go(name=others[number - 1].key),
        )


@dialogs.dialog("Merge two names")
def _merge(view: View, key: str, kept: str) -> None:
    effect = (
        "Their memories, and any new ones, are then listed together. No memory is reworded. The merge is "
        "kept as a pinned note, so you can undo it, and a JSONL export carries it."
    )
    markup.show(div("stack", div("heading typed", f"Which name also means “{kept}”?"), div("muted", effect)))
    listed = view.services.names.directory(view.scope, view.now, limit=_MOST_OFFERED).names
    alike_first = sorted(listed, key=lambda name: set(key.split()).isdisjoint(name.key.split()))
    other = st.selectbox(
        "The other name",
        [name.spelling for name in alike_first if name.key != key],
        index=None,
        placeholder="Choose or type a name",
        accept_new_options=True,
        label_visibility="collapsed",
    )
    if st.button("Merge", type="primary", disabled=not other) and other:
        with notices.reporting(view):
            plan = view.services.plans.merge_names(view.scope, name=other, into=key)
            receipt = view.services.plans.apply(plan, view.scope)
            notices.announce(view, "Merged “{}” into “{}”.".format(*plan.created[0].merged_names), receipt)
        st.rerun()
