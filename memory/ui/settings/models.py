"""The models in use, a test of each, and a chat model for as long as the dashboard runs."""

import re
from dataclasses import replace
from typing import cast
from urllib.parse import urlsplit

import streamlit as st
from markupsafe import Markup
from pydantic import SecretStr, ValidationError

from memory.health import try_chat, try_models
from memory.models.registry import Models
from memory.models.settings import ModelSettings
from memory.services.values import Finding, ModelState, State
from memory.ui import markup, palette
from memory.ui.markup import div, span
from memory.ui.session import Notice, View
from memory.ui.settings import findings

_JOBS = {
    "embedder": "Finds memories by their meaning.",
    "reranker": "Reads the best candidates beside the question, and orders them.",
    "endpoint": "Writes answers and cards.",
}
_WITHOUT = {
    "reranker": "None, so candidates keep their fused order.",
    "endpoint": "None, so answers quote memory and cards are extractive.",
}
_STATES = {ModelState.READY: palette.GOOD, ModelState.FAILED: palette.BAD}
_FIELDS = {"OPENAI_BASE_URL": "the address", "OPENAI_API_KEY": "the key", "MEMLOUPE_CHAT_MODEL": "the model"}


def show(view: View) -> None:
    models, slot = view.workspace.models, f"model-findings-{view.place}"
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.show(
                div("row", span("heading", "In use"), span("muted", f"the {models.choice.preset} preset"))
            )
            if st.button("Test the connections", icon=":material/network_check:", help="No memory is sent."):
                with st.spinner("Asking each model…"):
                    st.session_state[slot] = {found.part: found for found in try_models(models)}
        found = cast(dict[str, Finding], st.session_state.get(slot, {}))
        markup.show(div("parts", (_card(role, models, found.get(role)) for role in _JOBS)))
        command = markup.tag("code", "", "memloupe reembed --models PRESET")
        markup.show(div("muted", "Two embedders' vectors are never mixed. To change it, run ", command, "."))
    with st.form("endpoint"):
        _connect(view, slot)


def _card(role: str, models: Models, finding: Finding | None) -> Markup:
    status = next((status for status in models.status() if status.role == role), None)
    name = status.name if status else models.chat.name if role == "endpoint" and models.chat else None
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


def _where(role: str, models: Models) -> str:
    if role == "reranker" or (role == "embedder" and models.choice.preset != "openai"):
        return "It runs on this computer."
    settings = models.chat_settings if role == "endpoint" else models.settings
    # The host alone: the rest of an address can carry a password.
    host = urlsplit(settings.openai_base_url or "").hostname
    return f"Text is sent to {host or 'OpenAI'}."


def _connect(view: View, slot: str) -> None:
    models = view.workspace.models
    markup.show(markup.title("Connect a chat model", "OpenAI, or any server that speaks its protocol"))
    with st.grid(3, min_column_width=200, gap="xsmall"):
        address = st.text_input("Address", placeholder="OpenAI's, or http://localhost:11434/v1")
        name = st.text_input("Model", placeholder=models.settings.chat_model)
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
    if not (address.strip() or key.strip()):
        markup.show(markup.callout("Give a key for OpenAI, or the address of another server.", palette.BAD))
        return
    try:
        # Each is given even when empty, or the environment's key would be sent to a typed address.
        typed = ModelSettings(
            openai_base_url=address.strip(),
            openai_api_key=SecretStr(key.strip()),
            chat_model=name.strip() or models.settings.chat_model,
        )
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ")
        field = _FIELDS[str(problem["loc"][0]).upper()].capitalize()
        markup.show(markup.callout(f"{field} cannot be used: {reason}.", palette.BAD))
        return
    _use(view, typed, slot)


def _use(view: View, typed: ModelSettings, slot: str) -> None:
    from memory.models.remote.chat import RemoteChatModel  # Its library takes a second to import.

    chat = RemoteChatModel(typed)
    with st.spinner("Asking it…"):
        finding = try_chat(chat)
    if finding.state is not State.OK:
        in_this_form = re.sub("|".join(_FIELDS), lambda variable: _FIELDS[variable[0]], finding.detail)
        markup.show(findings.callout(replace(finding, detail=in_this_form)))
        return
    view.workspace.models.use_chat(chat, typed)
    st.session_state[slot] = {finding.part: finding}
    view.desk.notices[:] = [Notice(f"{chat.name} now writes this workspace's answers and cards.")]
    st.rerun()
