"""Counting and sorting grow with the store, so a tab does each once, and again when the store has changed."""

from collections.abc import Callable
from datetime import datetime
from typing import TypeVar, cast

import streamlit as st

from memory.store.browsing import Browsing
from memory.store.store import Transaction
from memory.ui.session import View

T = TypeVar("T")


def kept(
    view: View,
    tx: Transaction,
    name: str,
    asked: object,
    work_out: Callable[[], T],
    at: datetime | None = None,
) -> T:
    """The last result under this name, unless `asked` differs, or a memory has been written or has expired.

    Give `at` for a result that is as of another time than now.
    """
    next_expiry = Browsing(tx.connection, view.scope, at or view.now).next_expiry()
    stamp, slot = (view.scope, tx.feed.end(), next_expiry, asked), f"kept-{name}"
    if slot not in st.session_state or st.session_state[slot][0] != stamp:
        st.session_state[slot] = stamp, work_out()
    return cast(T, st.session_state[slot][1])


def coarse(moment: datetime) -> datetime:
    """To ten minutes, so that what is asked about a period is the same from one run to the next."""
    return moment.replace(minute=moment.minute // 10 * 10, second=0, microsecond=0)
