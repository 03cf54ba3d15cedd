"""Chat with the agent, and watch its memory work."""

import streamlit as st

from memory.ui import headline, session
from memory.ui.chat import composer, deep_link, inspector, overview, transcript

view = session.view()
linked = deep_link.followed(view)

headline.show(view)
talk, this_turn, memory = st.container(key="columns").columns([36, 34, 30], gap="xsmall")

with talk, st.container(key="talk", gap="xsmall"):
    answer_slot = transcript.show(view, linked)
    composer.show(view)
with this_turn, st.container(key="inspector", border=True, gap="xsmall"):
    inspector.show(view)
with memory, st.container(key="health", gap="xsmall"):
    overview.show(view)

# Last, so that the whole page is there while an answer streams.
composer.follow(answer_slot)
