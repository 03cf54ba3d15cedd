"""Redraws the page when work ends in the background, without losing a click.

A button is true only in the run that its click started, and any run of the whole page closes a dialog.
So that run must reach the end of the page, and no other may start while a dialog is open.
"""

from collections.abc import Callable

import streamlit as st

from memory.ui import dialogs


def watch(draw: Callable[[], bool], *, every: float | None) -> None:
    """Call `draw` now, and then on a timer. It returns whether the rest of the page is out of date."""
    by_timer = False

    @st.fragment(run_every=every)
    def poll() -> None:
        if draw() and by_timer:
            redraw()

    poll()  # As a part of the page's own run, which may still have a click to deliver.
    by_timer = True


def redraw() -> None:
    """Only from a timer, or as the last line of a page. Closing a dialog redraws the page anyway."""
    if not dialogs.is_open():
        st.rerun()
