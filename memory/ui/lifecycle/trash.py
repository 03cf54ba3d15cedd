"""The Trash tab: trashed, archived and superseded memories, to restore or erase."""

from functools import partial

import streamlit as st

from memory.core.record import Status
from memory.services.memories import listing_filters
from memory.ui import erase_dialogs, links, notices, preview, tables, words
from memory.ui.markup import div
from memory.ui.session import View

_SHELVES = {Status.TRASHED: "Trash", Status.ARCHIVED: "Archive", Status.SUPERSEDED: "Superseded"}
_EMPTY = {
    Status.TRASHED: "The trash is empty",
    Status.ARCHIVED: "Nothing is archived",
    Status.SUPERSEDED: "No memory has been replaced",
}


def show(view: View) -> None:
    services, policy = view.services, view.services.settings.policy()
    bar = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    chosen = bar.segmented_control(
        "Shelf",
        list(_SHELVES),
        format_func=_SHELVES.__getitem__,
        default=Status.TRASHED,
        required=True,
        label_visibility="collapsed",
    )
    status = chosen or Status.TRASHED
    period = {Status.TRASHED: policy.trash_kept, Status.SUPERSEDED: policy.history_kept}.get(status)
    fate = (
        f"GC purges each after {words.duration(period)}."
        if period
        else "They stay until you restore or erase them."
    )
    total = services.memories.count([status], listing_filters(), view.scope)
    if not total:
        st.html(div("empty", div("heading", _EMPTY[status]), div("muted", fate)))
        return
    bar.space("stretch")
    st.html(div("muted", f"{words.memories(total)}. {fate}"))

    table = st.container()
    offset = tables.page_start(total, key=status)
    memories = services.lifecycle.retired(status, view.scope, limit=tables.PAGE, offset=offset)
    with table:
        columns = {
            "Kind": lambda m: m.kind.replace("_", " "),
            "Since": lambda m: words.day_and_time(m.retired_at),
        }
        ids = tables.pick(
            memories, columns, key=status, rows=17, text_width=310, opens=links.open_among_its_status
        )

    which = f" {len(ids):,}" if ids else ""
    if status is not Status.SUPERSEDED:
        restore = notices.action(view, partial(services.plans.restore, memory_ids=ids), "Restored")
        bar.button(f"Restore{which}", key="restore", type="primary", disabled=not ids, on_click=restore)
    if bar.button(f"Erase{which}", key="erase", disabled=not ids):
        erase_dialogs.memories(view, ids)
    if status is Status.TRASHED and bar.button("Empty the trash"):
        preview.show(view, partial(services.plans.purge, everything=True))
