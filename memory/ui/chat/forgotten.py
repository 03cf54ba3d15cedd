"""Under the reply to a request to forget: Undo and Erase, or the memories that it may have meant."""

from collections.abc import Mapping

import streamlit as st

from memory.core.record import MemoryRecord, Status
from memory.core.turn import Forgetting, Turn
from memory.ui import erase_dialogs, markup, notices, words
from memory.ui.chat import composer
from memory.ui.markup import div, tag
from memory.ui.session import View


def show(view: View, turn: Turn, *, is_last: bool) -> None:
    for number, forgetting in enumerate(turn.forgettings):
        key = f"{turn.id}-{number}"
        memories = view.services.memories.by_id((*forgetting.memory_ids, *forgetting.choices), view.scope)
        if forgetting.memory_ids:
            _trashed(view, forgetting, memories, key)
        # Only the very next message can answer "Which one?".
        elif memories and is_last and forgetting is turn.forgettings[-1]:
            _choices(view, turn, memories, key)


def _trashed(view: View, forgetting: Forgetting, memories: Mapping[str, MemoryRecord], key: str) -> None:
    trashed = [memory.id for memory in memories.values() if memory.status is Status.TRASHED]
    if not trashed:
        markup.show(div("muted", "Since restored from the trash." if memories else "Since removed for good."))
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(div("muted", f"{words.memories(len(trashed))} in the trash"))
        st.button(
            "Undo",
            key=f"unforget-{key}",
            size="small",
            on_click=notices.undo,
            args=(view, forgetting.receipt_id),
        )
        if st.button("Erase", key=f"erase-{key}", size="small"):
            erase_dialogs.memories(view, trashed)


def _choices(view: View, turn: Turn, memories: Mapping[str, MemoryRecord], key: str) -> None:
    """A click sends the answer that could have been typed."""
    ids = turn.forgettings[-1].choices
    texts = {str(n): memories[id_].text for n, id_ in enumerate(ids, start=1) if id_ in memories}
    texts |= {"all": "All of them"} if len(texts) > 1 else {}
    buttons = (
        # A reply has listed them by number already.
        tag("button", "chip one-line", answer if turn.reply else text, data_cites=str(place), title=text)
        for place, (answer, text) in enumerate(texts.items())
    )
    markup.linked(
        div("chips choices", div("muted", "Move to the trash:"), buttons),
        key=f"choices-{key}",
        on_cite=lambda place: composer.send(view, list(texts)[place]),
    )
