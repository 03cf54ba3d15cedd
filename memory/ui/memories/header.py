"""The page's figures, its Export and Add buttons, and its empty state."""

from functools import partial
from io import BytesIO

import streamlit as st

from memory.core.record import Status
from memory.services.browsing import Listing
from memory.services.memories import listing_filters
from memory.services.values import ExportFormat
from memory.ui import markup, sidebar, words
from memory.ui.markup import div
from memory.ui.memories import add_dialog, address
from memory.ui.session import View

_FORMS = {
    ExportFormat.JSONL: ("application/jsonl", "Goes back in with nothing lost"),
    ExportFormat.CSV: ("text/csv", "For a spreadsheet"),
}


def show(view: View, shown: Listing) -> None:
    matched, status = shown.matched, shown.criteria.status
    whole = shown.unfiltered[status]
    figures = markup.figures(
        (matched.memories, "listed", f"of {whole.memories:,} {status or 'in all'}"),
        (matched.tokens, "tokens", f"of {whole.tokens:,}"),
        (matched.pinned, "pinned", "never expire"),
    )
    with st.container(key="headline", horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(figures)
        everything = view.services.memories.count(tuple(Status), listing_filters(), view.scope.owner)
        with st.popover("Export", icon=":material/download:", disabled=not everything):
            _downloads(view, f"The {matched.memories:,} listed", shown)
            _downloads(view, f"Everything: {everything:,}, of every status, task and agent", None)
        if st.button("Add a memory", icon=":material/add:", type="primary"):
            add_dialog.show(view)


def empty(view: View, shown: Listing) -> None:
    status, elsewhere = shown.criteria.status, shown.totals[None].memories
    if not shown.unfiltered[None].memories:
        heading, why = "Nothing is remembered yet", "Add a memory, or import those that you already have."
    elif elsewhere:
        heading, why = f"No {status} memory to list", f"Under other statuses: {words.memories(elsewhere)}."
    else:
        heading, why = "No memory matches", "Try fewer words or filters, or search by meaning."
    with st.container(border=True, key="all-clear", gap="xsmall", horizontal_alignment="center"):
        markup.show(div("empty", div("heading", heading), div("muted", why)))
        if not shown.unfiltered[None].memories:
            st.page_link(
                "pages/import.py", label="Import", icon=":material/upload:", query_params=sidebar.address()
            )
        elif elsewhere:
            st.button("Show every status", on_click=partial(address.go, status=address.ALL))
        else:
            st.button("Clear the search and the filters", on_click=address.clear)


def exported(view: View, shown: Listing | None, form: ExportFormat) -> bytes:
    """What is listed, on all of its pages, or with None all that the user has."""
    out = BytesIO()
    ids = view.services.browsing.all_ids(shown, view.scope, view.now) if shown else None
    view.services.exporter.write(out, view.scope if shown else view.scope.owner, form, memory_ids=ids)
    return out.getvalue()


def _downloads(view: View, title: str, shown: Listing | None) -> None:
    markup.show(div("heading", title))
    with st.container(horizontal=True, gap="xsmall"):
        for form, (mime, use) in _FORMS.items():
            st.download_button(
                form.upper(),
                partial(exported, view, shown, form),
                file_name=f"memloupe-{view.now:%Y-%m-%d}.{form}",
                mime=mime,
                key=f"export-{'listed' if shown else 'all'}-{form}",
                help=use,
                on_click="ignore",
                width=130,
            )
