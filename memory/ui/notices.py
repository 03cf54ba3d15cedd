"""The outcome of the last action, with Undo where it can be undone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from memory.core.errors import MemloupeError
from memory.core.plan import Receipt
from memory.services.plans import MakePlan
from memory.ui import markup, palette, words
from memory.ui.markup import div
from memory.ui.session import Notice, View

_MOST_DETAILS = 100


@contextmanager
def reporting(view: View) -> Iterator[None]:
    """Run an action in place of the last one's notices, and turn an expected failure into one."""
    view.state.notices.clear()
    try:
        yield
    except MemloupeError as error:
        view.state.notices.append(Notice(str(error), failed=True))


def announce(view: View, text: str, receipt: Receipt, *, undoable: bool = True) -> None:
    if receipt.skipped:
        text = f"{text} Some of it was left alone." if receipt.id else "Nothing was changed."
    details = tuple(skipped.reason for skipped in receipt.skipped)
    view.state.notices.append(Notice(text, receipt_id=receipt.id if undoable else None, details=details))


def keep_to_page(view: View, page: str) -> None:
    if view.state.page != page:
        view.state.page = page
        view.state.notices.clear()


def show(view: View) -> None:
    """As one notice, whose Undo takes back all that the last action did."""
    if not (parts := view.state.notices):
        return
    colour = palette.BAD if any(part.failed for part in parts) else palette.GOOD
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", key="notice"):
        markup.show(div("callout", (div("", *_body(part), " ") for part in parts), colour=colour))
        if receipt_ids := [part.receipt_id for part in reversed(parts) if part.receipt_id]:
            st.button("Undo", key="undo-notice", size="small", on_click=undo, args=(view, *receipt_ids))
        st.button("Dismiss", key="dismiss-notice", type="tertiary", size="small", on_click=parts.clear)


def _body(notice: Notice) -> Iterator[str]:
    yield notice.text
    if notice.details:
        lines = list(notice.details[:_MOST_DETAILS])
        if more := len(notice.details) - len(lines):
            lines.append(f"…and {more:,} more.")
        reasons = div("preview stack", (div("muted", line) for line in lines))
        yield markup.tag("details", "", markup.tag("summary", "muted", "Why"), reasons)


def undo(view: View, *receipt_ids: str | None) -> None:
    with reporting(view):
        for receipt_id in receipt_ids:
            receipt = view.services.plans.undo(receipt_id, view.scope)
            restored = receipt.created + receipt.changed
            effects = [f"{words.memories(restored)} put back"] if restored else []
            effects += [f"{words.memories(receipt.removed)} removed"] if receipt.removed else []
            announce(view, f"Undone: {', '.join(effects)}.", receipt, undoable=False)


def action(view: View, make_plan: MakePlan, verb: str) -> Callable[[], None]:
    """A button's callback that plans and applies at once, for a change that is small and can be undone."""

    def run() -> None:
        with reporting(view):
            receipt = view.services.plans.apply(make_plan(view.scope), view.scope)
            announce(view, f"{verb} {words.memories(receipt.changed)}.", receipt)

    return run
