"""The top of every page: its title, what it is for, and the meaning of the words that it uses."""

import streamlit as st

from memory.services.values import Story
from memory.ui import glossary, markup, tables, tour
from memory.ui.markup import div, span, tag
from memory.ui.session import View

_PAGES = {
    "Chat": (
        "Talk to the agent, and watch its memory work.",
        ("Evidence", "Support", "Gate", "Tier", "GC", "Card", "Pin", "Promotion", "Tenant"),
    ),
    "Retrieval": (
        "See why one memory was found and another was not.",
        ("Trace", "Evidence", "k", "Support", "Gate", "Tier", "Check", "Policy", "Watched"),
    ),
    "Quality": (
        "See how good the answers are, and keep them so.",
        ("Check", "Evidence", "Gate", "k", "Trace"),
    ),
    "Activity": (
        "Watch your agents' calls as they arrive.",
        ("Trace", "Gate", "Store gate", "Tenant", "Watched"),
    ),
    "Memories": (
        "Find, correct and tidy what is remembered.",
        ("Tier", "Pin", "Stance", "Superseded", "Card"),
    ),
    "Import": ("Bring in chats, documents and tables.", ("Tier", "Store gate", "Card")),
    "Lifecycle": (
        "See what will expire, and take back what a job did.",
        ("Tier", "GC", "Card", "Pin", "Superseded", "Store gate"),
    ),
    "Review": ("Decide on the changes that the engine proposes.", ("Promotion", "Tier", "Superseded")),
    "Settings": (
        "Change the rules, connect a model, and check the store.",
        ("Policy", "Tier", "k", "Support", "Gate", "GC", "Card"),
    ),
}


def show(view: View, title: str, story: Story | None) -> None:
    purpose, terms = _PAGES[title]
    with st.container(key="page-header", horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(div("row wraps", tag("h1", "page-title", title), span("muted purpose", purpose)))
        with st.popover("Terms", icon=":material/help:", type="tertiary"):
            markup.show(tables.facts({term: glossary.TERMS[term] for term in terms}))
        if story:
            tour.offer(view, story)
