"""Dialogs that stay open when work ends in the background. Any run of the whole page closes a dialog."""

from collections.abc import Callable
from functools import wraps
from typing import Literal, ParamSpec

import streamlit as st

_OPEN = "dialog-is-open"
_Arguments = ParamSpec("_Arguments")


def dialog(
    title: str, *, width: Literal["small", "medium", "large"] = "small"
) -> Callable[[Callable[_Arguments, None]], Callable[_Arguments, None]]:
    def decorate(draw: Callable[_Arguments, None]) -> Callable[_Arguments, None]:
        @st.dialog(title, width=width, on_dismiss="rerun")  # noqa: TID251
        @wraps(draw)
        def opened(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> None:
            st.session_state[_OPEN] = True
            draw(*args, **kwargs)

        return opened

    return decorate


def note_closed() -> None:
    st.session_state[_OPEN] = False


def is_open() -> bool:
    """While a dialog is open, background work must not rerun the page. Closing the dialog reruns it."""
    return bool(st.session_state.get(_OPEN))
