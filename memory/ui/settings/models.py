"""The Models tab: the models in use, a test of each, and a form that connects a chat model."""

from typing import cast

import streamlit as st
from markupsafe import Markup

from memory.core.errors import InvalidInputError
from memory.services.models import ModelService
from memory.services.values import Finding, ModelState, State
from memory.ui import markup, palette
from memory.ui.markup import div, span
from memory.ui.session import Notice, View
from memory.ui.settings import findings

_JOBS = {
    "embedder": "Finds memories by their meaning.",
    "reranker": "Reads the best candidates beside the question, and orders them.",
    "endpoint": "Writes answers and cards.",
    "citation model": "Checks a chat model's citations in English. It loads at the first such reply.",
}
_WITHOUT = {
    "reranker": "None, so candidates keep their fused order.",
    "endpoint": "None, so answers quote memory and cards are extractive.",
    "citation model": "None, so citations are checked by their words.",
}
_STATES = {ModelState.READY: palette.GOOD, ModelState.FAILED: palette.BAD}


def show(view: View) -> None:
    models, slot = view.services.models, f"model-findings-{view.place}"
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.show(
                div("row", span("heading", "In use"), span("muted", f"the {models.choice.preset} preset"))
            )
            if st.button("Test the connections", icon=":material/network_check:", help="No memory is sent."):
                with st.spinner("Asking each model…"):
                    st.session_state[slot] = {found.part: found for found in models.try_each()}
        found = cast(dict[str, Finding], st.session_state.get(slot, {}))
        markup.show(div("parts", (_card(role, models, found.get(role)) for role in _JOBS)))
        command = markup.tag("code", "", "memloupe reembed --models PRESET")
        markup.show(div("muted", "Two embedders' vectors are never mixed. To change it, run ", command, "."))
    with st.form("endpoint"):
        _connect(view, slot)


def _card(role: str, models: ModelService, finding: Finding | None) -> Markup:
    status = next((status for status in models.status_of_all() if status.role == role), None)
    status = models.chat_status if role == "endpoint" else status
    name = status.name if status else None
    state = markup.badge(status.state, _STATES.get(status.state, palette.UNSURE)) if status else None
    parts = [
        div(
            "row",
            span("heading", "Chat model" if role == "endpoint" else role.capitalize()),
            span("end", state),
        )
    ]
    if name is None:
        return div("evidence stack", parts, div("muted", _WITHOUT[role]))
    parts += [div("typed", name), div("muted", f"{_JOBS[role]} {_where(role, models)}")]
    if finding:
        parts.append(findings.callout(finding))
    elif status and status.state is ModelState.FAILED:
        parts.append(markup.callout(status.detail, palette.BAD))
    return div("evidence stack", parts)


def _where(role: str, models: ModelService) -> str:
    host = models.host_of(role)
    return f"Text is sent to {host}." if host else "It runs on this computer."


def _connect(view: View, slot: str) -> None:
    models = view.services.models
    markup.show(markup.title("Connect a chat model", "OpenAI, or any server that speaks its protocol"))
    with st.grid(3, min_column_width=200, gap="xsmall"):
        address = st.text_input("Address", placeholder="OpenAI's, or http://localhost:11434/v1")
        name = st.text_input("Model", placeholder=models.default_chat_name)
        key = st.text_input(
            "Key", type="password", autocomplete="off", placeholder="A local server needs none"
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.form_submit_button("Test and use it", type="primary")
        lasting = (
            "It is held in memory, for this workspace, until the dashboard stops. To keep it, "
            "set OPENAI_BASE_URL, MEMLOUPE_CHAT_MODEL and OPENAI_API_KEY."
        )
        markup.show(div("muted", lasting))
    if not pressed:
        return
    try:
        with st.spinner("Asking it…"):
            finding = models.connect_chat(address=address, name=name, key=key)
    except InvalidInputError as error:
        markup.show(markup.callout(str(error), palette.BAD))
        return
    if finding.state is not State.OK:
        markup.show(findings.callout(finding))
        return
    st.session_state[slot] = {finding.part: finding}
    view.state.notices[:] = [
        Notice(f"Connected {models.chat_name}. It now writes this workspace's answers and cards.")
    ]
    st.rerun()
