"""Past imports, to undo, distil or finish."""

from functools import partial

import streamlit as st

from memory.core.text import noun
from memory.services.values import PastImport
from memory.ui import erase_dialogs, markup, notices, palette, words
from memory.ui.importing import background, next_steps
from memory.ui.markup import div, span
from memory.ui.session import View

_MOST_LISTED = 12


def headline(view: View) -> None:
    imports, memories, unfinished = view.services.imports.totals(view.scope)
    kept = words.duration(view.services.settings.policy().journal_kept)
    markup.show(
        markup.figures(
            (imports, noun(imports, "import"), f"in the last {kept}"),
            (memories, noun(memories, "memory", "memories"), "imported"),
            (unfinished, "unfinished", "to finish or undo"),
        )
    )


def show(view: View) -> None:
    imports = view.services.imports.latest(view.scope, limit=_MOST_LISTED)
    markup.show(div("heading", "Imports"))
    if not imports:
        markup.show(div("muted", "None yet. Each is listed here, and can be undone as a whole."))
    for past in imports:
        with st.container(border=True, gap="xxsmall"):
            colour = palette.EXPIRED if past.undone else palette.UNSURE
            state = markup.badge(past.state, colour) if past.state != "finished" else None
            about = f"{words.day_and_time(past.at)} · {words.memories(past.memories)}"
            markup.show(
                div("", div("row", span("heading one-line", past.source), state), div("muted", about))
            )
            if past.state == "unfinished":
                markup.show(div("muted", "Unless it is still running, import it again to add the rest."))
            if (past.in_history or not past.undone) and not view.state.importing:
                _buttons(view, past)


def _buttons(view: View, past: PastImport) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        if not past.undone:
            undo = partial(notices.undo, view, past.receipt_id)
            st.button("Undo", key=f"undo-{past.receipt_id}", size="small", on_click=undo)
        label = "Erase its text" if past.undone else "Undo and erase"
        hint = "An undo leaves the text in the history. Erasing removes it for good."
        if st.button(label, key=f"erase-{past.receipt_id}", size="small", help=hint):
            erase_dialogs.imported(view, past)
        if past.is_chat and st.button("Summarize", key=f"distil-{past.receipt_id}", size="small"):
            next_steps.distil(view, past.receipt_id)


def drop_undone(view: View, batch: background.Batch) -> None:
    """However it was undone, its report is no longer true."""
    if any(source.is_stored for source in batch.sources):
        imports = view.services.imports.latest(view.scope, limit=_MOST_LISTED)
        undone = {past.receipt_id for past in imports if past.undone}
        batch.sources = [s for s in batch.sources if not (s.report and s.report.receipt_id in undone)]
