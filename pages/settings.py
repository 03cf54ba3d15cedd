"""How this workspace behaves, which models it uses, and whether its storage is sound."""

from collections.abc import Callable

import streamlit as st

from memory.core.policy import Policy
from memory.services.values import ModelState
from memory.ui import markup, notices, session, words
from memory.ui.settings import models, policy, storage

view = session.view()
saved, facts = view.services.settings.policy(), view.services.storage.describe()
loading, chat = view.services.models.status(), view.services.models.chat_name
ready = sum(status.state is ModelState.READY for status in loading)

with st.container(key="headline"):
    figures = markup.figures(
        (len(policy.changed_rules(saved)), "changed", f"of the policy's {len(Policy.model_fields)} rules"),
        (f"{ready} of {len(loading)}", "models ready", f"chat by {chat}" if chat else "no chat model"),
        (storage.in_bytes(facts.size), "stored", words.memories(facts.memories)),
    )
    markup.show(figures)
with st.container(key="outcome", gap="xsmall"):
    notices.show(view)

panels: dict[str, Callable[[], None]] = {
    "Policy": lambda: policy.show(view, saved),
    "Models": lambda: models.show(view),
    "Storage": lambda: storage.show(view, facts),
}
for tab, draw in zip(st.tabs(list(panels), key="tab", bind="query-params"), panels.values(), strict=True):
    if tab.open:
        with tab, st.container(gap="xsmall"):
            draw()
