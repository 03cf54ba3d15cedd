"""The list of names, beside their graph or the name that is open."""

import streamlit as st

from memory.core.record import LONGEST_NAME
from memory.core.text import counted
from memory.services.names import Directory
from memory.ui import markup, notices, palette, words
from memory.ui.markup import div, span, tag
from memory.ui.memories import address
from memory.ui.people import graph, profile
from memory.ui.session import View

_MOST_LISTED = 200
_HOW_FOUND = (
    "Names come from this user's live and replaced memories: capitals, speakers, Korean titles such as 님, "
    "and a chat model's wordings. A few may not be names. A word that only ever opens a sentence is not "
    "listed, but a search finds it."
)


def show(view: View) -> None:
    everyone = view.services.names.directory(view.scope, view.now, limit=_MOST_LISTED)
    with st.container(key="people", gap="xsmall"):
        notices.show(view)
        if everyone.unread:
            waiting = f"The names in {words.memories(everyone.unread)} from an earlier release are missing."
            markup.show(markup.callout(f"{waiting} They are added once the embedder runs.", palette.UNSURE))
        with st.container(key="people-split", horizontal=True, gap="small"):
            with st.container(key="names", width=280, gap="xsmall"):
                _list(view, everyone)
            with st.container(key="named", border=True, gap="xsmall"):
                if name := st.query_params.get("name"):
                    profile.show(view, name)
                elif everyone.names:
                    graph.show(view, everyone)
                else:
                    why = "Mention a person, a place or a product in Chat, or import a file."
                    markup.show(div("empty", div("heading", "No names yet"), div("muted", why)))
                if not name:
                    markup.show(div("muted", _HOW_FOUND))


def _list(view: View, everyone: Directory) -> None:
    search = st.text_input(
        "Find a name",
        placeholder="Find a name",
        icon=":material/search:",
        label_visibility="collapsed",
        max_chars=LONGEST_NAME,
    )
    found = everyone
    if search:
        found = view.services.names.directory(view.scope, view.now, search=search, limit=_MOST_LISTED)
    names, opened = found.names, st.query_params.get("name")
    how_many = f"{len(names)} of {found.total:,} names" if found.total > len(names) else None
    rows = (
        tag(
            "button",
            "row name-row" + " current" * (name.key == opened),
            tag("span", "one-line", name.spelling, title=name.spelling),
            span("end muted", f"{name.memories:,}"),
            data_cites=str(number),
        )
        for number, name in enumerate(names, start=1)
    )
    markup.linked(
        div(
            "stack",
            markup.title(how_many or counted(found.total, "name"), "memories"),
            div("", rows),
        ),
        key="name-list",
        on_cite=lambda number: address.go(name=names[number - 1].key),
    )
