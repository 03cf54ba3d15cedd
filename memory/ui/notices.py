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


def show(view: View) -> None:
    for number, notice in enumerate(view.state.notices):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall"):
            markup.show(div("callout", *_body(notice), colour=palette.BAD if notice.failed else palette.GOOD))
            if notice.receipt_id:
                st.button("Undo", key=f"undo-{number}", on_click=undo, args=(view, notice.receipt_id))
            st.button(
                "Dismiss", key=f"dismiss-{number}", type="tertiary", on_click=_dismiss, args=(view, notice)
            )


def _body(notice: Notice) -> Iterator[str]:
    yield notice.text
    if notice.details:
        lines = list(notice.details[:_MOST_DETAILS])
        if more := len(notice.details) - len(lines):
            lines.append(f"…and {more:,} more.")
        reasons = div("preview stack", (div("muted", line) for line in lines))
        yield markup.tag("details", "", markup.tag("summary", "muted", "Why"), reasons)


def _dismiss(view: View, notice: Notice) -> None:
    view.state.notices[:] = [other for other in view.state.notices if other is not notice]


def undo(view: View, receipt_id: str | None) -> None:
    others = [notice for notice in view.state.notices if notice.receipt_id not in (None, receipt_id)]
    with reporting(view):
        view.state.notices += others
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
