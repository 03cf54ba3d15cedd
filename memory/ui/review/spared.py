"""The memories that background GC leaves alone because a check needs them."""

from functools import partial

import streamlit as st

from memory.ui import markup, notices, words
from memory.ui.markup import div
from memory.ui.session import View

_SHOWN = 5


def show(view: View) -> None:
    if not (spared := view.services.checks.over_budget(view.scope).needed):
        return
    with st.container(border=True, key="spared", gap="xsmall"):
        why = (
            f"Background GC leaves {words.memories(len(spared))} over the size budget, so that no passing "
            "check breaks. Pin one, and GC makes room for it by trashing others."
        )
        markup.show(div("stack", markup.title("Spared for a check"), div("muted", why)))
        for needed in spared[:_SHOWN]:
            memory = needed.memory
            pin = notices.action(view, partial(view.services.plans.pin, memory_ids=[memory.id]), "Pinned")
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                asked = div("muted typed", f"For “{needed.check.question}”")
                markup.show(div("", div("two-lines", memory.text), asked))
                st.button("Pin it", key=f"pin-{memory.id}", size="small", on_click=pin)
