"""Choosing what to import: files, or another tool's Qdrant collection."""

import streamlit as st

from memory.services.imports import qdrant_collections
from memory.services.values import Choices
from memory.ui import markup, notices, uploads
from memory.ui.importing import background
from memory.ui.importing.background import Pending
from memory.ui.markup import div, span
from memory.ui.session import View

_FORMATS = {
    "Chats": "ChatGPT, Claude, Gemini, Open WebUI, Claude Code, Codex, WhatsApp and KakaoTalk.",
    "Memory tools": "mem0, Letta, LangGraph, MCP memory, AutoGPT and Memloupe files.",
    "Documents": "Markdown, text, HTML and PDF, singly or in a zip.",
    "Tables": "CSV and TSV, with the columns that you choose.",
}


def show(view: View) -> None:
    with st.container(key="source"):
        files, collection = st.tabs(["Files", "Qdrant collection"])
        with files:
            label = "The format is recognised for you, and nothing is stored until you have seen a preview."
            uploads.uploader(view, label, "source-upload", lambda new: background.preview(view, new))
            entries = (
                div("", div("heading", kind), span("muted", which)) for kind, which in _FORMATS.items()
            )
            markup.show(div("formats", entries))
        with collection:
            _collection(view)


def _collection(view: View) -> None:
    markup.show(
        div(
            "muted",
            "A collection that mem0, LangChain, LlamaIndex or Qdrant's MCP server wrote. It is only read. "
            "Its texts are copied, so they are searched by Memloupe's retrieval and not by the other tool's.",
        )
    )
    with st.form("qdrant", border=False):
        st.text_input(
            "URL, or a folder on this machine", placeholder="http://localhost:6333", key="qdrant-at"
        )
        st.text_input("API key, if it needs one", type="password", key="qdrant-key", help="It is not stored.")
        st.form_submit_button("Preview", on_click=_connect, args=(view,))


def _connect(view: View) -> None:
    location, key = st.session_state["qdrant-at"].strip(), st.session_state["qdrant-key"].strip() or None
    with notices.reporting(view):
        location, names = qdrant_collections(location, key)
        source = Pending(
            location, names[0], Choices(collection=names[0], api_key=key), collections=tuple(names)
        )
        background.batch_of(view).sources = [source]
        background.preview(view, [source])
