"""What has been put away: restore it, or erase it for good."""

from functools import partial

import streamlit as st

from memory.core.record import Status
from memory.core.trace import Filters
from memory.lifecycle.purge import plan_purge
from memory.lifecycle.restore import plan_restore
from memory.ui import notices, preview, tables, words
from memory.ui.keeping import kept
from memory.ui.lifecycle import erasing
from memory.ui.markup import div
from memory.ui.memories.opening import go_to
from memory.ui.session import View

_ANY = Filters(factualities=())
_SHELVES = {Status.TRASHED: "Trash", Status.ARCHIVED: "Archive", Status.SUPERSEDED: "Superseded"}
_EMPTY = {
    Status.TRASHED: "The trash is empty",
    Status.ARCHIVED: "Nothing is archived",
    Status.SUPERSEDED: "No memory has been replaced",
}


def show(view: View) -> None:
    with view.workspace.store.read() as tx:
        memories_of = tx.memories(view.scope, view.now)
        totals = kept(view, tx, "shelves", None, lambda: {s: memories_of.count([s], _ANY) for s in _SHELVES})
        policy = tx.policy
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
    if not totals[status]:
        st.html(div("empty", div("heading", _EMPTY[status]), div("muted", fate)))
        return
    bar.space("stretch")
    st.html(div("muted", f"{words.memories(totals[status])}. {fate}"))

    table = st.container()
    offset = tables.page_start(totals[status], key=status)
    with view.workspace.store.read() as tx:
        page = partial(
            tx.memories(view.scope, view.now).latest_retired, status, limit=tables.PAGE, offset=offset
        )
        memories = kept(view, tx, "shelf", (status, offset), page)
    with table:
        columns = {
            "Kind": lambda m: m.kind.replace("_", " "),
            "Since": lambda m: words.day_and_time(m.retired_at),
        }
        ids = tables.pick(memories, columns, key=status, rows=17, text_width=310, opens=go_to)

    which = f" {len(ids):,}" if ids else ""
    if status is not Status.SUPERSEDED:
        restore = notices.action(view, partial(plan_restore, memory_ids=ids), "Restored")
        bar.button(f"Restore{which}", key="restore", type="primary", disabled=not ids, on_click=restore)
    if bar.button(f"Erase{which}", key="erase", disabled=not ids):
        erasing.memories(view, [memory for memory in memories if memory.id in ids])
    if status is Status.TRASHED and bar.button("Empty the trash"):
        preview.show(view, partial(plan_purge, everything=True))
